use arrayvec::ArrayVec;

use crate::Settings;
use crate::caller::REMEMBERED_UTTERANCES;

/// P3: how many timeouts a run of interims can add up to.
const MAX_TIMEOUTS: f64 = 3.0;

/// One pause of one step. Its deadlines are worked out from it, so none can outlive it.
#[derive(Debug)]
pub(crate) struct Pause {
    since: f64,
    was_audible: bool,
    /// The utterances that interrupted. With none, this is only a hold (P2).
    causes: ArrayVec<u64, REMEMBERED_UTTERANCES>,
    /// When it began, or last got new words.
    last_words: f64,
    last_interim: Option<f64>,
}

impl Pause {
    pub fn new(was_audible: bool, now: f64) -> Self {
        Self {
            since: now,
            was_audible,
            causes: ArrayVec::new(),
            last_words: now,
            last_interim: None,
        }
    }

    pub fn was_audible(&self) -> bool {
        self.was_audible
    }

    pub fn causes(&self) -> &[u64] {
        &self.causes
    }

    pub fn add_cause(&mut self, utterance: u64) {
        // A full list already names a forgotten utterance, which rules out an early resume (P4).
        if !self.causes.contains(&utterance) && !self.causes.is_full() {
            self.causes.push(utterance);
        }
    }

    pub fn heard_new_words(&mut self, is_final: bool, now: f64) {
        self.last_words = now;
        if !is_final {
            self.last_interim = Some(now);
        }
    }

    /// P3: when it was a false interruption, for a caller who has been quiet since then.
    pub fn times_out_at(&self, quiet_since: f64, settings: &Settings) -> f64 {
        let timeout = settings.false_interruption_timeout_ms;
        let restarted = self.last_interim.map_or(quiet_since, |interim| interim.max(quiet_since));
        let due = (restarted + timeout).min(quiet_since + MAX_TIMEOUTS * timeout);
        // Late evidence can begin a pause that would already be over.
        if due > self.since { due } else { self.since + timeout }
    }

    /// P6: when it ends whatever else holds it.
    pub fn gives_up_at(&self, settings: &Settings) -> f64 {
        self.last_words + settings.max_wait_ms
    }
}
