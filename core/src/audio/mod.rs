//! Audio: frames as hosts have them, the caller's way to 16 kHz mono, and the agent's to the wire.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod chunk;
mod converter;
mod encode;
mod filter;
mod frame;
mod kernel;
mod mono;
mod resampler;
#[cfg(feature = "vad")]
mod utterance;
#[cfg(feature = "vad")]
mod vad;
#[cfg(feature = "vad")]
mod voicing;

pub use self::chunk::Chunk;
pub(crate) use self::chunk::Splicer;
pub(crate) use self::converter::Converter;
pub(crate) use self::filter::PAIR_RATE;
pub use self::frame::{Encoding, Frame, Samples};
pub(crate) use self::mono::decode;
pub use self::resampler::Resampler;
#[cfg(feature = "vad")]
pub use self::vad::Vad;

/// The rate of all audio inside the engine and in classify actions, in Hz.
pub const SAMPLE_RATE: u32 = 16_000;
