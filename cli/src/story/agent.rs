//! When the caller heard the agent.

use bargein::SpeechStatus;

use super::{Ending, Item, append_excerpt};

#[derive(Debug, Default)]
pub(super) struct Agent {
    /// The newest speech, which may be over.
    speech: Option<u64>,
    /// The engine's word on it.
    pub status: Option<SpeechStatus>,
    began: f64,
    /// Why the stretch that is being heard ends, if it ends now.
    pub ending: Ending,
    first_sound: Option<f64>,
    heard_since: Option<f64>,
    /// What the host has said of this speech since its last stretch ended.
    text: String,
}

impl Agent {
    pub fn is_current(&self, speech: u64) -> bool {
        self.status.is_some_and(|status| status.speech == speech)
    }

    /// Whether it was heard up to now, whatever the current actions do to it.
    pub fn was_heard(&self) -> bool {
        self.heard_since.is_some()
    }

    /// When this speech was first heard, or else when it began.
    pub fn since(&self) -> f64 {
        self.first_sound.unwrap_or(self.began)
    }

    /// Moves on if the speech is a new one, and returns the last stretch of the old one.
    pub fn start(&mut self, t: f64, speech: u64) -> Option<Item> {
        if Some(speech) <= self.speech {
            return None;
        }
        let last = self.fall_silent(t);
        *self = Self { speech: Some(speech), began: t, ..Self::default() };
        last
    }

    pub fn say(&mut self, text: &str) {
        append_excerpt(&mut self.text, text);
    }

    /// Notes whether the agent is heard from `t` on, and returns the stretch that this ends.
    pub fn follow(&mut self, t: f64) -> Option<Item> {
        if !self.status.is_some_and(|status| status.is_audible) {
            return self.fall_silent(t);
        }
        self.first_sound.get_or_insert(t);
        self.heard_since.get_or_insert(t);
        None
    }

    pub fn fall_silent(&mut self, t: f64) -> Option<Item> {
        let ending = std::mem::take(&mut self.ending);
        let from = self.heard_since.take().filter(|&from| from < t)?;
        Some(Item::Agent {
            from,
            to: t,
            speech: self.speech?,
            text: std::mem::take(&mut self.text),
            ending,
        })
    }
}
