//! The caller's audio a hop at a time, measured in the telephone's band.

use std::array::from_fn;

use wide::f32x4;

use crate::sense::hops::HOP;

/// The samples in a hop at 8 kHz, where all is measured, so that a wide line is judged like a narrow one.
pub(super) const NARROW_HOP: usize = HOP / 2;
/// No level is lower than this, in dBFS.
pub(super) const SILENCE_DB: f32 = -90.3;

/// Decibels in four octaves, from 230 to 3700 Hz.
pub(super) type Bands = [f32; 4];

/// Band-pass filters at 325, 650, 1300 and 2600 Hz with a Q of 0.9, each applied twice.
const GAIN: f32x4 = f32x4::from_array([0.1230, 0.2135, 0.3214, 0.3311]);
const FEEDBACK: [f32x4; 2] = [
    f32x4::from_array([1.6972, 1.3724, 0.7091, -0.6073]),
    f32x4::from_array([-0.7540, -0.5730, -0.3571, -0.3378]),
];
/// A level is the mean of this many hops, which is less than a syllable.
pub(super) const SMOOTHED_HOPS: usize = 4;
/// The samples that the half-band filter needs from the hop before.
const CARRIED: usize = 6;

#[derive(Debug, Clone, Copy)]
pub(super) struct Levels {
    /// The power of this hop alone, in all bands.
    pub power: f32,
    pub bands: Bands,
    pub total_db: f32,
}

#[derive(Debug)]
pub(super) struct Meter {
    wide: [f32; CARRIED + HOP],
    filters: [[f32x4; 2]; 2],
    powers: Option<[f32x4; SMOOTHED_HOPS]>,
    /// The last three hops at 8 kHz, oldest first.
    pub narrow: [f32; 3 * NARROW_HOP],
}

impl Meter {
    pub fn new() -> Self {
        Self { wide: [0.0; _], filters: Default::default(), powers: None, narrow: [0.0; _] }
    }

    pub fn measure(&mut self, hop: &[i16; HOP]) -> Levels {
        self.narrow_down(hop);
        let power = if hop.iter().all(|&sample| sample == hop[0]) {
            // Left to ring on, the filters would reach subnormal numbers, which are slow.
            self.filters = Default::default();
            f32x4::ZERO
        } else {
            self.filter()
        };
        let powers = self.powers.get_or_insert([power; _]);
        powers.rotate_right(1);
        powers[0] = power;
        let sum = powers.iter().fold(f32x4::ZERO, |sum, &power| sum + power);
        let smoothed = (sum / SMOOTHED_HOPS as f32).to_array();
        Levels {
            power: power.to_array().iter().sum(),
            bands: from_fn(|band| decibels(smoothed[band])),
            total_db: decibels(smoothed.iter().sum()),
        }
    }

    fn narrow_down(&mut self, hop: &[i16; HOP]) {
        self.wide.copy_within(HOP.., 0);
        for (wide, &sample) in self.wide[CARRIED..].iter_mut().zip(hop) {
            *wide = f32::from(sample);
        }
        self.narrow.copy_within(NARROW_HOP.., 0);
        for (index, narrow) in self.narrow[2 * NARROW_HOP..].iter_mut().enumerate() {
            let x = &self.wide[2 * index..][..=CARRIED];
            *narrow = (16.0 * x[3] + 9.0 * (x[2] + x[4]) - (x[0] + x[6])) / 32.0;
        }
    }

    fn filter(&mut self) -> f32x4 {
        // All the filters have the same zeros, so those are applied once, first.
        let mut shared = [0.0; NARROW_HOP];
        for (shared, x) in shared.iter_mut().zip(self.narrow[2 * NARROW_HOP - 4..].windows(5)) {
            *shared = x[4] - 2.0 * x[2] + x[0];
        }
        let (mut filters, mut sum) = (self.filters, f32x4::ZERO);
        for sample in shared {
            let mut signal = f32x4::splat(sample);
            for [last, before] in &mut filters {
                signal = (signal + FEEDBACK[1] * *before) + FEEDBACK[0] * *last;
                (*last, *before) = (signal, *last);
            }
            sum += signal * signal;
        }
        self.filters = filters;
        sum * (GAIN * GAIN) * (GAIN * GAIN) / NARROW_HOP as f32
    }
}

/// A power in dBFS.
pub(super) fn decibels(power: f32) -> f32 {
    10.0 * libm::log10f(power + 1.0) + SILENCE_DB
}
