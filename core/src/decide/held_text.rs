use crate::api::Outbox;
use crate::api::limits::MAX_HELD_TRANSCRIPTS;
use crate::api::{ActionKind, Reason, Transcript};
use crate::evidence::airtime::Airtime;

/// The transcripts that wait for the current speech's fate, oldest first. Each leaves through a
/// release or a drop.
#[derive(Debug)]
pub(crate) struct HeldText {
    held: Vec<Held>,
}

#[derive(Debug)]
struct Held {
    transcript: u64,
    utterance: u64,
    is_final: bool,
    is_promoted: bool,
    /// Why its words counted for less, which is then why it is dropped.
    doubt: Option<Reason>,
    /// Its [`Expiry`], infinite if it has none. The text can outlast its utterance's record.
    expires_at: f64,
    expires_as: Reason,
}

/// When and why text that is known to be nothing is dropped.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Expiry {
    /// A reading of the airtime clock.
    pub heard_ms: f64,
    pub reason: Reason,
}

impl HeldText {
    pub fn new() -> Self {
        Self { held: Vec::with_capacity(MAX_HELD_TRANSCRIPTS) }
    }

    pub fn add(
        &mut self,
        transcript: &Transcript,
        utterance: u64,
        doubt: Option<Reason>,
        out: &mut Outbox,
    ) {
        if self.held.len() == MAX_HELD_TRANSCRIPTS {
            self.held.remove(0).release(Reason::Overflow, out);
        }
        let &Transcript { id: transcript, is_final, .. } = transcript;
        let (expires_at, expires_as) = (f64::INFINITY, Reason::Backchannel);
        self.held.push(Held {
            transcript,
            utterance,
            is_final,
            is_promoted: false,
            doubt,
            expires_at,
            expires_as,
        });
        out.make_room_for(self.held.len());
    }

    pub fn is_empty(&self) -> bool {
        self.held.is_empty()
    }

    pub fn utterance_of(&self, transcript: u64) -> Option<u64> {
        self.held.iter().rfind(|held| held.transcript == transcript).map(|held| held.utterance)
    }

    pub fn has_text_of(&self, utterance: u64) -> bool {
        self.held.iter().any(|held| held.utterance == utterance)
    }

    pub fn has_final_of(&self, utterance: u64) -> bool {
        self.held.iter().any(|held| held.is_final && held.utterance == utterance)
    }

    /// Drops the interim that new text about `utterance` replaces. Text about an earlier utterance
    /// replaces none of a later one.
    pub fn drop_interims(&mut self, utterance: u64, out: &mut Outbox) {
        for held in self.held.extract_if(.., |held| !held.is_final && held.utterance <= utterance) {
            held.discard(Reason::Replaced, out);
        }
    }

    /// Drops the interim of an utterance that has turned out not to be the caller's.
    pub fn drop_foreign_interim(&mut self, utterance: u64, source: Reason, out: &mut Outbox) {
        for held in self.held.extract_if(.., |held| !held.is_final && held.utterance == utterance) {
            held.discard(source, out);
        }
    }

    /// The utterance's interim is all that the STT will say about it.
    pub fn promote_interim(&mut self, utterance: u64) {
        for held in self.held.iter_mut().filter(|held| held.utterance == utterance) {
            held.is_promoted = !held.is_final;
        }
    }

    pub fn set_expiry(&mut self, utterance: u64, expiry: Option<Expiry>) {
        for held in self.held.iter_mut().filter(|held| held.utterance == utterance) {
            held.expires_at = expiry.map_or(f64::INFINITY, |expiry| expiry.heard_ms);
            held.expires_as = expiry.map_or(held.expires_as, |expiry| expiry.reason);
        }
    }

    pub fn drop_expired(&mut self, airtime: &Airtime, out: &mut Outbox) {
        let now = out.now;
        for held in self.held.extract_if(.., |held| airtime.has_reached(held.expires_at, now)) {
            held.discard(held.doubt.unwrap_or(held.expires_as), out);
        }
    }

    pub fn deadlines(&self, airtime: &Airtime) -> impl Iterator<Item = f64> {
        self.held.iter().filter_map(|held| airtime.reaches(held.expires_at))
    }

    /// Releases an utterance's finals now. Releases keep their order, so no earlier text stays.
    pub fn release_finals(&mut self, utterance: u64, reason: Reason, out: &mut Outbox) {
        let last = self.held.iter().rposition(|held| held.is_final && held.utterance == utterance);
        for held in self.held.drain(..last.map_or(0, |last| last + 1)) {
            if held.expires_at.is_finite() {
                held.discard(held.doubt.unwrap_or(held.expires_as), out);
            } else {
                held.release(reason, out);
            }
        }
    }

    pub fn release_all(&mut self, reason: Reason, out: &mut Outbox) {
        for held in self.held.drain(..) {
            held.release(reason, out);
        }
    }
}

impl Held {
    fn release(&self, reason: Reason, out: &mut Outbox) {
        let reason = if self.is_promoted { Reason::NoFinal } else { reason };
        out.push_about(
            Some(self.utterance),
            ActionKind::Release { transcript: self.transcript },
            reason,
        );
    }

    fn discard(&self, reason: Reason, out: &mut Outbox) {
        out.push_about(
            Some(self.utterance),
            ActionKind::Drop { transcript: self.transcript },
            reason,
        );
    }
}
