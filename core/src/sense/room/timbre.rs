//! Whether a sound has a pitch, and whether it was made close to the microphone.

use wide::f32x4;

use super::meter::NARROW_HOP;

const WINDOW: usize = 2 * NARROW_HOP;
const ORDER: usize = 10;
const LAGS: usize = (ORDER + 1).next_multiple_of(4);
/// The periods of a voice from 70 up to 400 Hz, in samples at 4 kHz.
const LONGEST_PERIOD: usize = 57;
const PERIODS: usize = 48;
/// A voice is this much like itself one period earlier. A crowd or a cough seldom is.
const PITCHED: f32 = 0.7;
const PERIODICITY_WEIGHT: f32 = 0.7;

#[derive(Debug, Default, Clone, Copy)]
pub(super) struct Timbre {
    pub is_pitched: bool,
    /// Each beat of the vocal folds is a sharp pulse like the one before, and a room's reflections
    /// smear both qualities. This is 1.4 for noise, 1.7 for a voice across a room, and over 2 for one
    /// at the microphone.
    pub clarity: f32,
}

impl Timbre {
    /// That of the last two of three hops.
    pub fn of(narrow: &[f32; 3 * NARROW_HOP]) -> Self {
        let (mut signal, mut passed) = ([0.0; 3 * NARROW_HOP], 0.0);
        // Rumble would pass for a pitch.
        for (signal, [before, sample]) in signal[1..].iter_mut().zip(narrow.array_windows()) {
            passed = 0.85 * passed + (sample - before);
            *signal = passed;
        }
        let periodicity = periodicity(&signal);
        Self {
            is_pitched: periodicity > PITCHED,
            clarity: sharpness(&signal) + PERIODICITY_WEIGHT * periodicity,
        }
    }
}

/// How much the signal is like itself one period earlier, for the best period.
fn periodicity(signal: &[f32; 3 * NARROW_HOP]) -> f32 {
    let mut halved = [0.0; 3 * NARROW_HOP / 2];
    for (halved, [first, second]) in halved.iter_mut().zip(signal.as_chunks().0) {
        *halved = first + second;
    }
    let (now, earlier) = (&halved[NARROW_HOP / 2..], &halved[NARROW_HOP / 2 - LONGEST_PERIOD..]);
    let products = correlate::<{ PERIODS / 4 }>(now, earlier);
    let (energy, first) = (dot(now, now), &earlier[..now.len()]);
    let (mut earlier_energy, mut best) = (dot(first, first), 0.0_f32);
    for (at, product) in products.as_flattened().iter().enumerate() {
        best = best.max(product / (energy * earlier_energy.max(0.0) + 1.0).sqrt());
        let (leaves, enters) = (earlier[at], earlier[at + now.len()]);
        earlier_energy += enters * enters - leaves * leaves;
    }
    best
}

/// The log of the kurtosis that is left once the mouth's resonances are taken out.
fn sharpness(signal: &[f32; 3 * NARROW_HOP]) -> f32 {
    let earlier = |lag: usize| &signal[NARROW_HOP - lag..][..WINDOW];
    let mut residual = [0.0; WINDOW];
    for (lag, weight) in whitener(earlier(0)).into_iter().enumerate() {
        for (residual, sample) in residual.iter_mut().zip(earlier(lag)) {
            *residual += weight * sample;
        }
    }
    let (energy, mut squares) = (dot(&residual, &residual) + 1.0, residual);
    squares.iter_mut().for_each(|sample| *sample *= *sample);
    libm::logf(1.0_f32.max(WINDOW as f32 * dot(&squares, &squares) / (energy * energy)))
}

/// The error filter of a linear prediction, by Levinson's recursion.
fn whitener(window: &[f32]) -> [f32; ORDER + 1] {
    let mut tapered = [0.0; WINDOW + LAGS];
    for ((tapered, sample), at) in tapered.iter_mut().zip(window).zip(0_i32..) {
        let x = (at as f32 + 0.5) / NARROW_HOP as f32 - 1.0;
        *tapered = sample * (1.0 - x * x) * (1.0 - x * x);
    }
    let correlation = correlate::<{ LAGS / 4 }>(&tapered[..WINDOW], &tapered);
    let correlation = correlation.as_flattened();
    let (mut filter, mut error) = ([0.0; ORDER + 1], correlation[0] * 1.0001 + 1.0);
    filter[0] = 1.0;
    for order in 1..=ORDER {
        let missed: f32 = (0..order).map(|lag| filter[lag] * correlation[order - lag]).sum();
        let (reflection, before) = ((-missed / error).clamp(-0.999, 0.999), filter);
        for lag in 1..=order {
            filter[lag] += reflection * before[order - lag];
        }
        error *= 1.0 - reflection * reflection;
    }
    filter
}

/// The products of `a` with `b` from each of its first places on, in `N` fours.
fn correlate<const N: usize>(a: &[f32], b: &[f32]) -> [[f32; 4]; N] {
    let mut sums = [f32x4::ZERO; N];
    for (&a, b) in a.iter().zip(b.windows(4 * N)) {
        for (sum, &b) in sums.iter_mut().zip(b.as_chunks().0) {
            *sum += a * f32x4::from_array(b);
        }
    }
    sums.map(f32x4::to_array)
}

/// Adds in a fixed order, so that every machine rounds alike.
#[inline]
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let fours = a.as_chunks().0.iter().zip(b.as_chunks().0);
    let sums =
        fours.fold(f32x4::ZERO, |sum, (&a, &b)| sum + f32x4::from_array(a) * f32x4::from_array(b));
    sums.to_array().iter().sum()
}
