//! The base of `Line`: what it takes beyond an engine's events.

use std::path::PathBuf;

use bargein::{ActionBuffer, Encoding, LineInput};
use bargein_host::{Call, Recording};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyString};

use crate::arguments::{self, Ms, text_or_empty, whole, whole_or};
use crate::call::{Actions, EngineBase, Int};
use crate::report::conclude;
use crate::settings::{self, Keywords};
use crate::{actions, audio};

/// The wire's format.
#[pyclass(frozen, subclass, extends = EngineBase, module = "bargein._native")]
pub struct LineBase {
    rate: u32,
    encoding: Encoding,
}

type This<'a, 'py> = &'a Bound<'py, LineBase>;

#[inline]
fn call<'a>(line: This<'a, '_>) -> &'a Call {
    &line.as_super().get().0
}

#[inline]
fn send<'py>(line: This<'_, 'py>, t: Ms, input: LineInput) -> Actions<'py> {
    let mut buffer = ActionBuffer::default();
    conclude(line.py(), call(line).handle_line(t.0, input, &mut buffer))?;
    actions::to_list(line.py(), &buffer)
}

#[pymethods]
impl LineBase {
    #[new]
    fn new(
        rate: Int,
        encoding: &str,
        settings: Keywords,
        record: Option<PathBuf>,
        record_audio: bool,
    ) -> PyResult<PyClassInitializer<Self>> {
        let py = rate.py();
        let (rate, encoding) = (whole("rate", rate)?, conclude(py, audio::encoding(encoding))?);
        let changes = settings::changes(py, Some(settings))?;
        let recording =
            record.as_deref().map(|folder| Recording { folder, with_audio: record_audio });
        let call = conclude(py, Call::line(rate, encoding, changes, recording))?;
        Ok(PyClassInitializer::from(EngineBase(call)).add_subclass(Self { rate, encoding }))
    }

    #[pyo3(
        signature = (t_ms, speech, audio = None, rate = None, text = None, *, encoding = None, channels = None),
        text_signature = "($self, t_ms, speech, audio=None, rate=None, text=None, *, encoding=None, channels=1)"
    )]
    #[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn say<'py>(
        this: &Bound<'py, Self>,
        t_ms: Ms,
        speech: Int,
        audio: Option<&Bound<PyAny>>,
        rate: Option<Int>,
        text: Option<&Bound<PyString>>,
        encoding: Option<&str>,
        channels: Option<Int>,
    ) -> Actions<'py> {
        let (speech, text) = (whole("speech", speech)?, text_or_empty(text)?);
        let rate = whole_or("rate", rate, this.get().rate)?;
        let channels = whole_or("channels", channels, 1)?;
        let buffer = audio.map(audio::buffer).transpose()?;
        let audio = conclude(this.py(), audio::chunk(buffer.as_ref(), encoding, rate, channels))?;
        send(this, t_ms, LineInput::SayBytes { speech, audio, text })
    }

    fn word<'py>(
        this: &Bound<'py, Self>,
        t_ms: Ms,
        speech: Int,
        text: &Bound<PyString>,
        start_ms: Ms,
    ) -> Actions<'py> {
        let (speech, text) = (whole("speech", speech)?, arguments::text("text", text)?);
        send(this, t_ms, LineInput::Word { speech, text, start_ms: start_ms.0 })
    }

    fn finish<'py>(this: &Bound<'py, Self>, t_ms: Ms, speech: Int) -> Actions<'py> {
        send(this, t_ms, LineInput::Finish { speech: whole("speech", speech)? })
    }

    fn clear<'py>(this: &Bound<'py, Self>, t_ms: Ms) -> Actions<'py> {
        send(this, t_ms, LineInput::Clear)
    }

    fn hear<'py>(this: &Bound<'py, Self>, t_ms: Ms, payload: &Bound<PyAny>) -> Actions<'py> {
        if let Ok(bytes) = payload.cast::<PyBytes>() {
            return send(this, t_ms, LineInput::Hear(bytes.as_bytes()));
        }
        let buffer = audio::buffer(payload)?;
        let (bytes, _) = conclude(this.py(), audio::bytes(&buffer, Some(this.get().encoding), 1))?;
        send(this, t_ms, LineInput::Hear(bytes))
    }

    #[pyo3(signature = (t_ms, ms = Ms(20.0)), text_signature = "($self, t_ms, ms=20)")]
    fn play<'py>(
        this: &Bound<'py, Self>,
        t_ms: Ms,
        ms: Ms,
    ) -> PyResult<(Bound<'py, PyBytes>, Bound<'py, PyList>)> {
        let (py, call, mut buffer) = (this.py(), call(this), ActionBuffer::default());
        let size = conclude(py, call.read_line(|line| line.frame_bytes(ms.0)))?;
        let frame = PyBytes::new_with(py, size, |frame| {
            conclude(py, call.handle_line(t_ms.0, LineInput::Play(frame), &mut buffer))
        })?;
        Ok((frame, actions::to_list(py, &buffer)?))
    }

    #[getter]
    fn queued_ms(this: &Bound<Self>) -> PyResult<f64> {
        conclude(this.py(), call(this).read_line(|line| Ok(line.queued_ms())))
    }
}
