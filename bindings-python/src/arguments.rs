//! Python's arguments as Rust's. One whose type is right, but whose value Rust cannot hold, gets
//! bargein's own error.

use bargein::Error;
use bargein::table::{FieldInfo, Kind, Value};
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::report::exception;

/// One field of an event.
pub fn field<'a>(info: &FieldInfo, argument: Borrowed<'a, '_, PyAny>) -> PyResult<Value<'a>> {
    let py = argument.py();
    let value = match info.kind {
        _ if argument.is_none() && !info.required => Ok(Value::Unset),
        Kind::Flag => argument.extract().map(Value::Flag),
        Kind::Whole => whole(info.name, &argument).map(Value::Whole),
        Kind::Number => argument.extract().map(|Ms(number)| Value::Number(number)),
        Kind::Text | Kind::Choice(_) if argument.is_instance_of::<PyString>() => {
            let refusal = |_| exception(py, &Error::InvalidText { name: info.name });
            argument.extract().map(Value::Text).map_err(refusal)
        }
        Kind::Scores => argument.extract().map(|scores: Vec<f64>| Value::Scores(scores.into())),
        Kind::Text | Kind::Choice(_) | Kind::Audio | Kind::Bytes => {
            Err(wrong_type(info, &argument))
        }
    };
    value.map_err(|error| match error.is_instance_of::<PyTypeError>(py) {
        true => wrong_type(info, &argument),
        false => error,
    })
}

#[cold]
fn wrong_type(info: &FieldInfo, argument: &Bound<PyAny>) -> PyErr {
    let got = format_args!("this {}", argument.get_type());
    PyTypeError::new_err(Error::invalid_argument(info.name, info.kind.to_string(), got).to_string())
}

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

/// The same, or `default` if it was left out.
pub fn whole_or(name: &'static str, value: Option<&Bound<PyAny>>, default: u32) -> PyResult<u32> {
    value.map_or(Ok(default), |value| whole(name, value))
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

pub fn text_or_empty<'a>(value: Option<&'a Bound<PyString>>) -> PyResult<&'a str> {
    value.map_or(Ok(""), |value| text("text", value))
}

#[cold]
fn is_overflow(py: Python, error: &PyErr) -> bool {
    error.is_instance_of::<PyOverflowError>(py)
}
