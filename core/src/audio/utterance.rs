//! From a score for each hop to the edges of utterances.

use super::vad::HOP_MS;
use crate::Event;

const VOICE_SCORE: f32 = 0.5;
/// The voiced hops in a row that start an utterance.
const START_HOPS: u32 = 3;
/// The unvoiced hops in a row that count as a break in the voice.
const BREAK_HOPS: u32 = 2;
/// The unvoiced hops in a row that end an utterance.
const END_HOPS: u32 = 16;

#[derive(Debug, Clone, Copy)]
pub(super) enum Utterances {
    Between {
        voiced_hops: u32,
    },
    /// `announced` is whether the listener takes the voice to be sounding.
    Inside {
        unvoiced_hops: u32,
        announced: bool,
    },
}

impl Default for Utterances {
    fn default() -> Self {
        Self::Between { voiced_hops: 0 }
    }
}

impl Utterances {
    pub(super) fn step(&mut self, score: f32) -> Option<Event<'static>> {
        let voiced = score >= VOICE_SCORE;
        match self {
            Self::Between { voiced_hops } => {
                *voiced_hops = if voiced { *voiced_hops + 1 } else { 0 };
                (*voiced_hops == START_HOPS).then(|| {
                    *self = Self::Inside { unvoiced_hops: 0, announced: true };
                    Event::UserStart { ago_ms: f64::from(START_HOPS) * HOP_MS }
                })
            }
            Self::Inside { unvoiced_hops, announced } => {
                *unvoiced_hops = if voiced { 0 } else { *unvoiced_hops + 1 };
                match *unvoiced_hops {
                    0 if !*announced => {
                        *announced = true;
                        Some(Event::Voice { voiced: true })
                    }
                    BREAK_HOPS => {
                        *announced = false;
                        Some(Event::Voice { voiced: false })
                    }
                    END_HOPS => {
                        *self = Self::default();
                        Some(Event::UserEnd { ago_ms: f64::from(END_HOPS) * HOP_MS })
                    }
                    _ => None,
                }
            }
        }
    }

    pub(super) fn repeat_voice(&mut self) {
        if let Self::Inside { announced, .. } = self {
            *announced = false;
        }
    }
}
