//! The caller's audio on its way in. It is resampled here once, for all that listen to it.

use super::{Frame, Resampler, SAMPLE_RATE};

/// There is room for a frame of 250 ms from the start. What a longer one needs is kept, up to a second.
const FIRST_ROOM: usize = SAMPLE_RATE as usize / 4;
const KEPT_ROOM: usize = SAMPLE_RATE as usize;

#[derive(Debug)]
pub(crate) struct Intake {
    resampler: Resampler,
    samples: Vec<i16>,
}

impl Intake {
    pub fn new() -> Self {
        Self { resampler: Resampler::new(), samples: Vec::with_capacity(FIRST_ROOM) }
    }

    /// The next frame, in mono at 16 kHz.
    pub fn convert(&mut self, frame: &Frame) -> &[i16] {
        self.samples.clear();
        self.samples.shrink_to(KEPT_ROOM);
        self.resampler.push(frame, |samples| self.samples.extend_from_slice(samples));
        &self.samples
    }
}

/// How long this many samples last at 16 kHz.
pub(crate) fn duration_ms(samples: usize) -> f64 {
    samples as f64 * 1000.0 / f64::from(SAMPLE_RATE)
}
