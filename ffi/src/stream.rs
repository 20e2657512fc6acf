//! The interruption stream, with one function for each event that it acts on.

use std::ffi::c_void;

use bargein::{Event, Result};
use bargein_host::Call;

use crate::boundary::{create, deadline, destroy};
use crate::call::{answer, configure, frame, send};
use crate::pointers::required;
use crate::{Actions, Encoding, Flag, Settings, Status};

/// The overlap half of an engine, for a host that does its own pausing and has its own classifier.
/// It yields only classify, verdict and fallback actions.
#[derive(Debug)]
pub struct Stream {
    call: Call,
}

/// Makes a stream for one call. `settings` may be NULL for the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_stream_new(
    settings: Option<&Settings>,
    out: Option<&mut *mut Stream>,
) -> Status {
    create(out, || Ok(Stream { call: Call::stream(Settings::over_defaults(settings)?)? }))
}

/// Frees a stream, closed or not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bargein_stream_free(stream: *mut Stream) {
    unsafe { destroy(stream) }
}

/// As `bargein_engine_step_start`. A stream stops nothing, so it has no `interruptible`.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_stream_step_start(
    stream: Option<&Stream>,
    t_ms: f64,
    speech: u64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(stream), t_ms, actions, || Ok(Event::StepStart { speech, interruptible: None }))
}

/// As `bargein_engine_playout_start`. A stream stops nothing, so it has no `interruptible`.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_stream_playout_start(
    stream: Option<&Stream>,
    t_ms: f64,
    speech: u64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(stream), t_ms, actions, || Ok(Event::PlayoutStart { speech, interruptible: None }))
}

/// As `bargein_engine_speech_end`.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_stream_speech_end(
    stream: Option<&Stream>,
    t_ms: f64,
    speech: u64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(stream), t_ms, actions, || Ok(Event::SpeechEnd { speech }))
}

/// As `bargein_engine_user_start`.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_stream_user_start(
    stream: Option<&Stream>,
    t_ms: f64,
    ago_ms: f64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(stream), t_ms, actions, || Ok(Event::UserStart { ago_ms }))
}

/// As `bargein_engine_user_end`.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_stream_user_end(
    stream: Option<&Stream>,
    t_ms: f64,
    ago_ms: f64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(stream), t_ms, actions, || Ok(Event::UserEnd { ago_ms }))
}

/// As `bargein_engine_push_audio`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bargein_stream_push_audio(
    stream: Option<&Stream>,
    t_ms: f64,
    data: *const c_void,
    size: usize,
    encoding: Encoding,
    rate: u32,
    channels: u32,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(stream), t_ms, actions, || {
        unsafe { frame(data, size, encoding, rate, channels) }.map(Event::PushAudio)
    })
}

/// As `bargein_engine_classifier_up`.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_stream_classifier_up(
    stream: Option<&Stream>,
    t_ms: f64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(stream), t_ms, actions, || Ok(Event::ClassifierUp))
}

/// As `bargein_engine_classifier_down`.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_stream_classifier_down(
    stream: Option<&Stream>,
    t_ms: f64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(stream), t_ms, actions, || Ok(Event::ClassifierDown))
}

/// As `bargein_engine_classifier_result`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bargein_stream_classifier_result(
    stream: Option<&Stream>,
    t_ms: f64,
    request: u64,
    interruption: Flag,
    probabilities: *const f64,
    len: usize,
    prediction_ms: f64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(stream), t_ms, actions, || unsafe {
        answer(request, interruption, probabilities, len, prediction_ms)
    })
}

/// As `bargein_engine_configure`.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_stream_configure(
    stream: Option<&Stream>,
    t_ms: f64,
    settings: Option<&Settings>,
    actions: Option<&mut Actions>,
) -> Status {
    configure(call(stream), t_ms, settings, actions)
}

/// As `bargein_engine_tick`.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_stream_tick(
    stream: Option<&Stream>,
    t_ms: f64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(stream), t_ms, actions, || Ok(Event::Tick))
}

/// As `bargein_engine_close`.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_stream_close(
    stream: Option<&Stream>,
    t_ms: f64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(stream), t_ms, actions, || Ok(Event::Close))
}

/// As `bargein_engine_next_deadline`.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_stream_next_deadline(
    stream: Option<&Stream>,
    t_ms: Option<&mut f64>,
) -> Status {
    deadline(t_ms, || Ok(call(stream)?.next_deadline()))
}

fn call(stream: Option<&Stream>) -> Result<&Call> {
    Ok(&required("stream", stream)?.call)
}
