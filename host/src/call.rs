use std::path::{Path, PathBuf};

use bargein::{ActionBuffer, Engine, Event, InterruptionStream, Result, SettingValue, Settings};

use crate::{Lock, Recorder, changed, guard};

/// Where and what to record.
#[derive(Debug, Clone, Copy)]
pub struct Recording<'a> {
    /// The folder that gets the call's log.
    pub folder: &'a Path,
    /// Whether to keep the caller's audio beside it.
    pub with_audio: bool,
}

/// An engine or a bare stream that any thread may use.
///
/// Actions are copied out, so the lock is never held while the host's code runs.
#[derive(Debug)]
pub struct Call {
    decider: Lock<Decider>,
    log_path: Option<PathBuf>,
}

#[derive(Debug)]
enum Decider {
    Engine(Box<Engine>, Option<Box<Recorder>>),
    Stream(Box<InterruptionStream>),
}

impl Call {
    /// A call decided by an [`Engine`].
    pub fn engine(settings: Settings, recording: Option<Recording>) -> Result<Self> {
        guard(|| {
            let engine = Box::new(Engine::new(settings)?);
            let recorder = recording
                .map(|to| {
                    Recorder::create(to.folder, engine.settings(), to.with_audio).map(Box::new)
                })
                .transpose()?;
            let log_path = recorder.as_ref().map(|recorder| recorder.path().to_owned());
            Ok(Self { decider: Lock::new(Decider::Engine(engine, recorder)), log_path })
        })
    }

    /// A call followed by an [`InterruptionStream`].
    pub fn stream(settings: Settings) -> Result<Self> {
        let stream = guard(|| InterruptionStream::new(settings))?;
        Ok(Self { decider: Lock::new(Decider::Stream(Box::new(stream))), log_path: None })
    }

    /// Takes an event, and on success replaces the contents of `actions`.
    ///
    /// A close also finishes the call log.
    #[inline]
    pub fn handle(&self, t: f64, event: Event, actions: &mut ActionBuffer) -> Result<()> {
        guard(|| {
            self.decider.lock()?.handle(t, event, actions)?;
            if matches!(event, Event::Close) {
                self.finish_log()?;
            }
            Ok(())
        })
    }

    /// Changes some settings and keeps the rest, as one step.
    pub fn configure(
        &self,
        t: f64,
        changes: Vec<(String, SettingValue)>,
        actions: &mut ActionBuffer,
    ) -> Result<()> {
        guard(|| {
            let mut decider = self.decider.lock()?;
            let settings = changed(decider.settings().clone(), changes)?;
            decider.handle(t, Event::Configure(&settings), actions)
        })
    }

    /// When to send a tick, if nothing else happens first.
    pub fn next_deadline(&self) -> Option<f64> {
        match &*self.decider.lock().ok()? {
            Decider::Engine(engine, _) => engine.next_deadline(),
            Decider::Stream(stream) => stream.next_deadline(),
        }
    }

    /// The settings in force.
    pub fn settings(&self) -> Settings {
        self.decider.lock().map(|decider| decider.settings().clone()).unwrap_or_default()
    }

    /// The call log, if the call is recorded.
    pub fn log_path(&self) -> Option<&Path> {
        self.log_path.as_deref()
    }

    fn finish_log(&self) -> Result<()> {
        let recorder = match &mut *self.decider.lock()? {
            Decider::Engine(_, recorder) => recorder.take(),
            Decider::Stream(_) => None,
        };
        if let Some(recorder) = recorder {
            recorder.finish();
        }
        Ok(())
    }
}

impl Decider {
    #[inline]
    fn handle(&mut self, t: f64, event: Event, actions: &mut ActionBuffer) -> Result<()> {
        actions.store(match self {
            Self::Engine(engine, None) => engine.handle(t, event)?,
            Self::Engine(engine, Some(recorder)) => {
                engine.handle_observed(t, event, |t, event| recorder.record(t, event))?
            }
            Self::Stream(stream) => stream.handle(t, event)?,
        });
        Ok(())
    }

    fn settings(&self) -> &Settings {
        match self {
            Self::Engine(engine, _) => engine.settings(),
            Self::Stream(stream) => stream.settings(),
        }
    }
}
