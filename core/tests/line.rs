//! Whole calls on a line, in virtual time, with the host's own VAD events.

use bargein::session::SessionEvent;
use bargein::{
    ActionBuffer, Encoding, Engine, Event, Frame, Line, LineInput, Samples, Settings, Transcript,
};
use serde_json::{Value, json};

const FRAME_MS: u32 = 20;

struct Call {
    line: Line,
    /// Takes what a call log would hold.
    replay: Engine,
    t: u32,
    actions: Vec<Value>,
    replayed: Vec<Value>,
    turns: Vec<Vec<u8>>,
    /// Whether each frame had sound.
    sound: Vec<bool>,
}

impl Call {
    fn new(change: impl FnOnce(&mut Settings)) -> Self {
        let mut settings = Settings::default();
        // The caller's frames hold their numbers, and no voice.
        (settings.room_detection, settings.echo_detection) = (false, false);
        change(&mut settings);
        Self {
            line: Line::new(8000, Encoding::MuLaw, settings.clone()).unwrap(),
            replay: Engine::new(settings).unwrap(),
            t: 0,
            actions: Vec::new(),
            replayed: Vec::new(),
            turns: Vec::new(),
            sound: Vec::new(),
        }
    }

    fn give(&mut self, input: LineInput) {
        let mut out = ActionBuffer::default();
        let log = &mut |t, event: &Event| {
            self.replayed
                .extend(self.replay.handle(t, *event).unwrap().map(|action| json!(action)));
        };
        self.line.handle_observed(self.t.into(), input, &mut out, log).unwrap();
        for action in out.actions() {
            if let bargein::ActionKind::Turn { audio, .. } = action.kind {
                self.turns.push(audio.to_vec());
            }
            self.actions.push(json!(action));
        }
    }

    /// Queues a speech of one word for each second.
    fn say(&mut self, speech: u64, words: &str) {
        let second = [[9000; 12_000], [0; 12_000]].concat();
        for text in words.split(' ') {
            let audio = Frame::new(Samples::S16(&second), 24_000, 1).unwrap();
            self.give(LineInput::Say { speech, audio, text });
        }
        self.give(LineInput::Finish { speech });
    }

    /// Each of the caller's bytes is the number of its frame.
    fn until(&mut self, t: u32) {
        while self.t < t {
            let mut frame = [0; 160];
            self.give(LineInput::Play(&mut frame));
            self.sound.push(frame != [0xff; 160]);
            self.t += FRAME_MS;
            self.give(LineInput::Hear(&[(self.t / FRAME_MS) as u8; 160]));
        }
    }

    fn talk(&mut self, from: u32, to: u32) {
        self.until(from);
        self.give(LineInput::Event(Event::UserStart { ago_ms: 0.0 }));
        self.until(to);
        self.give(LineInput::Event(Event::UserEnd { ago_ms: 0.0 }));
    }

    fn transcribe(&mut self, text: &str) {
        self.give(LineInput::Event(Event::Transcript(Transcript::new(self.t.into(), text, true))));
    }

    fn story(&self) -> Vec<String> {
        let told = self.actions.iter().filter(|action| action["type"] != "verdict");
        told.map(|action| {
            format!("{} {}", action["t"].as_f64().unwrap(), action["type"].as_str().unwrap())
        })
        .collect()
    }

    fn first(&self, kind: &str) -> &Value {
        self.actions.iter().find(|action| action["type"] == kind).unwrap()
    }
}

const REPLY: &str = "one two three four five six seven eight";

#[test]
fn an_interrupt_says_what_was_heard_across_a_rewind_and_replays() {
    let mut call = Call::new(|_| {});
    call.say(1, REPLY);
    call.talk(1500, 2400);
    call.transcribe("Mm-hm.");
    call.talk(4400, 4700);
    call.transcribe("No.");
    call.until(6000);
    assert_eq!(
        call.story(),
        ["2300 pause", "2400 resume", "3400 drop", "4700 interrupt", "4700 release"]
    );
    let interrupt = call.first("interrupt");
    assert_eq!(
        (&interrupt["heard_ms"], &interrupt["heard_text"]),
        (&json!(4280.0), &json!("one two three four"))
    );
    assert!(!call.sound[4720 / FRAME_MS as usize..].contains(&true));

    for action in &mut call.actions {
        action.as_object_mut().unwrap().retain(|name, _| !name.ends_with("heard_text"));
    }
    assert_eq!(call.actions, call.replayed);
}

