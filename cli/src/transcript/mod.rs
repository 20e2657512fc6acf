//! The words of a recording, from a transcript beside it, as the finals that an STT would have sent.

mod captions;
mod json;

use std::collections::VecDeque;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use bargein::limits::MAX_TEXT_BYTES;
use bargein::{Event, Transcript};

use crate::recording::voices::{Span, Voices};
use crate::recording::{Channel, Source};
use crate::terminal::{clock, warn};

const EXTENSIONS: [&str; 3] = ["vtt", "srt", "json"];
const MAX_BYTES: u64 = 64 << 20;
/// How long after the caller's last sound each final is taken to come.
const STT_DELAY_MS: f64 = 400.0;
/// How far a transcript's times may be from the sound.
const SLACK_MS: f64 = 200.0;
/// Nobody says more than a character in this time, once the first few are allowed for.
const FASTEST_CHAR_MS: f64 = 30.0;
const FREE_CHARS: f64 = 12.0;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Speaker {
    Caller,
    Agent,
}

impl Speaker {
    fn named(name: &str) -> Option<Self> {
        match name.trim().to_lowercase().as_str() {
            "caller" | "user" | "customer" | "client" | "human" => Some(Self::Caller),
            "agent" | "assistant" | "bot" | "ai" => Some(Self::Agent),
            _ => None,
        }
    }
}

/// Some words and their times, in milliseconds.
#[derive(Debug)]
struct Cue {
    from: f64,
    to: f64,
    text: String,
    speaker: Option<Speaker>,
}

/// A transcript that has been read, and not yet laid over its recording.
pub struct Cues(PathBuf, Vec<Cue>);

/// The caller's finals, in order, each with the end of its sound.
#[derive(Default)]
pub struct Finals {
    waiting: VecDeque<(f64, String)>,
    sent: u64,
}

impl Cues {
    /// The transcript that has the recording's name, such as `call.vtt` or `call.wav.json`.
    pub fn beside(source: &Source, call_name: &Path) -> Result<Option<Self>> {
        let file = &source.file;
        let names = |kind: &str| {
            [
                file.with_extension(kind),
                file.with_added_extension(kind),
                call_name.with_added_extension(kind),
            ]
        };
        let kinds = EXTENSIONS.into_iter().flat_map(|kind| [kind.into(), kind.to_uppercase()]);
        let mut paths: Vec<_> = kinds.flat_map(|kind| names(&kind)).collect();
        paths.dedup();
        for path in paths.into_iter().filter(|path| path.is_file()) {
            match Self::read_any(&path, source.caller)? {
                None => warn(format_args!("{}: {NO_TRANSCRIPT}; it is not used", path.display())),
                found => return Ok(found),
            }
        }
        Ok(None)
    }

    pub fn read(path: &Path, caller: Channel) -> Result<Self> {
        Self::read_any(path, caller)?
            .with_context(|| format!("{}: {NO_TRANSCRIPT}", path.display()))
    }

    /// Gives none for an empty file, or JSON of some other kind.
    fn read_any(path: &Path, caller: Channel) -> Result<Option<Self>> {
        let cues =
            read_text(path).and_then(|text| match text.trim_start().starts_with(['{', '[']) {
                true => json::cues(&text, caller),
                false if text.trim().is_empty() => Ok(None),
                false => captions::cues(&text).map(Some),
            });
        let cues =
            cues.and_then(|cues| cues.iter().flatten().try_for_each(Cue::check).map(|()| cues));
        Ok(cues.with_context(|| path.display().to_string())?.map(|cues| Self(path.into(), cues)))
    }

    pub fn of_caller(self, voices: &Voices) -> Finals {
        let Self(path, cues) = self;
        if let Some(late) = cues.iter().find(|cue| cue.from > voices.length_ms + 1000.0) {
            let (path, at) = (path.display(), clock(late.from));
            warn(format_args!("{path}: it has words at {at}, after the recording's end"));
        }
        let finals =
            cues.into_iter().filter_map(|cue| Some((cue.callers_end(&voices.caller)?, cue.text)));
        let mut finals: Vec<_> = finals.collect();
        finals.sort_by(|a, b| a.0.total_cmp(&b.0));
        Finals { waiting: finals.into(), sent: 0 }
    }
}

const NO_TRANSCRIPT: &str = "it is empty, or it is not Whisper's or Deepgram's JSON with times";

impl Cue {
    fn check(&self) -> Result<()> {
        ensure!(
            0.0 <= self.from && self.from <= self.to,
            "the words at {} end before they begin",
            clock(self.from)
        );
        ensure!(
            self.text.len() <= MAX_TEXT_BYTES,
            "the words at {} are over {MAX_TEXT_BYTES} bytes",
            clock(self.from)
        );
        Ok(())
    }

    /// Where the caller's sound for these words ends. With no name on them, they are the caller's if
    /// the caller made enough sound to have said them.
    fn callers_end(&self, voice: &[Span]) -> Option<f64> {
        let first = voice.partition_point(|span| span.to < self.from - SLACK_MS);
        let own = &voice[first..voice.partition_point(|span| span.from < self.to).max(first)];
        let end = own.last().map(|span| span.to.min(self.to + SLACK_MS));
        let voice_ms: f64 = own.iter().map(|span| span.to - span.from).sum();
        let is_enough =
            (self.text.chars().count() as f64 - FREE_CHARS) * FASTEST_CHAR_MS <= voice_ms;
        match self.speaker {
            _ if self.text.is_empty() => None,
            Some(Speaker::Caller) => end.or(Some(self.to)),
            Some(Speaker::Agent) => None,
            None => end.filter(|_| is_enough),
        }
    }
}

impl Finals {
    /// Sends each final that is due by `t`, with the time at which it is.
    pub fn send_until(
        &mut self,
        t: f64,
        mut send: impl FnMut(f64, Event) -> Result<()>,
    ) -> Result<()> {
        while let Some((end_ms, text)) =
            self.waiting.pop_front_if(|(end, _)| *end + STT_DELAY_MS <= t)
        {
            self.sent += 1;
            let mut transcript = Transcript::new(self.sent, &text, true);
            transcript.end_ms = Some(end_ms);
            send(end_ms + STT_DELAY_MS, Event::Transcript(transcript))?;
        }
        Ok(())
    }
}

fn read_text(path: &Path) -> Result<String> {
    let file = File::open(path)?;
    ensure!(file.metadata()?.len() <= MAX_BYTES, "it is over the limit of {MAX_BYTES} bytes");
    let mut bytes = Vec::new();
    file.take(MAX_BYTES).read_to_end(&mut bytes)?;
    // A byte-order mark overrides the encoding.
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) if !text.contains('\0') => Ok(text.into_owned()),
        _ => bail!("it is not UTF-8 text; save it as UTF-8"),
    }
}
