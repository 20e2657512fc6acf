//! What a line takes beyond an engine's events. `hear` and `play` are in `frames`.

#![cfg_attr(test, allow(dead_code, reason = "napi registers no exports in a test build"))]

use bargein::{ActionBuffer, Error, LineInput};
use bargein_host::Call;
use napi::bindgen_prelude::*;
use napi_derive::napi;

use crate::fields::{Fields, Value};
use crate::{Result, actions, attempt, read, recorded};

/// A handle to a line.
#[napi(catch_unwind)]
pub fn create_line(settings: Unknown, options: Unknown) -> Result<External<Call>> {
    attempt(|| {
        let (changes, mut options) = (read::changes(settings)?, Fields::of(options)?);
        let (rate, encoding) = read::format(&mut options)?;
        recorded(options, |recording| Call::line(rate, encoding, changes, recording))
    })
}

/// Takes a `say`, a `word`, a `finish` or a `clear`.
#[napi(catch_unwind)]
pub fn send_to_line<'env>(
    env: &'env Env,
    call: &External<Call>,
    t: Unknown,
    kind: String,
    fields: Unknown,
) -> Result<Vec<Object<'env>>> {
    attempt(|| {
        let (t, fields) = (Value::new("t", t).number()?, Fields::of(fields)?);
        let mut buffer = ActionBuffer::default();
        let mut send = |input: LineInput| call.handle_line(t, input, &mut buffer);
        match kind.as_str() {
            "say" => {
                let (rate, _) = call.read_line(|line| Ok(line.format()))?;
                read::say(fields, rate, |speech, audio, text| {
                    send(LineInput::SayBytes { speech, audio, text })
                })?;
            }
            "word" => {
                let (speech, text, start_ms) = read::word(fields)?;
                send(LineInput::Word { speech, text: &text, start_ms })?;
            }
            "finish" => send(LineInput::Finish { speech: read::speech(fields)? })?,
            "clear" => send(LineInput::Clear)?,
            _ => return Err(Error::invalid_argument("the event", "a line's", kind).into()),
        }
        actions::to_objects(env, &buffer)
    })
}

/// The size of a line's frame that lasts `ms`.
#[napi(catch_unwind)]
pub fn line_frame_bytes(call: &External<Call>, ms: Unknown) -> Result<f64> {
    attempt(|| {
        let ms = Value::new("ms", ms).number()?;
        Ok(call.read_line(|line| line.frame_bytes(ms))? as f64)
    })
}

/// How much of the agent's audio waits in a line.
#[napi(catch_unwind)]
pub fn line_queued_ms(call: &External<Call>) -> Result<f64> {
    attempt(|| Ok(call.read_line(|line| Ok(line.queued_ms()))?))
}
