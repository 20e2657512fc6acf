//! Text: the caller's words, the agent's that they may echo or answer, and the hold that keeps them
//! from the turn.

mod echo;
mod hold;
pub(crate) mod numbers;
mod questions;
mod tags;
mod wording;
pub(crate) mod words;

pub(crate) use self::echo::{AgentText, Played, is_long_enough};
pub(crate) use self::hold::{Expiry, HeldText};
pub(crate) use self::questions::Questions;
pub(crate) use self::wording::Wording;
