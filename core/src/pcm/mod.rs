//! Codecs and rates: the caller's way to 16 kHz mono, and the agent's to the wire.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod chunk;
mod converter;
mod encode;
mod filter;
mod intake;
mod kernel;
mod mono;
mod resampler;

pub use self::chunk::Chunk;
pub(crate) use self::chunk::Splicer;
pub(crate) use self::converter::Converter;
pub(crate) use self::intake::{Intake, duration_ms};
pub(crate) use self::mono::decode;
pub use self::resampler::Resampler;
use crate::api::{Encoding, Frame, Samples};

/// The rate of all audio inside the engine and in classify actions, in Hz.
pub const SAMPLE_RATE: u32 = 16_000;
