//! Settings by name.

use std::ffi::c_char;

use bargein::limits::MAX_PHRASES;
use bargein::{Result, SettingValue};

use crate::boundary::{Status, create, destroy, status};
use crate::pointers::{required, slice, string};

/// Values for some settings. The others keep their defaults, or in a `configure` stay as they are.
#[derive(Debug, Default)]
pub struct Settings {
    changes: Vec<(String, SettingValue)>,
}

impl Settings {
    pub(crate) fn changes(settings: Option<&Self>) -> Result<Vec<(String, SettingValue)>> {
        Ok(required("settings", settings)?.changes.clone())
    }

    pub(crate) fn over_defaults(settings: Option<&Self>) -> Result<bargein::Settings> {
        let changes = settings.map(|settings| settings.changes.clone());
        bargein_host::changed(bargein::Settings::default(), changes.unwrap_or_default())
    }
}

/// Makes an empty set of settings.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_settings_new(out: Option<&mut *mut Settings>) -> Status {
    create(out, || Ok(Settings::default()))
}

/// Frees settings. Whatever was given them has its own copy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bargein_settings_free(settings: *mut Settings) {
    unsafe { destroy(settings) }
}

/// Sets a switch, such as "has_stt".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bargein_settings_set_bool(
    settings: Option<&mut Settings>,
    name: *const c_char,
    value: bool,
) -> Status {
    unsafe { set(settings, name, |_| Ok(value.into())) }
}

/// Sets a number, such as "min_words" or "max_wait_ms".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bargein_settings_set_number(
    settings: Option<&mut Settings>,
    name: *const c_char,
    value: f64,
) -> Status {
    unsafe { set(settings, name, |_| Ok(value.into())) }
}

/// Sets text or a choice, such as "language" or "classifier".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bargein_settings_set_text(
    settings: Option<&mut Settings>,
    name: *const c_char,
    value: *const c_char,
) -> Status {
    unsafe { set(settings, name, |name| string(name, value).map(SettingValue::from)) }
}

/// Sets a list of words or phrases, such as "stop_words".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bargein_settings_set_list(
    settings: Option<&mut Settings>,
    name: *const c_char,
    phrases: *const *const c_char,
    len: usize,
) -> Status {
    let list = |name| {
        let phrases = unsafe { slice(name, phrases, len, MAX_PHRASES) }?.iter();
        let phrases = phrases.map(|&phrase| unsafe { string(name, phrase) }.map(String::from));
        phrases.collect::<Result<_>>().map(SettingValue::List)
    };
    unsafe { set(settings, name, list) }
}

/// Sets an optional setting, such as "threshold", to no value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bargein_settings_unset(
    settings: Option<&mut Settings>,
    name: *const c_char,
) -> Status {
    unsafe { set(settings, name, |_| Ok(SettingValue::Unset)) }
}

unsafe fn set(
    settings: Option<&mut Settings>,
    name: *const c_char,
    value: impl FnOnce(&'static str) -> Result<SettingValue>,
) -> Status {
    status(|| {
        let changes = &mut required("settings", settings)?.changes;
        let name = bargein::Settings::info(unsafe { string("name", name) }?)?.name;
        let value = value(name)?;
        // A trial, so that the error comes from the call that caused it.
        bargein::Settings::default().set(name, value.clone())?;
        changes.retain(|(earlier, _)| earlier != name);
        changes.push((name.into(), value));
        Ok(())
    })
}
