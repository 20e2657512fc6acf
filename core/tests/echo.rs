//! The echo detector on the voices in `examples/call.wav`, through the engine.

#![cfg(feature = "vad")]

use bargein::audio::Resampler;
use bargein::{ActionKind, Engine, Event, Frame, Samples, Settings, VadSource};

const SAMPLES_IN_MS: usize = 8;
const FRAME: usize = 20 * SAMPLES_IN_MS;
const CALLER: usize = 0;
const AGENT: usize = 1;

/// One channel of the recording, which is 8 kHz stereo behind a 44-byte header, less its silences.
fn voice(channel: usize) -> Vec<i16> {
    let pairs = include_bytes!("../../examples/call.wav")[44..].as_chunks::<2>().0;
    let all: Vec<_> = pairs[channel..].iter().step_by(2).map(|&b| i16::from_le_bytes(b)).collect();
    let is_sound = |frame: &&[i16]| frame.iter().any(|sample| sample.abs() > 300);
    all.chunks_exact(FRAME).filter(is_sound).flatten().copied().collect()
}

/// A sound after some reflections, over hiss at about -65 dBFS.
fn echo_of(sound: &[i16], gain_db: f64, delay_ms: usize) -> Vec<i16> {
    let reflections = [(0, 0.85), (37, -0.4), (211, 0.25), (590, -0.15), (1013, 0.08)];
    let gain = 10_f64.powf(gain_db / 20.0);
    let mut seed = 1_u32;
    let sample = |index: usize| {
        let ago = |lag| index.checked_sub(lag + delay_ms * SAMPLES_IN_MS).map_or(0, |at| sound[at]);
        let echo: f64 = reflections.iter().map(|&(lag, part)| part * f64::from(ago(lag))).sum();
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (gain * echo) as i16 + (seed >> 26) as i16 - 32
    };
    (0..sound.len()).map(sample).collect()
}

fn mixed(mut sound: Vec<i16>, other: &[i16], at_ms: usize) -> Vec<i16> {
    for (sample, &other) in sound[at_ms * SAMPLES_IN_MS..].iter_mut().zip(other) {
        *sample = sample.saturating_add(other);
    }
    sound
}

fn frame(samples: &[i16], rate: u32) -> Frame<'_> {
    Frame::new(Samples::S16(samples), rate, 1).unwrap()
}

fn settings(vad: VadSource) -> Settings {
    let mut settings = Settings::default();
    (settings.vad, settings.has_stt) = (vad, false);
    settings
}

struct Call {
    engine: Engine,
    log: Vec<(f64, Event<'static>)>,
    actions: Vec<String>,
    pauses: Vec<f64>,
}

impl Call {
    fn new(settings: Settings) -> Self {
        let (log, actions, pauses) = Default::default();
        Self { engine: Engine::new(settings).unwrap(), log, actions, pauses }
    }

    /// A call in which `play` hands over the agent's frame that ends at a time.
    fn hearing(heard: &[i16], mut play: impl FnMut(&mut Self, f64, usize)) -> Self {
        let mut call = Self::new(settings(VadSource::Builtin));
        call.send(0.0, Event::PlayoutStart { speech: 1, interruptible: None });
        for (index, heard) in heard.chunks_exact(FRAME).enumerate() {
            let t = (index + 1) as f64 * 20.0;
            call.send(t, Event::PushAudio(frame(heard, 8000)));
            play(&mut call, t, index);
        }
        call
    }

    fn of(played: &[i16], heard: &[i16]) -> Self {
        Self::hearing(heard, |call, t, index| call.play(t, played, index))
    }

    fn play(&mut self, t: f64, played: &[i16], index: usize) {
        if let Some(samples) = played.chunks_exact(FRAME).nth(index) {
            self.send(t, Event::AgentAudio(frame(samples, 8000)));
        }
    }

    fn send(&mut self, t: f64, event: Event) {
        let observe = |t, event: &Event| {
            let kept = match *event {
                Event::PushAudio(_) => Event::PushAudio(frame(&[0; FRAME], 8000)),
                Event::PlayoutStart { speech, interruptible } => {
                    Event::PlayoutStart { speech, interruptible }
                }
                Event::UserStart { ago_ms } => Event::UserStart { ago_ms },
                Event::Voice { voiced } => Event::Voice { voiced },
                Event::UserEnd { ago_ms } => Event::UserEnd { ago_ms },
                Event::Echo { only, ago_ms } => Event::Echo { only, ago_ms },
                other => panic!("{other:?} should not be logged"),
            };
            self.log.push((t, kept));
        };
        for action in self.engine.handle_observed(t, event, observe).unwrap() {
            self.actions.push(format!("{action:?}"));
            self.pauses.extend(matches!(action.kind, ActionKind::Pause { .. }).then_some(action.t));
        }
    }

    /// Each finding, and the time from which it holds.
    fn findings(&self) -> Vec<(bool, f64)> {
        let finding = |&(t, event): &(f64, Event)| match event {
            Event::Echo { only, ago_ms } => Some((only, t - ago_ms)),
            _ => None,
        };
        self.log.iter().filter_map(finding).collect()
    }

