//! The names of numbered values, as call logs, Python and Node spell them.

use std::ffi::{CStr, CString, c_char};
use std::sync::LazyLock;

use bargein::gateway::DownReason as CoreDownReason;
use bargein::{ErrorCode, Reason as CoreReason, VerdictKind as CoreVerdictKind};

use crate::boundary::infallible;
use crate::pointers::c_string;
use crate::*;

const UNKNOWN: &CStr = c"unknown";

/// Looks a number up among a core enum's values, whose names get their zero byte on first use.
macro_rules! name_in {
    ($enum:ty, $number:expr) => {{
        static NAMES: LazyLock<Vec<(i32, CString)>> = LazyLock::new(|| {
            <$enum>::ALL.iter().map(|&value| (value as i32, c_string(value.name()))).collect()
        });
        let found = infallible(|| NAMES.iter().find(|(number, _)| *number == $number));
        found.map_or(UNKNOWN, |(_, name)| name).as_ptr()
    }};
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn bargein_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// A name such as "invalid_time". Every name function gives "unknown" for a number that has none.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_status_name(status: Status) -> *const c_char {
    if status == BARGEIN_OK { c"ok".as_ptr() } else { name_in!(ErrorCode, status) }
}

/// A name such as "pause".
#[unsafe(no_mangle)]
pub extern "C" fn bargein_action_type_name(action_type: ActionType) -> *const c_char {
    let name = match action_type {
        BARGEIN_ACTION_PAUSE => c"pause",
        BARGEIN_ACTION_RESUME => c"resume",
        BARGEIN_ACTION_INTERRUPT => c"interrupt",
        BARGEIN_ACTION_CLASSIFY => c"classify",
        BARGEIN_ACTION_VERDICT => c"verdict",
        BARGEIN_ACTION_RELEASE => c"release",
        BARGEIN_ACTION_DROP => c"drop",
        BARGEIN_ACTION_FALLBACK => c"fallback",
        BARGEIN_ACTION_DUCK => c"duck",
        BARGEIN_ACTION_PLAYED => c"played",
        BARGEIN_ACTION_TURN => c"turn",
        _ => UNKNOWN,
    };
    name.as_ptr()
}

/// A name such as "false_interruption".
#[unsafe(no_mangle)]
pub extern "C" fn bargein_reason_name(reason: Reason) -> *const c_char {
    name_in!(CoreReason, reason)
}

/// A name such as "backchannel".
#[unsafe(no_mangle)]
pub extern "C" fn bargein_verdict_kind_name(kind: VerdictKind) -> *const c_char {
    name_in!(CoreVerdictKind, kind)
}

/// A name such as "unauthorized".
#[unsafe(no_mangle)]
pub extern "C" fn bargein_down_reason_name(reason: DownReason) -> *const c_char {
    name_in!(CoreDownReason, reason)
}
