//! The resampler's low-pass filter: a Kaiser-windowed sinc, as rows of integer taps.
//!
//! Each row is the same filter centred on a different point between input samples. The design uses
//! only basic arithmetic and the `libm` crate, so the taps are the same on every machine.

use std::f64::consts::PI;

use super::{Frame, SAMPLE_RATE};

/// A row's length is a multiple of this: one AVX2 register of taps.
pub(super) const BLOCK: usize = 16;
/// The kernel makes this many pairs at a time.
pub(super) const BATCH: usize = 4;
/// The length of a row at the highest rate.
pub(super) const MAX_TAPS: usize = taps_for(Frame::MAX_RATE);
/// Taps are scaled by 2 to this power. A row's magnitudes add up to less than 4, so its products
/// with any samples add up within an `i32`.
pub(super) const SCALE_BITS: i32 = 14;
/// At a multiple of this rate, a whole number of input samples makes each pair of output samples,
/// so every pair lies alike among them.
const PAIR_RATE: u32 = SAMPLE_RATE / 2;
/// Room for enough rows that blending two neighbours errs by less than -70 dB.
const TABLE_LEN: usize = 10 * MAX_TAPS;
/// The attenuation before the taps are rounded, which costs up to 8 dB of it.
const STOPBAND_DB: f64 = 70.0;

/// How the output samples lie among the input samples.
#[derive(Debug, Clone, Copy)]
pub(super) enum Layout {
    /// Two rows give two output samples for every `stride` of input.
    Pairs { stride: usize },
    /// The rows divide one input sample into `steps`, and each output blends the nearest two.
    Blended { steps: usize },
}

#[derive(Clone)]
#[repr(C, align(32))]
pub(super) struct Filter {
    // First, so that no load of a block straddles two cache lines.
    table: [i16; TABLE_LEN],
    taps: usize,
    layout: Layout,
}

impl Filter {
    /// A filter to be designed before use.
    pub(super) const BLANK: Self =
        Self { table: [0; TABLE_LEN], taps: 0, layout: Layout::Pairs { stride: 0 } };

    /// Makes this the filter from `rate` to 16 kHz. Its stopband starts at the lower Nyquist rate.
    pub(super) fn design(&mut self, rate: u32) {
        let taps = taps_for(rate);
        // `spread` is the distance from the first row's centre to the last's, in input samples.
        let (layout, steps, spread) = if rate.is_multiple_of(PAIR_RATE) {
            let stride = (rate / PAIR_RATE) as usize;
            (Layout::Pairs { stride }, 1, stride as f64 / 2.0)
        } else {
            let steps = TABLE_LEN / taps - 1;
            (Layout::Blended { steps }, steps, 1.0)
        };
        let sinc = WindowedSinc::new(rate, SAMPLE_RATE, taps as f64 + 1.0 - spread);
        let first_centre = (taps as f64 - 1.0 - spread) / 2.0;
        for (step, row) in self.table.chunks_exact_mut(taps).take(steps + 1).enumerate() {
            let centre = first_centre + spread * step as f64 / steps as f64;
            for (index, tap) in row.iter_mut().enumerate() {
                *tap = (sinc.at(index as f64 - centre) * f64::from(1 << SCALE_BITS)).round() as i16;
            }
        }
        (self.taps, self.layout) = (taps, layout);
    }

    /// The length of a row.
    pub(super) fn taps(&self) -> usize {
        self.taps
    }

    pub(super) fn layout(&self) -> Layout {
        self.layout
    }

    /// Row `first` and the one after it.
    pub(super) fn rows(&self, first: usize) -> [&[i16]; 2] {
        self.table[first * self.taps..][..2 * self.taps].split_at(self.taps).into()
    }
}

/// A row spans 2.7 ms or so when the rate goes down, and 48 samples (6 ms at most) when it goes up.
/// The delay is half of that.
const fn taps_for(rate: u32) -> usize {
    let taps = if rate < SAMPLE_RATE { 48 } else { rate.div_ceil(375) as usize };
    taps.next_multiple_of(BLOCK)
}

pub(super) struct WindowedSinc {
    /// In cycles per input sample.
    cutoff: f64,
    half_width: f64,
    beta: f64,
    window_peak: f64,
}

impl WindowedSinc {
    pub(super) fn new(rate: u32, to: u32, width: f64) -> Self {
        // Kaiser's formulas for the transition band and the window's shape.
        let transition = (STOPBAND_DB - 7.95) / (14.36 * width);
        let beta = 0.1102 * (STOPBAND_DB - 8.7);
        let nyquist = f64::from(rate.min(to)) / f64::from(2 * rate);
        Self {
            // A little over half, since the formula is only close.
            cutoff: nyquist - transition * 0.52,
            half_width: width / 2.0,
            beta,
            window_peak: bessel_i0(beta),
        }
    }

    pub(super) fn at(&self, x: f64) -> f64 {
        let along = x / self.half_width;
        if along.abs() >= 1.0 {
            return 0.0;
        }
        let window = bessel_i0(self.beta * (1.0 - along * along).sqrt()) / self.window_peak;
        let band = 2.0 * self.cutoff;
        window * if x == 0.0 { band } else { libm::sin(PI * band * x) / (PI * x) }
    }
}

/// The modified Bessel function of order 0, by its power series. Good to 1e-9 up to `x` of 7.
fn bessel_i0(x: f64) -> f64 {
    (1..=16).rev().fold(1.0, |tail, k| 1.0 + tail * (x * x / f64::from(4 * k * k)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_row_can_overflow_a_sum() {
        let mut filter = Filter::BLANK;
        for rate in (Frame::MIN_RATE..=Frame::MAX_RATE).step_by(250) {
            filter.design(rate);
            let rows = match filter.layout {
                Layout::Pairs { .. } => 2,
                Layout::Blended { steps } => steps + 1,
            };
            for row in filter.table.chunks(filter.taps).take(rows) {
                let magnitudes: i32 = row.iter().map(|&tap| i32::from(tap).abs()).sum();
                assert!(magnitudes < 3 << SCALE_BITS, "{magnitudes} at {rate} Hz");
            }
        }
    }
}
