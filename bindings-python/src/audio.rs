//! Audio from any buffer, with no copy.

use bargein::{Chunk, Encoding, Error, Result, Samples};
use pyo3::buffer::PyUntypedBuffer;
use pyo3::prelude::*;
use pyo3::types::PyMemoryView;

/// An object's buffer. A memoryview fills in the strides that ctypes leaves out and PyO3 insists on.
#[inline]
pub fn buffer(object: &Bound<PyAny>) -> PyResult<PyUntypedBuffer> {
    PyUntypedBuffer::get(object)
        .or_else(|_| PyUntypedBuffer::get(PyMemoryView::from(object)?.as_any()))
}

/// The samples in a buffer. Typed items say what they are; plain bytes are as `encoding` says.
#[inline]
pub fn samples<'a>(
    buffer: &'a PyUntypedBuffer,
    encoding: Option<&str>,
    channels: u32,
) -> Result<Samples<'a>> {
    let (bytes, encoding) = bytes(buffer, encoding.map(self::encoding).transpose()?, channels)?;
    Samples::from_bytes(bytes, encoding)
}

/// The same as a chunk, which is empty if there is no buffer.
pub fn chunk<'a>(
    buffer: Option<&'a PyUntypedBuffer>,
    encoding: Option<&str>,
    rate: u32,
    channels: u32,
) -> Result<Chunk<'a>> {
    let named = encoding.map(self::encoding).transpose()?;
    let read = |buffer| bytes(buffer, named, channels);
    let (bytes, encoding) = buffer.map_or(Ok((&[][..], Encoding::S16)), read)?;
    Chunk::new(bytes, encoding, rate, channels)
}

pub fn encoding(name: &str) -> Result<Encoding> {
    let expected = || format!("one of {}", Encoding::NAMES.join(", "));
    Encoding::from_name(name)
        .ok_or_else(|| Error::invalid_argument("encoding", expected(), format!("{name:?}")))
}

/// A buffer's bytes, and the encoding that they are in.
#[inline]
pub fn bytes(
    buffer: &PyUntypedBuffer,
    named: Option<Encoding>,
    channels: u32,
) -> Result<(&[u8], Encoding)> {
    let refuse = |cause| Err(Error::InvalidAudio { cause });
    let native_order = if cfg!(target_endian = "little") { b'<' } else { b'>' };
    let item = match buffer.format().to_bytes() {
        [order, item @ ..] if [b'@', b'=', native_order].contains(order) => item,
        item => item,
    };
    let encoding = match (item, named) {
        (b"h", None | Some(Encoding::S16)) => Encoding::S16,
        (b"f", None | Some(Encoding::F32)) => Encoding::F32,
        (b"B" | b"b" | b"c", named) => named.unwrap_or(Encoding::S16),
        (b"h" | b"f", Some(named)) => return refuse(format!("the buffer's items are not {named}")),
        _ => {
            let format = buffer.format();
            return refuse(format!(
                "samples must be int16, float32 or bytes, not format {format:?}"
            ));
        }
    };
    if !buffer.is_c_contiguous() {
        return refuse("the buffer is not contiguous; pass a copy".into());
    }
    if let [rows @ (2..), columns @ (2..)] = *buffer.shape()
        && buffer.item_size() > 1
        && columns != channels as usize
    {
        return refuse(format!(
            "a shape of ({rows}, {columns}) is not (samples, channels={channels})"
        ));
    }
    let bytes = match buffer.len_bytes() {
        0 => &[],
        // SAFETY: the buffer is contiguous, this long, and exported for as long as it is borrowed.
        // As with any buffer, the caller must not write to it from another thread meanwhile.
        len => unsafe { std::slice::from_raw_parts(buffer.buf_ptr().cast::<u8>(), len) },
    };
    Ok((bytes, encoding))
}
