//! A call log on disk, as editors save it and as crashes leave it.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bargein::Settings;
use bargein::log::{Entry, Header, MAX_LINE_BYTES, Unknown};

use crate::terminal::warn;

/// The lines of a JSON Lines file that are not blank.
pub struct Lines {
    path: PathBuf,
    file: BufReader<File>,
    line: Vec<u8>,
    number: u64,
}

impl Lines {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).with_context(|| path.display().to_string())?;
        Ok(Self { path: path.into(), file: BufReader::new(file), line: Vec::new(), number: 0 })
    }

    /// Moves to the next line, and says whether there is one.
    pub fn advance(&mut self) -> Result<bool> {
        loop {
            self.line.clear();
            self.number += 1;
            let mut bounded = (&mut self.file).take(MAX_LINE_BYTES as u64 + 1);
            let len = bounded.read_until(b'\n', &mut self.line);
            let len = len.with_context(|| self.path.display().to_string())?;
            ensure!(
                len <= MAX_LINE_BYTES,
                "{}: the line is over the limit of {MAX_LINE_BYTES} bytes",
                self.place()
            );
            if len == 0 || !self.text().is_empty() {
                return Ok(len != 0);
            }
        }
    }

    pub fn text(&self) -> &[u8] {
        self.line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.line).trim_ascii()
    }

    pub fn place(&self) -> String {
        format!("{}:{}", self.path.display(), self.number)
    }

    /// Whether the file stops in the middle of this line. A machine's crash can leave zeros there.
    fn is_cut_off(&self) -> bool {
        let text = String::from_utf8_lossy(self.text());
        let json = serde_json::from_str::<serde_json::Value>(text.trim_end_matches('\0'));
        !self.line.ends_with(b"\n") && json.is_err_and(|error| error.is_eof())
    }
}

pub struct LogFile {
    lines: Lines,
    pub header: Header,
    /// What has been skipped, and warned of once.
    skipped: Vec<Unknown>,
}

impl LogFile {
    pub fn open(path: &Path) -> Result<Self> {
        let mut lines = Lines::open(path)?;
        ensure!(lines.advance()?, "{}: the file is empty", path.display());
        let mut unknown = Vec::new();
        let header = Header::parse_skipping(lines.text(), &mut unknown);
        let header = header.with_context(|| lines.place())?;
        let mut log = Self { lines, header, skipped: Vec::new() };
        log.warn_of(unknown);
        Ok(log)
    }

    pub fn next(&mut self, settings: &Settings) -> Result<Option<Entry>> {
        if !self.lines.advance()? {
            return Ok(None);
        }
        let mut unknown = Vec::new();
        let entry = Entry::parse_skipping(self.lines.text(), settings, &mut unknown);
        self.warn_of(unknown);
        match entry {
            Err(_) if self.lines.is_cut_off() => {
                let place = self.lines.place();
                warn(format_args!("{place}: the last line is cut off; replaying up to there"));
                Ok(None)
            }
            entry => entry.map(Some).with_context(|| self.lines.place()),
        }
    }

    /// The path of a file that the header names.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.lines.path.with_file_name(name)
    }

    fn warn_of(&mut self, unknown: Vec<Unknown>) {
        const MAX_WARNINGS: usize = 32;
        for part in unknown {
            if self.skipped.len() == MAX_WARNINGS || self.skipped.contains(&part) {
                continue;
            }
            let place = self.lines.place();
            warn(format_args!("{place}: {part}; skipping it, as a newer bargein may know it"));
            self.skipped.push(part);
            if self.skipped.len() == MAX_WARNINGS {
                warn(format_args!("{place}: any more unknown names are skipped with no warning"));
            }
        }
    }
}
