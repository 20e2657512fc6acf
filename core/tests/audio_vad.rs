//! The built-in VAD on made-up voice and on line noise.
#![cfg(feature = "vad")]

use std::f64::consts::{PI, TAU};

use bargein::audio::Vad;
use bargein::{Event, Frame, Samples};

/// The events for a signal given as a function of seconds, each with the time of its noticing.
fn listen(
    signal: impl Fn(f64) -> f64,
    seconds: u32,
    rate: u32,
    frame_len: usize,
) -> Vec<(f64, Event<'static>)> {
    let time = |n| f64::from(n) / f64::from(rate);
    let samples: Vec<f32> = (0..seconds * rate).map(|n| signal(time(n)) as f32).collect();
    let (mut vad, mut sent, mut events) = (Vad::new(), 0, Vec::new());
    for frame in samples.chunks(frame_len) {
        sent += frame.len() as u32;
        vad.push(&Frame::new(Samples::F32(frame), rate, 1).unwrap(), |lag_ms, event| {
            events.push(((time(sent) * 1000.0 - lag_ms).round(), event));
        });
    }
    events
}

/// The starts and ends of the utterances, in milliseconds.
fn edges(signal: impl Fn(f64) -> f64, seconds: u32, rate: u32) -> Vec<f64> {
    let edge = |(t, event)| match event {
        Event::UserStart { ago_ms } | Event::UserEnd { ago_ms } => Some(t - ago_ms),
        _ => None,
    };
    listen(signal, seconds, rate, 160).into_iter().filter_map(edge).collect()
}

/// Four syllables from 1 s to 2 s: harmonics of a gliding pitch, under moving formants.
fn voice(t: f64) -> f64 {
    if !(1.0..2.0).contains(&t) {
        return 0.0;
    }
    let (pitch, cycles) = (190.0 - 40.0 * t, 190.0 * t - 20.0 * t * t);
    let glide = (TAU * 2.0 * t).sin();
    let formants = [550.0 + 150.0 * glide, 1_500.0 - 400.0 * glide, 2_500.0];
    let harmonic = |n: u8| {
        let (n, hz) = (f64::from(n), f64::from(n) * pitch);
        let gain: f64 = formants.iter().map(|f| 1.0 / (1.0 + ((hz - f) / 120.0).powi(2))).sum();
        gain / n * (TAU * n * cycles).sin()
    };
    0.3 * (0.3 + (PI * 4.0 * t).sin().abs()) * (1..24).map(harmonic).sum::<f64>()
}

/// White noise from -1 to 1, as a hash of the time.
fn hiss(t: f64) -> f64 {
    ((t * 1e6).sin() * 43_758.545).fract()
}

fn buzz(hz: f64, t: f64) -> f64 {
    (TAU * hz * t).sin().signum()
}

type Signal = fn(f64) -> f64;

const STEADY: [(&str, Signal); 8] = [
    ("silence", |_| 0.0),
    ("an offset", |_| 0.3),
    ("hiss", |t| 0.02 * hiss(t)),
    ("loud hiss", |t| 0.5 * hiss(t)),
    ("hum", |t| 0.1 * (TAU * 50.0 * t).sin()),
    ("buzz", |t| 0.03 * buzz(100.0, t)),
    ("full-scale buzz", |t| buzz(120.0, t)),
    ("a tone", |t| 0.3 * (TAU * 440.0 * t).sin()),
];

#[test]
fn finds_one_utterance_where_the_voice_is() {
    for rate in [8_000, 16_000, 44_100] {
        let noisy = |t| voice(t) + 0.003 * hiss(t) + 0.005 * buzz(60.0, t);
        for edges in [edges(voice, 3, rate), edges(noisy, 3, rate)] {
            let [start, end] = edges[..] else { panic!("{edges:?} at {rate} Hz") };
            assert!((990.0..1_080.0).contains(&start), "{start} at {rate} Hz");
            assert!((1_950.0..2_050.0).contains(&end), "{end} at {rate} Hz");
        }
    }
}

#[test]
fn the_frame_length_changes_no_event_and_no_time() {
    let events = listen(voice, 3, 24_000, 240);
    assert!(events.len() >= 3, "{events:?}");
    for frame_len in [7, 1_200, 72_000] {
        assert_eq!(listen(voice, 3, 24_000, frame_len), events);
    }
}

#[test]
fn steady_sound_is_no_utterance() {
    for (name, signal) in STEADY {
        assert_eq!(edges(signal, 2, 16_000), [0.0; 0], "{name}");
    }
}

#[test]
fn steady_sound_that_sets_in_is_a_short_utterance_at_most() {
    for (name, signal) in STEADY {
        match edges(|t| if t < 0.5 { 0.0 } else { signal(t) }, 3, 16_000)[..] {
            [] => {}
            [start, end] if end - start <= 350.0 => {}
            ref edges => panic!("{name}: {edges:?}"),
        }
    }
}

#[test]
fn when_keen_it_finds_any_loud_sound_but_no_breath_and_no_steady_noise() {
    let starts = |level: f64, is_keen| {
        let burst =
            |t: f64| if (1.0..1.2).contains(&t) { level * (TAU * 3000.0 * t).sin() } else { 0.0 };
        let samples: Vec<f32> = (0..32_000)
            .map(|n| f64::from(n) / 16e3)
            .map(|t| (burst(t) + 5e-4 * hiss(t)) as f32)
            .collect();
        let (mut vad, mut starts) = (Vad::new(), 0);
        vad.set_keen(is_keen);
        vad.push(&Frame::new(Samples::F32(&samples), 16_000, 1).unwrap(), |_, event| {
            starts += u32::from(matches!(event, Event::UserStart { .. }));
        });
        starts
    };
    assert_eq!([starts(0.02, true), starts(0.02, false), starts(0.003, true)], [1, 0, 0]);
}
