//! The JSON of Whisper, as OpenAI's program and API and whisper.cpp write it, and of Deepgram.

use anyhow::Result;
use serde::Deserialize;

use super::{Cue, Speaker};
use crate::recording::Channel;

/// Words with a longer silence between them are in different cues, in seconds.
const GAP: f64 = 0.4;

#[derive(Deserialize)]
struct Document {
    segments: Option<Vec<Segment>>,
    words: Option<Vec<Word>>,
    transcription: Option<Vec<Line>>,
    results: Option<Results>,
}

#[derive(Deserialize)]
struct Segment {
    start: f64,
    end: f64,
    text: String,
    speaker: Option<serde_json::Value>,
}

#[derive(Deserialize)]
struct Word {
    start: f64,
    end: f64,
    word: String,
    punctuated_word: Option<String>,
    speaker: Option<serde_json::Value>,
}

#[derive(Deserialize)]
struct Line {
    offsets: Offsets,
    text: String,
}

#[derive(Deserialize)]
struct Offsets {
    from: f64,
    to: f64,
}

#[derive(Deserialize)]
struct Results {
    channels: Vec<Alternatives>,
}

#[derive(Deserialize)]
struct Alternatives {
    alternatives: Vec<Alternative>,
}

#[derive(Deserialize)]
struct Alternative {
    words: Vec<Word>,
}

/// Gives none for JSON of some other kind.
pub(super) fn cues(text: &str, caller: Channel) -> Result<Option<Vec<Cue>>> {
    if text.trim_start().starts_with('[') {
        return Ok(None);
    }
    let Document { segments, words, transcription, results } = serde_json::from_str(text)?;
    let cue = |from, to, text: &str, speaker| Cue { from, to, text: text.trim().into(), speaker };
    let segment = |Segment { start, end, text, speaker }| {
        cue(
            start * 1000.0,
            end * 1000.0,
            &text,
            speaker.and_then(|name| Speaker::named(name.as_str()?)),
        )
    };
    let line = |Line { offsets, text }| cue(offsets.from, offsets.to, &text, None);
    Ok((segments.map(|all| all.into_iter().map(segment).collect()))
        .or(transcription.map(|all| all.into_iter().map(line).collect()))
        .or(words.map(|words| phrases(&words, None)))
        .or(results.map(|results| deepgram(&results.channels, caller))))
}

fn deepgram(channels: &[Alternatives], caller: Channel) -> Vec<Cue> {
    let (channel, speaker) = match channels {
        [_, _] => (channels.get(caller as usize), Some(Speaker::Caller)),
        _ => (channels.first(), None),
    };
    let best = channel.and_then(|channel| channel.alternatives.first());
    best.map_or_else(Vec::new, |best| phrases(&best.words, speaker))
}

fn phrases(words: &[Word], speaker: Option<Speaker>) -> Vec<Cue> {
    let runs = words.chunk_by(|a, b| b.start - a.end <= GAP && a.speaker == b.speaker);
    let cue = |run: &[Word]| {
        let words =
            run.iter().map(|word| word.punctuated_word.as_ref().unwrap_or(&word.word).trim());
        let (from, to) = (run[0].start * 1000.0, run[run.len() - 1].end * 1000.0);
        Cue { from, to, text: words.collect::<Vec<_>>().join(" "), speaker }
    };
    runs.map(cue).collect()
}
