//! The resampler's output: its spectrum, its timing and its exact bytes.

use std::f64::consts::TAU;

use bargein::audio::Resampler;
use bargein::{Frame, Samples};
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler as _};

const RATES: [u32; 20] = [
    8_000, 8_001, 11_025, 12_000, 15_999, 16_001, 18_000, 22_050, 24_000, 32_000, 40_000, 44_100,
    47_999, 48_000, 64_000, 72_000, 80_000, 88_200, 95_999, 96_000,
];
const AMPLITUDE: f64 = 30_000.0;

fn push(resampler: &mut Resampler, samples: Samples, rate: u32, channels: u32) -> Vec<i16> {
    let mut output = Vec::new();
    resampler.push(&Frame::new(samples, rate, channels).unwrap(), |piece| {
        assert!(!piece.is_empty());
        output.extend_from_slice(piece);
    });
    output
}

fn convert(samples: Samples, rate: u32, channels: u32) -> Vec<i16> {
    push(&mut Resampler::new(), samples, rate, channels)
}

fn resample(samples: &[i16], rate: u32) -> Vec<i16> {
    convert(Samples::S16(samples), rate, 1)
}

/// Full-scale white noise, the same every time.
fn noise(len: usize) -> Vec<i16> {
    let next = |state: &u32| Some(state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223));
    std::iter::successors(Some(1), next).map(|state| (state >> 16) as i16).take(len).collect()
}

fn tone(hz: u32, rate: u32, ms: u32) -> Vec<i16> {
    let at = |n| AMPLITUDE * (TAU * f64::from(hz) * f64::from(n) / f64::from(rate) + 0.7).sin();
    (0..(rate * ms).div_ceil(1000)).map(|n| at(n).round() as i16).collect()
}

/// In dB against a tone of `AMPLITUDE`.
fn level(samples: impl ExactSizeIterator<Item = f64>) -> f64 {
    let full = samples.len() as f64 * AMPLITUDE * AMPLITUDE / 2.0;
    10.0 * (samples.map(|sample| sample * sample).sum::<f64>() / full).log10()
}

/// 20 ms of the output for a tone, once the filter is full: whole cycles of any multiple of 50 Hz.
fn response(resampler: &mut Resampler, hz: u32, rate: u32) -> Vec<f64> {
    let output = push(resampler, Samples::S16(&tone(hz, rate, 27)), rate, 1);
    output[112..432].iter().map(|&sample| f64::from(sample)).collect()
}

/// The level of the tone at `hz`, and of everything else.
fn tone_and_rest(samples: &[f64], hz: u32) -> (f64, f64) {
    let basis = |n: usize| (TAU * f64::from(hz) * n as f64 / 16_000.0).sin_cos();
    let (mut sin, mut cos) = (0.0, 0.0);
    for (n, sample) in samples.iter().enumerate() {
        sin += 2.0 * sample * basis(n).0 / samples.len() as f64;
        cos += 2.0 * sample * basis(n).1 / samples.len() as f64;
    }
    let fit = |n| sin * basis(n).0 + cos * basis(n).1;
    let rest = samples.iter().enumerate().map(|(n, sample)| sample - fit(n));
    (level((0..samples.len()).map(fit)), level(rest))
}

#[test]
fn aliases_are_60_db_down() {
    let mut resampler = Resampler::new();
    for rate in RATES {
        // Closely near the edge of the band, where the rejection is weakest.
        for hz in (8_000..9_000).step_by(50).chain((9_000..48_000).step_by(650)) {
            if hz < rate / 2 {
                let alias = level(response(&mut resampler, hz, rate).into_iter());
                assert!(alias < -60.0, "{hz} Hz at {rate} Hz: {alias:.1} dB");
            }
        }
    }
}

#[test]
fn speech_passes_level_and_its_images_are_60_db_down() {
    let mut resampler = Resampler::new();
    for rate in RATES {
        let nyquist = rate.min(16_000) / 2;
        for hz in (100..nyquist).step_by(350) {
            let (gain, images) = tone_and_rest(&response(&mut resampler, hz, rate), hz);
            assert!(images < -60.0, "{hz} Hz at {rate} Hz: images at {images:.1} dB");
            if hz <= nyquist * 4 / 5 {
                assert!(gain.abs() < 0.1, "{hz} Hz at {rate} Hz: a gain of {gain:.2} dB");
            }
        }
    }
}

