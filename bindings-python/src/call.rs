//! `Engine` and `InterruptionStream`: one method for each event.

use std::path::{Path, PathBuf};

use bargein::{ActionBuffer, Answer, Event, Frame, Transcript};
use bargein_host::{Call, Recording};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};

use crate::arguments::{self, Ms, whole};
use crate::report::conclude;
use crate::settings::{self, Keywords};
use crate::{actions, audio};

type Actions<'py> = PyResult<Bound<'py, PyList>>;
type Int<'a, 'py> = &'a Bound<'py, PyAny>;

/// The events that an engine and a stream both take.
#[pyclass(frozen, subclass, weakref, name = "_Decider", module = "bargein._native")]
pub struct Decider(Call);

/// Decides, for one call, whether the caller is interrupting and what the agent's audio does about it.
#[pyclass(frozen, extends = Decider, module = "bargein")]
pub struct Engine;

/// Overlaps, classifier requests and verdicts, for a host that does its own pausing.
#[pyclass(frozen, extends = Decider, module = "bargein")]
pub struct InterruptionStream;

impl Decider {
    #[inline]
    fn send<'py>(&self, py: Python<'py>, t: Ms, event: Event) -> Actions<'py> {
        let mut buffer = ActionBuffer::default();
        conclude(py, self.0.handle(t.0, event, &mut buffer))?;
        actions::to_list(py, buffer.actions())
    }
}

#[pymethods]
impl Decider {
    #[pyo3(signature = (t_ms, speech, interruptible = None))]
    fn step_start<'py>(
        &self,
        t_ms: Ms,
        speech: Int<'_, 'py>,
        interruptible: Option<bool>,
    ) -> Actions<'py> {
        self.send(
            speech.py(),
            t_ms,
            Event::StepStart { speech: whole("speech", speech)?, interruptible },
        )
    }

    #[pyo3(signature = (t_ms, speech, interruptible = None))]
    fn playout_start<'py>(
        &self,
        t_ms: Ms,
        speech: Int<'_, 'py>,
        interruptible: Option<bool>,
    ) -> Actions<'py> {
        self.send(
            speech.py(),
            t_ms,
            Event::PlayoutStart { speech: whole("speech", speech)?, interruptible },
        )
    }

    fn playout_end<'py>(&self, t_ms: Ms, speech: Int<'_, 'py>) -> Actions<'py> {
        self.send(speech.py(), t_ms, Event::PlayoutEnd { speech: whole("speech", speech)? })
    }

    fn step_end<'py>(&self, t_ms: Ms, speech: Int<'_, 'py>) -> Actions<'py> {
        self.send(speech.py(), t_ms, Event::StepEnd { speech: whole("speech", speech)? })
    }

    fn speech_end<'py>(&self, t_ms: Ms, speech: Int<'_, 'py>) -> Actions<'py> {
        self.send(speech.py(), t_ms, Event::SpeechEnd { speech: whole("speech", speech)? })
    }

    #[pyo3(signature = (t_ms, ago_ms = Ms(0.0)), text_signature = "($self, t_ms, ago_ms=0)")]
    fn user_start<'py>(&self, py: Python<'py>, t_ms: Ms, ago_ms: Ms) -> Actions<'py> {
        self.send(py, t_ms, Event::UserStart { ago_ms: ago_ms.0 })
    }

    #[pyo3(signature = (t_ms, ago_ms = Ms(0.0)), text_signature = "($self, t_ms, ago_ms=0)")]
    fn user_end<'py>(&self, py: Python<'py>, t_ms: Ms, ago_ms: Ms) -> Actions<'py> {
        self.send(py, t_ms, Event::UserEnd { ago_ms: ago_ms.0 })
    }

    #[pyo3(
        signature = (t_ms, samples, rate, channels = None, *, encoding = None),
        text_signature = "($self, t_ms, samples, rate, channels=1, *, encoding=None)"
    )]
    fn push_audio<'py>(
        &self,
        t_ms: Ms,
        samples: &Bound<'py, PyAny>,
        rate: Int<'_, 'py>,
        channels: Option<Int<'_, 'py>>,
        encoding: Option<&str>,
    ) -> Actions<'py> {
        let py = samples.py();
        let rate = whole("rate", rate)?;
        let channels = channels.map_or(Ok(1), |channels| whole("channels", channels))?;
        let buffer = audio::buffer(samples)?;
        let frame = audio::samples(&buffer, encoding, channels)
            .and_then(|samples| Frame::new(samples, rate, channels))
            .map_err(|error| crate::report::exception(py, &error))?;
        let actions = self.send(py, t_ms, Event::PushAudio(frame));
        buffer.release(py); // quicker than dropping it
        actions
    }

    fn classifier_up<'py>(&self, py: Python<'py>, t_ms: Ms) -> Actions<'py> {
        self.send(py, t_ms, Event::ClassifierUp)
    }

    fn classifier_down<'py>(&self, py: Python<'py>, t_ms: Ms) -> Actions<'py> {
        self.send(py, t_ms, Event::ClassifierDown)
    }

    #[pyo3(
        signature = (t_ms, request, interruption = None, probabilities = None, prediction_ms = Ms(0.0)),
        text_signature = "($self, t_ms, request, interruption=None, probabilities=None, prediction_ms=0)"
    )]
    fn classifier_result<'py>(
        &self,
        t_ms: Ms,
        request: Int<'_, 'py>,
        interruption: Option<bool>,
        probabilities: Option<Vec<f64>>,
        prediction_ms: Ms,
    ) -> Actions<'py> {
        let probabilities = probabilities.unwrap_or_default();
        let mut answer = Answer::scored(whole("request", request)?, &probabilities);
        (answer.interruption, answer.prediction_ms) = (interruption, prediction_ms.0);
        self.send(request.py(), t_ms, Event::ClassifierResult(answer))
    }

    #[pyo3(signature = (t_ms, **settings))]
    fn configure<'py>(
        &self,
        py: Python<'py>,
        t_ms: Ms,
        settings: Option<Keywords>,
    ) -> Actions<'py> {
        let mut buffer = ActionBuffer::default();
        conclude(py, self.0.configure(t_ms.0, settings::changes(py, settings)?, &mut buffer))?;
        actions::to_list(py, buffer.actions())
    }

    fn tick<'py>(&self, py: Python<'py>, t_ms: Ms) -> Actions<'py> {
        self.send(py, t_ms, Event::Tick)
    }

    fn close<'py>(&self, py: Python<'py>, t_ms: Ms) -> Actions<'py> {
        self.send(py, t_ms, Event::Close)
    }

    fn next_deadline(&self) -> Option<f64> {
        self.0.next_deadline()
    }

    #[getter]
    fn settings<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        settings::to_dict(py, &self.0.settings())
    }
}

