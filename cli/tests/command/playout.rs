//! Ducks and rewinds, as the command tells them.

use crate::Folder;

const SPEAKS: &str = r#"0 playout_start "speech":1"#;
const ENDS: &str = r#"12000 speech_end "speech":1"#;

#[test]
fn a_duck_and_a_rewind_are_told_with_their_own_overlap() {
    let events = [
        SPEAKS,
        "2000 user_start",
        "2300 user_end",
        r#"2500 transcript "id":1,"text":"Yeah.","is_final":true"#,
        "6000 user_start",
        r#"6400 playout_position "speech":1,"heard_ms":6400"#,
        "7000 user_end",
        r#"7200 transcript "id":2,"text":"Mm-hm.","is_final":true"#,
        r#"7200 rewind "speech":1,"by_ms":240"#,
        ENDS,
    ];
    let folder = Folder::new().with_log("a", r#""duck_db":-12"#, &events);
    let run = folder.run(&["replay", "a"]).clean().prints(&[
        "0:02.00 Backchannel “Yeah.” +0.00 s duck",
        "the agent got 12 dB quieter. +0.50 s play on",
        "0:06.00 False interruption “Mm-hm.” +0.00 s duck",
        "pause",
        "+1.20 s resume",
        "+1.20 s rewind The agent went back 0.24 s",
        "in 1 pause that resumed",
    ]);
    assert_eq!(run.out.matches(" duck ").count(), 2);
    assert!(!run.out.contains("Rewind") && !run.out.contains("0:06.40"), "{}", run.out);
}

#[test]
fn a_rewind_with_no_resume_stands_alone_and_one_of_another_speech_is_not_told() {
    let rewinds = [r#"1000 rewind "speech":1,"by_ms":100"#, r#"2000 rewind "speech":7,"by_ms":9"#];
    let folder = Folder::new().with_log("a", "", &[SPEAKS, rewinds[0], rewinds[1], ENDS]);
    let run = folder.run(&["replay", "a"]).prints(&["0:01.00 Rewind +0.00 s rewind"]);
    assert_eq!(run.out.matches("went back").count(), 1);
}
