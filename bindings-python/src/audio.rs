//! Audio from any buffer, with no copy.

use bargein::{Encoding, Error, Result, Samples};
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
    let refuse = |cause| Err(Error::InvalidAudio { cause });
    let named = encoding.map(|name| {
        let expected = || format!("one of {}", Encoding::NAMES.join(", "));
        Encoding::from_name(name)
            .ok_or_else(|| Error::invalid_argument("encoding", expected(), format!("{name:?}")))
    });
    let native_order = if cfg!(target_endian = "little") { b'<' } else { b'>' };
    let item = match buffer.format().to_bytes() {
        [order, item @ ..] if [b'@', b'=', native_order].contains(order) => item,
        item => item,
    };
    let encoding = match (item, named.transpose()?) {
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
    Samples::from_bytes(bytes, encoding)
}
