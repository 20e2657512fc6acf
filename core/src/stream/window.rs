use crate::audio::{Frame, Resampler, SAMPLE_RATE};
use crate::limits::MAX_WINDOW_SAMPLES;

/// The whole samples in a stretch of time.
pub(super) fn samples_in(ms: f64) -> usize {
    (ms * f64::from(SAMPLE_RATE / 1000)) as usize
}

/// The caller's newest audio, at 16 kHz, for the external classifier.
#[derive(Debug)]
pub(super) struct Window {
    resampler: Resampler,
    ring: Ring,
    /// Samples that came after the last request.
    fresh: usize,
}

impl Window {
    /// With room for the longest window that the settings allow, so that they can change freely.
    pub fn new() -> Self {
        let samples = vec![0; MAX_WINDOW_SAMPLES].into();
        Self { resampler: Resampler::new(), ring: Ring { samples, end: 0, len: 0 }, fresh: 0 }
    }

    pub fn push(&mut self, frame: &Frame) {
        self.resampler.push(frame, |samples| {
            self.ring.push(samples);
            self.fresh = self.fresh.saturating_add(samples.len());
        });
    }

    pub fn clear(&mut self) {
        self.resampler.reset();
        (self.ring.end, self.ring.len, self.fresh) = (0, 0, 0);
    }

    pub fn keep_newest(&mut self, samples: usize) {
        self.ring.len = self.ring.len.min(samples);
    }

    pub fn fresh(&self) -> usize {
        self.fresh
    }

    pub fn mark_sent(&mut self) {
        self.fresh = 0;
    }

    /// Moves the audio into one piece. Done for a request, so that a frame touches little memory.
    pub fn straighten(&mut self) {
        let Ring { samples, end, len } = &mut self.ring;
        if *len > *end {
            samples.rotate_left(*end);
            *end = samples.len();
        }
    }

    /// The audio, whole from [`Self::straighten`] until the next push.
    pub fn audio(&self) -> &[i16] {
        let Ring { samples, end, len } = &self.ring;
        &samples[end.saturating_sub(*len)..*end]
    }
}

/// The newest `len` samples, which stop at `end` and may wrap round.
#[derive(Debug)]
struct Ring {
    samples: Box<[i16]>,
    end: usize,
    len: usize,
}

impl Ring {
    fn push(&mut self, mut new: &[i16]) {
        let capacity = self.samples.len();
        self.len = (self.len + new.len()).min(capacity);
        while !new.is_empty() {
            let start = if self.end == capacity { 0 } else { self.end };
            let (head, rest) = new.split_at(new.len().min(capacity - start));
            self.end = start + head.len();
            self.samples[start..self.end].copy_from_slice(head);
            new = rest;
        }
    }
}
