use std::collections::VecDeque;

use crate::api::limits::MAX_WINDOW_SAMPLES;
use crate::pcm::SAMPLE_RATE;

/// The whole samples in a stretch of time.
pub(super) fn samples_in(ms: f64) -> usize {
    (ms * f64::from(SAMPLE_RATE / 1000)) as usize
}

/// The caller's newest audio, at 16 kHz, for the external classifier.
#[derive(Debug)]
pub(super) struct Window {
    samples: VecDeque<i16>,
    /// How many samples came after the last request.
    fresh: usize,
}

impl Window {
    /// With room for the longest window that the settings allow, so that they can change freely.
    pub fn new() -> Self {
        Self { samples: VecDeque::with_capacity(MAX_WINDOW_SAMPLES), fresh: 0 }
    }

    pub fn push(&mut self, new: &[i16]) {
        self.fresh = self.fresh.saturating_add(new.len());
        let new = &new[new.len().saturating_sub(MAX_WINDOW_SAMPLES)..];
        self.keep_newest(MAX_WINDOW_SAMPLES - new.len());
        self.samples.extend(new);
    }

    pub fn clear(&mut self) {
        self.samples.clear();
        self.fresh = 0;
    }

    pub fn keep_newest(&mut self, count: usize) {
        self.samples.drain(..self.samples.len().saturating_sub(count));
    }

    pub fn fresh(&self) -> usize {
        self.fresh
    }

    pub fn mark_sent(&mut self) {
        self.fresh = 0;
    }

    /// Makes the audio one piece. Done for a request, so that a frame does little.
    pub fn straighten(&mut self) {
        self.samples.make_contiguous();
    }

    /// The audio, whole from [`Self::straighten`] until the next push.
    pub fn audio(&self) -> &[i16] {
        self.samples.as_slices().0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_the_newest_samples_wherever_its_buffer_wraps() {
        for wanted in [1, 1_601, MAX_WINDOW_SAMPLES] {
            let (mut window, mut all) = (Window::new(), Vec::new());
            for len in [1, 241, 24_001, 39_998, 7, MAX_WINDOW_SAMPLES + 5, 30_000] {
                all.extend((all.len()..all.len() + len).map(|place| place as i16));
                window.push(&all[all.len() - len..]);
                window.keep_newest(wanted);
                window.straighten();
                assert!(window.audio() == &all[all.len().saturating_sub(wanted)..], "{len}");
                assert_eq!(window.fresh(), all.len());
            }
        }
    }
}
