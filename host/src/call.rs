use std::path::PathBuf;

use bargein::session::{Input, Session};
use bargein::{
    ActionBuffer, Engine, Error, Event, InterruptionStream, Result, SettingValue, Settings,
};

use crate::session_log::SessionLog;
use crate::{Lock, Recorder, Recording, changed, guard};

/// An engine, a session or a bare stream that any thread may use.
///
/// Actions are copied out, so the lock is never held while the host's code runs.
#[derive(Debug)]
pub struct Call {
    decider: Lock<Decider>,
    /// An engine's. A session's can change.
    log_path: Option<PathBuf>,
}

#[derive(Debug)]
enum Decider {
    Engine(Box<Engine>, Option<Box<Recorder>>),
    Session(Box<Session>, Box<SessionLog>),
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

    /// A call decided by a [`Session`]. Each of its engines gets a log. One that cannot be written is
    /// logged as an error, since a call matters more than its recording.
    pub fn session(session: Session, recording: Option<Recording>) -> Result<Self> {
        let log = guard(|| Ok(SessionLog::new(&session, recording)))?;
        let decider = Decider::Session(Box::new(session), Box::new(log));
        Ok(Self { decider: Lock::new(decider), log_path: None })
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
    pub fn handle<'a>(
        &self,
        t: f64,
        event: impl Into<Input<'a>>,
        actions: &mut ActionBuffer,
    ) -> Result<()> {
        let event = event.into();
        guard(|| {
            self.decider.lock()?.handle(t, event, actions)?;
            if matches!(event, Input::Engine(Event::Close)) {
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
            decider.handle(t, Event::Configure(&settings).into(), actions)
        })
    }

    /// When to send a tick, if nothing else happens first.
    pub fn next_deadline(&self) -> Option<f64> {
        match &*self.decider.lock().ok()? {
            Decider::Engine(engine, _) => engine.next_deadline(),
            Decider::Session(session, _) => session.next_deadline(),
            Decider::Stream(stream) => stream.next_deadline(),
        }
    }

    /// The settings in force.
    pub fn settings(&self) -> Settings {
        self.decider.lock().map(|decider| decider.settings().clone()).unwrap_or_default()
    }

    /// The call log, if the call is recorded.
    pub fn log_path(&self) -> Option<PathBuf> {
        match self.decider.lock().as_deref() {
            Ok(Decider::Session(_, log)) => log.path.clone(),
            _ => self.log_path.clone(),
        }
    }

    fn finish_log(&self) -> Result<()> {
        let recorder = match &mut *self.decider.lock()? {
            Decider::Engine(_, recorder) => recorder.take(),
            Decider::Session(_, log) => log.recorder.take(),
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
    fn handle(&mut self, t: f64, input: Input, actions: &mut ActionBuffer) -> Result<()> {
        actions.store(match (self, input) {
            (Self::Session(session, log), _) => {
                return session.handle_observed(t, input, actions, &mut **log);
            }
            (_, Input::Session(event)) => {
                return Err(Error::invalid_argument("the event", "an engine's", event.name()));
            }
            (Self::Engine(engine, None), Input::Engine(event)) => engine.handle(t, event)?,
            (Self::Engine(engine, Some(recorder)), Input::Engine(event)) => {
                engine.handle_observed(t, event, |t, event| recorder.record(t, event))?
            }
            (Self::Stream(stream), Input::Engine(event)) => stream.handle(t, event)?,
        });
        Ok(())
    }

    fn settings(&self) -> &Settings {
        match self {
            Self::Engine(engine, _) => engine.settings(),
            Self::Session(session, _) => session.settings(),
            Self::Stream(stream) => stream.settings(),
        }
    }
}
