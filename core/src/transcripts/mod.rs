//! The caller's text: its words, whether it is echo, and the hold that keeps it from the turn.

mod echo;
mod hold;
mod numbers;
pub(crate) mod words;

pub(crate) use self::echo::{AgentText, is_long_enough};
pub(crate) use self::hold::Hold;
