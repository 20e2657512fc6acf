use std::ops::Range;

use serde::Serialize;

use crate::clock::Clock;
use crate::limits::MAX_HELD_TRANSCRIPTS;
use crate::named::named_enum;
use crate::session::command::{Command, Commands};
use crate::table::{Field, FieldInfo, Record, Row, Value, Values, record, table};
use crate::{Reason, Result};

/// Something for the host to do or to note. Carry actions out in order, and ignore the kinds and
/// reasons that you do not know.
///
/// It serialises as one flat object with `t`, `type` and `reason`, and without audio.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Action<'a> {
    /// When it was decided. For a deadline that is the deadline's time, however late the host came.
    pub t: f64,
    /// What to do.
    #[serde(flatten)]
    pub kind: ActionKind<'a>,
    /// Why.
    pub reason: Reason,
    /// The utterance that it is about, if any. They count 1, 2, 3 as the engine learns of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub utterance: Option<u64>,
}

table! {
    /// What an [`Action`] asks for.
    #[derive(Debug, Clone, Copy, PartialEq, Serialize)]
    #[serde(tag = "type", rename_all = "snake_case")]
    #[non_exhaustive]
    #[allow(missing_docs, reason = "each variant describes its fields")]
    pub enum ActionKind<'a> {
        /// Stop playing, or do not start, and keep the audio.
        #[non_exhaustive]
        "pause" => Pause { speech: u64 },
        /// Play on. `audible` says whether the agent is speaking again or still has no sound.
        #[non_exhaustive]
        "resume" => Resume { speech: u64, audible: bool },
        /// Discard the speech's audio, and only then lift any pause. `heard_ms` is how much of it the
        /// caller heard, and from a line `heard_text` is the words in that much.
        #[non_exhaustive]
        "interrupt" => Interrupt {
            speech: u64,
            heard_ms: f64,
            #[serde(skip_serializing_if = "Option::is_none")]
            heard_text: Option<&'a str>
        },
        /// Ask the external classifier about `audio`, which is 16 kHz mono.
        #[non_exhaustive]
        "classify" => Classify { request: u64, overlap: u64, #[serde(skip)] audio: &'a [i16] },
        /// An overlap is settled. For events and metrics only.
        "verdict" => Verdict(verdict: Verdict<'a>),
        /// Pass this transcript on to the end-of-turn logic.
        #[non_exhaustive]
        "release" => Release { transcript: u64 },
        /// Forget this transcript.
        #[non_exhaustive]
        "drop" => Drop { transcript: u64 },
        /// The built-in classifier took over from the external one, or handed back.
        #[non_exhaustive]
        "fallback" => Fallback { active: bool },
        /// Make the agent `duck_db` quieter, or bring it back.
        #[non_exhaustive]
        "duck" => Duck { speech: u64, ducked: bool },
        /// From a line: all of the speech has been played.
        #[non_exhaustive]
        "played" => Played { speech: u64 },
        /// From a line with no STT: the caller has taken a turn and finished it. `audio` is all of it,
        /// in the wire's format.
        #[non_exhaustive]
        "turn" => Turn { start_ms: f64, end_ms: f64, #[serde(skip)] audio: &'a [u8] },
    }
}

named_enum! {
    /// What an overlap turned out to be.
    pub enum VerdictKind {
        /// The caller wanted the turn.
        Interruption = (1, "interruption"),
        /// The caller was only listening aloud.
        Backchannel = (2, "backchannel"),
        /// There was nothing to judge it by, or the speech ended first.
        Inconclusive = (3, "inconclusive"),
    }
}

record! {
    /// The one conclusion about an overlap. With no answer from an external classifier, the fields from
    /// `request` on are zero or empty.
    #[derive(Debug, Clone, Copy, PartialEq, Serialize)]
    #[non_exhaustive]
    pub struct Verdict<'a> {
        /// The overlap's number: 1, 2, 3 and so on.
        pub overlap: u64,
        /// What it was.
        pub kind: VerdictKind,
        /// When the overlap began.
        pub start_ms: f64,
        /// When the caller stopped, or the verdict's own time if they had not.
        pub end_ms: f64,
        /// How many classify actions it took.
        pub requests: u32,
        /// The request whose answer the remaining fields describe: the first yes, else the newest.
        pub request: u64,
        /// From that request to its answer.
        pub round_trip_ms: f64,
        /// The model's own time, as the answer gave it.
        pub prediction_ms: f64,
        /// From the start of the overlap to that answer.
        pub detection_delay_ms: f64,
        /// The highest score that the answer reached for `min_interruption_ms` in all.
        pub probability: f64,
        /// The answer's scores.
        pub probabilities: &'a [f64],
    }
}

/// The actions of one call, in order. They borrow the engine's buffers until its next call.
#[derive(Debug, Clone)]
#[must_use = "the host must carry out every action"]
pub struct Actions<'a> {
    queue: std::slice::Iter<'a, Action<'static>>,
    audio: &'a [i16],
    probabilities: &'a [f64],
    text: &'a str,
    bytes: &'a [u8],
}

impl Actions<'_> {
    /// Whether there is nothing to do, as after most audio frames.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<'a> Iterator for Actions<'a> {
    type Item = Action<'a>;

    fn next(&mut self) -> Option<Action<'a>> {
        let mut action: Action<'a> = *self.queue.next()?;
        match &mut action.kind {
            ActionKind::Classify { audio, .. } => *audio = self.audio,
            ActionKind::Turn { audio, .. } => *audio = self.bytes,
            ActionKind::Interrupt { heard_ms, heard_text: Some(text), .. } if *heard_ms > 0.0 => {
                *text = self.text;
            }
            ActionKind::Verdict(verdict) if verdict.request != 0 => {
                verdict.probabilities = self.probabilities;
            }
            _ => {}
        }
        Some(action)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.queue.size_hint()
    }
}

