//! The threads on which the audio model runs, shared by all of a process's calls.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread;

use bargein::ears::{Look, Sound};
use bargein_ears::{Error, Listener, Model};

use crate::process::PerProcess;

const MOST_THREADS: usize = 8;
/// A look that would wait behind more than this many for each thread would come too late to help.
const LOOKS_A_THREAD: usize = 48;

pub(super) type Verdict = Result<Sound, Error>;
type Job = (Look, SyncSender<Verdict>);

struct Workers(SyncSender<Job>);

impl Default for Workers {
    fn default() -> Self {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let count = (cores / 2).clamp(1, MOST_THREADS);
        let (jobs, queue) = sync_channel(count * LOOKS_A_THREAD);
        let queue = Arc::new(Mutex::new(queue));
        for _ in 0..count {
            let queue = queue.clone();
            // With no thread at all, the queue closes and each look is refused.
            drop(thread::Builder::new().name("bargein ears".into()).spawn(move || work(&queue)));
        }
        Self(jobs)
    }
}

static WORKERS: PerProcess<Workers> = PerProcess::new();

/// Starts the threads, so that no look has to.
pub(super) fn start() {
    WORKERS.get();
}

/// Where the verdict will come, unless the threads have too much to do.
pub(super) fn submit(look: Look) -> Option<Receiver<Verdict>> {
    let (reply, verdict) = sync_channel(1);
    WORKERS.get().0.try_send((look, reply)).ok().map(|()| verdict)
}

fn work(queue: &Mutex<Receiver<Job>>) -> Option<()> {
    let listener = Listener::new(Model::shared().ok()?);
    loop {
        let (look, reply) = queue.lock().ok()?.recv().ok()?;
        let verdict = catch_unwind(AssertUnwindSafe(|| listener.listen(&look.audio)));
        // The call may have ended.
        drop(reply.send(verdict.unwrap_or_else(|_| Err(Error::Run("a panic".into())))));
    }
}
