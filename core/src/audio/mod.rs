//! The caller's audio: frames as hosts have them, and their way to 16 kHz mono.

mod frame;

pub use self::frame::{Encoding, Frame, Samples};

/// The rate of all audio inside the engine and in classify actions, in Hz.
pub const SAMPLE_RATE: u32 = 16_000;
