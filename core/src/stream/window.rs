use crate::audio::{Frame, Resampler, SAMPLE_RATE, Samples, decode};
use crate::limits::MAX_WINDOW_SAMPLES;

/// At a multiple of this rate, the resampler makes two samples from every whole number of them.
const PAIR_RATE: u32 = SAMPLE_RATE / 2;
/// The highest rate at which audio may wait to be resampled. Faster audio would need more memory.
const MAX_WAITING_RATE: u32 = 24_000;
/// Longer than the resampler's filter, so that its output does not show where its input began.
const RUN_UP_MS: usize = 8;
/// The longest window at the highest waiting rate, and 10 ms for the run-up.
const CAPACITY: usize = (MAX_WINDOW_SAMPLES + 160) / 2 * (MAX_WAITING_RATE / PAIR_RATE) as usize;

/// The whole samples in a stretch of time.
pub(super) fn samples_in(ms: f64) -> usize {
    (ms * f64::from(SAMPLE_RATE / 1000)) as usize
}

/// The caller's newest audio, at 16 kHz, for the external classifier.
///
/// Most of a speech has no overlap, and nobody asks for its audio. So audio at 8 or 24 kHz waits as
/// it came until the speech's first request, which gets the same samples as if it had not.
#[derive(Debug)]
pub(super) struct Window {
    resampler: Resampler,
    ring: Ring,
    contents: Contents,
    /// How many of the newest samples count, at 16 kHz.
    len: usize,
    /// Samples that came after the last request, at 16 kHz.
    fresh: usize,
}

#[derive(Debug, Clone, Copy)]
enum Contents {
    Nothing,
    /// The newest of `count` mono samples.
    Waiting {
        rate: u32,
        count: u64,
    },
    Resampled,
}

impl Window {
    /// With room for the longest window that the settings allow, so that they can change freely.
    pub fn new() -> Self {
        let ring = Ring { samples: vec![0; CAPACITY].into(), end: 0 };
        Self { resampler: Resampler::new(), ring, contents: Contents::Nothing, len: 0, fresh: 0 }
    }

    pub fn push(&mut self, frame: &Frame) {
        let rate = frame.rate();
        match self.contents {
            Contents::Nothing if matches!(rate, PAIR_RATE | MAX_WAITING_RATE) => {
                self.contents = Contents::Waiting { rate, count: 0 };
            }
            Contents::Waiting { rate: waiting, .. } if waiting == rate => {}
            _ => self.catch_up(),
        }
        let mut added = 0;
        if let Contents::Waiting { count, .. } = &mut self.contents {
            let stride = u64::from(rate / PAIR_RATE);
            added = ((*count % stride + frame.len() as u64) / stride * 2) as usize;
            *count += frame.len() as u64;
            self.ring.write(frame.len(), |offset, room| decode(frame, offset, room));
        } else {
            self.resampler.push(frame, |samples| {
                self.ring.push(samples);
                added += samples.len();
            });
        }
        self.len = (self.len + added).min(MAX_WINDOW_SAMPLES);
        self.fresh = self.fresh.saturating_add(added);
    }

    pub fn clear(&mut self) {
        self.resampler.reset();
        (self.contents, self.ring.end, self.len, self.fresh) = (Contents::Nothing, 0, 0, 0);
    }

    pub fn keep_newest(&mut self, samples: usize) {
        self.len = self.len.min(samples);
    }

    pub fn fresh(&self) -> usize {
        self.fresh
    }

    pub fn mark_sent(&mut self) {
        self.fresh = 0;
    }

    /// Makes the audio one piece at 16 kHz. Done for a request, so that a frame does little.
    pub fn straighten(&mut self) {
        self.catch_up();
        let Ring { samples, end } = &mut self.ring;
        if self.len > *end {
            samples.rotate_right(self.len - *end);
            *end = self.len;
        }
    }