#[test]
fn a_speech_waits_for_the_caller_and_for_the_one_before() {
    let mut call = Call::new(|_| {});
    call.give(LineInput::Event(Event::UserStart { ago_ms: 0.0 }));
    call.say(1, "one");
    call.say(2, "two");
    call.until(200);
    assert!(!call.sound.contains(&true));
    call.give(LineInput::Event(Event::UserEnd { ago_ms: 0.0 }));
    call.until(3000);
    assert_eq!(call.story(), ["0 pause", "200 resume", "1180 played", "2180 played"]);
}

#[test]
fn a_word_over_one_speech_is_no_consent_to_the_next() {
    let cut = ["2980 played", "2980 interrupt", "2980 release"];
    let dropped = ["2980 played", "3520 drop", "4980 played"];
    for (first, story) in [("Is this Jane?", cut), ("That is all.", dropped)] {
        let mut call = Call::new(|_| {});
        call.say(1, first);
        call.say(2, "Cancel it?");
        call.talk(2200, 2500);
        call.transcribe("Yes.");
        call.until(6000);
        assert_eq!(call.story(), story);
    }
}

#[test]
fn an_answer_does_not_wait_out_the_applications_pause() {
    for (has_stt, delivery) in [(true, "release"), (false, "turn")] {
        let mut call = Call::new(|settings| settings.has_stt = has_stt);
        call.say(1, "Ready? Then here goes.");
        call.until(1000);
        call.give(LineInput::Session(SessionEvent::Pause));
        call.talk(1500, 1800);
        if has_stt {
            call.transcribe("Yes.");
        }
        call.until(6000);
        assert!(call.first(delivery)["t"].as_f64() <= Some(2300.0), "{:?}", call.story());
    }
}

#[test]
fn an_interrupt_names_each_speech_that_it_discards() {
    let mut call = Call::new(|_| {});
    call.say(1, REPLY);
    call.say(2, REPLY);
    call.until(1000);
    call.give(LineInput::Event(Event::Keypad { key: "1" }));
    let heard: Vec<_> =
        call.actions.iter().map(|a| json!([a["speech"], a["heard_ms"], a["heard_text"]])).collect();
    assert_eq!(heard, [json!([1, 1000.0, "one"]), json!([2, 0.0, ""])]);
}

#[test]
fn a_waiting_speech_can_be_protected() {
    let mut call = Call::new(|_| {});
    call.say(1, "one");
    call.say(2, "two three");
    call.give(LineInput::Event(Event::SetInterruptible { speech: 2, interruptible: false }));
    call.until(1500);
    call.transcribe("Stop.");
    call.until(4000);
    assert_eq!(call.story(), ["980 played", "2980 played", "2980 release"]);
}

#[test]
fn a_sound_ducks_the_agent_until_it_is_over() {
    let mut call = Call::new(|settings| settings.duck_db = 12.0);
    call.say(1, REPLY);
    call.talk(1000, 1300);
    assert_eq!(call.story(), ["1000 duck", "1300 duck"]);
}

#[test]
fn with_no_stt_an_interruption_is_handed_over_whole_and_a_backchannel_never() {
    let mut call = Call::new(|settings| settings.has_stt = false);
    call.say(1, REPLY);
    call.talk(1000, 1300);
    call.talk(3000, 3700);
    call.talk(4100, 4400);
    call.until(9000);
    assert_eq!(call.story(), ["3500 pause", "4900 interrupt", "4900 turn"]);
    assert_eq!(
        (&call.first("turn")["start_ms"], &call.first("turn")["end_ms"]),
        (&json!(3000.0), &json!(4400.0))
    );
    let frames = (2720..=4700).step_by(FRAME_MS as usize).flat_map(|t| [(t / FRAME_MS) as u8; 160]);
    assert_eq!(call.turns, [frames.collect::<Vec<_>>()]);
}

#[test]
fn with_no_stt_a_short_answer_is_a_turn_and_a_click_is_not() {
    let mut call = Call::new(|settings| settings.has_stt = false);
    call.talk(200, 260);
    call.until(1000);
    call.say(1, "one two right?");
    call.talk(3500, 3800);
    call.talk(6000, 6300);
    call.until(9000);
    assert_eq!(call.story(), ["3980 played", "4300 turn", "6800 turn"]);
}

#[test]
fn a_turn_may_have_more_utterances_than_the_engine_remembers() {
    let mut call = Call::new(|settings| settings.has_stt = false);
    (1..=20).for_each(|second| call.talk(second * 1000, second * 1000 + 700));
    call.until(22_000);
    assert_eq!(call.turns.iter().map(Vec::len).collect::<Vec<_>>(), [8 * 20_300]);
}

