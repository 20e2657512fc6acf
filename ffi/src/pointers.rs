//! C's pointers as Rust's references, slices and text. Whatever can be checked is.

use std::ffi::{CStr, CString, c_char, c_void};
use std::mem::MaybeUninit;

use bargein::limits::MAX_TEXT_BYTES;
use bargein::{Error, Result};

pub(crate) fn required<T>(name: &'static str, pointer: Option<T>) -> Result<T> {
    pointer.ok_or(Error::NullPointer { name })
}

/// `len` items, of `limit` at most. With none, the pointer may be null.
pub(crate) unsafe fn slice<'a, T>(
    name: &'static str,
    items: *const T,
    len: usize,
    limit: usize,
) -> Result<&'a [T]> {
    let limit = limit.min(isize::MAX as usize / size_of::<T>());
    if len == 0 {
        Ok(&[])
    } else if items.is_null() {
        Err(Error::NullPointer { name })
    } else if len > limit {
        let unit = if size_of::<T>() == 1 { "bytes" } else { "items" };
        Err(Error::TooLarge { name, unit, limit, got: len })
    } else if !items.is_aligned() {
        let expected = format!("aligned to {} bytes", align_of::<T>());
        Err(Error::invalid_argument(name, expected, format_args!("at {items:p}")))
    } else {
        Ok(unsafe { std::slice::from_raw_parts(items, len) })
    }
}

/// Audio that the caller lends.
#[inline]
pub(crate) unsafe fn bytes<'a>(data: *const c_void, size: usize) -> Result<&'a [u8]> {
    unsafe { slice("data", data.cast(), size, usize::MAX) }
}

/// Room for a result, which the caller need not have initialised.
#[inline]
pub(crate) unsafe fn room<'a>(
    name: &'static str,
    start: *mut c_void,
    size: usize,
) -> Result<&'a mut [u8]> {
    if unsafe { slice(name, start.cast::<MaybeUninit<u8>>(), size, usize::MAX) }?.is_empty() {
        return Ok(&mut []);
    }
    // A refusal leaves the bytes alone, and nothing reads one before it has been written.
    Ok(unsafe { std::slice::from_raw_parts_mut(start.cast(), size) })
}

/// Text that comes with its length.
pub(crate) unsafe fn text<'a>(
    name: &'static str,
    text: *const c_char,
    len: usize,
) -> Result<&'a str> {
    let bytes = unsafe { slice(name, text.cast::<u8>(), len, MAX_TEXT_BYTES) }?;
    str::from_utf8(bytes).map_err(|_| Error::InvalidText { name })
}

/// Text that ends in a zero byte.
pub(crate) unsafe fn string<'a>(name: &'static str, text: *const c_char) -> Result<&'a str> {
    if text.is_null() {
        return Err(Error::NullPointer { name });
    }
    unsafe { CStr::from_ptr(text) }.to_str().map_err(|_| Error::InvalidText { name })
}

/// As [`string`], or null for none.
pub(crate) unsafe fn optional_string<'a>(
    name: &'static str,
    text: *const c_char,
) -> Result<Option<&'a str>> {
    (!text.is_null()).then(|| unsafe { string(name, text) }).transpose()
}

/// Text for C, which would stop at a zero byte inside it.
pub(crate) fn c_string(text: impl AsRef<str>) -> CString {
    CString::new(text.as_ref().replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// An empty slice goes to C as null, not as Rust's dangling pointer.
pub(crate) fn start<T>(items: &[T]) -> *const T {
    if items.is_empty() { std::ptr::null() } else { items.as_ptr() }
}
