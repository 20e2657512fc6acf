//! A logged call: its events and its audio, in the order that an engine takes them.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use bargein::{Event, Settings};

use crate::driver::{Driver, Listener};
use crate::flags::{Override, overridden, turn_ears_on};
use crate::log_file::LogFile;
use crate::recording::Recording;
use crate::story::Story;
use crate::terminal::warn;

/// Takes a log's events, in order.
pub trait Player {
    /// The settings that the log's own `configure` lines change.
    fn logged_settings(&self) -> &Settings;
    fn send(&mut self, t: f64, event: Event) -> Result<()>;
    /// Fires the deadlines that are left.
    fn run_out(&mut self) -> Result<()>;
}

impl<L: Listener> Player for Driver<L> {
    fn logged_settings(&self) -> &Settings {
        self.settings()
    }

    fn send(&mut self, t: f64, event: Event) -> Result<()> {
        Driver::send(self, t, event)
    }

    fn run_out(&mut self) -> Result<()> {
        self.run_until(f64::INFINITY)
    }
}

/// A log, with the audio that its header names.
pub struct LoggedCall {
    pub log: LogFile,
    name: String,
    audio: Option<Recording>,
    /// The audio is the recorder's, and stands in for the log's frames, which hold no sound.
    is_playback: bool,
}

impl LoggedCall {
    pub fn open(path: &Path) -> Result<Self> {
        let (log, name) = (LogFile::open(path)?, path.display().to_string());
        let audio = log.header.audio.as_ref().map(|file| Recording::open(&log.beside(file)));
        let audio = audio.transpose().with_context(|| format!("{name}: the header's audio"))?;
        let this_release = env!("CARGO_PKG_VERSION");
        if let Some(release) = log.header.recorded_by.as_ref().filter(|by| *by != this_release) {
            warn(format_args!(
                "{name}: bargein {release} recorded it, and {this_release} may decide differently"
            ));
        }
        Ok(Self { log, name, audio, is_playback: false })
    }

    /// The settings of a rerun, for which the call is then ready.
    pub fn prepare_rerun(&mut self, overrides: &[Override]) -> Result<Settings> {
        let has_audio = self.audio.is_some();
        if turn_ears_on(overrides) && !has_audio {
            let lack =
                || format!("{}: it has no audio to listen to; record with record_audio", self.name);
            let file = self.log.header.playback.as_ref().with_context(lack)?;
            (self.audio, self.is_playback) = (Some(Recording::open(&self.log.beside(file))?), true);
        }
        let logged = &self.log.header.settings;
        let settings = overridden(logged, overrides)?;
        ensure!(
            settings.vad == logged.vad || has_audio,
            "{}: vad cannot change, as the log has no audio to find the speech in",
            self.name
        );
        Ok(settings)
    }

    pub fn story(&self, settings: &Settings) -> Story {
        Story::new(settings.clone(), self.log.header.audio.is_some().then_some(0.0))
    }

    /// Logs get passed around without their audio, and a page is of use without it.
    pub fn open_for_listening(&self) -> Option<Recording> {
        let file = self.log.header.playback.as_ref().or(self.log.header.audio.as_ref())?;
        let opened = Recording::open(&self.log.beside(file));
        opened.inspect_err(|error| warn(format_args!("the page has no audio: {error:#}"))).ok()
    }

    pub fn play(&mut self, player: &mut impl Player) -> Result<()> {
        let (mut is_closed, mut audio_start) = (false, (!self.is_playback).then_some(0.0));
        while let Some(entry) = self.log.next(player.logged_settings())? {
            self.push_audio(*audio_start.get_or_insert(entry.t()), entry.t(), player)?;
            if !(self.is_playback && matches!(entry.event(), Event::PushAudio(_))) {
                player.send(entry.t(), entry.event())?;
            }
            is_closed |= matches!(entry.event(), Event::Close);
        }
        self.push_audio(audio_start.unwrap_or(0.0), f64::INFINITY, player)?;
        if self.log.header.recorded_by.is_some() && !is_closed {
            let name = &self.name;
            warn(format_args!("{name}: the log stops before the call's close; only timers go on"));
        }
        player.run_out()
    }

    fn push_audio(&mut self, start: f64, until: f64, player: &mut impl Player) -> Result<()> {
        let Some(audio) = &mut self.audio else { return Ok(()) };
        while let Some(piece) = audio.next_until(until - start)? {
            player.send(start + piece.end_ms, Event::PushAudio(piece.frame))?;
        }
        Ok(())
    }
}
