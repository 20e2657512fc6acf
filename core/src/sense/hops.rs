//! Cuts the caller's frames into the equal pieces that the VAD and the room are judged in.

use crate::pcm::{SAMPLE_RATE, duration_ms};

/// The samples in a hop, at 16 kHz.
pub(crate) const HOP: usize = 256;
pub(crate) const HOP_MS: f64 = (HOP * 1000) as f64 / SAMPLE_RATE as f64;

#[derive(Debug)]
pub(crate) struct Hops {
    hop: [i16; HOP],
    filled: usize,
}

impl Hops {
    pub fn new() -> Self {
        Self { hop: [0; HOP], filled: 0 }
    }

    /// Calls `take(lag_ms, hop)` for each hop that these samples complete, `lag_ms` before their end.
    pub fn push(&mut self, mut samples: &[i16], mut take: impl FnMut(f64, &[i16; HOP])) {
        while !samples.is_empty() {
            let (part, rest) = samples.split_at(samples.len().min(HOP - self.filled));
            samples = rest;
            self.hop[self.filled..][..part.len()].copy_from_slice(part);
            self.filled = (self.filled + part.len()) % HOP;
            if self.filled == 0 {
                take(duration_ms(samples.len()), &self.hop);
            }
        }
    }
}

/// The whole hops in this many milliseconds.
pub(crate) const fn hops(ms: u32) -> u32 {
    ms / HOP_MS as u32
}
