//! The engine, with one function for each event.

use std::ffi::{CString, c_char, c_void};
use std::path::Path;
use std::ptr::null;

use bargein::{Event, Result, Transcript};
use bargein_host::{Call, Recording};

use crate::boundary::{create, deadline, destroy, infallible};
use crate::call::{answer, configure, flag, frame, send};
use crate::pointers::{self, c_string, optional_string, required, string};
use crate::{Actions, Encoding, Flag, Settings, Status};

/// Decides, for one call, whether the caller is interrupting and what the agent's audio does about it.
#[derive(Debug)]
pub struct Engine {
    call: Call,
    log_path: Option<CString>,
}

impl Engine {
    fn new(settings: Option<&Settings>, recording: Option<Recording>) -> Result<Self> {
        Call::engine(Settings::over_defaults(settings)?, recording).map(Self::of)
    }

    pub(crate) fn of(call: Call) -> Self {
        let log_path = call.log_path().map(|path| c_string(path.to_string_lossy()));
        Self { call, log_path }
    }
}

/// Makes an engine for one call. `settings` may be NULL for the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_engine_new(
    settings: Option<&Settings>,
    out: Option<&mut *mut Engine>,
) -> Status {
    create(out, || Engine::new(settings, None))
}

/// Makes an engine that writes a call log in `folder`, and with `with_audio` the caller's audio
/// beside it. The log holds the caller's words.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bargein_engine_new_recorded(
    settings: Option<&Settings>,
    folder: *const c_char,
    with_audio: bool,
    out: Option<&mut *mut Engine>,
) -> Status {
    create(out, || {
        let folder = Path::new(unsafe { string("folder", folder) }?);
        Engine::new(settings, Some(Recording { folder, with_audio }))
    })
}

/// Frees an engine, closed or not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bargein_engine_free(engine: *mut Engine) {
    unsafe { destroy(engine) }
}

/// The path of the call log, which lasts as long as the engine, or NULL if it keeps none.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_engine_log_path(engine: Option<&Engine>) -> *const c_char {
    infallible(|| engine?.log_path.as_ref()).map_or(null(), |path| path.as_ptr())
}

/// A step is being prepared; nothing of it is audible yet. A higher `speech` ends the current one.
/// With `BARGEIN_UNSET`, a new speech is interruptible and a current one stays as it was.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_engine_step_start(
    engine: Option<&Engine>,
    t_ms: f64,
    speech: u64,
    interruptible: Flag,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(engine), t_ms, actions, || {
        Ok(Event::StepStart { speech, interruptible: flag("interruptible", interruptible)? })
    })
}

/// The caller hears the agent. It lifts no pause, and is not needed after an audible resume.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_engine_playout_start(
    engine: Option<&Engine>,
    t_ms: f64,
    speech: u64,
    interruptible: Flag,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(engine), t_ms, actions, || {
        Ok(Event::PlayoutStart { speech, interruptible: flag("interruptible", interruptible)? })
    })
}

/// This stretch of sound is over. Not sent for a pause.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_engine_playout_end(
    engine: Option<&Engine>,
    t_ms: f64,
    speech: u64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(engine), t_ms, actions, || Ok(Event::PlayoutEnd { speech }))
}

/// Nothing more of this step will play. Another step may follow.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_engine_step_end(
    engine: Option<&Engine>,
    t_ms: f64,
    speech: u64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(engine), t_ms, actions, || Ok(Event::StepEnd { speech }))
}

/// The agent's turn is over, however it ended.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_engine_speech_end(
    engine: Option<&Engine>,
    t_ms: f64,
    speech: u64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(engine), t_ms, actions, || Ok(Event::SpeechEnd { speech }))
}

/// The speech may, or may no longer, be interrupted.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_engine_set_interruptible(
    engine: Option<&Engine>,
    t_ms: f64,
    speech: u64,
    interruptible: bool,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(engine), t_ms, actions, || Ok(Event::SetInterruptible { speech, interruptible }))
}

