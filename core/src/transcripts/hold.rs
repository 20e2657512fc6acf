use crate::action::Outbox;
use crate::hearing::Hearing;
use crate::limits::MAX_HELD_TRANSCRIPTS;
use crate::{ActionKind, Reason};

/// The transcripts that wait for the current speech's fate, oldest first. Each leaves through a
/// release or a drop.
#[derive(Debug)]
pub(crate) struct Hold {
    held: Vec<Held>,
}

#[derive(Debug)]
struct Held {
    transcript: u64,
    utterance: u64,
    is_final: bool,
    /// T3: the reading of the hearing clock at which it is dropped. Kept here because the text can
    /// wait for longer than its utterance is remembered.
    stale_at: Option<f64>,
}

impl Hold {
    pub fn new() -> Self {
        Self { held: Vec::with_capacity(MAX_HELD_TRANSCRIPTS) }
    }

    pub fn add(&mut self, transcript: u64, utterance: u64, is_final: bool, out: &mut Outbox) {
        if self.held.len() == MAX_HELD_TRANSCRIPTS {
            let oldest = self.held.remove(0);
            out.push(ActionKind::Release { transcript: oldest.transcript }, Reason::Overflow);
        }
        self.held.push(Held { transcript, utterance, is_final, stale_at: None });
    }

    pub fn has_final_of(&self, utterance: u64) -> bool {
        self.held.iter().any(|held| held.is_final && held.utterance == utterance)
    }

    /// T1: drops the interim that new text about `utterance` replaces. Text about an earlier
    /// utterance replaces none of a later one.
    pub fn drop_interims(&mut self, utterance: u64, out: &mut Outbox) {
        self.drop_if(|held| !held.is_final && held.utterance <= utterance, Reason::Replaced, out);
    }

    pub fn set_stale_at(&mut self, utterance: u64, heard_ms: Option<f64>) {
        for held in self.held.iter_mut().filter(|held| held.utterance == utterance) {
            held.stale_at = heard_ms;
        }
    }

    pub fn drop_stale(&mut self, hearing: &Hearing, out: &mut Outbox) {
        let now = out.now;
        let is_stale = |held: &Held| held.stale_at.is_some_and(|ms| hearing.has_reached(ms, now));
        self.drop_if(is_stale, Reason::Backchannel, out);
    }

    pub fn deadlines(&self, hearing: &Hearing) -> impl Iterator<Item = f64> {
        self.held.iter().filter_map(|held| hearing.reaches(held.stale_at?))
    }

    pub fn release_all(&mut self, reason: Reason, out: &mut Outbox) {
        for Held { transcript, .. } in self.held.drain(..) {
            out.push(ActionKind::Release { transcript }, reason);
        }
    }

    fn drop_if(&mut self, unwanted: impl Fn(&Held) -> bool, reason: Reason, out: &mut Outbox) {
        for Held { transcript, .. } in self.held.extract_if(.., |held| unwanted(held)) {
            out.push(ActionKind::Drop { transcript }, reason);
        }
    }
}
