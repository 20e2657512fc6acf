//! The built-in classifier: what a transcript's words show, and how long a sound may last.

mod languages;
mod lexicon;
mod phrases;

pub(crate) use self::lexicon::Lexicons;
use crate::Settings;

/// What some words show about the caller's intent. Of two, the later variant prevails.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Evidence {
    #[default]
    NoWords,
    /// Perhaps with the start of one more at the end of an interim.
    Acknowledgements,
    /// An interim in a language with no list.
    Unlisted,
    Content,
}

/// All that the engine keeps of a transcript.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub(crate) struct Reading {
    pub words: u32,
    pub evidence: Evidence,
    pub has_stop_word: bool,
    /// A hash of the words, to tell new ones from a repeated interim.
    pub fingerprint: u64,
}

impl Reading {
    pub fn followed_by(self, next: Self) -> Self {
        Self {
            words: self.words.saturating_add(next.words),
            evidence: self.evidence.max(next.evidence),
            has_stop_word: self.has_stop_word || next.has_stop_word,
            fingerprint: next.fingerprint,
        }
    }
}

const NO_STT_LIMIT_MS: f64 = 500.0;
const LIMIT_MS: f64 = 800.0;
const ACKNOWLEDGING_LIMIT_MS: f64 = 1500.0;

/// J2: the length at which an utterance with no content so far is too long to be a backchannel.
pub(crate) fn length_limit(evidence: Evidence, settings: &Settings) -> f64 {
    // A wrong pause can be undone. A wrong interrupt cannot, so it is worth waiting for words.
    let mistake_is_final = settings.has_stt && !settings.can_pause;
    let limit = if evidence == Evidence::Acknowledgements || mistake_is_final {
        ACKNOWLEDGING_LIMIT_MS
    } else if settings.has_stt {
        LIMIT_MS
    } else {
        NO_STT_LIMIT_MS
    };
    limit * (1.5 - settings.sensitivity)
}
