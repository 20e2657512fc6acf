//! One line's JSON object, taken apart field by field so that an error can name the field.

use std::borrow::Cow;
use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::MAX_LINE_BYTES;
use crate::limits::{MAX_EXACT, check_size};
use crate::{Error, Result, SettingValue, Settings};

pub(super) fn invalid(cause: impl fmt::Display) -> Error {
    Error::InvalidLog { cause: cause.to_string() }
}

/// The start of a value from the log, short enough for a message.
pub(super) fn excerpt(value: impl Into<Value>) -> String {
    const CHARS: usize = 60;
    let json = value.into().to_string();
    match json.char_indices().nth(CHARS) {
        Some((end, _)) => format!("{}…", &json[..end]),
        None => json,
    }
}

/// The fields not yet taken.
pub(super) struct Fields<'a>(Vec<(Name<'a>, Value)>);

#[derive(Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Fields<'a> {
    pub fn parse(line: &'a [u8]) -> Result<Self> {
        check_size("the line", line.len(), "bytes", MAX_LINE_BYTES)?;
        let line = str::from_utf8(line).map_err(|_| invalid("the line is not UTF-8 text"))?;
        if !line.trim_ascii_start().starts_with('{') {
            return Err(invalid(format_args!("{} is not a JSON object", excerpt(line))));
        }
        serde_json::from_str(line).map_err(|error| {
            invalid(
                format_args!("bad JSON: {error}").to_string().replace(" line 1 column", " column"),
            )
        })
    }

    /// A field that is missing or null is `None`.
    pub fn optional<T: Field>(&mut self, name: &str) -> Result<Option<T>> {
        let found = self.0.iter().position(|(key, _)| key.0 == name);
        let Some(value) = found.map(|index| self.0.remove(index).1).filter(|v| !v.is_null()) else {
            return Ok(None);
        };
        T::from_json(value).map(Some).map_err(|value| {
            invalid(format_args!("{name} must be {}, not {}", T::EXPECTED, excerpt(value)))
        })
    }

    pub fn required<T: Field>(&mut self, name: &str) -> Result<T> {
        self.optional(name)?.ok_or_else(|| invalid(format_args!("the field \"{name}\" is missing")))
    }

    /// Refuses what is left, so that a misspelt field does not pass for an absent one.
    pub fn finish(self, owner: &str) -> Result<()> {
        self.0.first().map_or(Ok(()), |(name, _)| {
            let name = excerpt(&*name.0);
            Err(invalid(format_args!("{owner} has an unknown or repeated field {name}")))
        })
    }

    /// Takes all that is left as changes to `settings`.
    pub fn change(&mut self, settings: &mut Settings) -> Result<()> {
        self.0.drain(..).try_for_each(|(name, value)| set(settings, &name.0, value))
    }
}

pub(super) fn set(settings: &mut Settings, name: &str, value: Value) -> Result<()> {
    let changed = Settings::info(name).and_then(|info| match SettingValue::deserialize(&value) {
        Ok(value) => settings.set(name, value),
        Err(_) => Err(info.refuse(excerpt(value))),
    });
    changed.map_err(in_log)
}

/// What would be the host's mistake in a call is a fault of the log here.
pub(super) fn in_log(error: Error) -> Error {
    match error {
        Error::TooLarge { .. } => error,
        _ => invalid(error),
    }
}

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::with_capacity(8)))
    }
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a JSON object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(field) = map.next_entry()? {
            self.0.push(field);
        }
        Ok(self)
    }
}

/// A type that a field can have. A value of another type is handed back.
pub(super) trait Field: Sized {
    const EXPECTED: &str;
    fn from_json(value: Value) -> Result<Self, Value>;
}

impl Field for bool {
    const EXPECTED: &str = "true or false";

    fn from_json(value: Value) -> Result<Self, Value> {
        value.as_bool().ok_or(value)
    }
}

impl Field for f64 {
    const EXPECTED: &str = "a number";

    fn from_json(value: Value) -> Result<Self, Value> {
        value.as_f64().ok_or(value)
    }
}

impl Field for u64 {
    const EXPECTED: &str = "a whole number from 0 to below 2^53";

    /// JSON has one kind of number, so `1.0` is `1`.
    fn from_json(value: Value) -> Result<Self, Value> {
        let is_whole = |n: &f64| n.fract() == 0.0 && (0.0..MAX_EXACT as f64).contains(n);
        value.as_f64().filter(is_whole).map(|n| n as u64).ok_or(value)
    }
}

impl Field for u32 {
    const EXPECTED: &str = "a whole number from 0 to below 2^32";

    fn from_json(value: Value) -> Result<Self, Value> {
        u64::from_json(value).and_then(|n| n.try_into().map_err(|_| n.into()))
    }
}

impl Field for String {
    const EXPECTED: &str = "text";

    fn from_json(value: Value) -> Result<Self, Value> {
        match value {
            Value::String(text) => Ok(text),
            other => Err(other),
        }
    }
}

impl Field for Vec<f64> {
    const EXPECTED: &str = "a list of numbers";

    fn from_json(value: Value) -> Result<Self, Value> {
        Self::deserialize(&value).map_err(|_| value)
    }
}

impl Field for serde_json::Map<String, Value> {
    const EXPECTED: &str = "an object";

    fn from_json(value: Value) -> Result<Self, Value> {
        match value {
            Value::Object(map) => Ok(map),
            other => Err(other),
        }
    }
}