/// More of what the agent is saying, as `size` bytes, for the echo guard.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bargein_engine_agent_text(
    engine: Option<&Engine>,
    t_ms: f64,
    speech: u64,
    text: *const c_char,
    size: usize,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(engine), t_ms, actions, || {
        Ok(Event::AgentText { speech, text: unsafe { pointers::text("text", text, size) }? })
    })
}

/// The agent has asked something. Until the speech ends, an acknowledgement is an answer.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_engine_expect_answer(
    engine: Option<&Engine>,
    t_ms: f64,
    speech: u64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(engine), t_ms, actions, || Ok(Event::ExpectAnswer { speech }))
}

/// The speech went back by this much at a resume, and says it again.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_engine_rewind(
    engine: Option<&Engine>,
    t_ms: f64,
    speech: u64,
    by_ms: f64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(engine), t_ms, actions, || Ok(Event::Rewind { speech, by_ms }))
}

/// How far into the speech's audio the caller has heard. The latest one is an interrupt's `heard_ms`.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_engine_playout_position(
    engine: Option<&Engine>,
    t_ms: f64,
    speech: u64,
    heard_ms: f64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(engine), t_ms, actions, || Ok(Event::PlayoutPosition { speech, heard_ms }))
}

/// An utterance began, `ago_ms` before now.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_engine_user_start(
    engine: Option<&Engine>,
    t_ms: f64,
    ago_ms: f64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(engine), t_ms, actions, || Ok(Event::UserStart { ago_ms }))
}

/// The VAD's raw state inside an utterance. Optional.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_engine_voice(
    engine: Option<&Engine>,
    t_ms: f64,
    voiced: bool,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(engine), t_ms, actions, || Ok(Event::Voice { voiced }))
}

/// The utterance ended, `ago_ms` before now.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_engine_user_end(
    engine: Option<&Engine>,
    t_ms: f64,
    ago_ms: f64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(engine), t_ms, actions, || Ok(Event::UserEnd { ago_ms }))
}

/// The caller's words, as `size` bytes. Keep them until `id` comes back in a release or a drop.
/// `end_ms` is when the last word ended, or NULL for now. `language` is a tag such as "en-US", or
/// NULL for the setting.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bargein_engine_transcript(
    engine: Option<&Engine>,
    t_ms: f64,
    id: u64,
    text: *const c_char,
    size: usize,
    is_final: bool,
    end_ms: Option<&f64>,
    language: *const c_char,
    actions: Option<&mut Actions>,
) -> Status {
    unsafe {
        bargein_engine_transcript_detailed(
            engine,
            t_ms,
            id,
            text,
            size,
            is_final,
            end_ms,
            language,
            None,
            null(),
            actions,
        )
    }
}

/// As `bargein_engine_transcript`, with what else the speech-to-text service knows: its
/// `confidence`, from 0 to 1, and its label for the `speaker`. Either may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bargein_engine_transcript_detailed(
    engine: Option<&Engine>,
    t_ms: f64,
    id: u64,
    text: *const c_char,
    size: usize,
    is_final: bool,
    end_ms: Option<&f64>,
    language: *const c_char,
    confidence: Option<&f64>,
    speaker: *const c_char,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(engine), t_ms, actions, || {
        let text = unsafe { pointers::text("text", text, size) }?;
        let mut transcript = Transcript::new(id, text, is_final);
        transcript.end_ms = end_ms.copied();
        transcript.language = unsafe { optional_string("language", language) }?;
        transcript.confidence = confidence.copied();
        transcript.speaker = unsafe { optional_string("speaker", speaker) }?;
        Ok(Event::Transcript(transcript))
    })
}

/// The caller pressed a key, such as "1" or "#". It interrupts, if the speech allows it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bargein_engine_keypad(
    engine: Option<&Engine>,
    t_ms: f64,
    key: *const c_char,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(engine), t_ms, actions, || Ok(Event::Keypad { key: unsafe { string("key", key) }? }))
}

/// The host's end-of-turn decision opens.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_engine_turn_pending(
    engine: Option<&Engine>,
    t_ms: f64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(engine), t_ms, actions, || Ok(Event::TurnPending))
}

/// The host accepts the caller's turn.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_engine_turn_commit(
    engine: Option<&Engine>,
    t_ms: f64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(engine), t_ms, actions, || Ok(Event::TurnCommit))
}

