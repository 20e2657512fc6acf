//! Labelled overlaps, as word timings.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;

use crate::log_file::Lines;

/// A VAD ends an utterance after this much silence.
pub const VAD_END_MS: f64 = 250.0;
/// A final transcript comes this long after its last interim.
pub const FINAL_LAG_MS: f64 = 100.0;
/// With the longest STT delay, an overlap is over well inside its place in the simulated call.
const MAX_WORD_MS: f64 = 12_000.0;

#[derive(Deserialize)]
pub struct Overlap {
    #[serde(default)]
    id: String,
    pub label: Label,
    pub words: Vec<Word>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Label {
    Backchannel,
    Interruption,
    Ambiguous,
}

/// Written as `[start_ms, end_ms, text]`, from the caller's onset.
#[derive(Deserialize)]
pub struct Word {
    pub start: f64,
    pub end: f64,
    pub text: String,
}

/// Words with no long gap between them.
pub struct Run<'a> {
    pub start: f64,
    pub end: f64,
    pub words: &'a [Word],
}

impl Overlap {
    /// The start of an id such as `maptask-q1ec1-17`.
    pub fn source(&self) -> Option<&str> {
        self.id.split_once(|c: char| !c.is_alphanumeric()).map(|(source, _)| source)
    }

    fn parse(line: &[u8]) -> Result<Self> {
        let overlap: Self = serde_json::from_slice(line)
            .map_err(|error| anyhow!(error.to_string().replace(" line 1 column", " column")))
            .context("not a labelled overlap")?;
        ensure!(!overlap.words.is_empty(), "words is empty");
        for Word { start, end, text } in &overlap.words {
            ensure!(
                0.0 <= *start && start <= end && *end <= MAX_WORD_MS,
                "{text:?} must start and then end from 0 to {MAX_WORD_MS} ms, not {start} and {end}"
            );
        }
        ensure!(overlap.words.is_sorted_by_key(|word| word.start), "words is not in time order");
        Ok(overlap)
    }
}

/// The overlaps that have a right answer.
pub fn read(path: &Path) -> Result<Vec<Overlap>> {
    let (mut lines, mut overlaps) = (Lines::open(path)?, Vec::new());
    while lines.advance()? {
        let overlap = Overlap::parse(lines.text()).with_context(|| lines.place())?;
        if overlap.label != Label::Ambiguous {
            overlaps.push(overlap);
        }
    }
    ensure!(!overlaps.is_empty(), "{}: it has no backchannel or interruption", path.display());
    Ok(overlaps)
}

pub fn runs(mut words: &[Word], gap_ms: f64) -> impl Iterator<Item = Run<'_>> {
    std::iter::from_fn(move || {
        let Word { start, mut end, .. } = *words.first()?;
        let mut len = 1;
        while let Some(word) = words.get(len).filter(|word| word.start - end <= gap_ms) {
            (len, end) = (len + 1, end.max(word.end));
        }
        Some(Run { start, end, words: words.split_off(..len)? })
    })
}