    #[track_caller]
    fn expect_only_echo(&self, case: &str) {
        let (findings, pauses) = (self.findings(), &self.pauses);
        assert!(
            matches!(findings[..], [(true, _)]) && pauses.is_empty(),
            "{case}: {findings:?} {pauses:?}"
        );
    }
}

#[test]
fn echo_is_known_at_any_level_and_delay() {
    let agent = voice(AGENT);
    assert!(!Call::of(&[], &echo_of(&agent, -15.0, 120)).pauses.is_empty());
    for gain_db in [-6.0, -15.0, -30.0] {
        for delay_ms in [0, 120, 273, 500] {
            let call = Call::of(&agent, &echo_of(&agent, gain_db, delay_ms));
            // The first half second of it can pass for a caller.
            let (findings, pauses) = (call.findings(), &call.pauses);
            assert!(
                matches!(findings[..], [(true, _)]) && matches!(pauses[..], [] | [..1100.0]),
                "{gain_db} dB, {delay_ms} ms: {findings:?} {pauses:?}"
            );
        }
    }
}

#[test]
fn a_caller_over_echo_pauses_the_agent_about_as_soon_as_with_none() {
    let (agent, caller) = (voice(AGENT), voice(CALLER));
    for gain_db in [-15.0, -30.0] {
        for at_ms in [2000, 3100, 4200] {
            let first_pause = |gain_db| {
                Call::of(&agent, &mixed(echo_of(&agent, gain_db, 200), &caller, at_ms)).pauses[0]
            };
            let later_ms = first_pause(gain_db) - first_pause(-200.0);
            assert!(later_ms.abs() <= 150.0, "{gain_db} dB at {at_ms} ms: {later_ms} ms later");
        }
    }
}

#[test]
fn a_call_with_no_echo_is_decided_as_without_the_agents_audio() {
    let agent = voice(AGENT);
    let backwards: Vec<_> = agent.iter().rev().copied().collect();
    for caller in [&voice(CALLER), &agent[agent.len() / 2..], &backwards] {
        for at_ms in [0, 130, 400, 2000] {
            let heard = mixed(echo_of(&agent, -200.0, 0), caller, at_ms);
            let (with, without) = (Call::of(&agent, &heard), Call::of(&[], &heard));
            assert_eq!((with.log, with.actions), (without.log, without.actions));
        }
    }
}

#[test]
fn a_hum_on_both_sides_is_no_echo() {
    let hum: Vec<i16> =
        (0..80_000).map(|index| (index % 80 - 40) * 100).map(|s| s as i16).collect();
    let heard = mixed(vec![0; hum.len()], &hum, 1000);
    assert_eq!(Call::of(&hum, &heard).findings(), []);
}

#[test]
fn the_agents_frames_may_jitter_run_ahead_or_have_another_rate() {
    let agent = voice(AGENT);
    let heard = echo_of(&agent, -15.0, 480);
    Call::hearing(&heard, |call, t, index| call.play(t + (index * 37 % 60) as f64, &agent, index))
        .expect_only_echo("jitter");
    Call::hearing(&heard, |call, t, index| {
        let due = if index == 0 { 0 } else { index + 10 }..=index + 10;
        due.for_each(|index| call.play(t, &agent, index));
    })
    .expect_only_echo("200 ms ahead");

    let mut wide = Vec::new();
    Resampler::new().push(&frame(&agent, 8000), |samples| wide.extend_from_slice(samples));
    let stereo: Vec<i16> = wide.iter().flat_map(|&sample| [sample; 6]).collect();
    Call::hearing(&heard, |call, t, index| {
        let samples = Samples::S16(stereo.chunks(12 * FRAME).nth(index).unwrap());
        call.send(t, Event::AgentAudio(Frame::new(samples, 48_000, 2).unwrap()));
    })
    .expect_only_echo("48 kHz stereo");
}

#[test]
fn the_path_is_remembered_through_a_silence_with_no_frames() {
    let agent = voice(AGENT);
    let twice = [&agent, &vec![0; 250 * FRAME], &agent].map(Vec::as_slice).concat();
    let second = agent.len() / FRAME + 250;
    let call = Call::hearing(&echo_of(&twice, -15.0, 200), |call, t, index| match index {
        _ if index < second => call.play(t, &agent, index),
        _ => call.play(t + 70.0, &twice, index),
    });
    call.expect_only_echo("a second speech");
}

#[test]
fn the_path_is_forgotten_once_the_echo_has_gone() {
    let agent = voice(AGENT);
    let mut heard = echo_of(&agent, -15.0, 120);
    heard[2000 * SAMPLES_IN_MS..].fill(0);
    let findings = Call::of(&agent, &heard).findings();
    assert!(matches!(findings[..], [(true, _), (false, 3000.0..5000.0)]), "{findings:?}");
}

#[test]
fn nothing_is_echo_once_the_callers_audio_stops() {
    let agent = voice(AGENT);
    let mut call = Call::of(&agent, &echo_of(&agent, -15.0, 120)[..100 * FRAME]);
    (100..200).for_each(|index| call.play((index + 1) as f64 * 20.0, &agent, index));
    assert!(matches!(call.findings()[..], [(true, _), (false, 3020.0)]), "{:?}", call.findings());
}

#[test]
fn the_logged_findings_repeat_the_call_with_no_audio() {
    let agent = voice(AGENT);
    let call = Call::of(&agent, &mixed(echo_of(&agent, -15.0, 120), &voice(CALLER), 3000));
    let mut replay = Call::new(settings(VadSource::Host));
    call.log.iter().for_each(|&(t, event)| replay.send(t, event));
    assert!(call.findings().len() > 1 && !call.pauses.is_empty());
    assert_eq!(replay.actions, call.actions);
}
