//! The session. It is an engine to every `bargein_engine_*` function, and has these events beside.

use std::ffi::c_char;
use std::path::Path;

use bargein::Error;
use bargein::session::{Link, SessionEvent};
use bargein_host::{Call, Recording};

use crate::boundary::create;
use crate::call::send;
use crate::engine::call;
use crate::pointers::{self, optional_string};
use crate::{Actions, Engine, Settings, Status};

/// An engine with the bookkeeping between it and a framework. Every `bargein_engine_*` function takes
/// one, and a `speech` is then any number that the host knows it by. Carry out the commands in the
/// list; its actions only say why.
pub type Session = Engine;

/// Makes a session for one call. `settings` may be NULL for the defaults, and `folder` for no call
/// log. Free it with `bargein_engine_free`. `bargein_engine_log_path` names its first log.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bargein_session_new(
    settings: Option<&Settings>,
    folder: *const c_char,
    with_audio: bool,
    out: Option<&mut *mut Session>,
) -> Status {
    create(out, || {
        let folder = unsafe { optional_string("folder", folder) }?.map(Path::new);
        let session = bargein::session::Session::new(Settings::over_defaults(settings)?)?;
        let recording = folder.map(|folder| Recording { folder, with_audio });
        Call::session(session, recording).map(Engine::of)
    })
}

/// The session decides from now on. `link` is "model" or "gateway", for how to reach an external
/// classifier. With NULL, the host answers the classify actions itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bargein_session_take_over(
    session: Option<&Session>,
    t_ms: f64,
    link: *const c_char,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(session), t_ms, actions, || {
        let refuse = |name| Error::invalid_argument("link", "model, gateway or NULL", name);
        let link = unsafe { optional_string("link", link) }?;
        let link =
            link.map(|name| Link::from_name(name).ok_or_else(|| refuse(name))).transpose()?;
        Ok(SessionEvent::TakeOver { link })
    })
}

/// Someone else takes the turns. Any pause is lifted, and all text is delivered.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_session_stand_aside(
    session: Option<&Session>,
    t_ms: f64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(session), t_ms, actions, || Ok(SessionEvent::StandAside))
}

/// The host itself has interrupted the speech, and is discarding its audio.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_session_speech_cut(
    session: Option<&Session>,
    t_ms: f64,
    speech: u64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(session), t_ms, actions, || Ok(SessionEvent::SpeechCut { speech }))
}

/// The host is about to accept the caller's turn, unless a `refuse_turn` comes back.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_session_turn_offer(
    session: Option<&Session>,
    t_ms: f64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(session), t_ms, actions, || Ok(SessionEvent::TurnOffer))
}

/// The host can open a turn only on text, or while the caller is talking. So with no STT, the speech
/// is cut where it would have been paused.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_session_turns_need_voice(
    session: Option<&Session>,
    t_ms: f64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(session), t_ms, actions, || Ok(SessionEvent::TurnsNeedVoice))
}

/// Whether a speech-to-speech model gets the caller's audio. If so, the host must carry out the hold
/// audio and hand over commands.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_session_model_listens(
    session: Option<&Session>,
    t_ms: f64,
    listens: bool,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(session), t_ms, actions, || Ok(SessionEvent::ModelListens { listens }))
}

/// From now on a transcript's `end_ms` counts the audio that the STT has received since `start_ms`.
/// With NULL, it is on the host's clock again.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_session_stt_clock(
    session: Option<&Session>,
    t_ms: f64,
    start_ms: Option<&f64>,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(session), t_ms, actions, || {
        Ok(SessionEvent::SttClock { start_ms: start_ms.copied() })
    })
}

/// The model's answer to an ask command or, unless that is NULL, its `error`. `blocked_ms` is how
/// long the model held up the thread that carries the call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bargein_session_model_result(
    session: Option<&Session>,
    t_ms: f64,
    request: u64,
    probability: f64,
    error: *const c_char,
    blocked_ms: f64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(session), t_ms, actions, || {
        let (probability, error) = (Some(probability), unsafe { optional_string("error", error) }?);
        Ok(SessionEvent::ModelResult { request, probability, error, blocked_ms })
    })
}

/// The WebSocket handshake with the gateway succeeded.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_session_socket_opened(
    session: Option<&Session>,
    t_ms: f64,
    connection: u64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(session), t_ms, actions, || Ok(SessionEvent::SocketOpened { connection }))
}

/// A text message came from the gateway.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bargein_session_socket_message(
    session: Option<&Session>,
    t_ms: f64,
    connection: u64,
    text: *const c_char,
    size: usize,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(session), t_ms, actions, || {
        let text = unsafe { pointers::text("text", text, size) }?;
        Ok(SessionEvent::SocketMessage { connection, text })
    })
}

/// The socket has taken the last binary message.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_session_socket_sent(
    session: Option<&Session>,
    t_ms: f64,
    connection: u64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(session), t_ms, actions, || Ok(SessionEvent::SocketSent { connection }))
}

/// The socket closed or never opened. `status` is the HTTP status of a refusal, or 0.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_session_socket_closed(
    session: Option<&Session>,
    t_ms: f64,
    connection: u64,
    status: u32,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(session), t_ms, actions, || {
        let status = Some(status).filter(|&status| status != 0);
        Ok(SessionEvent::SocketClosed { connection, status })
    })
}
