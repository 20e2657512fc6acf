//! The session. It is an engine to every `bargein_engine_*` function, and has these events beside.

use std::ffi::c_char;
use std::path::Path;

use bargein::Error;
use bargein::session::{Link, SessionEvent, TurnTaker};
use bargein_host::{Call, Recording};

use crate::boundary::{create, infallible};
use crate::call::send;
use crate::engine::call;
use crate::pointers::{self, optional_string, required};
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

/// Whether the session is deciding now. It is false for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_session_is_steering(session: Option<&Session>) -> bool {
    infallible(|| call(session).is_ok_and(Call::is_steering))
}

/// How the host's agent is put together. Start from all zeros.
#[repr(C)]
#[derive(Debug)]
pub struct Setup {
    /// "application" or "model", or NULL if the host's own logic takes the turns.
    pub turn_taker: *const c_char,
    /// "model" or "gateway", or NULL if the host can reach no external classifier.
    pub link: *const c_char,
    /// How much voice the VAD hears before it reports a sound, if the framework would stop then.
    pub vad_start_ms: f64,
    /// The agent has no VAD.
    pub lacks_vad: bool,
    /// The agent's options ask that any sound interrupt it.
    pub any_sound_interrupts: bool,
    /// The agent's options ask that nothing interrupt it.
    pub interruptions_off: bool,
    /// A speech-to-speech model gets the caller's audio. Carry out hold audio and hand over.
    pub model_listens: bool,
    /// The host can open a turn only on text, or while the caller is talking. Carry out open turn.
    pub turns_need_voice: bool,
    /// The host may report a turn's end after the reply to it has begun.
    pub commits_late: bool,
    /// Some of the agent's parts have yet to announce themselves, so advice would be premature.
    pub is_starting: bool,
    /// The VAD sends no `voice`, and reports an end late. A silent frame is then a break.
    pub vad_ends_late: bool,
}

/// Says how the agent is put together now. The session fills in the settings that the host has not
/// chosen, and takes over or, if there is a `turn_taker`, stands aside.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bargein_session_describe(
    session: Option<&Session>,
    t_ms: f64,
    setup: Option<&Setup>,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(session), t_ms, actions, || {
        let (given, mut setup) = (required("setup", setup)?, bargein::session::Setup::default());
        setup.turn_taker = unsafe {
            choice("turn_taker", given.turn_taker, TurnTaker::NAMES, TurnTaker::from_name)
        }?;
        setup.link = unsafe { choice("link", given.link, Link::NAMES, Link::from_name) }?;
        setup.vad_start_ms = Some(given.vad_start_ms).filter(|&ms| ms != 0.0);
        setup.lacks_vad = given.lacks_vad;
        setup.any_sound_interrupts = given.any_sound_interrupts;
        setup.interruptions_off = given.interruptions_off;
        setup.model_listens = given.model_listens;
        setup.turns_need_voice = given.turns_need_voice;
        setup.commits_late = given.commits_late;
        setup.is_starting = given.is_starting;
        setup.vad_ends_late = given.vad_ends_late;
        Ok(SessionEvent::Describe(setup))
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
        let link = unsafe { choice("link", link, Link::NAMES, Link::from_name) }?;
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

/// The host cannot tell whether more of the speech will come than it already has.
/// An `end_speech` follows a second after the last of these, unless a step begins.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_session_speech_stall(
    session: Option<&Session>,
    t_ms: f64,
    speech: u64,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(session), t_ms, actions, || Ok(SessionEvent::SpeechStall { speech }))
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

/// What a speech-to-speech model has written down of the caller. The model has had those words, so
/// the host need not keep them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bargein_session_model_text(
    session: Option<&Session>,
    t_ms: f64,
    id: u64,
    text: *const c_char,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(session), t_ms, actions, || {
        Ok(SessionEvent::ModelText { id, text: unsafe { pointers::string("text", text) }? })
    })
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

/// The next transcript is of the last utterance that ended, from an STT with no timestamps.
/// With `is_overtaken` the caller has spoken again since, so it is of the one before.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_session_stt_segment(
    session: Option<&Session>,
    t_ms: f64,
    is_overtaken: bool,
    actions: Option<&mut Actions>,
) -> Status {
    send(call(session), t_ms, actions, || Ok(SessionEvent::SttSegment { is_overtaken }))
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

unsafe fn choice<T>(
    name: &'static str,
    given: *const c_char,
    names: &[&str],
    find: fn(&str) -> Option<T>,
) -> bargein::Result<Option<T>> {
    let refuse = |got| Error::invalid_argument(name, format!("{} or NULL", names.join(", ")), got);
    let given = unsafe { optional_string(name, given) }?;
    given.map(|given| find(given).ok_or_else(|| refuse(given))).transpose()
}
