//! Decides, for one voice call, whether the caller is interrupting the agent, and what the agent's
//! audio does about it: play on, pause, resume or stop.
//!
//! The crate has no I/O, clock, thread or lock. The host passes events and the time to an
//! [`Engine`], carries out the actions that come back, and wakes the engine at its next deadline.
//!
//! ```
//! use bargein::{ActionKind, Engine, Event, Settings, Transcript};
//!
//! let call = [
//!     (0.0, Event::PlayoutStart { speech: 1, interruptible: None }),
//!     (1000.0, Event::UserStart { ago_ms: 0.0 }),
//!     (1300.0, Event::UserEnd { ago_ms: 0.0 }),
//!     (1500.0, Event::Transcript(Transcript::new(1, "Mm-hm.", true))),
//!     (4000.0, Event::UserStart { ago_ms: 0.0 }),
//!     (4400.0, Event::Transcript(Transcript::new(2, "Not Monday.", true))),
//! ];
//! let mut engine = Engine::new(Settings::default())?;
//! let mut stopped_at = None;
//! for (t, event) in call {
//!     for action in engine.handle(t, event)? {
//!         match action.kind {
//!             ActionKind::Pause { .. } => println!("pause the agent's audio"),
//!             ActionKind::Resume { .. } => println!("play on"),
//!             ActionKind::Interrupt { .. } => stopped_at = Some(action.t),
//!             ActionKind::Release { transcript, .. } => println!("pass on text {transcript}"),
//!             _ => {}
//!         }
//!     }
//!     // A live host now sets its one timer, and sends `Event::Tick` when it fires.
//!     let _wake_at = engine.next_deadline();
//! }
//! assert_eq!(stopped_at, Some(4400.0));
//! # Ok::<(), bargein::Error>(())
//! ```
//!
//! `docs/rules.md` states the rules that it follows.

#![deny(unsafe_code)]

mod action;
pub mod audio;
mod caller;
mod classifier;
mod clock;
pub mod ears;
mod echo;
mod engine;
mod error;
mod event;
pub mod gateway;
mod hash;
mod hearing;
mod judge;
pub mod limits;
mod line;
pub mod log;
mod named;
mod pause;
mod playout;
mod reason;
pub mod session;
mod settings;
mod speech;
mod stream;
mod stt;
pub mod table;
mod transcripts;
mod utterance;

pub use crate::action::{Action, ActionBuffer, ActionKind, Actions, Verdict, VerdictKind};
pub use crate::audio::{Chunk, Encoding, Frame, Samples};
pub use crate::engine::{Engine, SpeechStatus, UtteranceSpan};
pub use crate::error::{Error, ErrorCode, Result};
pub use crate::event::{Answer, Event, Transcript};
pub use crate::line::{Line, LineInput};
pub use crate::playout::{Cue, CueKind, Heard, Played, Playout};
pub use crate::reason::Reason;
pub use crate::settings::{
    Classifier, OtherSpeakers, SettingInfo, SettingKind, SettingValue, Settings, VadSource,
};
pub use crate::stream::InterruptionStream;
