use serde_json::{Value, json};

use crate::Folder;

const DATA: &str = r#"
{"id":"desk-1","label":"backchannel","words":[[0,300,"uh-huh"]]}
{"id":"desk-2","label":"backchannel","words":[[0,150,"banana"]]}
{"id":"desk-3","label":"ambiguous","words":[[0,300,"well"]]}
{"id":"desk-4","label":"interruption","words":[[0,100,"Monday"],[100,400,"please"]]}
{"id":"shop-1","label":"interruption","words":[[0,120,"cheaper"]]}
"#;

/// The figures of one row: paused, cut, caught, median and p90.
fn figures(flags: &[&str], source: Value, rule: &str) -> Value {
    let folder = Folder::new().with("data", DATA);
    let rows = folder.run(&[&["score", "data", "--json"], flags].concat()).clean().json();
    let row = rows.iter().find(|row| row["source"] == source && row["rule"] == rule).unwrap();
    let keys = ["paused_percent", "cut_percent", "caught_percent", "median_ms", "p90_ms"];
    keys.map(|key| row[key].clone()).into_iter().collect()
}

#[test]
fn each_rule_is_scored_on_the_same_overlaps() {
    let all = |rule| figures(&[], Value::Null, rule);
    assert_eq!(all("bargein"), json!([50.0, 50.0, 100.0, 410.0, 420.0]));
    assert_eq!(all("Pipecat default"), json!([100.0, 100.0, 100.0, 310.0, 420.0]));
    assert_eq!(all("LiveKit min_words=0"), json!([100.0, 100.0, 100.0, 510.0, 520.0]));
    assert_eq!(all("LiveKit min_words=2"), json!([0.0, 0.0, 50.0, 700.0, 700.0]));
}

#[test]
fn each_source_is_reported_apart() {
    assert_eq!(figures(&[], "shop".into(), "bargein"), json!([null, null, 100.0, 420.0, 420.0]));
    Folder::new().with("data", DATA).run(&["score", "data"]).prints(&[
        "all 2 backchannels, 2 interruptions",
        "bargein 50.0% 50.0% 100.0% 410 ms 420 ms",
        "desk 2 backchannels, 1 interruption",
        "shop 0 backchannels, 1 interruption",
        "bargein – – 100.0% 420 ms 420 ms",
    ]);
}

#[test]
fn settings_and_the_stt_delay_count() {
    let flags = ["--stt-delay", "100", "--extra-acknowledgements", "banana"];
    assert_eq!(figures(&flags, Value::Null, "bargein"), json!([0.0, 0.0, 100.0, 210.0, 220.0]));
}

#[test]
fn with_finals_only_a_word_waits_for_the_length_limit_or_its_final() {
    let flags = ["--finals-only", "--stt-delay", "800", "--has-interims", "false"];
    assert_eq!(figures(&flags, Value::Null, "bargein"), json!([100.0, 50.0, 100.0, 660.0, 1020.0]));
}

#[test]
fn bad_data_is_refused_with_its_line() {
    for (line, message) in [
        (r#"{"label":"other","words":[[0,1,"a"]]}"#, "data:7: not a labelled overlap"),
        (r#"{"label":"backchannel","words":[]}"#, "data:7: words is empty"),
        (r#"{"label":"backchannel","words":[[5,1,"a"]]}"#, "data:7: \"a\" must start and then end"),
    ] {
        Folder::new().with("data", DATA.to_owned() + line).run(&["score", "data"]).fails(message);
    }
}
