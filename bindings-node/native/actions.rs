//! Actions as the plain objects of `src/actions.ts` and `src/gateway-actions.ts`.
//!
//! Audio is copied into JavaScript's own memory. Memory lent from Rust would save the copy, but
//! only a full garbage collection frees it.

use bargein::table::Value;
use bargein::{Action, Actions};
use bargein_host::Command;
use napi::bindgen_prelude::*;

use crate::{Attempt, names};

macro_rules! set {
    ($object:ident, $($key:literal: $value:expr),+ $(,)?) => {{
        $($object.set($key, $value)?;)+
    }};
}

pub fn to_objects<'env>(env: &'env Env, actions: Actions) -> Attempt<Vec<Object<'env>>> {
    actions.map(|action| Ok(to_object(env, action)?)).collect()
}

fn to_object<'env>(env: &'env Env, action: Action) -> Result<Object<'env>> {
    let mut object = Object::new(env)?;
    set!(object, "t": action.t, "type": action.kind.name(), "reason": action.reason.name());
    action.kind.try_for_each_field(|name, value| {
        let key = names::field(name);
        match value {
            Value::Unset => object.set(key, Null),
            Value::Flag(flag) => object.set(key, flag),
            // Ids stay below 2^53, so a JavaScript number holds them exactly.
            Value::Whole(whole) => object.set(key, whole as f64),
            Value::Number(number) => object.set(key, number),
            Value::Text(text) => object.set(key, &*text),
            Value::Scores(scores) => object.set(key, scores.into_owned()),
            Value::Audio(audio) => object.set(key, Int16ArraySlice::copy_from(env, audio)?),
        }
    })?;
    if let Some(utterance) = action.utterance {
        object.set("utterance", utterance as f64)?;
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
