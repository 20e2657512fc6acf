//! The bounded buffer between the call and the disk, and the thread that empties it.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;
use std::{mem, thread};

use parking_lot::{Condvar, Mutex};

use super::wav::{Runs, Wav};

/// About what a crash of the process can lose.
const WRITE_EVERY: Duration = Duration::from_millis(250);
/// A call that runs faster than real time is written sooner.
const WRITE_AT_BYTES: usize = 64 << 10;
/// Minutes of a call with its audio. With more than this waiting, the disk is given up on.
const MAX_BYTES: usize = 8 << 20;
const CLOSE_WITHIN: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Batch {
    pub lines: Vec<u8>,
    pub audio: Runs,
}

impl Batch {
    fn bytes(&self) -> usize {
        self.lines.len() + self.audio.bytes()
    }
}

/// The lock is never held while the disk is.
#[derive(Default)]
pub(super) struct Queue {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    waiting: Batch,
    is_closed: bool,
    /// How the thread ended.
    outcome: Option<Result<(), String>>,
}

impl Queue {
    pub fn spawn(log: impl Write + Send + 'static, wav: Option<Wav>) -> io::Result<Arc<Self>> {
        let queue = Arc::new(Self::default());
        let shared = Arc::clone(&queue);
        thread::Builder::new().name("bargein-record".into()).spawn(move || {
            let outcome = shared.write_until_closed(log, wav);
            shared.state.lock().outcome = Some(outcome.map_err(|error| error.to_string()));
            shared.changed.notify_all();
        })?;
        Ok(queue)
    }

    /// Lets `fill` add to what is waiting, or says why the log has stopped.
    pub fn add(&self, fill: impl FnOnce(&mut Batch)) -> Result<(), String> {
        let mut state = self.state.lock();
        if let Some(outcome) = &state.outcome {
            return outcome.clone();
        }
        if state.waiting.bytes() > MAX_BYTES {
            state.is_closed = true;
            return Err("the disk is not keeping up".into());
        }
        fill(&mut state.waiting);
        if state.waiting.bytes() >= WRITE_AT_BYTES {
            self.changed.notify_all();
        }
        Ok(())
    }

    /// Waits for the thread to write what is left. On a stuck disk, the thread is left to it.
    pub fn close(&self) -> Result<(), String> {
        let mut state = self.state.lock();
        let was_given_up_on = mem::replace(&mut state.is_closed, true);
        self.changed.notify_all();
        if !was_given_up_on {
            self.changed.wait_while_for(&mut state, |state| state.outcome.is_none(), CLOSE_WITHIN);
        }
        state.outcome.clone().unwrap_or_else(|| Err("the disk is not answering".into()))
    }

    fn write_until_closed(&self, mut log: impl Write, mut wav: Option<Wav>) -> io::Result<()> {
        let mut batch = Batch::default();
        loop {
            let is_last = self.swap_when_due(&mut batch);
            log.write_all(&batch.lines)?;
            if let Some(wav) = &mut wav {
                wav.write(&batch.audio)?;
            }
            if is_last {
                return Ok(());
            }
            batch.lines.clear();
            batch.audio.clear();
        }
    }

    /// Trades an empty batch for the waiting one, and says whether that is the last.
    fn swap_when_due(&self, batch: &mut Batch) -> bool {
        let mut state = self.state.lock();
        let can_wait =
            |state: &mut State| !state.is_closed && state.waiting.bytes() < WRITE_AT_BYTES;
        self.changed.wait_while_for(&mut state, can_wait, WRITE_EVERY);
        mem::swap(&mut state.waiting, batch);
        state.is_closed
    }
}
