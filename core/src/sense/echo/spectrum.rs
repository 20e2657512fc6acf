//! One window of audio, as the loudness of its bands and the phases of its lower bins.

use wide::f32x4;

use super::tape::Tape;

/// A window of 64 ms is taken every 32 ms. A shorter one loses the phases in a room's reverberation.
pub(super) const HOP: i64 = 512;
pub(super) const WINDOW: usize = 2 * HOP as usize;
/// It is looked at in 8 kHz, which is all of an echo that a phone line carries.
const NARROW: usize = WINDOW / 2;

/// The bands cover 250 to 3250 Hz.
pub(super) const BANDS: usize = 16;
const FIRST_BIN: usize = 16;
const BINS_IN_BAND: usize = 12;
/// The phases cover 250 to 2250 Hz, where a voice is strong and codecs keep its waveform.
pub(super) const BINS: usize = 128;

/// The power of a sample at -70 dBFS. Anything weaker is silence.
pub(super) const AUDIBLE: f32 = 107.0;

/// The power in each band, on a scale where white noise has about that of its samples.
pub(super) type Levels = [f32; BANDS];

/// A complex number for each bin.
pub(super) type Phases = [FourBins; BINS / 4];

#[derive(Clone, Copy, Default)]
pub(super) struct FourBins {
    pub re: f32x4,
    pub im: f32x4,
}

impl FourBins {
    #[inline(always)]
    pub fn dot(&self, other: &Self) -> f32x4 {
        self.re * other.re + self.im * other.im
    }

    /// The difference in phase, with the product of the lengths.
    #[inline(always)]
    pub fn turn_from(&self, other: &Self) -> Self {
        Self { re: self.dot(other), im: self.im * other.re - self.re * other.im }
    }
}

pub(super) struct Spectrum {
    pub levels: Levels,
    /// All that the bands cover. Silence has none.
    bins: Option<[FourBins; BANDS * BINS_IN_BAND / 4]>,
}

/// Close to a Hann window, with no call to a maths library.
static TAPER: [f32; NARROW] = {
    // It makes the squares add up to 1.
    const SCALE: f32 = 0.069_33;
    let mut taper = [0.0; NARROW];
    let mut index = 0;
    while index < NARROW {
        let x = (2 * index + 1) as f32 / NARROW as f32 - 1.0;
        taper[index] = SCALE * (1.0 - x * x) * (1.0 - x * x);
        index += 1;
    }
    taper
};

impl Spectrum {
    /// Of the window that ends where `hop` begins.
    pub fn of(tape: &Tape, hop: i64) -> Self {
        let wide: [i16; WINDOW + 2] = tape.read(hop * HOP + 1);
        let (pairs, mut narrow) = (wide.as_chunks::<2>().0, [0.0; NARROW]);
        for (index, narrow) in narrow.iter_mut().enumerate() {
            let [a, b, c] = [pairs[index][0], pairs[index][1], pairs[index + 1][0]].map(i32::from);
            *narrow = (a + 2 * b + c) as f32 * 0.25 * TAPER[index];
        }
        let fours = narrow.as_chunks().0.iter().map(|&four| f32x4::from_array(four));
        let mut spectrum = Self { levels: Levels::default(), bins: None };
        if across(fours.fold(f32x4::ZERO, |power, four| power + four * four)) < AUDIBLE {
            return spectrum;
        }
        let bins = spectrum.bins.insert([FourBins::default(); _]);
        let all = microfft::real::rfft_512(&mut narrow);
        for (four, [a, b, c, d]) in bins.iter_mut().zip(all[FIRST_BIN..].as_chunks().0) {
            (four.re, four.im) = ([a.re, b.re, c.re, d.re].into(), [a.im, b.im, c.im, d.im].into());
        }
        for (level, band) in spectrum.levels.iter_mut().zip(bins.chunks(BINS_IN_BAND / 4)) {
            let power = band.iter().fold(f32x4::ZERO, |power, four| power + four.dot(four));
            *level = across(power) / BINS_IN_BAND as f32;
        }
        spectrum
    }

    /// Each bin that is well above the floor has a length of 1, so that no loud harmonic outvotes
    /// the others. Silence has none.
    pub fn phases(&self, floor: &Levels) -> Option<Phases> {
        let mut phases: Phases = *self.bins.as_ref()?.first_chunk()?;
        for (group, four) in phases.iter_mut().enumerate() {
            let floor = 8.0 * (AUDIBLE + floor[4 * group / BINS_IN_BAND]);
            // A square root is rounded alike on every machine.
            let scale = f32x4::ONE / (four.dot(four) + floor).sqrt();
            *four = FourBins { re: four.re * scale, im: four.im * scale };
        }
        Some(phases)
    }

    /// Of each bin, in fours.
    pub fn amplitudes(&self) -> impl Iterator<Item = f32x4> {
        self.bins.iter().flatten().map(|four| four.dot(four).sqrt())
    }
}

/// Adds up the lanes in a fixed order, so that every machine rounds alike.
#[inline(always)]
pub(super) fn across(lanes: f32x4) -> f32 {
    let [a, b, c, d] = lanes.to_array();
    (a + c) + (b + d)
}

pub(super) fn total(levels: &Levels) -> f32 {
    levels.iter().sum()
}

/// A value for some of the latest `N` hops.
pub(super) struct History<T, const N: usize>(Box<[Option<(i64, T)>]>);

impl<T: Clone, const N: usize> Default for History<T, N> {
    fn default() -> Self {
        Self(vec![None; N].into())
    }
}

impl<T, const N: usize> History<T, N> {
    pub fn get(&self, hop: i64) -> Option<&T> {
        let (held, value) = self.0[Self::slot(hop)].as_ref()?;
        (*held == hop).then_some(value)
    }

    pub fn set(&mut self, hop: i64, value: T) {
        self.0[Self::slot(hop)] = Some((hop, value));
    }

    fn slot(hop: i64) -> usize {
        hop.rem_euclid(N as i64) as usize
    }
}
