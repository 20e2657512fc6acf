//! When the caller heard the agent.

use super::{Item, append_excerpt};

#[derive(Debug, Default)]
pub(super) struct Agent {
    speech: Option<u64>,
    is_over: bool,
    is_playing: bool,
    pub is_paused: bool,
    pub is_uninterruptible: bool,
    /// When this speech began, and when it was first heard.
    pub began: f64,
    pub first_sound: Option<f64>,
    heard_since: Option<f64>,
    /// What the host has said of this speech since its last stretch ended.
    text: String,
}

impl Agent {
    pub fn is_current(&self, speech: u64) -> bool {
        self.speech == Some(speech) && !self.is_over
    }

    pub fn is_newer(&self, speech: u64) -> bool {
        Some(speech) > self.speech
    }

    pub fn is_heard(&self) -> bool {
        self.heard_since.is_some()
    }

    /// Moves to a new speech, and returns the last stretch of the old one.
    pub fn start(&mut self, t: f64, speech: u64) -> Option<Item> {
        self.end();
        let last = self.follow(t);
        *self = Self { speech: Some(speech), began: t, ..Self::default() };
        last
    }

    pub fn set_playing(&mut self, is_playing: bool) {
        self.is_playing = is_playing;
    }

    pub fn end(&mut self) {
        (self.is_over, self.is_playing) = (true, false);
    }

    pub fn say(&mut self, text: &str) {
        append_excerpt(&mut self.text, text);
    }

    /// Notes whether the agent is heard from `t` on, and returns the stretch that this ends.
    pub fn follow(&mut self, t: f64) -> Option<Item> {
        if self.is_playing && !self.is_paused {
            self.first_sound.get_or_insert(t);
            self.heard_since.get_or_insert(t);
            return None;
        }
        let from = self.heard_since.take().filter(|&from| from < t)?;
        Some(Item::Agent {
            from,
            to: t,
            speech: self.speech?,
            text: std::mem::take(&mut self.text),
        })
    }
}
