//! `soak CALLS DEPTH` simulates that many calls and tries every event order to that depth.

use std::process::ExitCode;
use std::thread;

use bargein::Classifier;
use bargein_tests::sim::{self, Failure};

fn main() -> ExitCode {
    let number = |place| std::env::args().nth(place)?.parse::<u32>().ok();
    let (calls, depth) = number(1).zip(number(2)).expect("usage: soak CALLS DEPTH");
    match soak(calls.into(), depth) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("{failure}");
            ExitCode::FAILURE
        }
    }
}

fn soak(calls: u64, depth: u32) -> Result<(), Failure> {
    let cores = thread::available_parallelism().map_or(1, |cores| cores.get() as u64);
    let shares = (0..cores).map(|core| calls * core / cores..calls * (core + 1) / cores);
    let events = in_parallel(shares, sim::simulate)?;
    println!("{calls} calls, {events} events: no invariant broken");

    let orders = in_parallel(Classifier::ALL.iter(), |&kind| sim::enumerate(kind, depth))?;
    println!("{orders} orders of {depth} events: no invariant broken");
    Ok(())
}

fn in_parallel<Job: Send>(
    jobs: impl Iterator<Item = Job>,
    work: impl Fn(Job) -> Result<u64, Failure> + Sync,
) -> Result<u64, Failure> {
    thread::scope(|scope| {
        let workers: Vec<_> = jobs.map(|job| scope.spawn(|| work(job))).collect();
        workers.into_iter().map(|worker| worker.join().unwrap()).sum()
    })
}