    /// The audio, whole from [`Self::straighten`] until the next push.
    pub fn audio(&self) -> &[i16] {
        let Ring { samples, end } = &self.ring;
        &samples[end.saturating_sub(self.len)..*end]
    }

    /// Resamples, in place, the part of any waiting audio that counts.
    fn catch_up(&mut self) {
        let Contents::Waiting { rate, count } =
            std::mem::replace(&mut self.contents, Contents::Resampled)
        else {
            return;
        };
        let stride = u64::from(rate / PAIR_RATE);
        let pairs = (self.len.div_ceil(2) + RUN_UP_MS * PAIR_RATE as usize / 1000) as u64;
        let needed = count.min(pairs * stride + count % stride) as usize;

        // The input goes to the back, where the output, written from the front, never overtakes it.
        self.ring.samples.rotate_left(std::mem::take(&mut self.ring.end));
        let mut copy = [0; 240];
        for start in (CAPACITY - needed..CAPACITY).step_by(copy.len()) {
            let piece = &mut copy[..(CAPACITY - start).min(240)];
            piece.copy_from_slice(&self.ring.samples[start..][..piece.len()]);
            let frame = Frame::new(Samples::S16(piece), rate, 1).expect("a short mono frame");
            self.resampler.push(&frame, |samples| self.ring.push(samples));
        }
    }
}

/// Samples that stop at `end`, and may wrap round.
#[derive(Debug)]
struct Ring {
    samples: Box<[i16]>,
    end: usize,
}

impl Ring {
    fn push(&mut self, new: &[i16]) {
        self.write(new.len(), |offset, room| room.copy_from_slice(&new[offset..][..room.len()]));
    }

    /// Has `fill` supply `count` samples, a stretch at a time, given each stretch's offset.
    fn write(&mut self, count: usize, fill: impl Fn(usize, &mut [i16])) {
        let mut offset = 0;
        while offset < count {
            let start = if self.end == CAPACITY { 0 } else { self.end };
            self.end = CAPACITY.min(start + count - offset);
            fill(offset, &mut self.samples[start..self.end]);
            offset += self.end - start;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Pushes frames of these rates and lengths, and reads `wanted` samples after each marked one.
    fn assert_matches_the_resampler(frames: &[(u32, usize, bool)], wanted: usize) {
        let (mut window, mut resampler, mut all) = (Window::new(), Resampler::new(), Vec::new());
        let mut noise = (0u32..).map(|n| (n.wrapping_mul(n).wrapping_mul(7_919) >> 5) as i16);
        for &(rate, len, is_read) in frames {
            let stereo: Vec<i16> = noise.by_ref().take(2 * len).collect();
            let frame = Frame::new(Samples::S16(&stereo), rate, 2).unwrap();
            window.push(&frame);
            window.keep_newest(wanted);
            resampler.push(&frame, |samples| all.extend_from_slice(samples));
            assert_eq!(window.fresh(), all.len());
            if is_read {
                window.straighten();
                let newest = &all[all.len().saturating_sub(wanted)..];
                assert!(window.audio() == newest, "{wanted} of {frames:?}");
            }
        }
    }

    #[test]
    fn waiting_changes_no_sample() {
        for rate in [8_000, 16_000, 24_000, 48_000] {
            for wanted in [1, 1_601, MAX_WINDOW_SAMPLES] {
                for len in [1, 241, 24_001, CAPACITY / 2, 39_998] {
                    let frames = [false, false, false, true, true].map(|read| (rate, len, read));
                    assert_matches_the_resampler(&frames, wanted);
                }
            }
        }
    }

    #[test]
    fn a_change_of_rate_keeps_the_audio_that_waited() {
        for rates in [[24_000, 8_000], [8_000, 44_100], [48_000, 24_000]] {
            let [before, after] = rates.map(|rate| (rate, 7_001, rate == rates[1]));
            assert_matches_the_resampler(&[before, before, after, after], MAX_WINDOW_SAMPLES);
        }
    }
}
