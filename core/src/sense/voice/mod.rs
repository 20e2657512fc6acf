//! Finds the caller's utterances in their audio.

mod edges;
mod voicing;

use std::fmt;

use self::edges::Utterances;
use self::voicing::Voicing;
use crate::api::{Event, Frame};
use crate::pcm::Intake;
use crate::sense::hops::{HOP, Hops};

/// The built-in voice activity detector: finds utterances in the caller's audio.
///
/// An utterance starts after about 50 ms of voice, and ends after about 250 ms without. Steady sound
/// is not voice: hum, hiss or a tone that sets in makes an utterance of up to about 350 ms, once.
#[derive(Debug)]
pub struct Vad {
    intake: Intake,
    hops: Hops,
    finder: Box<VoiceFinder>,
}

impl Vad {
    /// A detector that has heard nothing.
    pub fn new() -> Self {
        Self { intake: Intake::new(), hops: Hops::new(), finder: Box::new(VoiceFinder::new()) }
    }

    /// Listens to a frame, and calls `found(lag_ms, event)` for each [`Event::UserStart`], change of
    /// [`Event::Voice`] and [`Event::UserEnd`], in order.
    ///
    /// `lag_ms` is the audio from the moment of noticing to the end of the frame. An event's
    /// `ago_ms` counts back from that moment.
    pub fn push(&mut self, frame: &Frame, mut found: impl FnMut(f64, Event<'static>)) {
        self.hops.push(self.intake.convert(frame), |lag_ms, hop| {
            if let Some(event) = self.finder.hear(hop, None, false) {
                found(lag_ms, event);
            }
        });
    }

    /// Whether to find voices that are quieter or in more noise, and with them any loud sound. The engine does so
    /// when it has ears to sort them out.
    pub fn set_keen(&mut self, is_keen: bool) {
        self.finder.set_keen(is_keen);
    }
}

impl Default for Vad {
    fn default() -> Self {
        Self::new()
    }
}

/// The same, a hop at a time.
pub(crate) struct VoiceFinder {
    voicing: Voicing,
    utterances: Utterances,
}

impl VoiceFinder {
    pub fn new() -> Self {
        Self { voicing: Voicing::new(), utterances: Utterances::default() }
    }

    pub fn hear(
        &mut self,
        hop: &[i16; HOP],
        is_plainly_voice: Option<bool>,
        is_only_echo: bool,
    ) -> Option<Event<'static>> {
        let is_inside = matches!(self.utterances, Utterances::Inside { .. });
        let is_voice = self.voicing.is_voice(hop, is_inside && is_only_echo);
        self.utterances.step(is_plainly_voice.unwrap_or(is_voice))
    }

    pub fn set_keen(&mut self, is_keen: bool) {
        self.voicing.is_keen = is_keen;
    }

    /// Makes the next voiced hop of this utterance report `Voice`, though it is no change.
    pub fn repeat_voice(&mut self) {
        self.utterances.repeat_voice();
    }
}

impl fmt::Debug for VoiceFinder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("VoiceFinder").field("utterances", &self.utterances).finish_non_exhaustive()
    }
}
