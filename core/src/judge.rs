//! J1 to J6: whether an utterance is an interruption. Asked afresh each time, whatever woke the engine.

use crate::classifier::{self, Evidence};
use crate::utterance::Utterance;
use crate::{Classifier, Reason, Settings};

/// J3: real words for this long interrupt even if the external classifier keeps saying no.
const PERSISTENCE_MS: f64 = 5000.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Judgement {
    Interruption(Reason),
    /// No interruption as things stand. With a `deadline`, it becomes one by going on until then.
    Harmless {
        reason: Reason,
        deadline: Option<f64>,
    },
}

impl Judgement {
    pub fn is_interruption(self) -> bool {
        matches!(self, Self::Interruption(_))
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Judge<'a> {
    pub settings: &'a Settings,
    pub warmup_end: Option<f64>,
    pub now: f64,
}

impl Judge<'_> {
    pub fn judge(&self, utterance: &Utterance) -> Judgement {
        let harmless = |reason| Judgement::Harmless { reason, deadline: None };
        let words = utterance.words();
        if self.is_warmup_echo(utterance) {
            return harmless(Reason::Echo);
        }
        if words.has_stop_word {
            return Judgement::Interruption(Reason::StopWord);
        }
        if self.lacks_words(utterance) {
            return harmless(Reason::TooFewWords);
        }
        if self.settings.classifier == Classifier::Duration {
            if utterance.has_final() {
                return Judgement::Interruption(Reason::FinalTranscript);
            }
            let limit = self.settings.min_duration_ms;
            return self.by_length(utterance, limit, Reason::Length, Reason::NoEvidence);
        }
        if utterance.detected {
            return Judgement::Interruption(Reason::Classifier);
        }
        if utterance.context.external_only {
            if words.evidence != Evidence::Content {
                return harmless(Reason::Classifier);
            }
            return self.by_length(
                utterance,
                PERSISTENCE_MS,
                Reason::Persistence,
                Reason::Classifier,
            );
        }
        let every_word_counts = !utterance.context.may_acknowledge && words.words > 0;
        if every_word_counts || words.evidence == Evidence::Content {
            return Judgement::Interruption(Reason::Words);
        }
        let limit = classifier::length_limit(words.evidence, self.settings);
        self.by_length(utterance, limit, Reason::Length, Reason::Acknowledgement)
    }

    /// O3: whether a final transcript is still to come that could change the verdict.
    pub fn awaits_final(&self, utterance: &Utterance) -> bool {
        let words_matter = !utterance.context.external_only || utterance.detected;
        self.settings.has_stt && words_matter && !utterance.is_transcribed()
    }

    /// J6: whether the echo warm-up is running.
    pub fn is_warming_up(&self) -> bool {
        self.warmup_end.is_some_and(|end| self.now < end)
    }

    fn is_warmup_echo(&self, utterance: &Utterance) -> bool {
        let may_outlast_it = utterance.is_going() && self.is_warming_up();
        let last_voiced = utterance.last_voiced(self.now);
        utterance.context.agent_audible
            && self.warmup_end.is_some_and(|end| last_voiced < end)
            && !may_outlast_it
    }

    fn lacks_words(&self, utterance: &Utterance) -> bool {
        self.settings.has_stt && utterance.words().words < self.settings.min_words
    }

    fn by_length(
        &self,
        utterance: &Utterance,
        limit: f64,
        long: Reason,
        short: Reason,
    ) -> Judgement {
        if utterance.has_lasted(limit, self.now) {
            return Judgement::Interruption(long);
        }
        let deadline = utterance.is_voiced().then_some(utterance.onset + limit);
        Judgement::Harmless { reason: short, deadline }
    }
}
