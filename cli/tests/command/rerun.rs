use crate::{Folder, SAMPLE};

const ONE_WORD: [&str; 5] = [
    r#"0 playout_start "speech":1"#,
    r#"500 configure "min_words":1"#,
    "1000 user_start",
    "1300 user_end",
    r#"1500 transcript "id":1,"text":"Tuesday","is_final":true"#,
];

#[test]
fn changes_are_listed_for_each_log_with_totals() {
    let folder = Folder::new().with_log("a", "", &ONE_WORD).with_log("quiet", "", &ONE_WORD[..1]);
    let run = folder.run(&["replay", "a", "quiet", "--set", "min_words=2"]).clean().prints(&[
        "a 0:01.00 “Tuesday” before interruption: interrupt at +0.50 s after backchannel: play on",
        "0:01.50 transcript “Tuesday” before released after dropped",
        "With min_words=2: 2 of 2 decisions changed, in 1 of 2 calls",
        "Interruptions 1 0",
        "Backchannels 0 1",
        "cannot know",
    ]);
    assert!(!run.out.contains("quiet"));
}

#[test]
fn the_logs_own_settings_change_nothing() {
    let run = Folder::new().run(&["replay", SAMPLE, "--set", "classifier=external"]);
    run.prints(&["0 of 8 decisions changed, in 0 of 1 call"]);
}

#[test]
fn json_gives_the_reruns_actions_and_names_the_log_among_several() {
    let folder = Folder::new().with_log("a", "", &ONE_WORD).with_log("b", "", &ONE_WORD);
    let set = ["--set", "min-words=2", "--set", "stop_words=halt, tuesday"];
    let run = folder.run(&[&["replay", "a", "b", "--json"], &set[..]].concat());
    let actions = run.controls(0.0, &[(1500.0, "interrupt stop_word"); 2]).json();
    assert_eq!([&actions[0]["log"], &actions.last().unwrap()["log"]], ["a", "b"]);
}

#[test]
fn an_answer_stays_with_its_audio_when_the_requests_are_numbered_anew() {
    // The cough is no longer settled early, so it takes more requests than the log has.
    let run = Folder::new().run(&["replay", SAMPLE, "--set", "min_words=1", "--json"]);
    assert_eq!(run.control()[0], (5_183_204.25 + 12_900.0, "pause classifier".into()));
}

#[test]
fn a_bad_override_is_refused() {
    for (set, message) in [
        ("min_words", "write it as NAME=VALUE"),
        ("min_word=2", "no setting named \"min_word\""),
        ("min_words=two", "must be a whole number from 0 to 1000, not \"two\""),
        ("vad=builtin", "the log has no audio"),
    ] {
        Folder::new().run(&["replay", SAMPLE, "--set", set]).fails(message);
    }
}
