//! How many mixed calls one core carries. An item is a second of a call, so items a second are calls.

mod support;

use bargein::Classifier;
use divan::Bencher;
use divan::counter::ItemsCount;
use support::{CYCLE, Call, FRAME_MS, Wire};

const CALLS: [u64; 2] = [1_000, 10_000];

fn main() {
    divan::main();
}

#[divan::bench(args = CALLS, sample_count = 3, sample_size = 1)]
fn external(bencher: Bencher, count: u64) {
    carry(bencher, count, Classifier::External);
}

#[divan::bench(args = CALLS, sample_count = 5, sample_size = 1)]
fn builtin(bencher: Bencher, count: u64) {
    carry(bencher, count, Classifier::Builtin);
}

/// The calls take turns frame by frame, as in a server, so each finds the cache as the rest left it.
fn carry(bencher: Bencher, count: u64, classifier: Classifier) {
    let mut wire = Wire::new();
    let mut calls: Vec<Call> = (0..count).map(|_| Call::new(classifier)).collect();
    // Each starts at its own point in the cycle, and has touched all of its memory by then.
    for (call, lead) in calls.iter_mut().zip((CYCLE / 2..CYCLE * 3 / 2).cycle()) {
        (0..lead).for_each(|_| call.step(&mut wire));
    }
    let frames_a_second = (1000.0 / FRAME_MS) as u64;
    bencher.counter(ItemsCount::new(count)).bench_local(|| {
        for _ in 0..frames_a_second {
            calls.iter_mut().for_each(|call| call.step(&mut wire));
        }
    });
    assert!(calls.iter().all(|call| (call.answers > 0) == (classifier == Classifier::External)));
}
