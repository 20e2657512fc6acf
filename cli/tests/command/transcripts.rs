//! Transcripts beside `examples/call.wav`, whose caller speaks at 2.6 s and from 11 s.

use std::fs;

use crate::{EXAMPLE, Folder, Run};

const VTT: &str = "WEBVTT\n\nNOTE made up\n\n00:00.400 --> 00:09.000\n<v Agent>Your order ships on Monday.\n\n\
    2\n00:02.600 --> 00:03.000 align:start\n<v Caller>Uh-huh.</v>\n\n00:11.000 --> 00:14.100\nNot Monday,\n<i>Tuesday.</i>\n";
const SRT: &str = "1\n00:00:02,600 --> 00:00:03,000\nUser: Uh-huh.\n\n2\n00:00:11,000 --> 00:00:14,100\nNot Monday, Tuesday.\n";

fn run(name: &str, transcript: impl AsRef<[u8]>) -> Run {
    let folder = Folder::new().with("call.wav", fs::read(EXAMPLE).unwrap()).with(name, transcript);
    folder.run(&["analyze", "call.wav", "--json", "--events"])
}

fn words(run: Run) -> Vec<String> {
    run.clean().json().iter().filter_map(|line| Some(line["text"].as_str()?.into())).collect()
}

#[test]
fn each_kind_gives_the_callers_words_and_not_the_agents() {
    let whisper = r#"{"segments":[{"start":0.4,"end":5,"text":" Your order ships on Monday, and should be with you by the end of the week."},
        {"start":2.6,"end":3,"text":" Uh-huh."},{"start":11,"end":14.1,"text":" Not Monday, Tuesday."}]}"#;
    let whisper_cpp = r#"{"transcription":[{"offsets":{"from":2600,"to":3000},"text":" Uh-huh."},
        {"offsets":{"from":11000,"to":14100},"text":" Not Monday, Tuesday."}]}"#;
    let deepgram = r#"{"results":{"channels":[{"alternatives":[{"words":[
        {"word":"uh-huh","punctuated_word":"Uh-huh.","start":2.6,"end":3},{"word":"Not","start":11,"end":12},
        {"word":"Monday,","start":12,"end":13},{"word":"Tuesday.","start":13.1,"end":14.1}]}]},
        {"alternatives":[{"words":[{"word":"your","start":2.5,"end":2.9}]}]}]}}"#;
    for (name, text) in [
        ("call.vtt", VTT),
        ("call.srt", SRT),
        ("call.json", whisper),
        ("call.wav.json", whisper_cpp),
        ("call.json", deepgram),
    ] {
        assert_eq!(words(run(name, text)), ["Uh-huh.", "Not Monday, Tuesday."], "{text}");
    }
}

#[test]
fn a_file_as_windows_or_a_hand_saves_it_reads_the_same() {
    let utf16: Vec<u8> =
        format!("\u{feff}{SRT}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let crlf = format!("\u{feff}{}", SRT.replace('\n', " \r\n"));
    for saved in
        [utf16, crlf.into(), SRT.replace("\n\n", "\n").into(), SRT.replace('\n', "\n\n").into()]
    {
        assert_eq!(words(run("call.srt", saved)), ["Uh-huh.", "Not Monday, Tuesday."]);
    }
}

#[test]
fn what_cannot_be_read_is_named() {
    run("call.srt", SRT.replace("00:00:11,000", "11 s"))
        .fails("call.srt: line 6: write the times as");
    run("call.srt", SRT.replace("14,100", "04,100"))
        .fails("the words at 0:11.00 end before they begin");
    run("call.srt", [SRT.as_bytes(), b"Caf\xe9"].concat()).fails("call.srt: it is not UTF-8");
    run("call.json", r#"{"segments":[{"text":"Hi."}]}"#).fails("call.json: missing field `start`");
    run("call.json", r#"{"duration":16}"#)
        .warns("call.json: it is empty, or it is not Whisper's or Deepgram's");
    run("call.srt", "").warns("call.srt: it is empty");
    run("call.srt", SRT.replace("00:00:1", "01:00:1"))
        .warns("call.srt: it has words at 1:00:11.00");
}
