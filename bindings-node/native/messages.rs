//! The gateway's binary messages, in memory from `src/message-buffers.ts`.

#![cfg_attr(test, allow(dead_code, reason = "napi registers no exports in a test build"))]

use napi::bindgen_prelude::*;
use napi_derive::napi;

/// Gives a `Buffer` of exactly this size.
type TakeBuffer = FunctionRef<u32, Unknown<'static>>;

/// Says where the messages of this thread's calls are to be written.
#[napi(catch_unwind)]
pub fn take_buffers_from(env: &Env, take_buffer: TakeBuffer) -> Result<()> {
    env.set_instance_data(take_buffer, (), drop)
}

pub fn to_buffer<'env>(env: &'env Env, message: &[u8]) -> Result<Unknown<'env>> {
    let take_buffer = env.get_instance_data::<TakeBuffer>()?;
    let take_buffer =
        take_buffer.ok_or_else(|| Error::from_reason("there is no source of buffers"))?;
    let buffer = take_buffer.borrow_back(env)?.call(message.len() as u32)?;
    BufferSlice::from_unknown(buffer)?.copy_from_slice(message);
    Ok(buffer)
}
