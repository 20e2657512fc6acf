//! Which of the caller's sounds make up a turn: where one begins, and the text that waits.

use super::Command;
use crate::api::command::Commands;
use crate::api::limits::MAX_HELD_TRANSCRIPTS;
use crate::api::{Reason, VerdictKind};

/// A transcript that waits for its fate.
#[derive(Debug)]
struct Held {
    id: u64,
    /// The start of the latest utterance when it came.
    onset: f64,
}

#[derive(Debug, Default)]
pub(super) struct Turns {
    is_talking: bool,
    /// When the latest utterance began.
    onset: f64,
    held: Vec<Held>,
    /// Text has been released, and no turn has been accepted since.
    has_words: bool,
    /// The latest utterance came to nothing.
    is_dismissed: bool,
    /// When the latest utterance was seen to end, until a turn is accepted.
    stopped_at: Option<f64>,
}

impl Turns {
    pub fn new() -> Self {
        Self { held: Vec::with_capacity(MAX_HELD_TRANSCRIPTS + 1), ..Self::default() }
    }

    /// Returns whether this begins the turn afresh.
    pub fn user_start(&mut self, onset: f64, out: &mut Commands) -> bool {
        if std::mem::replace(&mut self.is_talking, true) {
            return false;
        }
        self.onset = onset.max(0.0);
        std::mem::take(&mut self.is_dismissed) && self.start_afresh(out)
    }

    pub fn user_end(&mut self, now: f64) {
        (self.is_talking, self.stopped_at) = (false, Some(now));
    }

    pub fn was_heard_since(&self, t: f64) -> bool {
        self.is_talking || self.stopped_at >= Some(t)
    }

    /// Whether the latest utterance is over, and came to nothing.
    pub fn is_dismissed(&self) -> bool {
        self.is_dismissed
    }

    pub fn hold(&mut self, id: u64) {
        self.held.push(Held { id, onset: self.onset });
    }

    pub fn release(&mut self, id: u64) {
        self.take(id);
        self.has_words = true;
    }

    /// `is_of_latest` is false for a slow STT's text of an utterance that another has followed.
    pub fn forget(&mut self, id: u64, reason: Reason, is_of_latest: bool, out: &mut Commands) {
        // These drops say nothing about the utterance: its words may be still to come.
        match self
            .take(id)
            .filter(|_| !matches!(reason, Reason::Replaced | Reason::NoWords | Reason::Repeat))
        {
            Some(held) if held.onset < self.onset || !is_of_latest => _ = self.start_afresh(out),
            Some(_) => self.dismiss(),
            None => {}
        }
    }

    pub fn has_text(&self) -> bool {
        !self.held.is_empty()
    }

    /// Whether nothing that the caller has said is still being said or weighed.
    pub fn is_idle(&self) -> bool {
        !self.is_talking && !self.has_text()
    }

    /// Whether the caller is quiet, but may yet turn out to have said something.
    pub fn awaits_text(&self) -> bool {
        !self.is_talking && self.has_text()
    }

    pub fn talking_since(&self) -> Option<f64> {
        self.is_talking.then_some(self.onset)
    }

    pub fn note_verdict(&mut self, kind: VerdictKind, reason: Reason) {
        if kind == VerdictKind::Backchannel || reason == Reason::NoEvidence {
            self.dismiss();
        }
    }

    pub fn dismiss(&mut self) {
        self.is_dismissed = !self.is_talking;
    }

    pub fn commit(&mut self) {
        (self.has_words, self.is_dismissed) = (false, false);
        self.stopped_at = None;
    }

    /// The turn begins with the latest utterance, unless earlier words may yet be part of it.
    fn start_afresh(&self, out: &mut Commands) -> bool {
        let is_alone = !self.has_words && self.held.iter().all(|held| held.onset == self.onset);
        if is_alone {
            out.push(Command::StartTurn { start_ms: self.onset });
        }
        is_alone
    }

    fn take(&mut self, id: u64) -> Option<Held> {
        let index = self.held.iter().position(|held| held.id == id)?;
        Some(self.held.remove(index))
    }
}
