//! What the audio model has made of an utterance.

use super::{SHORTEST_WORD_MS, Utterance};
use crate::sense::ears::Sound;

/// A time that has been through the host's clock and back may be off by a rounding.
const ROUNDING_MS: f64 = 1.0;

/// A verdict on the sound from its start.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Heard {
    /// The probabilities of words and of no speech. What is left is that of a backchannel.
    pub words: f64,
    pub no_speech: f64,
    /// How far the model listened.
    pub until: f64,
}

impl Heard {
    pub fn is_noise(self) -> bool {
        self.no_speech > 0.5
    }

    pub fn is_surely_speech(self) -> bool {
        self.doubt_of_speech() == 0.0
    }

    /// How far its probability of no speech is above what speech often gets.
    pub fn doubt_of_speech(self) -> f64 {
        (self.no_speech - 0.1).max(0.0)
    }
}

impl Utterance {
    /// Takes the audio model's verdict on its sound up to `at`, unless it has one on more of it.
    pub fn hear_verdict(&mut self, Sound { words, no_speech }: Sound, at: f64) {
        if self.sound.is_none_or(|heard| heard.until <= at) {
            self.sound = Some(Heard { words, no_speech, until: at });
        }
    }

    /// Whether the caller had stopped by the time of its verdict.
    pub fn is_heard_whole(&self, now: f64) -> bool {
        let both = self.sound.zip(self.stopped_at(now));
        both.is_some_and(|(heard, stopped_at)| heard.until + ROUNDING_MS >= stopped_at)
    }

    /// How much of it the verdict is about, from 0 to 1.
    pub fn share_heard(&self, now: f64) -> f64 {
        (self.heard_ms(f64::MIN, now) / self.length(now).max(1.0)).min(1.0)
    }

    /// How much of it after `from` the model expects to have been no speech.
    pub fn noise_ms(&self, from: f64, now: f64) -> f64 {
        self.sound.map_or(0.0, |heard| (heard.no_speech * self.heard_ms(from, now)).floor())
    }

    /// Its length, less that.
    pub fn speech_ms(&self, now: f64) -> f64 {
        self.length(now) - self.noise_ms(f64::MIN, now)
    }

    /// Whether nothing shows it to be a click, a noise or somebody else's.
    pub fn may_be_word(&self, now: f64) -> bool {
        self.length(now) >= SHORTEST_WORD_MS
            && self.foreign().is_none()
            && !self.sound.is_some_and(Heard::is_noise)
    }

    fn heard_ms(&self, from: f64, now: f64) -> f64 {
        let both = self.sound.zip(self.own_sound(now));
        both.map_or(0.0, |(heard, own)| (heard.until.min(own.until) - from.max(own.from)).max(0.0))
    }
}
