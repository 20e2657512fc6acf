//! Carries one call's looks to the audio model's threads, and their verdicts back.

mod workers;

use std::collections::VecDeque;
use std::fmt::Display;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use bargein::ears::Ears;
use bargein_ears::Model;

use self::workers::Verdict;

/// A verdict counts no sooner than this after its look, however fast the machine is.
const LOOK_MS: f64 = 10.0;
/// One that takes longer than this is not waited for.
const TOO_LATE_MS: f64 = 400.0;
/// A call is simulated if, within one span of real time, its own clock gains this much.
const SPAN: Duration = Duration::from_secs(2);
const GAIN_MS: f64 = 250.0;

#[derive(Debug, Default)]
pub(crate) struct Courier {
    /// `None` until the model has been asked for.
    is_working: Option<bool>,
    /// When each look was sent and where its audio ends, oldest first.
    waiting: VecDeque<(f64, f64, Receiver<Verdict>)>,
    has_been_slow: bool,
    /// The start of the span, on the call's clock and in real time.
    span: Option<(f64, Instant)>,
    was_simulated: bool,
}

impl Courier {
    /// Loads the model, if no call has yet.
    pub fn prepare(&mut self) {
        if self.is_working.is_none() {
            self.is_working = Some(true);
            match Model::shared() {
                Ok(_) => workers::start(),
                Err(error) => self.give_up(error),
            }
        }
    }

    /// Call it after each frame of the caller's audio.
    pub fn send(&mut self, t: f64, ears: &mut Ears) {
        if self.is_working == Some(false) {
            ears.give_up();
        } else if let Some(look) = ears.take_look() {
            let end = look.t;
            match workers::submit(look) {
                Some(verdict) => self.waiting.push_back((t, end, verdict)),
                None => self.note_slowness(),
            }
        }
    }

    /// Call it before each frame. Only a simulated call, which would outrun any model, ever waits.
    pub fn fetch(&mut self, t: f64, ears: &mut Ears) {
        let patience = if self.is_simulated(t) { SPAN } else { Duration::ZERO };
        while let Some((sent, end, verdict)) = self.waiting.front() {
            if (0.0..LOOK_MS).contains(&(t - sent)) {
                return;
            }
            match verdict.recv_timeout(patience) {
                Ok(Ok(sound)) => ears.answer(*end, sound),
                Ok(Err(error)) => return self.give_up(error),
                Err(RecvTimeoutError::Timeout) if (0.0..TOO_LATE_MS).contains(&(t - sent)) => {
                    return;
                }
                Err(_) => self.note_slowness(),
            }
            self.waiting.pop_front();
        }
    }

    fn is_simulated(&mut self, t: f64) -> bool {
        let now = Instant::now();
        let (began, really_began) = *self.span.get_or_insert((t, now));
        let passed = now - really_began;
        let is_ahead = t - began > passed.as_secs_f64() * 1000.0 + GAIN_MS;
        if passed >= SPAN {
            (self.span, self.was_simulated) = (Some((t, now)), is_ahead);
        }
        is_ahead || self.was_simulated
    }

    fn note_slowness(&mut self) {
        if !std::mem::replace(&mut self.has_been_slow, true) {
            tracing::warn!("the audio model is too slow; meanwhile sounds are judged without it");
        }
    }

    fn give_up(&mut self, error: impl Display) {
        tracing::warn!("{error}; this call goes on without it");
        self.is_working = Some(false);
        self.waiting.clear();
    }
}
