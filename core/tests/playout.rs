//! What the caller hears of a speech that is paused, resumed, ducked or cut.

use std::f64::consts::TAU;

use bargein::limits::MAX_QUEUED_MS;
use bargein::{ErrorCode, Frame, Playout, Samples, Settings};

const RATE: usize = 8000;
const PER_MS: usize = RATE / 1000;
const LEVEL: f64 = 10_000.0;
/// The most that the tone moves from one sample to the next. A bigger step is a click.
const STEEPEST: u16 = (LEVEL * TAU * 200.0 / RATE as f64) as u16 + 70;

fn tone(ms: usize) -> Vec<i16> {
    (0..ms * PER_MS)
        .map(|at| (LEVEL * (TAU * 200.0 * at as f64 / RATE as f64).sin()) as i16)
        .collect()
}

/// Words of 400 ms, each followed by 100 ms of silence.
fn words(count: usize) -> Vec<i16> {
    [tone(400), vec![0; 100 * PER_MS]].concat().repeat(count)
}

fn playout(change: impl FnOnce(&mut Settings)) -> Playout {
    let mut settings = Settings::default();
    change(&mut settings);
    Playout::new(RATE as u32, &settings).unwrap()
}

fn frame(samples: &[i16]) -> Frame<'_> {
    Frame::new(Samples::S16(samples), RATE as u32, 1).unwrap()
}

fn play(playout: &mut Playout, samples: usize) -> Vec<i16> {
    let mut wire = vec![7; samples];
    for frame in wire.chunks_mut(160) {
        playout.play(frame);
    }
    wire
}

fn has_click(wire: &[i16]) -> bool {
    wire.windows(2).any(|pair| pair[0].abs_diff(pair[1]) > STEEPEST)
}

fn peak(wire: &[i16]) -> u16 {
    wire.iter().map(|sample| sample.unsigned_abs()).max().unwrap()
}

#[test]
fn an_undisturbed_speech_comes_out_as_it_went_in() {
    let (mut playout, speech) = (playout(|_| {}), words(2));
    speech.chunks(777).for_each(|chunk| playout.say(1, &frame(chunk), "").unwrap());
    playout.finish(1);
    assert_eq!(play(&mut playout, 1100 * PER_MS), [speech, vec![0; 100 * PER_MS]].concat());
    assert_eq!(playout.current(), None);
}

#[test]
fn a_pause_at_any_sample_makes_no_click_and_skips_nothing() {
    let speech = words(4);
    for at in (1..speech.len()).step_by(131) {
        let mut playout = playout(|_| {});
        playout.say(1, &frame(&speech), "").unwrap();
        let mut wire = play(&mut playout, at);
        playout.pause();
        wire.extend(play(&mut playout, at % 400));
        let back = (playout.resume() * PER_MS as f64) as usize;
        assert!(back <= 600 * PER_MS && back >= at.min(20 * PER_MS), "{at}: {back}");
        let tail = (20 * PER_MS).saturating_sub(at % 400);
        let rest = play(&mut playout, tail + speech.len() - at + back);
        assert_eq!(
            rest[tail + back.max(20 * PER_MS)..],
            speech[at - back + back.max(20 * PER_MS)..],
            "{at}"
        );
        wire.extend(rest);
        assert!(!has_click(&wire), "{at}");
    }
}

fn rewind_at(ms: usize, playout: &mut Playout) -> f64 {
    play(playout, ms * PER_MS);
    playout.pause();
    playout.resume()
}

#[test]
fn a_resume_goes_back_to_the_gap_before_the_word() {
    for (paused_at, expected) in [(1300, 320.0), (1460, 20.0), (200, 200.0)] {
        let mut playout = playout(|_| {});
        playout.say(1, &frame(&words(4)), "").unwrap();
        assert_eq!(rewind_at(paused_at, &mut playout), expected);
    }
}

