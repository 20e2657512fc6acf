//! The threads that write call logs: one for each disk in use, so that a stuck disk holds up no log
//! on another.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};
use std::{io, thread};

use super::queue::Queue;
use crate::lock::unpoisoned;
use crate::process::{self, PerProcess};

/// About what a kill or a crash of the process can lose.
const WRITE_EVERY: Duration = Duration::from_millis(250);
/// How long the end of a call, or of the process, waits for a disk.
pub(super) const PATIENCE: Duration = Duration::from_secs(1);

/// The disks in use, by their device numbers.
static DISKS: PerProcess<Mutex<HashMap<u64, Weak<Disk>>>> = PerProcess::new();

/// The way to a disk's thread, which ends when this is dropped.
pub(super) struct Disk(Sender<Request>);

enum Request {
    /// Write this queue in each round, until it ends.
    Serve(Arc<Queue>),
    /// Write this queue now.
    Hurry(Arc<Queue>),
    /// Write every queue now, and then drop the sender.
    Flush(Sender<()>),
}

impl Disk {
    /// Has `queue` written from now on by the thread for `device`, which is started if need be.
    pub fn serving(device: u64, queue: &Arc<Queue>) -> io::Result<Arc<Self>> {
        flush_at_exit();
        let mut disks = unpoisoned(DISKS.get().lock());
        let known = disks.entry(device).or_default();
        let disk = known.upgrade().map_or_else(Self::spawn, Ok)?;
        *known = Arc::downgrade(&disk);
        disk.ask(Request::Serve(Arc::clone(queue)));
        Ok(disk)
    }

    /// Has `queue` written out of turn.
    pub fn hurry(&self, queue: &Arc<Queue>) {
        self.ask(Request::Hurry(Arc::clone(queue)));
    }

    fn spawn() -> io::Result<Arc<Self>> {
        let (sender, requests) = mpsc::channel();
        thread::Builder::new().name("bargein-record".into()).spawn(move || serve(&requests))?;
        Ok(Arc::new(Self(sender)))
    }

    fn ask(&self, request: Request) {
        // If the thread has died, its logs report a disk that is not answering.
        let _ = self.0.send(request);
    }
}

/// Writes what every open call log has waiting, and waits for that for a second at most. The logs
/// go on.
///
/// On Unix, `exit` does this by itself. Call it before any other way out of the process.
pub fn flush_logs() {
    let (working, all_done) = mpsc::channel();
    for disk in unpoisoned(DISKS.get().lock()).values().filter_map(Weak::upgrade) {
        disk.ask(Request::Flush(working.clone()));
    }
    drop(working);
    // Nothing is ever sent: this returns when the last sender is dropped.
    let _ = all_done.recv_timeout(PATIENCE);
}

fn flush_at_exit() {
    extern "C" fn hook() {
        // A panic cannot leave this function, and there is nobody left to report it to.
        let _ = std::panic::catch_unwind(flush_logs);
    }
    // The child of a fork inherits the hook along with the flag.
    static IS_HOOKED: AtomicBool = AtomicBool::new(false);
    if !IS_HOOKED.swap(true, Ordering::Relaxed) {
        process::at_exit(hook);
    }
}

/// Writes the queues in rounds. Requests are taken between any two writes, so that a call which is
/// closing does not wait for a whole round.
fn serve(requests: &Receiver<Request>) {
    let (mut queues, mut rest_of_round) = (Vec::new(), Vec::<Arc<Queue>>::new());
    let mut next_round = Instant::now() + WRITE_EVERY;
    loop {
        let idle = match rest_of_round[..] {
            [] => next_round.saturating_duration_since(Instant::now()),
            _ => Duration::ZERO,
        };
        match requests.recv_timeout(idle) {
            Ok(Request::Serve(queue)) => queues.push(queue),
            Ok(Request::Hurry(queue)) => queue.write(),
            Ok(Request::Flush(_working)) => queues.iter().for_each(|queue| queue.write()),
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => match rest_of_round.pop() {
                Some(queue) => queue.write(),
                None => {
                    queues.retain(|queue| !queue.has_ended());
                    rest_of_round.clone_from(&queues);
                    next_round = Instant::now() + WRITE_EVERY;
                }
            },
        }
    }
}
