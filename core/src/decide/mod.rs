//! From the evidence to actions: who has the floor, and what becomes of the caller's text.

mod engine;
mod held_text;
mod judge;
mod pause;
mod score;
mod speech;
mod thresholds;

pub use self::engine::{Engine, SpeechStatus, UtteranceSpan};
pub(crate) use self::engine::{OpenTurn, PastTurns};