impl ExactSizeIterator for Actions<'_> {}

/// A copy of one call's actions, for a host that carries them out after letting go of the engine.
///
/// Reused, it stops allocating once it has grown.
#[derive(Debug, Default, Clone)]
pub struct ActionBuffer {
    pub(crate) queue: Vec<Action<'static>>,
    pub(crate) audio: Vec<i16>,
    probabilities: Vec<f64>,
    /// A line's `heard_text`, and its turn's audio.
    pub(crate) text: String,
    pub(crate) bytes: Vec<u8>,
    pub(crate) commands: Commands,
}

impl ActionBuffer {
    /// Replaces the contents.
    #[inline]
    pub fn store(&mut self, actions: Actions) {
        self.clear();
        self.append(actions);
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.queue.clear();
        self.commands.clear();
    }

    pub(crate) fn push(&mut self, t: f64, kind: ActionKind<'static>, reason: Reason) {
        self.queue.push(Action { t, kind, reason, utterance: None });
    }

    /// Adds more of the same call's actions, and returns where they are.
    #[inline]
    pub(crate) fn append(&mut self, actions: Actions) -> Range<usize> {
        let start = self.queue.len();
        self.queue.extend_from_slice(actions.queue.as_slice());
        for action in actions {
            match action.kind {
                ActionKind::Classify { audio, .. } => audio.clone_into(&mut self.audio),
                ActionKind::Turn { audio, .. } => audio.clone_into(&mut self.bytes),
                ActionKind::Interrupt { heard_text: Some(text), .. } if !text.is_empty() => {
                    text.clone_into(&mut self.text);
                }
                ActionKind::Verdict(Verdict { request: 1.., probabilities, .. }) => {
                    probabilities.clone_into(&mut self.probabilities);
                }
                _ => {}
            }
        }
        start..self.queue.len()
    }

    /// A session's commands, in order. An engine gives none.
    #[inline]
    pub fn commands(&self) -> impl ExactSizeIterator<Item = Command<'_>> {
        self.commands.iter()
    }

    /// The actions, in order.
    pub fn actions(&self) -> Actions<'_> {
        let Self { queue, audio, probabilities, text, bytes, .. } = self;
        Actions { queue: queue.iter(), audio, probabilities, text, bytes }
    }
}

/// The time, and the actions decided so far in the current call.
///
/// Audio and scores are lent only when the actions are read. One call yields at most one classify
/// and one answered verdict, so one buffer of each is enough.
#[derive(Debug)]
pub(crate) struct Outbox {
    /// In the steady time of `clock`. Actions leave in the host's.
    pub now: f64,
    pub clock: Clock,
    queue: Vec<Action<'static>>,
}

impl Outbox {
    /// The most that a call yields beside the fates of held transcripts.
    const DECISIONS: usize = 12;

    pub fn for_engine() -> Self {
        Self::with_capacity(MAX_HELD_TRANSCRIPTS + Self::DECISIONS)
    }

    pub fn for_stream() -> Self {
        Self::with_capacity(Self::DECISIONS)
    }

    fn with_capacity(actions: usize) -> Self {
        Self { now: 0.0, clock: Clock::default(), queue: Vec::with_capacity(actions) }
    }

    /// Starts a call that the host stamped `t`, and returns its steady time.
    #[inline]
    pub fn begin(&mut self, t: f64) -> f64 {
        self.queue.clear();
        self.clock.read(t, self.now)
    }

    /// Moves the time on. An earlier time counts as the present one.
    pub fn advance(&mut self, t: f64) {
        if t > self.now {
            self.now = t;
        }
    }

    /// The first of these times that is still to come, and that a host could pass in.
    pub fn earliest(&self, times: impl IntoIterator<Item = f64>) -> Option<f64> {
        times.into_iter().filter(|&t| self.now < t && self.clock.can_reach(t)).reduce(f64::min)
    }

    pub fn push(&mut self, kind: ActionKind<'static>, reason: Reason) {
        self.push_about(None, kind, reason);
    }

    pub fn push_about(
        &mut self,
        utterance: Option<u64>,
        mut kind: ActionKind<'static>,
        reason: Reason,
    ) {
        if let ActionKind::Verdict(Verdict { start_ms, end_ms, .. }) = &mut kind {
            (*start_ms, *end_ms) = (self.clock.to_host(*start_ms), self.clock.to_host(*end_ms));
        }
        let (t, name, why) = (self.clock.to_host(self.now), kind.name(), reason.description());
        match kind {
            ActionKind::Classify { request, .. } => tracing::trace!(t, request, "{name}: {why}"),
            ActionKind::Verdict(Verdict { kind, .. }) => {
                tracing::debug!(t, %reason, "{name} {kind}: {why}");
            }
            _ => tracing::debug!(t, %reason, "{name}: {why}"),
        }
        self.queue.push(Action { t, kind, reason, utterance });
    }

    pub fn lend<'a>(&'a self, audio: &'a [i16], probabilities: &'a [f64]) -> Actions<'a> {
        Actions { queue: self.queue.iter(), audio, probabilities, text: "", bytes: &[] }
    }
}
