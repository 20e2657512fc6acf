//! Writes a call's log while the call goes on. The call's thread only fills a buffer; a thread of the
//! recorder's own empties it.

mod files;
mod queue;
mod wav;

use std::fmt;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bargein::audio::Resampler;
use bargein::log::{Header, Writer};
use bargein::{Error, Event, Result, Settings, VadSource};

use self::files::NewFiles;
use self::queue::Queue;
use self::wav::Wav;

/// Records one call as a call log, which replays to the very same actions.
///
/// If the disk fills or falls far behind, the log stops there, with one `tracing` warning, and the
/// call goes on. A log never has a gap.
pub struct Recorder {
    path: PathBuf,
    writer: Writer,
    resampler: Option<Resampler>,
    /// The time of the first event, where the audio file starts.
    start: Option<f64>,
    queue: Arc<Queue>,
    has_stopped: bool,
}

impl Recorder {
    /// Starts a new log in `folder`, which is made if need be. With `with_audio`, the caller's audio
    /// goes to a WAV file beside it. Only their owner can read them.
    pub fn create(folder: &Path, settings: &Settings, with_audio: bool) -> Result<Self> {
        let create = || {
            let mut files = NewFiles::in_folder(folder)?;
            let (path, log) = files.create("jsonl")?;
            let mut header = Header::new(as_replayed(settings));
            header.recorded_by = Some(env!("CARGO_PKG_VERSION").into());
            let mut wav = None;
            if with_audio {
                header.playback = Some(files.name("wav"));
                wav = Some(Wav::new(files.create("wav")?.1)?);
            }
            let recorder = Self::start(path, &header, log, wav)?;
            files.keep();
            Ok(recorder)
        };
        create().map_err(|error: io::Error| Error::Recording {
            cause: format!("{}: {error}", folder.display()),
        })
    }

    fn start(
        path: PathBuf,
        header: &Header,
        mut log: impl Write + Send + 'static,
        wav: Option<Wav>,
    ) -> io::Result<Self> {
        let mut first_line = Vec::new();
        let writer = Writer::new(header, &mut first_line);
        log.write_all(&first_line)?;
        let resampler = wav.is_some().then(Resampler::new);
        let queue = Queue::spawn(log, wav)?;
        Ok(Self { path, writer, resampler, start: None, queue, has_stopped: false })
    }

    /// Adds an event, as [`Engine::handle_observed`](bargein::Engine::handle_observed) shows it. It
    /// never waits for the disk.
    pub fn record(&mut self, t: f64, event: &Event) {
        if self.has_stopped {
            return;
        }
        let since_start = t - *self.start.get_or_insert(t);
        let added = self.queue.add(|batch| {
            match event {
                Event::Configure(settings) => {
                    let settings = as_replayed(settings);
                    self.writer.write(t, &Event::Configure(&settings), &mut batch.lines);
                }
                _ => self.writer.write(t, event, &mut batch.lines),
            }
            if let (Event::PushAudio(frame), Some(resampler)) = (event, &mut self.resampler) {
                batch.audio.add(since_start, frame, resampler);
            }
        });
        self.warn_if_stopped(added);
    }

    /// Where the log is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Waits, for a second at most, until all is written. Dropping the recorder does the same.
    pub fn finish(self) {}

    fn warn_if_stopped(&mut self, outcome: Result<(), String>) {
        if let (Err(cause), false) = (outcome, self.has_stopped) {
            self.has_stopped = true;
            tracing::warn!("the call log {} stops early: {cause}", self.path.display());
        }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        let outcome = self.queue.close();
        self.warn_if_stopped(outcome);
    }
}

impl fmt::Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder").field("path", &self.path).finish_non_exhaustive()
    }
}

/// The built-in VAD's findings are logged as events, so a replay must not look for them again.
fn as_replayed(settings: &Settings) -> Settings {
    let mut settings = settings.clone();
    settings.vad = VadSource::Host;
    settings
}

#[cfg(test)]
mod tests;
