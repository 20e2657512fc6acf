//! Decides, for one voice call, whether the caller is interrupting the agent.

mod action;
pub mod audio;
mod error;
mod event;
pub mod limits;
mod named;
mod reason;
mod settings;

pub use crate::action::{Action, ActionKind, Actions, Verdict, VerdictKind};
pub use crate::audio::{Encoding, Frame, Samples};
pub use crate::error::{Error, ErrorCode, Result};
pub use crate::event::{Answer, Event, Transcript};
pub use crate::reason::Reason;
pub use crate::settings::{
    Classifier, SettingInfo, SettingKind, SettingValue, Settings, VadSource,
};