/// The host declines the caller's turn.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_engine_turn_decline(
    engine: Option<&Engine>,
    t_ms: f64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(engine), t_ms, actions, || Ok(Event::TurnDecline))
}

/// The caller's audio up to now: `size` bytes of interleaved samples, aligned to their type, at
/// 8000 to 96000 Hz.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bargein_engine_push_audio(
    engine: Option<&Engine>,
    t_ms: f64,
    data: *const c_void,
    size: usize,
    encoding: Encoding,
    rate: u32,
    channels: u32,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(engine), t_ms, actions, || {
        unsafe { frame(data, size, encoding, rate, channels) }.map(Event::PushAudio)
    })
}

/// The agent's audio as it goes to the wire, up to now, so that its echo can be known. It takes
/// any format that `bargein_engine_push_audio` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bargein_engine_agent_audio(
    engine: Option<&Engine>,
    t_ms: f64,
    data: *const c_void,
    size: usize,
    encoding: Encoding,
    rate: u32,
    channels: u32,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(engine), t_ms, actions, || {
        unsafe { frame(data, size, encoding, rate, channels) }.map(Event::AgentAudio)
    })
}

/// Since `ago_ms` before now, the caller's channel has held `only` the agent's echo, or has held
/// more. It is for a host with an echo canceller of its own.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_engine_echo(
    engine: Option<&Engine>,
    t_ms: f64,
    only: bool,
    ago_ms: f64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(engine), t_ms, actions, || Ok(Event::Echo { only, ago_ms }))
}

/// What an audio model of the host's own makes of the caller's sound up to `ago_ms` before now: how
/// likely it is to be `words`, and to be `no_speech`. It counts only with the setting "ears".
#[unsafe(no_mangle)]
pub extern "C" fn bargein_engine_sound(
    engine: Option<&Engine>,
    t_ms: f64,
    words: f64,
    no_speech: f64,
    ago_ms: f64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(engine), t_ms, actions, || Ok(Event::Sound { words, no_speech, ago_ms }))
}

/// The external classifier can take requests. Its link starts down.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_engine_classifier_up(
    engine: Option<&Engine>,
    t_ms: f64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(engine), t_ms, actions, || Ok(Event::ClassifierUp))
}

/// The external classifier cannot take requests.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_engine_classifier_down(
    engine: Option<&Engine>,
    t_ms: f64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(engine), t_ms, actions, || Ok(Event::ClassifierDown))
}

/// The answer to a classify action. With `BARGEIN_UNSET`, the `len` scores and the "threshold"
/// setting decide. `prediction_ms` is the model's own time, for metrics, and may be 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bargein_engine_classifier_result(
    engine: Option<&Engine>,
    t_ms: f64,
    request: u64,
    interruption: Flag,
    probabilities: *const f64,
    len: usize,
    prediction_ms: f64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(engine), t_ms, actions, || unsafe {
        answer(request, interruption, probabilities, len, prediction_ms)
    })
}

/// Changes the given settings and keeps the rest. "classifier" and "vad" cannot change.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_engine_configure(
    engine: Option<&Engine>,
    t_ms: f64,
    settings: Option<&Settings>,
    actions: Option<&mut Actions>,
) -> Status {
    configure(call(engine), t_ms, settings, actions)
}

/// Time has passed. Send it at the next deadline; a spare one changes nothing.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_engine_tick(
    engine: Option<&Engine>,
    t_ms: f64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(engine), t_ms, actions, || Ok(Event::Tick))
}

/// The call is over: held words are released, and a call log is finished. Later events do nothing.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_engine_close(
    engine: Option<&Engine>,
    t_ms: f64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(engine), t_ms, actions, || Ok(Event::Close))
}

/// Writes when to send a tick if nothing else happens first, or `INFINITY` if none is needed.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_engine_next_deadline(
    engine: Option<&Engine>,
    t_ms: Option<&mut f64>,
) -> Status {
    deadline(t_ms, || Ok(call(engine)?.next_deadline()))
}

pub(crate) fn call(engine: Option<&Engine>) -> Result<&Call> {
    Ok(&required("engine", engine)?.call)
}