#[test]
fn word_times_beat_gaps_and_the_limit_beats_both() {
    let mut timed = playout(|_| {});
    timed.say(1, &frame(&words(4)), "").unwrap();
    for (word, start_ms) in [("Your", 0.0), ("order", 1000.0), ("ships", 1200.0)] {
        timed.word(1, word, start_ms).unwrap();
    }
    assert_eq!(rewind_at(1300, &mut timed), 120.0);
    assert_eq!(timed.heard().unwrap().text, "Your order");

    let mut gapless = playout(|settings| settings.rewind_ms = 250.0);
    gapless.say(1, &frame(&tone(2000)), "").unwrap();
    assert_eq!(rewind_at(1300, &mut gapless), 250.0);
}

#[test]
fn what_was_heard_counts_once_and_leaves_out_the_lead() {
    let mut playout = playout(|settings| settings.lead_ms = 200.0);
    for word in ["one", "two", "three", "four"] {
        playout.say(1, &frame(&words(1)), word).unwrap();
    }
    let heard = |playout: &Playout| playout.heard().map(|heard| (heard.ms, heard.text.to_owned()));
    play(&mut playout, 1100 * PER_MS);
    assert_eq!(heard(&playout), Some((900.0, "one".into())));
    playout.pause();
    play(&mut playout, 300 * PER_MS);
    assert_eq!(heard(&playout), Some((1100.0, "one two".into())));
    playout.resume();
    play(&mut playout, 40 * PER_MS);
    assert_eq!(heard(&playout), Some((1100.0, "one two".into())));
}

#[test]
fn text_is_cut_between_words_in_any_script() {
    for (text, expected) in
        [("Your order ships on Monday.", "Your order"), ("您的订单将在星期一发", "您的订单将")]
    {
        let mut playout = playout(|_| {});
        playout.say(1, &frame(&tone(1000)), text).unwrap();
        play(&mut playout, 500 * PER_MS);
        assert_eq!(playout.heard().unwrap().text, expected);
    }
}

#[test]
fn a_cut_fades_out_and_ignores_what_the_tts_still_sends() {
    let mut playout = playout(|_| {});
    playout.say(1, &frame(&tone(1000)), "").unwrap();
    let mut wire = play(&mut playout, 810);
    playout.cut();
    playout.say(1, &frame(&tone(1000)), "").unwrap();
    wire.extend(play(&mut playout, 800));
    assert!(!has_click(&wire));
    assert_eq!((peak(&wire[810 + 160..]), playout.queued_ms()), (0, 0.0));
    playout.say(2, &frame(&tone(100)), "").unwrap();
    assert_eq!(play(&mut playout, 800), tone(100));
}

#[test]
fn a_duck_glides_down_and_back() {
    let mut playout = playout(|settings| settings.duck_db = 20.0);
    playout.say(1, &frame(&tone(1000)), "").unwrap();
    let mut wire = play(&mut playout, 810);
    for (is_ducked, level) in [(true, 1000), (false, 10_000)] {
        playout.duck(is_ducked);
        wire.extend(play(&mut playout, 800));
        assert!(peak(&wire[wire.len() - 400..]).abs_diff(level) <= 1);
    }
    assert!(!has_click(&wire));
}

#[test]
fn speeches_play_in_turn() {
    let mut playout = playout(|_| {});
    playout.say(1, &frame(&tone(40)), "").unwrap();
    playout.say(2, &frame(&tone(20)), "").unwrap();
    let played = [(); 4].map(|()| playout.play(&mut [0; 160])).map(|p| (p.speech, p.finished));
    assert_eq!(played, [(Some(1), None), (Some(1), Some(1)), (Some(2), None), (None, None)]);
    let refusal = playout.say(1, &frame(&tone(20)), "").unwrap_err();
    assert_eq!(refusal.code(), ErrorCode::InvalidArgument);
}

#[test]
fn a_full_queue_refuses_more_and_keeps_what_it_has() {
    let mut playout = playout(|_| {});
    let minute = Frame::new(Samples::Silence(60 * RATE), RATE as u32, 1).unwrap();
    (0..MAX_QUEUED_MS / 60_000).for_each(|_| playout.say(1, &minute, "").unwrap());
    assert_eq!(playout.say(2, &frame(&tone(20)), "").unwrap_err().code(), ErrorCode::TooLarge);
    assert_eq!((playout.queued_ms(), playout.speeches().count()), (MAX_QUEUED_MS as f64, 1));
    playout.play(&mut [0; 160]);
    playout.say(2, &frame(&tone(20)), "").unwrap();
}