#[test]
fn the_delay_is_about_3_ms_at_most() {
    for rate in RATES {
        let output = resample(&vec![20_000; rate as usize / 50], rate);
        let delay = output.iter().position(|&sample| sample >= 10_000).unwrap();
        assert!(delay <= 49, "{delay} samples at {rate} Hz");
    }
}

#[test]
fn agrees_with_rubato() {
    for rate in [8_000, 11_025, 24_000, 44_100, 48_000, 96_000] {
        // Tones in the band, and one above it where there is room.
        let mut input = vec![0; rate as usize / 4];
        for hz in [210, 1_130, 2_870, 9_900].into_iter().filter(|&hz| hz < rate / 2) {
            for (sum, sample) in input.iter_mut().zip(tone(hz, rate, 250)) {
                *sum += sample / 4;
            }
        }
        let floats: Vec<f64> = input.iter().map(|&sample| f64::from(sample)).collect();
        let theirs = Fft::new(rate as usize, 16_000, 1024, 1, FixedSync::Input)
            .unwrap()
            .process_all(
                &InterleavedSlice::new(&floats, 1, floats.len()).unwrap(),
                floats.len(),
                None,
            )
            .unwrap()
            .take_data();
        let ours: Vec<f64> = resample(&input, rate).into_iter().map(f64::from).collect();
        // The two delays differ by part of a sample, so the spectra are compared.
        for hz in [210, 1_130, 2_870] {
            let [ours, theirs] = [&ours, &theirs].map(|all| tone_and_rest(&all[800..2400], hz));
            let apart = (ours.0 - theirs.0).abs().max((ours.1 - theirs.1).abs());
            assert!(apart < 0.02, "{hz} Hz at {rate} Hz: {ours:?} and {theirs:?} dB");
        }
    }
}

#[test]
fn each_millisecond_gives_16_samples_at_once() {
    for rate in RATES.into_iter().chain([16_000]) {
        let (mut resampler, mut sent, mut made) = (Resampler::new(), 0, 0);
        for ms in 1..=100 {
            let due = (rate as usize * ms).div_ceil(1000);
            made += push(&mut resampler, Samples::Silence(due - sent), rate, 1).len();
            sent = due;
            // Below 16 kHz, the sample that completes a millisecond may bring one of the next.
            let ahead = usize::from(rate < 16_000 && sent * 1000 != rate as usize * ms);
            assert!((16 * ms..=16 * ms + ahead).contains(&made), "{made} in {ms} ms at {rate} Hz");
        }
    }
}

#[test]
fn neither_the_cuts_nor_the_kernel_change_a_byte() {
    for rate in RATES.into_iter().chain([16_000]) {
        let input = noise(2 * 3_000);
        let whole = convert(Samples::S16(&input), rate, 2);
        for mut resampler in [Resampler::new(), Resampler::portable()] {
            let (mut rest, mut output) = (&input[..], Vec::new());
            for len in [0, 1, 1, 2, 3, 7, 479, 0, 480, 481, 5, 1_000, 541] {
                let frame = rest.split_off(..2 * len).unwrap();
                output.extend(push(&mut resampler, Samples::S16(frame), rate, 2));
            }
            assert_eq!(output, whole, "{resampler:?}");
        }
    }
}

#[test]
fn the_bytes_are_the_same_on_every_machine() {
    let output = RATES.into_iter().flat_map(|rate| resample(&noise(2_000), rate));
    let hash = output.fold(0_u64, |hash, s| hash.wrapping_mul(31).wrapping_add(s as u64));
    assert_eq!(hash, 6_879_449_462_882_364_284);
}