#[test]
fn a_turn_comes_whole_and_on_time_when_frames_stop_after_it() {
    let mut call = Call::new(|settings| settings.has_stt = false);
    call.until(1000);
    call.give(LineInput::Event(Event::UserStart { ago_ms: 0.0 }));
    call.until(2000);
    while call.t < 5000 {
        call.give(LineInput::Play(&mut [0; 160]));
        call.t += FRAME_MS;
    }
    assert_eq!(call.story(), ["3500 turn"]);
    let frames = (720..=2000).step_by(FRAME_MS as usize).flat_map(|t| [(t / FRAME_MS) as u8; 160]);
    assert_eq!(call.turns, [frames.collect::<Vec<_>>()]);
}

#[test]
fn an_answer_does_not_wait_on_a_speech_that_was_never_finished() {
    let mut call = Call::new(|_| {});
    let audio = Frame::new(Samples::S16(&[9000; 8000]), 8000, 1).unwrap();
    call.give(LineInput::Say { speech: 7, audio, text: "Your table is" });
    call.talk(1500, 1800);
    call.transcribe("Yes.");
    call.until(5000);
    call.give(LineInput::Event(Event::TurnCommit));
    assert_eq!(call.story(), ["4000 release", "5000 interrupt"]);
    assert_eq!(call.first("interrupt")["speech"], 7);
}

#[test]
fn the_application_pauses_for_as_long_as_it_likes_and_nothing_is_skipped() {
    let mut call = Call::new(|_| {});
    call.say(1, "one two three");
    call.until(1200);
    call.give(LineInput::Session(SessionEvent::Pause));
    call.talk(2000, 2200);
    call.until(9000);
    assert!(!call.sound[1220 / FRAME_MS as usize..].contains(&true));
    call.give(LineInput::Session(SessionEvent::Resume));
    call.until(12_000);
    assert_eq!(call.story(), ["11000 played"]);
}

#[test]
fn the_agents_side_is_not_the_hosts_to_report() {
    let mut line = Call::new(|_| {}).line;
    let event = LineInput::Event(Event::SpeechEnd { speech: 1 });
    let refusal = line.handle(0.0, event, &mut ActionBuffer::default()).unwrap_err();
    assert!(refusal.to_string().contains("speech_end"), "{refusal}");
}

const NOTICE: &str = "Calls are taped. Your data is kept.";

fn interrupted_notice() -> Call {
    let mut call = Call::new(|_| {});
    call.give(LineInput::Session(SessionEvent::Survive { speech: 1, survives: true }));
    call.say(1, NOTICE);
    call.talk(5200, 5600);
    call.transcribe("What was that?");
    call
}

#[test]
fn a_speech_that_survives_goes_on_from_its_broken_sentence_after_the_answer() {
    let mut call = interrupted_notice();
    let interrupt = call.first("interrupt");
    assert_eq!(interrupt["heard_text"], "Calls are taped. Your data");
    assert_eq!(interrupt["unheard_text"], "is kept.");
    call.until(7000);
    call.say(2, "Sorry.");
    call.until(15_000);
    let story = call.story();
    // Four words of a second each are said again.
    assert_eq!(story[story.len() - 3..], ["7980 played", "8380 resume", "12380 played"]);
    assert_eq!(call.actions.last().unwrap()["speech"], 1);
    assert_eq!(call.actions[call.actions.len() - 2]["reason"], "application");
}

#[test]
fn a_speech_that_survives_waits_for_an_answer_to_a_question_and_needs_none() {
    let resumed_at = |answer: Option<&str>| {
        let mut call = interrupted_notice();
        answer.into_iter().for_each(|answer| call.say(2, answer));
        call.until(15_000);
        call.actions.iter().rfind(|action| action["type"] == "resume").unwrap()["t"].as_f64()
    };
    assert_eq!(resumed_at(None), Some(9600.0));
    assert_eq!(resumed_at(Some("Pardon?")), Some(10_600.0));
}

#[test]
fn the_application_can_give_a_survivor_up() {
    for event in [SessionEvent::Clear, SessionEvent::Survive { speech: 1, survives: false }] {
        let mut call = interrupted_notice();
        call.give(LineInput::Session(event));
        call.until(15_000);
        assert!(!call.sound[290..].contains(&true));
    }
}