impl Engine {
    fn send<'py>(this: &Bound<'py, Self>, t: Ms, event: Event) -> Actions<'py> {
        this.as_super().get().send(this.py(), t, event)
    }
}

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(signature = (*, record = None, record_audio = false, **settings))]
    fn new(
        py: Python,
        record: Option<PathBuf>,
        record_audio: bool,
        settings: Option<Keywords>,
    ) -> PyResult<PyClassInitializer<Self>> {
        let settings = settings::from_keywords(py, settings)?;
        let recording =
            record.as_deref().map(|folder| Recording { folder, with_audio: record_audio });
        let call = conclude(py, Call::engine(settings, recording))?;
        Ok(PyClassInitializer::from(Decider(call)).add_subclass(Self))
    }

    fn set_interruptible<'py>(
        this: &Bound<'py, Self>,
        t_ms: Ms,
        speech: Int,
        interruptible: bool,
    ) -> Actions<'py> {
        Self::send(
            this,
            t_ms,
            Event::SetInterruptible { speech: whole("speech", speech)?, interruptible },
        )
    }

    fn agent_text<'py>(
        this: &Bound<'py, Self>,
        t_ms: Ms,
        speech: Int,
        text: &Bound<PyString>,
    ) -> Actions<'py> {
        let (speech, text) = (whole("speech", speech)?, arguments::text("text", text)?);
        Self::send(this, t_ms, Event::AgentText { speech, text })
    }

    fn voice<'py>(this: &Bound<'py, Self>, t_ms: Ms, voiced: bool) -> Actions<'py> {
        Self::send(this, t_ms, Event::Voice { voiced })
    }

    #[pyo3(signature = (t_ms, id, text, is_final, end_ms = None, language = None))]
    fn transcript<'py>(
        this: &Bound<'py, Self>,
        t_ms: Ms,
        id: Int,
        text: &Bound<PyString>,
        is_final: bool,
        end_ms: Option<Ms>,
        language: Option<&Bound<PyString>>,
    ) -> Actions<'py> {
        let mut transcript =
            Transcript::new(whole("id", id)?, arguments::text("text", text)?, is_final);
        transcript.end_ms = end_ms.map(|ms| ms.0);
        transcript.language = language.map(|tag| arguments::text("language", tag)).transpose()?;
        Self::send(this, t_ms, Event::Transcript(transcript))
    }

    fn turn_pending<'py>(this: &Bound<'py, Self>, t_ms: Ms) -> Actions<'py> {
        Self::send(this, t_ms, Event::TurnPending)
    }

    fn turn_commit<'py>(this: &Bound<'py, Self>, t_ms: Ms) -> Actions<'py> {
        Self::send(this, t_ms, Event::TurnCommit)
    }

    fn turn_decline<'py>(this: &Bound<'py, Self>, t_ms: Ms) -> Actions<'py> {
        Self::send(this, t_ms, Event::TurnDecline)
    }

    #[getter]
    fn log_path<'a>(this: &'a Bound<Self>) -> Option<&'a Path> {
        this.as_super().get().0.log_path()
    }
}

#[pymethods]
impl InterruptionStream {
    #[new]
    #[pyo3(signature = (**settings))]
    fn new(py: Python, settings: Option<Keywords>) -> PyResult<PyClassInitializer<Self>> {
        let call = conclude(py, Call::stream(settings::from_keywords(py, settings)?))?;
        Ok(PyClassInitializer::from(Decider(call)).add_subclass(Self))
    }
}
