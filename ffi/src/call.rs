//! What an engine and a stream share: the way from C's arguments to an event, and on to actions.

use std::ffi::c_void;

use bargein::limits::MAX_PROBABILITIES;
use bargein::session::Input;
use bargein::{Answer, Chunk, Error, Event, Frame, Result, Samples};
use bargein_host::Call;

use crate::pointers::{bytes, slice};
use crate::{Actions, Settings, Status};

/// `BARGEIN_YES`, `BARGEIN_NO` or `BARGEIN_UNSET`. C's `true` and `false` are the first two.
pub type Flag = i32;
/// One of `BARGEIN_ENCODING_*`.
pub type Encoding = i32;

/// A flag that is not given.
pub const BARGEIN_UNSET: Flag = -1;
/// A flag that is false.
pub const BARGEIN_NO: Flag = 0;
/// A flag that is true.
pub const BARGEIN_YES: Flag = 1;

#[inline]
pub(crate) fn send<'a, E: Into<Input<'a>>>(
    call: Result<&Call>,
    t_ms: f64,
    actions: Option<&mut Actions>,
    event: impl FnOnce() -> Result<E>,
) -> Status {
    Actions::fill(actions, |buffer| call?.handle(t_ms, event()?, buffer))
}

pub(crate) fn configure(
    call: Result<&Call>,
    t_ms: f64,
    settings: Option<&Settings>,
    actions: Option<&mut Actions>,
) -> Status {
    Actions::fill(actions, |buffer| call?.configure(t_ms, Settings::changes(settings)?, buffer))
}

pub(crate) fn flag(name: &'static str, flag: Flag) -> Result<Option<bool>> {
    match flag {
        BARGEIN_UNSET => Ok(None),
        BARGEIN_NO => Ok(Some(false)),
        BARGEIN_YES => Ok(Some(true)),
        _ => Err(Error::invalid_argument(name, "BARGEIN_YES, BARGEIN_NO or BARGEIN_UNSET", flag)),
    }
}

#[inline]
pub(crate) unsafe fn frame<'a>(
    data: *const c_void,
    size: usize,
    encoding: Encoding,
    rate: u32,
    channels: u32,
) -> Result<Frame<'a>> {
    let (encoding, bytes) = (known_encoding(encoding)?, unsafe { bytes(data, size) }?);
    Frame::new(Samples::from_bytes(bytes, encoding)?, rate, channels)
}

pub(crate) unsafe fn chunk<'a>(
    data: *const c_void,
    size: usize,
    encoding: Encoding,
    rate: u32,
    channels: u32,
) -> Result<Chunk<'a>> {
    Chunk::new(unsafe { bytes(data, size) }?, known_encoding(encoding)?, rate, channels)
}

#[inline]
pub(crate) fn known_encoding(encoding: Encoding) -> Result<bargein::Encoding> {
    let known = bargein::Encoding::ALL.iter().find(|&&known| known as Encoding == encoding);
    let refuse = || Error::invalid_argument("encoding", "one of BARGEIN_ENCODING_*", encoding);
    known.copied().ok_or_else(refuse)
}

pub(crate) unsafe fn answer<'a>(
    request: u64,
    interruption: Flag,
    probabilities: *const f64,
    len: usize,
    prediction_ms: f64,
) -> Result<Event<'a>> {
    let scores = unsafe { slice("probabilities", probabilities, len, MAX_PROBABILITIES) }?;
    let mut answer = Answer::scored(request, scores);
    answer.interruption = flag("interruption", interruption)?;
    answer.prediction_ms = prediction_ms;
    Ok(Event::ClassifierResult(answer))
}