#[test]
fn a_new_rate_or_a_reset_starts_afresh() {
    let (mut resampler, input) = (Resampler::new(), noise(1_001));
    for rate in [24_000, 48_000, 16_000, 48_000, 44_100, 8_000, 96_000, 11_025, 24_000] {
        let fresh = resample(&input, rate);
        assert_eq!(push(&mut resampler, Samples::S16(&input), rate, 1), fresh);
        resampler.reset();
        assert_eq!(push(&mut resampler, Samples::S16(&input), rate, 1), fresh);
    }
}

#[test]
fn overshoot_saturates_and_never_wraps() {
    for rate in RATES {
        for mut resampler in [Resampler::new(), Resampler::portable()] {
            let half = rate as usize / 100;
            let square = [vec![i16::MAX; half], vec![i16::MIN; 2 * half]].concat();
            let output = push(&mut resampler, Samples::S16(&square), rate, 1);
            let rise = output.iter().position(|&sample| sample == i16::MAX).unwrap();
            let fall = output.iter().position(|&sample| sample == i16::MIN).unwrap();
            assert!(output[rise..rise + 150].iter().all(|&sample| sample > 25_000), "{rate} Hz");
            assert!(output[fall..].iter().all(|&sample| sample < -25_000), "{rate} Hz");
        }
    }
}

#[test]
fn mono_s16_at_16_khz_passes_through() {
    let input = noise(50_000);
    assert_eq!(resample(&input, 16_000), input);
}

#[test]
fn channels_are_averaged_rounding_down() {
    let mix = |samples: &[i16], channels| convert(Samples::S16(samples), 16_000, channels);
    assert_eq!(mix(&[1, 2, -1, -2, i16::MAX, i16::MAX], 2), [1, -2, i16::MAX]);
    assert_eq!(mix(&[1, 1, 0, -1, 0, 0], 3), [0, -1]);
    assert_eq!(mix(&vec![i16::MIN; 100_000], 100_000), [i16::MIN]);
    assert_eq!(convert(Samples::Silence(2 * u32::MAX as usize), 16_000, u32::MAX), [0, 0]);
}

#[test]
fn floats_are_rounded_and_clipped() {
    let floats = [0.5, -1.0, 1.0, 7.0, f32::NEG_INFINITY, f32::NAN, 0.6 / 32_768.0, -1e-30];
    let expected = [16_384, i16::MIN, i16::MAX, i16::MAX, i16::MIN, 0, 1, 0];
    assert_eq!(convert(Samples::F32(&floats), 16_000, 1), expected);
    let all: Vec<i16> = (i16::MIN..=i16::MAX).collect();
    let floats: Vec<f32> = all.iter().map(|&sample| f32::from(sample) / 32_768.0).collect();
    assert_eq!(convert(Samples::F32(&floats), 48_000, 2), convert(Samples::S16(&all), 48_000, 2));
}

#[test]
fn g711_decodes_to_the_standard_values() {
    let codes: Vec<u8> = (0..=255).collect();
    let mu = convert(Samples::MuLaw(&codes), 16_000, 1);
    let a = convert(Samples::ALaw(&codes), 16_000, 1);
    assert_eq!([mu[0x00], mu[0x7f], mu[0x80], mu[0xef], mu[0xfe]], [-32_124, 0, 32_124, 132, 8]);
    assert_eq!([a[0x2a], a[0x55], a[0xaa], a[0xc5], a[0xd5]], [-32_256, -8, 32_256, 264, 8]);
    // Each law's magnitudes rise with its code, once the inverted bits are put right.
    assert!((0x80..=0xff).map(|code| mu[code ^ 0x7f]).is_sorted_by(|low, high| low < high));
    assert!((0x80..=0xff).map(|code| a[code ^ 0x55]).is_sorted_by(|low, high| low < high));
    assert_eq!(convert(Samples::MuLaw(&codes), 8_000, 1), resample(&mu, 8_000));
}

#[test]
fn silence_is_the_same_as_zeros() {
    let [counted, spelled] = [Samples::Silence(960), Samples::S16(&[0; 960])].map(|silence| {
        let mut resampler = Resampler::new();
        push(&mut resampler, Samples::S16(&noise(500)), 44_100, 2);
        push(&mut resampler, silence, 44_100, 2)
    });
    assert_eq!(counted, spelled);
    assert_ne!(counted[0], 0);
}
