//! The functions that a host calls on every audio frame, as bare callbacks.
//!
//! `#[napi]` tracks each borrowed handle for the sake of async functions, which costs more than the
//! engine spends on a frame. These never await, and the call's own stack keeps the handle alive.

#![cfg_attr(test, allow(dead_code, reason = "napi registers no exports in a test build"))]

use std::ptr::null_mut;

use bargein::{ActionBuffer, Event, Frame, LineInput};
use bargein_host::{Call, guard, logs};
use napi::bindgen_prelude::*;
use napi::{JsError, check_status};
use napi_derive::napi;

use crate::fields::Value;
use crate::{Attempt, Failure, actions, read};

#[napi(module_exports)]
pub fn export_frame_functions(mut exports: Object, env: Env) -> Result<()> {
    type Callback = unsafe extern "C" fn(sys::napi_env, sys::napi_callback_info) -> sys::napi_value;
    for (name, callback) in [
        ("pushAudio", audio::<false> as Callback),
        ("agentAudio", audio::<true>),
        ("nextDeadline", next_deadline),
        ("hear", hear),
        ("play", play),
    ] {
        exports.set(name, env.create_function::<(), Unknown>(name, callback)?)?;
    }
    Ok(())
}

/// Takes one side's audio.
unsafe extern "C" fn audio<const IS_AGENTS: bool>(
    env: sys::napi_env,
    info: sys::napi_callback_info,
) -> sys::napi_value {
    let work = |env: &Env, call: &Call, [_, t, samples, rate, channels, encoding]: [Unknown; 6]| {
        let t = Value::new("t", t).number()?;
        let (rate, channels) =
            (Value::new("rate", rate).whole()?, Value::new("channels", channels).whole()?);
        let encoding = Value::new("encoding", encoding).optional(Value::encoding)?;
        let samples = Value::new("samples", samples).typed_array()?;
        let frame = Frame::new(read::samples(&samples, encoding)?, rate, channels)?;
        let mut buffer = ActionBuffer::default();
        let event = if IS_AGENTS { Event::AgentAudio(frame) } else { Event::PushAudio(frame) };
        call.handle(t, event, &mut buffer)?;
        news(env, &buffer)
    };
    // SAFETY: Node passes both.
    unsafe { respond(env, info, work) }
}

/// Gives a line the caller's audio.
unsafe extern "C" fn hear(env: sys::napi_env, info: sys::napi_callback_info) -> sys::napi_value {
    let work = |env: &Env, call: &Call, [_, t, payload]: [Unknown; 3]| {
        let t = Value::new("t", t).number()?;
        let payload = Value::new("payload", payload).typed_array()?;
        if payload.typed_array_type != TypedArrayType::Uint8 {
            let (_, encoding) = call.read_line(|line| Ok(line.format()))?;
            read::bytes(&payload, Some(encoding))?;
        }
        let mut buffer = ActionBuffer::default();
        call.handle_line(t, LineInput::Hear(&payload.arraybuffer), &mut buffer)?;
        news(env, &buffer)
    };
    // SAFETY: Node passes both.
    unsafe { respond(env, info, work) }
}

/// Fills a `Buffer` with a line's next frame.
unsafe extern "C" fn play(env: sys::napi_env, info: sys::napi_callback_info) -> sys::napi_value {
    let work = |env: &Env, call: &Call, [_, t, frame]: [Unknown; 3]| {
        let t = Value::new("t", t).number()?;
        let (mut frame, mut buffer) = (BufferSlice::from_unknown(frame)?, ActionBuffer::default());
        call.handle_line(t, LineInput::Play(&mut frame), &mut buffer)?;
        news(env, &buffer)
    };
    // SAFETY: Node passes both.
    unsafe { respond(env, info, work) }
}

/// The actions, or null, which costs least, when there is neither an action nor a log record.
#[inline]
fn news(env: &Env, buffer: &ActionBuffer) -> Attempt<sys::napi_value> {
    if buffer.actions().is_empty() && buffer.commands().len() == 0 && !logs::any_pending() {
        return Ok(Null.into_unknown(env)?.raw());
    }
    Ok(actions::to_objects(env, buffer)?.into_unknown(env)?.raw())
}

/// When a call next wants a tick.
unsafe extern "C" fn next_deadline(
    env: sys::napi_env,
    info: sys::napi_callback_info,
) -> sys::napi_value {
    let work =
        |env: &Env, call: &Call, _: [Unknown; 1]| Ok(call.next_deadline().into_unknown(env)?.raw());
    // SAFETY: Node passes both.
    unsafe { respond(env, info, work) }
}

/// Gives `work` the arguments, the first of which is a call's handle. A failure or a panic is thrown.
///
/// # Safety
///
/// `env` and `info` must be those of the callback that is running.
#[inline]
unsafe fn respond<const N: usize>(
    env: sys::napi_env,
    info: sys::napi_callback_info,
    work: impl FnOnce(&Env, &Call, [Unknown; N]) -> Attempt<sys::napi_value>,
) -> sys::napi_value {
    let attempt = || {
        let (mut values, mut count, mut handle) = ([null_mut(); N], N, null_mut());
        // SAFETY: Node fills all `N` values, with `undefined` for any that were left out.
        // `inner_from_raw` checks that the handle is a live call.
        let (call, arguments) = unsafe {
            let (this, data) = (null_mut(), null_mut());
            check_status!(sys::napi_get_cb_info(
                env,
                info,
                &mut count,
                values.as_mut_ptr(),
                this,
                data
            ))?;
            check_status!(sys::napi_get_value_external(env, values[0], &mut handle))?;
            let arguments = values.map(|value| Unknown::from_raw_unchecked(env, value));
            (External::<Call>::inner_from_raw(handle), arguments)
        };
        let call = call.ok_or_else(|| Error::from_reason("the handle is not a call's"))?;
        work(&Env::from_raw(env), call, arguments)
    };
    guard(|| Ok(attempt())).unwrap_or_else(|panic| Err(panic.into())).unwrap_or_else(
        |Failure(error)| {
            // SAFETY: `env` is the running callback's.
            unsafe { JsError::from(error).throw_into(env) };
            null_mut()
        },
    )
}
