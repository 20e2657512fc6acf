//! Bad input gets an error that names the cause, and changes nothing.

use bargein::limits::{MAX_EXACT, MAX_PHRASES, MAX_TEXT_BYTES};
use bargein::{
    ActionKind, Answer, Classifier, Engine, ErrorCode, Event, InterruptionStream, SettingValue,
    Settings, Transcript, VadSource,
};

#[test]
fn settings_name_themselves_and_their_range() {
    let list = |len, entry: &str| SettingValue::List(vec![entry.into(); len]);
    for (name, value, message) in [
        ("threshold", 7.0.into(), "setting threshold must be a number from 0 to 1, not 7"),
        ("interval_ms", 0.0.into(), "setting interval_ms must be a number from 10 to 3000, not 0"),
        (
            "max_wait_ms",
            f64::NAN.into(),
            "setting max_wait_ms must be a number from 1 to 3600000, not NaN",
        ),
        (
            "min_words",
            1.5.into(),
            "setting min_words must be a whole number from 0 to 1000, not 1.5",
        ),
        (
            "min_words",
            true.into(),
            "setting min_words must be a whole number from 0 to 1000, not true",
        ),
        ("has_stt", SettingValue::Unset, "setting has_stt must be true or false, not unset"),
        ("vad", "silero".into(), r#"setting vad must be one of host, builtin, not "silero""#),
        ("language", list(1, "en"), r#"setting language must be text, not ["en"]"#),
        (
            "stop_words",
            "stop".into(),
            r#"setting stop_words must be a list of words or phrases, not "stop""#,
        ),
        (
            "stop_words",
            list(MAX_PHRASES + 1, "a"),
            "stop_words has 1025 entries, over the limit of 1024",
        ),
        (
            "stop_words",
            list(1, &"a".repeat(257)),
            "stop_words has 257 bytes, over the limit of 256",
        ),
        ("language", "a".repeat(257).into(), "language has 257 bytes, over the limit of 256"),
        ("min_word", 1.0.into(), r#"there is no setting named "min_word""#),
    ] {
        let mut settings = Settings::default();
        assert_eq!(settings.set(name, value).unwrap_err().to_string(), message);
        assert_eq!(settings, Settings::default());
    }
}

#[test]
fn every_setting_reads_back_and_only_changes_are_listed() {
    let mut settings = Settings::default();
    for info in Settings::ALL {
        settings.set(info.name, settings.get(info.name).unwrap()).unwrap();
    }
    settings.set("threshold", 1.0).unwrap();
    settings.set("classifier", "duration").unwrap();
    let changes: Vec<_> = settings.changes_from(&Settings::default()).collect();
    assert_eq!(changes, [("classifier", "duration".into()), ("threshold", 1.0.into())]);
}

#[test]
fn values_assigned_directly_are_checked_too() {
    let mut settings = Settings::default();
    settings.window_ms = 3001.0;
    assert_eq!(Engine::new(settings.clone()).unwrap_err().code(), ErrorCode::InvalidSetting);
    assert_eq!(InterruptionStream::new(settings).unwrap_err().code(), ErrorCode::InvalidSetting);
}

#[test]
fn a_refused_call_fires_no_deadline_and_moves_no_clock() {
    let change = |change: fn(&mut Settings)| {
        let mut settings = Settings::default();
        settings.min_words = 9;
        change(&mut settings);
        settings
    };
    let fixed =
        [change(|s| s.classifier = Classifier::External), change(|s| s.vad = VadSource::Builtin)];
    let out_of_range = change(|s| s.sensitivity = -1.0);
    let long = "a".repeat(MAX_TEXT_BYTES + 1);
    let said = |change: fn(&mut Transcript)| {
        let mut transcript = Transcript::new(1, "no", true);
        change(&mut transcript);
        Event::Transcript(transcript)
    };
    let mut foreign = Transcript::new(1, "no", true);
    foreign.language = Some(&long);
    let mut slow = Answer::new(1, true);
    slow.prediction_ms = -1.0;

    let mut engine = Engine::new(Settings::default()).unwrap();
    for event in
        [Event::PlayoutStart { speech: 1, interruptible: None }, Event::UserStart { ago_ms: 0.0 }]
    {
        assert!(engine.handle(0.0, event).unwrap().is_empty());
    }
    for t in [f64::NAN, -1.0, f64::INFINITY, MAX_EXACT as f64] {
        assert_eq!(engine.handle(t, Event::Tick).unwrap_err().code(), ErrorCode::InvalidTime);
    }
    for (event, code) in [
        (Event::UserEnd { ago_ms: f64::NAN }, ErrorCode::InvalidTime),
        (Event::SpeechEnd { speech: MAX_EXACT }, ErrorCode::InvalidArgument),
        (Event::AgentText { speech: MAX_EXACT, text: "" }, ErrorCode::InvalidArgument),
        (Event::AgentText { speech: 1, text: &long }, ErrorCode::TooLarge),
        (Event::Transcript(Transcript::new(1, &long, true)), ErrorCode::TooLarge),
        (Event::Transcript(foreign), ErrorCode::TooLarge),
        (said(|said| said.id = MAX_EXACT), ErrorCode::InvalidArgument),
        (said(|said| said.end_ms = Some(-1.0)), ErrorCode::InvalidTime),
        (Event::ClassifierResult(slow), ErrorCode::InvalidTime),
        (Event::ClassifierResult(Answer::scored(1, &[])), ErrorCode::InvalidArgument),
        (Event::ClassifierResult(Answer::scored(1, &[f64::NAN])), ErrorCode::InvalidArgument),
        (Event::ClassifierResult(Answer::scored(1, &[0.0; 1025])), ErrorCode::TooLarge),
        (Event::Configure(&fixed[0]), ErrorCode::FixedSetting),
        (Event::Configure(&fixed[1]), ErrorCode::FixedSetting),
        (Event::Configure(&out_of_range), ErrorCode::InvalidSetting),
    ] {
        assert_eq!(engine.handle(5000.0, event).unwrap_err().code(), code, "{event:?}");
    }

    assert_eq!(engine.next_deadline(), Some(800.0));
    let last = engine.handle(900.0, Event::Tick).unwrap().last().unwrap();
    assert!(matches!(last.kind, ActionKind::Pause { .. }) && last.t == 800.0);
}
