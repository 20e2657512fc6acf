//! Settings as keywords, and as a dictionary.

use bargein::{Error, Result, SettingValue, Settings};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyString};

use crate::report::conclude;

pub type Keywords<'a, 'py> = &'a Bound<'py, PyDict>;

pub fn changes(py: Python, keywords: Option<Keywords>) -> PyResult<Vec<(String, SettingValue)>> {
    let read = |(name, value): (Bound<PyAny>, Bound<PyAny>)| {
        let name = name.to_string();
        let value = setting_value(&name, &value)?;
        Ok((name, value))
    };
    conclude(py, keywords.into_iter().flatten().map(read).collect())
}

pub fn from_keywords(py: Python, keywords: Option<Keywords>) -> PyResult<Settings> {
    conclude(py, bargein_host::changed(Settings::default(), changes(py, keywords)?))
}

pub fn to_dict<'py>(py: Python<'py>, settings: &Settings) -> PyResult<Bound<'py, PyDict>> {
    let dict = PyDict::new(py);
    for info in Settings::ALL {
        let is_whole = matches!(info.kind, bargein::SettingKind::WholeNumber { .. });
        let value = match conclude(py, settings.get(info.name))? {
            SettingValue::Bool(value) => value.into_py_any(py)?,
            SettingValue::Number(value) if is_whole => (value as u64).into_py_any(py)?,
            SettingValue::Number(value) => value.into_py_any(py)?,
            SettingValue::Text(value) => value.into_py_any(py)?,
            SettingValue::List(value) => value.into_py_any(py)?,
            _ => py.None(),
        };
        dict.set_item(info.name, value)?;
    }
    Ok(dict)
}

fn setting_value(name: &str, value: &Bound<PyAny>) -> Result<SettingValue> {
    let info = Settings::info(name)?;
    if value.is_none() {
        Ok(SettingValue::Unset)
    } else if let Ok(flag) = value.cast::<PyBool>() {
        Ok(flag.is_true().into())
    } else if let Ok(text) = value.cast::<PyString>() {
        text.to_str().map(Into::into).map_err(|_| Error::InvalidText { name: info.name })
    } else if let Ok(number) = value.extract::<f64>() {
        Ok(number.into())
    } else {
        let entries = value.try_iter().and_then(|entries| {
            // One past the limit is enough for the core to refuse, even of an endless iterator.
            let entries = entries.take(bargein::limits::MAX_PHRASES + 1);
            entries.map(|entry| entry?.extract::<String>()).collect()
        });
        entries
            .map(SettingValue::List)
            .map_err(|_| info.refuse(format!("this {}", value.get_type())))
    }
}
