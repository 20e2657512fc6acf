//! The C interface. `include/bargein.h` is generated from it, and states its conventions.

#![allow(
    clippy::missing_safety_doc,
    clippy::undocumented_unsafe_blocks,
    reason = "every export has the same contract, which the top of the header states"
)]

mod actions;
mod boundary;
mod call;
mod commands;
mod engine;
mod gateway;
mod gateway_actions;
mod line;
mod log;
mod names;
mod playout;
mod pointers;
mod session;
mod settings;
mod stream;

pub use self::actions::*;
pub use self::boundary::*;
pub use self::call::*;
pub use self::commands::*;
pub use self::engine::*;
pub use self::gateway::*;
pub use self::gateway_actions::*;
pub use self::line::*;
pub use self::log::*;
pub use self::names::*;
pub use self::playout::*;
pub use self::session::*;
pub use self::settings::*;
pub use self::stream::*;
