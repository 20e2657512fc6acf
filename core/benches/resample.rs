//! The cost of one 10 ms frame on its way to 16 kHz mono.

use std::fmt;

use bargein::audio::Resampler;
use bargein::{Encoding, Frame, Samples};
use divan::{Bencher, black_box};
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler as _};

#[derive(Clone, Copy)]
struct Input {
    rate: u32,
    channels: u32,
    encoding: Encoding,
}

const INPUTS: [Input; 4] = [
    Input { rate: 24_000, channels: 1, encoding: Encoding::S16 },
    Input { rate: 48_000, channels: 2, encoding: Encoding::S16 },
    Input { rate: 8_000, channels: 1, encoding: Encoding::MuLaw },
    Input { rate: 44_100, channels: 1, encoding: Encoding::S16 },
];

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} Hz x{} {:?}", self.rate, self.channels, self.encoding)
    }
}

fn main() {
    divan::main();
}

/// AVX2, where the processor has it.
#[divan::bench(args = INPUTS, sample_size = 1000)]
fn avx2(bencher: Bencher, input: Input) {
    push_frames(bencher, input, Resampler::new());
}

#[divan::bench(args = INPUTS, sample_size = 1000)]
fn portable(bencher: Bencher, input: Input) {
    push_frames(bencher, input, Resampler::portable());
}

/// Resampling alone: rubato is handed mono floats, and its output is left as floats.
#[divan::bench(args = INPUTS, sample_size = 1000)]
fn rubato(bencher: Bencher, input: Input) {
    let len = input.rate as usize / 100;
    let mut resampler =
        Fft::<f32>::new(input.rate as usize, 16_000, len, 1, FixedSync::Both).unwrap();
    let samples: Vec<f32> = (0..len).map(|n| (n as f32).sin()).collect();
    let mut output = [0.0; 160];
    bencher.bench_local(|| {
        let samples = InterleavedSlice::new(black_box(&samples), 1, len).unwrap();
        let mut output = InterleavedSlice::new_mut(black_box(&mut output), 1, 160).unwrap();
        resampler.process_into_buffer(&samples, &mut output, None).unwrap()
    });
}

fn push_frames(bencher: Bencher, input: Input, mut resampler: Resampler) {
    let len = input.rate / 100 * input.channels;
    let linear: Vec<i16> = (0..len).map(|n| (n * 7_919) as i16).collect();
    let codes: Vec<u8> = linear.iter().map(|&sample| sample as u8).collect();
    let samples = match input.encoding {
        Encoding::MuLaw => Samples::MuLaw(&codes),
        _ => Samples::S16(&linear),
    };
    let frame = Frame::new(samples, input.rate, input.channels).unwrap();
    bencher.bench_local(|| {
        resampler.push(black_box(&frame), |output| {
            black_box(output);
        });
    });
}
