//! Which of the caller's audio the engine asks the audio model about, and when.

use bargein::ears::Sound;
use bargein::{Engine, Event, Frame, Samples, Settings};

const ONSET: u32 = 2000;
/// The VAD takes this long to end a sound.
const HANGOVER: u32 = 260;

#[derive(Clone, Copy)]
struct Scene {
    length: u32,
    has_stt: bool,
    agent_speaks: bool,
    /// What the model answers.
    words: f64,
    no_speech: f64,
    /// A faint sound goes on until the second of these times, from the first. Both are from the onset.
    faint: (i32, i32),
    sends_silence: bool,
}

const WORD: Scene = Scene {
    length: 360,
    has_stt: false,
    agent_speaks: true,
    words: 0.5,
    no_speech: 0.0,
    faint: (0, 0),
    sends_silence: true,
};

/// Each look's time from the onset, its length, and how much of the sound it has, all in ms.
fn looks(scene: Scene) -> Vec<(f64, usize, usize)> {
    let mut settings = Settings::default();
    (settings.ears, settings.has_stt) = (true, scene.has_stt);
    let (mut engine, mut looks) = (Engine::new(settings).unwrap(), Vec::new());
    if scene.agent_speaks {
        let start = Event::PlayoutStart { speech: 1, interruptible: Some(false) };
        assert!(engine.handle(0.0, start).unwrap().is_empty());
    }
    let end = ONSET + scene.length;
    for t in (20..end + 1000).step_by(20) {
        let is_voiced = (ONSET + 1..=end).contains(&t);
        let is_faint = (scene.faint.0 + 1..=scene.faint.1).contains(&(t as i32 - ONSET as i32));
        let samples = [if is_faint { 100 } else { 1000 * i16::from(is_voiced) }; 320];
        let frame = Frame::new(Samples::S16(&samples), 16_000, 1).unwrap();
        let events = [
            (is_voiced || scene.sends_silence, Event::PushAudio(frame)),
            (t == ONSET + 60, Event::UserStart { ago_ms: 60.0 }),
            (t == end, Event::Voice { voiced: false }),
            (t == end + HANGOVER, Event::UserEnd { ago_ms: HANGOVER.into() }),
        ];
        for (_, event) in events.into_iter().filter(|&(is_due, _)| is_due) {
            let _ = engine.handle(t.into(), event).unwrap();
            let ears = engine.ears().unwrap();
            if let Some(look) = ears.take_look() {
                let voiced = look.audio.iter().filter(|&&sample| sample != 0).count();
                looks.push((look.t - f64::from(ONSET), look.audio.len() / 16, voiced / 16));
                ears.answer(look.t, Sound { words: scene.words, no_speech: scene.no_speech });
            }
        }
    }
    looks
}

fn times(scene: Scene) -> Vec<f64> {
    looks(scene).iter().map(|look| look.0).collect()
}

const WHOLE: (f64, usize, usize) = (620.0, 660, 360);

#[test]
fn a_sound_is_looked_at_while_it_grows_and_once_as_a_whole() {
    assert_eq!(looks(WORD), [(200.0, 300, 200), (300.0, 400, 300), (460.0, 560, 360), WHOLE]);
}

#[test]
fn a_verdict_that_leaves_little_doubt_spares_early_looks() {
    assert_eq!(looks(Scene { words: 0.9, ..WORD }), [(200.0, 300, 200), WHOLE]);
    assert_eq!(looks(Scene { words: 0.1, ..WORD }), [(200.0, 300, 200), (460.0, 560, 360), WHOLE]);
}

#[test]
fn a_backchannel_that_goes_on_is_looked_at_again() {
    assert_eq!(times(Scene { length: 700, words: 0.1, ..WORD }), [200.0, 460.0, 640.0, 960.0]);
}

#[test]
fn a_sound_that_swells_is_looked_at_once_a_word_could_be_told() {
    let noise = Scene { length: 1000, words: 0.1, no_speech: 0.8, ..WORD };
    assert_eq!(times(noise), [200.0, 300.0, 460.0, 640.0, 1100.0, 1260.0]);
    let swelling = Scene { faint: (0, 700), ..noise };
    assert_eq!(times(swelling), [200.0, 300.0, 460.0, 640.0, 820.0, 1100.0, 1260.0]);
    assert_eq!(times(Scene { words: 0.5, no_speech: 0.0, ..swelling }), times(swelling));
    assert_eq!(times(Scene { words: 0.9, no_speech: 0.0, ..swelling }), [200.0, 1260.0]);
}

#[test]
fn a_hiss_that_the_vad_missed_brings_the_first_look_forward() {
    assert_eq!(looks(Scene { faint: (-140, 0), ..WORD })[0], (60.0, 300, 200));
    assert_eq!(looks(Scene { faint: (-80, 0), ..WORD })[0], (130.0, 310, 210));
}

#[test]
fn outside_an_overlap_only_a_call_with_no_stt_has_a_look() {
    assert_eq!(looks(Scene { agent_speaks: false, ..WORD }), [WHOLE]);
    assert_eq!(looks(Scene { agent_speaks: false, has_stt: true, ..WORD }), []);
}

#[test]
fn the_silence_that_a_line_does_not_send_is_filled_in() {
    assert_eq!(looks(Scene { sends_silence: false, ..WORD }).last(), Some(&WHOLE));
}

#[test]
fn a_long_sound_is_heard_whole_up_to_a_limit() {
    assert_eq!(looks(Scene { length: 3200, ..WORD }).last(), Some(&(3460.0, 3500, 3200)));
    assert_eq!(looks(Scene { length: 3220, ..WORD }).last(), Some(&(2000.0, 2100, 2000)));
}
