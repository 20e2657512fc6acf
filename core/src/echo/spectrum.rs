//! One window of audio, as the loudness of its bands and the phases of its lower bins.

use std::array::from_fn;

use super::narrowband::RATE;

/// A window of 64 ms is taken every 32 ms. A shorter one loses the phases in a room's reverberation.
pub(super) const HOP: usize = 256;
pub(super) const WINDOW: usize = 2 * HOP;
pub(super) const HOP_MS: f64 = (HOP * 1000) as f64 / RATE as f64;

/// The bands cover 250 to 3250 Hz.
pub(super) const BANDS: usize = 16;
const FIRST_BIN: usize = 16;
const BINS_IN_BAND: usize = 12;
/// The phases cover 250 to 1500 Hz, where a voice is strong and codecs keep its waveform.
pub(super) const BINS: usize = 80;

/// The power of a sample at -70 dBFS. Anything weaker is silence.
pub(super) const AUDIBLE: f32 = 107.0;

/// The power in each band, on a scale where white noise has that of its samples.
pub(super) type Levels = [f32; BANDS];

/// A complex number for each bin.
#[derive(Clone, Copy)]
pub(super) struct Phases {
    pub re: [f32; BINS],
    pub im: [f32; BINS],
}

impl Default for Phases {
    fn default() -> Self {
        Self { re: [0.0; _], im: [0.0; _] }
    }
}

/// Close to a Hann window, with no call to a maths library.
static TAPER: [f32; WINDOW] = {
    // It makes the squares add up to 1.
    const SCALE: f32 = 0.069_33;
    let mut taper = [0.0; WINDOW];
    let mut index = 0;
    while index < WINDOW {
        let x = (index as f32 + 0.5) / HOP as f32 - 1.0;
        taper[index] = SCALE * (1.0 - x * x) * (1.0 - x * x);
        index += 1;
    }
    taper
};

/// `None` for silence. Each bin that is well above silence has a length of 1, so that no loud
/// harmonic outvotes the others.
pub(super) fn analyse(window: &[f32; WINDOW]) -> Option<(Levels, Phases)> {
    let mut tapered: [f32; WINDOW] = from_fn(|index| window[index] * TAPER[index]);
    if sum::<WINDOW>(|index| tapered[index] * tapered[index]) < AUDIBLE {
        return None;
    }
    let bins = &microfft::real::rfft_512(&mut tapered)[FIRST_BIN..];
    let powers: [f32; BANDS * BINS_IN_BAND] = from_fn(|bin| bins[bin].norm_sqr());
    let levels = from_fn(|band| {
        sum::<BINS_IN_BAND>(|bin| powers[band * BINS_IN_BAND + bin]) / BINS_IN_BAND as f32
    });
    // A square root is rounded alike on every machine.
    let scales: [f32; BINS] = from_fn(|bin| 1.0 / (powers[bin] + 8.0 * AUDIBLE).sqrt());
    let re = from_fn(|bin| bins[bin].re * scales[bin]);
    Some((levels, Phases { re, im: from_fn(|bin| bins[bin].im * scales[bin]) }))
}

/// Adds up `N` terms in four lanes, which vectorises and fixes the order of rounding.
#[inline(always)]
pub(super) fn sum<const N: usize>(term: impl Fn(usize) -> f32) -> f32 {
    const { assert!(N.is_multiple_of(4)) };
    let mut lanes = [0.0; 4];
    for group in 0..N / 4 {
        for (lane, total) in lanes.iter_mut().enumerate() {
            *total += term(4 * group + lane);
        }
    }
    (lanes[0] + lanes[2]) + (lanes[1] + lanes[3])
}
