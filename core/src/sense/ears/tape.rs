//! The last few seconds of the caller's audio, from which looks are cut.

use std::collections::VecDeque;
use std::ops::Range;

use super::{LEAD_MS, LONGEST_WHOLE_MS, SHORTEST_MS};
use crate::pcm::{SAMPLE_RATE, duration_ms};

/// Enough for the longest sound, after a VAD that takes most of a second to end it.
const KEPT_MS: f64 = LEAD_MS + LONGEST_WHOLE_MS + 900.0;
/// A longer wait between frames was silence that nobody sent. A shorter one may be jitter.
const GAP_MS: f64 = 1000.0;

/// Levels are measured over this long.
const HOP_MS: f64 = 20.0;

/// A VAD misses the hiss of "stop". It is found by its level, if that is 10 dB above the quiet before.
const LONGEST_HISS_MS: f64 = 500.0;
const QUIET_WITHIN_MS: f64 = 1000.0;
const OVER_QUIET: u64 = 10;
/// A hiss is within 26 dB of the voice that follows it.
const UNDER_VOICE: u64 = 400;

/// A sound swells where it gets 9 dB louder than it has lately been.
const SWELL: u64 = 8;
const LATELY_HOPS: i64 = 10;

/// A place on it is a count of samples from the start of the call.
pub(super) struct Tape {
    recent: VecDeque<i16>,
    /// Where it ends, as a place and on the engine's clock.
    end: i64,
    pub ends_at: f64,
}

impl Tape {
    pub fn new() -> Self {
        let recent = VecDeque::with_capacity(samples(KEPT_MS) as usize);
        Self { recent, end: 0, ends_at: 0.0 }
    }

    /// Takes audio that ends at `now`.
    pub fn record(&mut self, audio: &[i16], now: f64) {
        let gap_ms = now - duration_ms(audio.len()) - std::mem::replace(&mut self.ends_at, now);
        let mut keep = |new: &[i16]| {
            let most = samples(KEPT_MS) as usize;
            self.end += new.len() as i64;
            let new = &new[new.len().saturating_sub(most)..];
            self.recent.drain(..(self.recent.len() + new.len()).saturating_sub(most));
            self.recent.extend(new);
        };
        if gap_ms >= GAP_MS {
            (0..samples(gap_ms.min(KEPT_MS)) / 64).for_each(|_| keep(&[0; 64]));
        }
        keep(audio);
    }

    pub fn erase(&mut self, now: f64) {
        self.recent.clear();
        self.ends_at = now;
    }

    pub fn place(&self, t: f64) -> i64 {
        self.end.saturating_sub(samples(self.ends_at - t))
    }

    pub fn kept(&self) -> Range<i64> {
        self.end - self.recent.len() as i64..self.end
    }

    /// What has not been kept is silence.
    pub fn audio(&self, places: Range<i64>) -> impl Iterator<Item = i16> {
        let kept = self.kept();
        let index = |at: i64| (at.clamp(kept.start, kept.end) - kept.start) as usize;
        let held = self.recent.range(index(places.start)..index(places.end.max(places.start)));
        let silence = |places: Range<i64>| places.map(|_| 0);
        silence(places.start..places.end.min(kept.start))
            .chain(held.copied())
            .chain(silence(places.start.max(kept.end)..places.end))
    }

    /// How long before the place `voice` its sound really began.
    pub fn hiss_before(&self, voice: i64) -> f64 {
        let hop = samples(HOP_MS);
        let energy = |start: i64| self.energy(start..start + hop);
        let first = self.kept().start.max(voice - samples(QUIET_WITHIN_MS));
        let earlier = || (1..=(voice - first) / hop).map(|hops| energy(voice - hops * hop));
        let loudest = (voice..voice + samples(SHORTEST_MS)).step_by(hop as usize).map(energy).max();
        let least =
            (earlier().min().unwrap_or(0) * OVER_QUIET).max(loudest.unwrap_or(0) / UNDER_VOICE);
        // The "t" of "stop" is a gap of a hop or two.
        let (mut hops, mut gap) = (0, 0);
        for (index, level) in earlier().enumerate().take((LONGEST_HISS_MS / HOP_MS) as usize) {
            (hops, gap) = if level > least { (index + 1, 0) } else { (hops, gap + 1) };
            if gap > 3 {
                break;
            }
        }
        hops as f64 * HOP_MS
    }

    /// How long after the first of these places the sound swells, if it does at any of them.
    pub fn swell_after(&self, places: Range<i64>) -> Option<f64> {
        let hop = samples(HOP_MS);
        let lately =
            self.energy(places.start - LATELY_HOPS * hop..places.start) / LATELY_HOPS as u64;
        let mut levels = places.step_by(hop as usize).map(|start| self.energy(start..start + hop));
        levels.position(|level| level > lately * SWELL).map(|hops| hops as f64 * HOP_MS)
    }

    fn energy(&self, places: Range<i64>) -> u64 {
        self.audio(places).map(|sample| u64::from(sample.unsigned_abs()).pow(2)).sum()
    }
}

pub(super) fn samples(ms: f64) -> i64 {
    (ms * f64::from(SAMPLE_RATE) / 1000.0) as i64
}
