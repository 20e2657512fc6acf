//! The caller's text: its words, whether it is echo, and the hold that keeps it from the turn.

mod echo;
mod hold;
pub(crate) mod words;

pub(crate) use self::echo::AgentText;
pub(crate) use self::hold::Hold;
