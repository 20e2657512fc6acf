//! What the STT, the keypad and the host add to a call, as the command tells it.

use crate::Folder;

const SPEAKS: &str = r#"0 playout_start "speech":1"#;
const ENDS: &str = r#"12000 speech_end "speech":1"#;

fn said(t: u32, text: &str, more: &str) -> String {
    format!(r#"{t} transcript "id":{t},"text":"{text}","is_final":true,{more}"#)
}

#[test]
fn unsure_text_is_ignored_and_shows_its_confidence() {
    let text = said(3700, "The.", r#""confidence":0.21"#);
    let events = [SPEAKS, "3000 user_start", "3400 user_end", &text, ENDS];
    Folder::new().with_log("a", r#""min_confidence":0.5"#, &events).run(&["replay", "a"]).prints(
        &[
            "0:03.00 Ignored “The.” (confidence 0.21)",
            "play on The STT's confidence in the text was below the minimum.",
            "drop “The.” (confidence 0.21)",
            "Other overlaps 1 1 ignored",
        ],
    );
}

#[test]
fn a_bystanders_words_are_not_quoted_as_the_callers() {
    let caller = said(1500, "what time do you close", r#""speaker":"A""#);
    let other = said(4700, "dinner", r#""speaker":"B""#);
    let events = [
        "0 user_start",
        "1200 user_end",
        &caller,
        "1800 turn_commit",
        r#"2500 playout_start "speech":1"#,
        "4000 user_start",
        "4300 user_end",
        &other,
        ENDS,
    ];
    let folder = Folder::new().with_log("a", r#""other_speakers":"ignore""#, &events);
    folder.run(&["replay", "a"]).prints(&[
        "0:04.00 Ignored 0.30 s of voice",
        "+0.70 s drop “dinner” (speaker B) Someone other than the caller said it.",
    ]);
    let obeyed = folder.run(&["replay", "a", "--set", "other_speakers=obey"]);
    obeyed.prints(&["0:04.00 “dinner” (speaker B) before ignored: play on after interruption"]);
}

#[test]
fn each_key_is_told_once_whether_or_not_it_interrupts() {
    let events = [
        r#"0 playout_start "speech":1,"interruptible":false"#,
        r#"1000 keypad "key":"1""#,
        r#"2000 playout_start "speech":2"#,
        r##"3000 keypad "key":"#""##,
        r#"4000 keypad "key":"3""#,
    ];
    let run = Folder::new().with_log("a", "", &events).run(&["replay", "a"]).prints(&[
        "0:01.00 The caller pressed “1”, but the speech was not interruptible.",
        "0:03.00 Interruption +0.00 s interrupt The caller pressed “#”.",
        "0:04.00 The caller pressed “3”.",
        "Time to silence –",
    ]);
    assert_eq!(run.out.matches("pressed").count(), 3);
}

#[test]
fn an_expected_answer_is_shown_to_reach_the_host() {
    let (asks, yes) = (r#"2500 expect_answer "speech":1"#, said(3650, "Yes.", r#""end_ms":3350"#));
    let events = [SPEAKS, asks, "3000 user_start", "3350 user_end", &yes, ENDS];
    let run = Folder::new().with_log("a", "", &events).run(&["replay", "a"]);
    run.prints(&["0:02.50 The host expects an answer", "release “Yes.”"]);
}

#[test]
fn late_words_go_with_the_utterance_that_the_engine_gave_them_to() {
    let late = said(5200, "Not Monday.", r#""end_ms":3300"#);
    let events = [SPEAKS, "3000 user_start", "3300 user_end", "5100 user_start", &late, ENDS];
    let run = Folder::new().with_log("a", "", &events).run(&["replay", "a"]);
    run.prints(&["0:03.00 Interruption “Not Monday.” +2.20 s interrupt"]);
}

#[test]
fn json_has_the_events_before_their_actions_on_request() {
    let text = said(900, "mhm", r#""confidence":0.5,"speaker":"A""#);
    let frame = r#"950 push_audio "samples":80,"rate":8000"#;
    let events = [SPEAKS, &text, frame, r#"1000 keypad "key":"5""#];
    let folder = Folder::new().with_log("a", "", &events);
    let lines = folder.run(&["replay", "a", "--json", "--events"]).clean().json();
    let types: Vec<_> = lines.iter().map(|line| line["type"].as_str().unwrap()).collect();
    assert_eq!(types, ["playout_start", "transcript", "keypad", "interrupt", "release"]);
    assert_eq!((&lines[1]["confidence"], &lines[1]["speaker"]), (&0.5.into(), &"A".into()));
    assert_eq!((lines[3].get("utterance"), &lines[4]["utterance"]), (None, &1.into()));
    assert_eq!(folder.run(&["replay", "a", "--json"]).json(), lines[3..]);
    folder.run(&["replay", "a", "--events"]).fails("--json");
}

#[test]
fn no_key_or_speaker_steers_the_terminal() {
    let text = said(900, "mhm", r#""speaker":"\u001b[2J\u009b""#);
    let key = r#"5000 keypad "key":"\u009b\u202e""#;
    let folder = Folder::new().with_log("a", "", &[SPEAKS, &text, key, key]);
    for flags in [&[][..], &["--json", "--events"]] {
        let run = folder.run(&[&["replay", "a"], flags].concat()).prints(&["[2J", "202e"]);
        assert!(!run.out.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{}", run.out);
    }
}
