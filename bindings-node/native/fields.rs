//! JavaScript values as Rust ones, with errors that name the argument.

use bargein::limits::{MAX_PROBABILITIES, MAX_TEXT_BYTES};
use bargein::{Encoding, Error};
use napi::bindgen_prelude::*;
use napi::{JsString, ValueType};

use crate::{Attempt, Failure};

/// One named argument or field.
#[derive(Clone, Copy)]
pub struct Value<'env> {
    name: &'static str,
    value: Unknown<'env>,
}

impl<'env> Value<'env> {
    #[inline]
    pub fn new(name: &'static str, value: Unknown<'env>) -> Self {
        Self { name, value }
    }

    #[inline]
    pub fn optional<T>(self, read: impl FnOnce(Self) -> Attempt<T>) -> Attempt<Option<T>> {
        match self.value.get_type()? {
            ValueType::Undefined | ValueType::Null => Ok(None),
            _ => read(self).map(Some),
        }
    }

    #[inline]
    pub fn number(self) -> Attempt<f64> {
        self.convert("a number")
    }

    #[inline]
    pub fn whole<T: TryFrom<u64>>(self) -> Attempt<T> {
        let number = self.number()?;
        let exact = Some(number as u64).filter(|&whole| whole as f64 == number);
        let expected = "a whole number from 0 to its limit";
        let refusal = || Error::invalid_argument(self.name, expected, number).into();
        exact.and_then(|whole| T::try_from(whole).ok()).ok_or_else(refusal)
    }

    pub fn flag(self) -> Attempt<bool> {
        self.convert("true or false")
    }

    /// Node's own conversion to UTF-8 would hide a lone surrogate, so this goes by way of UTF-16.
    pub fn text(self) -> Attempt<String> {
        let (name, text, limit) = (self.name, self.string()?, MAX_TEXT_BYTES);
        if text.utf16_len()? > limit {
            return Err(
                Error::TooLarge { name, unit: "bytes", limit, got: text.utf8_len()? }.into()
            );
        }
        text.into_utf16()?.as_str().map_err(|_| Error::InvalidText { name }.into())
    }

    pub fn string(self) -> Attempt<JsString<'env>> {
        match self.value.get_type()? {
            ValueType::String => self.convert("a string"),
            _ => Err(self.refuse("a string")),
        }
    }

    pub fn encoding(self) -> Attempt<Encoding> {
        let name = self.text()?;
        Encoding::from_name(&name).ok_or_else(|| {
            let expected = format!("one of {}", Encoding::NAMES.join(", "));
            Error::invalid_argument(self.name, expected, format!("{name:?}")).into()
        })
    }

    #[inline]
    pub fn typed_array(self) -> Attempt<TypedArray<'env>> {
        self.convert("an Int16Array, a Float32Array or a Buffer")
    }

    pub fn scores(self) -> Attempt<Vec<f64>> {
        self.items(MAX_PROBABILITIES, Self::number)
    }

    /// The items of an array or a typed array.
    pub fn items<T>(self, limit: usize, read: impl Fn(Self) -> Attempt<T>) -> Attempt<Vec<T>> {
        if !(self.value.is_array()? || self.value.is_typedarray()?) {
            return Err(self.refuse("an array"));
        }
        let (name, array) = (self.name, self.convert::<Object>("an array")?);
        let got: u32 = array.get_named_property("length")?;
        if got as usize > limit {
            return Err(Error::TooLarge { name, unit: "entries", limit, got: got as usize }.into());
        }
        (0..got).map(|index| read(Self::new(name, array.get_element(index)?))).collect()
    }

    /// The value's type, for a message.
    pub fn describe(self) -> String {
        match self.value.get_type() {
            Ok(ValueType::Undefined) => "undefined".into(),
            Ok(ValueType::Null) => "null".into(),
            Ok(kind) => format!("this {kind}").to_lowercase(),
            Err(_) => "this value".into(),
        }
    }

    #[inline]
    fn convert<T: FromNapiValue>(self, expected: &str) -> Attempt<T> {
        T::from_unknown(self.value).map_err(|_| self.refuse(expected))
    }

    #[cold]
    pub fn refuse(self, expected: &str) -> Failure {
        Error::invalid_argument(self.name, expected, self.describe()).into()
    }
}

/// An object of fields, which may be absent.
pub struct Fields<'env> {
    object: Option<Object<'env>>,
    known: Vec<&'static str>,
}

impl<'env> Fields<'env> {
    pub fn of(value: Unknown<'env>) -> Attempt<Self> {
        let object =
            Value::new("the fields", value).optional(|fields| match value.get_type()? {
                ValueType::Object => fields.convert("an object"),
                _ => Err(fields.refuse("an object")),
            })?;
        Ok(Self { object, known: Vec::new() })
    }

    pub fn keys(&self) -> Attempt<Vec<String>> {
        Ok(self.object.as_ref().map(Object::keys).transpose()?.unwrap_or_default())
    }

    /// The value under a key, even `undefined`.
    pub fn get(&self, key: &str) -> Attempt<Option<Unknown<'env>>> {
        Ok(self
            .object
            .as_ref()
            .map(|object| object.get_named_property_unchecked(key))
            .transpose()?)
    }

    pub fn optional<T>(
        &mut self,
        name: &'static str,
        read: impl FnOnce(Value<'env>) -> Attempt<T>,
    ) -> Attempt<Option<T>> {
        self.known.push(name);
        self.get(name)?.map_or(Ok(None), |value| Value::new(name, value).optional(read))
    }

    pub fn required<T>(
        &mut self,
        name: &'static str,
        read: impl FnOnce(Value<'env>) -> Attempt<T>,
    ) -> Attempt<T> {
        self.optional(name, read)?
            .ok_or_else(|| Error::invalid_argument(name, "given", "left out").into())
    }

    /// Refuses any field that was not read, so that `ago_ms` for `agoMs` does not pass in silence.
    pub fn finish(self) -> Attempt<()> {
        let Some(stray) = self.keys()?.into_iter().find(|key| !self.known.contains(&key.as_str()))
        else {
            return Ok(());
        };
        let expected = format!("one of [{}]", self.known.join(", "));
        Err(Error::invalid_argument("each field", expected, format!("{stray:?}")).into())
    }
}
