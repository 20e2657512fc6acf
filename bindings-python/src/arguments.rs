//! Arguments whose Python type is right but whose value Rust cannot hold get bargein's own errors.

use bargein::Error;
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::report::exception;

/// A time. An `int` too large for a float is left for the core to refuse.
#[derive(Clone, Copy)]
pub struct Ms(pub f64);

impl FromPyObject<'_, '_> for Ms {
    type Error = PyErr;

    #[inline]
    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match value.extract() {
            Err(error) if is_overflow(value.py(), &error) => Ok(Self(f64::INFINITY)),
            outcome => outcome.map(Self),
        }
    }
}

/// An id, a rate or a count.
#[inline]
pub fn whole<T: TryFrom<u64>>(name: &'static str, value: &Bound<PyAny>) -> PyResult<T> {
    let number = match value.extract::<u64>() {
        Err(error) if is_overflow(value.py(), &error) => None,
        outcome => T::try_from(outcome?).ok(),
    };
    number.ok_or_else(|| out_of_range(name, value))
}

#[cold]
fn out_of_range(name: &'static str, value: &Bound<PyAny>) -> PyErr {
    let expected = "a whole number from 0 to its limit";
    exception(value.py(), &Error::invalid_argument(name, expected, value))
}

/// A `str` can hold lone surrogates, which are not text.
pub fn text<'a>(name: &'static str, value: &'a Bound<PyString>) -> PyResult<&'a str> {
    value.to_str().map_err(|_| exception(value.py(), &Error::InvalidText { name }))
}

#[cold]
fn is_overflow(py: Python, error: &PyErr) -> bool {
    error.is_instance_of::<PyOverflowError>(py)
}
