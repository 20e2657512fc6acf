//! Actions as the plain objects of `src/actions.ts` and `src/gateway.ts`.
//!
//! Audio is copied into JavaScript's own memory. Memory lent from Rust would save the copy, but
//! only a full garbage collection frees it.

use bargein::{Action, ActionKind, Actions};
use bargein_host::Command;
use napi::bindgen_prelude::*;

use crate::Attempt;

macro_rules! set {
    ($object:ident, $($key:literal: $value:expr),+ $(,)?) => {{
        $($object.set($key, $value)?;)+
    }};
}

pub fn to_objects<'env>(env: &'env Env, actions: Actions) -> Attempt<Vec<Object<'env>>> {
    actions.map(|action| Ok(to_object(env, action)?)).collect()
}

/// Ids stay below 2^53, so a JavaScript number holds them exactly.
fn to_object<'env>(env: &'env Env, action: Action) -> Result<Object<'env>> {
    let mut object = Object::new(env)?;
    set!(object, "t": action.t, "type": action.kind.name(), "reason": action.reason.name());
    match action.kind {
        ActionKind::Pause { speech, .. } => set!(object, "speech": speech as f64),
        ActionKind::Resume { speech, audible, .. } => {
            set!(object, "speech": speech as f64, "audible": audible)
        }
        ActionKind::Interrupt { speech, heard_ms, .. } => {
            set!(object, "speech": speech as f64, "heardMs": heard_ms)
        }
        ActionKind::Classify { request, overlap, audio, .. } => set!(object,
            "request": request as f64,
            "overlap": overlap as f64,
            "audio": Int16ArraySlice::copy_from(env, audio)?,
        ),
        ActionKind::Verdict(verdict) => set!(object,
            "overlap": verdict.overlap as f64,
            "kind": verdict.kind.name(),
            "startMs": verdict.start_ms,
            "endMs": verdict.end_ms,
            "requests": verdict.requests,
            "request": verdict.request as f64,
            "roundTripMs": verdict.round_trip_ms,
            "predictionMs": verdict.prediction_ms,
            "detectionDelayMs": verdict.detection_delay_ms,
            "probability": verdict.probability,
            "probabilities": verdict.probabilities.to_vec(),
        ),
        ActionKind::Release { transcript, .. } | ActionKind::Drop { transcript, .. } => {
            set!(object, "transcript": transcript as f64);
        }
        ActionKind::Fallback { active, .. } => set!(object, "active": active),
        _ => {}
    }
    Ok(object)
}

pub fn command_to_object(env: &Env, command: Command) -> Result<Object<'_>> {
    let mut object = Object::new(env)?;
    match command {
        Command::Connect { connection } => {
            set!(object, "type": "connect", "connection": connection as f64)
        }
        Command::SendText { connection, text } => {
            set!(object, "type": "send_text", "connection": connection as f64, "text": text);
        }
        Command::SendBinary { connection, data } => {
            set!(object, "type": "send_binary", "connection": connection as f64, "data": BufferSlice::copy_from(env, data)?);
        }
        Command::Disconnect { connection } => {
            set!(object, "type": "disconnect", "connection": connection as f64)
        }
        Command::Up => set!(object, "type": "up"),
        Command::Down { reason, retry } => {
            set!(object, "type": "down", "reason": reason.name(), "retry": retry)
        }
        Command::Answer { request, interruption, probabilities, prediction_ms } => set!(object,
            "type": "answer",
            "request": request as f64,
            "interruption": interruption,
            "probabilities": probabilities,
            "predictionMs": prediction_ms,
        ),
    }
    Ok(object)
}