#[test]
fn a_shadow_changes_no_sound_holds_no_text_and_logs_what_it_would_have_done() {
    let mut call = Call::new(|settings| settings.shadow = true);
    call.say(1, REPLY);
    call.talk(1500, 2400);
    call.transcribe("Not Monday.");
    call.until(9000);
    let mut alone = Call::new(|_| {});
    alone.say(1, REPLY);
    alone.until(9000);
    assert_eq!(call.sound, alone.sound);
    assert_eq!(call.story(), ["2400 release", "7980 played"]);
    assert_eq!(call.replayed.iter().filter(|action| action["type"] == "interrupt").count(), 1);
}

#[test]
fn a_shadow_judges_a_sound_whole_although_the_host_has_cut_the_speech() {
    for (words, verdict) in [("Mm-hm.", "backchannel"), ("Not Monday.", "interruption")] {
        let mut call = Call::new(|settings| settings.shadow = true);
        call.say(1, REPLY);
        call.until(2000);
        call.give(LineInput::Event(Event::UserStart { ago_ms: 0.0 }));
        call.until(2200);
        call.give(LineInput::Clear);
        call.until(2400);
        call.give(LineInput::Event(Event::UserEnd { ago_ms: 0.0 }));
        call.until(2700);
        call.transcribe(words);
        call.give(LineInput::Event(Event::TurnCommit));
        call.until(3500);
        call.say(2, "Sorry?");
        call.until(6000);
        let of = |kind| call.replayed.iter().filter(move |action| action["type"] == kind);
        assert!(of("verdict").map(|action| &action["kind"]).eq([verdict]), "{:?}", call.replayed);
        assert_eq!(of("interrupt").count(), usize::from(verdict == "interruption"));
    }
}

#[test]
fn metrics_count_decisions_stops_and_pauses() {
    let mut call = Call::new(|_| {});
    call.say(1, REPLY);
    call.talk(1500, 2400);
    call.until(3000);
    call.transcribe("Not Monday.");
    let paused_at = call.first("pause")["t"].as_f64().unwrap();
    let metrics: Value = serde_json::from_str(&call.line.metrics().to_json()).unwrap();
    assert_eq!(metrics["decisions"]["interrupt"], json!({ "words": 1 }));
    assert_eq!([&metrics["calls"], &metrics["stops"], &metrics["model_verdicts"]], [1, 1, 0]);
    assert_eq!(metrics["time_to_silence_ms"].as_f64(), Some((paused_at - 1500.0).round()));
    assert_eq!(metrics["paused_ms"].as_f64(), Some((3000.0 - paused_at).round()));
    assert_eq!([&metrics["stops_within_ms"]["250"], &metrics["stops_within_ms"]["1000"]], [0, 1]);
}

#[test]
fn a_survivor_waits_for_the_answer_to_a_follow_up_and_keeps_what_it_expects() {
    let mut call = Call::new(|_| {});
    call.give(LineInput::Event(Event::ExpectAnswer { speech: 1 }));
    call.say(1, NOTICE);
    call.until(5000);
    call.give(LineInput::Session(SessionEvent::Survive { speech: 1, survives: true }));
    call.talk(5200, 5600);
    call.transcribe("What was that?");
    call.say(2, "Sorry.");
    call.talk(6700, 7300);
    call.until(7900);
    call.transcribe("And how much?");
    call.until(9000);
    call.say(3, "Nothing.");
    call.talk(11_000, 11_200);
    call.transcribe("Yes.");
    call.until(16_000);
    let story = call.story();
    assert_eq!(
        story[story.len() - 4..],
        ["9980 played", "10380 resume", "14380 played", "14380 release"]
    );
}

#[test]
fn a_yes_to_the_first_of_two_protected_questions_is_no_turn() {
    for (has_stt, story) in [(true, &["4980 drop", "8400 release"][..]), (false, &["8900 turn"])] {
        let mut call = Call::new(|settings| settings.has_stt = has_stt);
        call.give(LineInput::Event(Event::SetInterruptible { speech: 1, interruptible: false }));
        call.say(1, "Ready?\n Good,\n thanks.\n Pay\n now?");
        for (from, text) in [(1000, "Yes."), (8100, "No.")] {
            call.talk(from, from + 300);
            if has_stt {
                call.transcribe(text);
            }
        }
        call.until(12_000);
        assert_eq!(call.story()[0], "4980 played");
        assert_eq!(call.story()[1..], *story);
        assert!(!has_stt || call.first("drop")["transcript"] == 1300);
    }
}
