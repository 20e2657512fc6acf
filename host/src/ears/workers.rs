//! The threads on which the audio model runs, shared by all of a process's calls.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::Duration;

use bargein::ears::{Look, Sound};
use bargein_ears::{Error, Listener, Model};

use crate::process::PerProcess;

const MOST_THREADS: usize = 8;

/// Where the look's audio ended, and what the model made of it.
pub(super) type Verdict = Result<(f64, Sound), Error>;
/// The look is gone once a thread has begun on it, and the place once its call has lost interest.
type Place = Mutex<Option<Look>>;
type Job = (Weak<Place>, SyncSender<Verdict>);

struct Workers(Sender<Job>);

impl Default for Workers {
    fn default() -> Self {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let (jobs, queue) = channel();
        let queue = Arc::new(Mutex::new(queue));
        for _ in 0..(cores / 2).clamp(1, MOST_THREADS) {
            let queue = queue.clone();
            // With no thread at all, the queue closes and each look is lost.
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

/// A place in the threads' queue.
#[derive(Debug)]
pub(super) struct Ticket {
    place: Arc<Place>,
    verdict: Receiver<Verdict>,
}

impl Ticket {
    pub fn new(look: Look) -> Self {
        let (place, (reply, verdict)) = (Arc::new(Mutex::new(Some(look))), sync_channel(1));
        drop(WORKERS.get().0.send((Arc::downgrade(&place), reply)));
        Self { place, verdict }
    }

    /// Puts a newer look in the place of one at the same sound that still waits, or else gives it back.
    pub fn renew(&self, look: Look) -> Option<Look> {
        match self.place.try_lock().as_deref_mut() {
            Ok(Some(stale)) if stale.sound == look.sound => *stale = look,
            _ => return Some(look),
        }
        None
    }

    pub fn verdict(&self, patience: Duration) -> Result<Verdict, RecvTimeoutError> {
        self.verdict.recv_timeout(patience)
    }
}

fn work(queue: &Mutex<Receiver<Job>>) -> Option<()> {
    let listener = &Listener::new(Model::shared().ok()?);
    loop {
        let (place, reply) = queue.lock().ok()?.recv().ok()?;
        let Some(look) = place.upgrade().and_then(|place| place.lock().ok()?.take()) else {
            continue;
        };
        let Look { t, audio, .. } = look;
        // The audio is freed before the verdict goes out.
        let sound = catch_unwind(AssertUnwindSafe(move || listener.listen(&audio)));
        let sound = sound.unwrap_or_else(|_| Err(Error::Run("a panic".into())));
        // The call may have ended.
        drop(reply.send(sound.map(|sound| (t, sound))));
    }
}
