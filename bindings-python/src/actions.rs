//! Actions become the dataclasses of `bargein.actions`.

use bargein::{Action, ActionKind, Actions};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyTuple};

/// Calls a dataclass of a module in the package, which is looked up once.
macro_rules! build {
    ($py:expr, $module:literal, $class:literal, $arguments:expr) => {{
        static CLASS: pyo3::sync::PyOnceLock<Py<pyo3::types::PyType>> =
            pyo3::sync::PyOnceLock::new();
        CLASS.import($py, concat!("bargein.", $module), $class)?.call1($arguments)?
    }};
}
pub(crate) use build;

#[inline]
pub fn to_list<'py>(py: Python<'py>, actions: Actions) -> PyResult<Bound<'py, PyList>> {
    let list = PyList::empty(py);
    for action in actions {
        list.append(to_object(py, action)?)?;
    }
    Ok(list)
}

#[inline(never)]
fn to_object<'py>(py: Python<'py>, action: Action) -> PyResult<Bound<'py, PyAny>> {
    let (t, reason) = (action.t, action.reason.name());
    Ok(match action.kind {
        ActionKind::Pause { speech, .. } => build!(py, "actions", "Pause", (t, reason, speech)),
        ActionKind::Resume { speech, audible, .. } => {
            build!(py, "actions", "Resume", (t, reason, speech, audible))
        }
        ActionKind::Interrupt { speech, heard_ms, .. } => {
            build!(py, "actions", "Interrupt", (t, reason, speech, heard_ms))
        }
        ActionKind::Classify { request, overlap, audio, .. } => {
            let audio = PyBytes::new(py, bytemuck::cast_slice(audio));
            build!(py, "actions", "Classify", (t, reason, request, overlap, audio))
        }
        ActionKind::Verdict(v) => {
            let scores = PyTuple::new(py, v.probabilities)?;
            let overlap = (t, reason, v.overlap, v.kind.name(), v.start_ms, v.end_ms, v.requests);
            let answer = (
                v.request,
                v.round_trip_ms,
                v.prediction_ms,
                v.detection_delay_ms,
                v.probability,
                scores,
            );
            // Rust tuples convert only up to twelve fields.
            let fields = overlap.into_pyobject(py)?.add(answer)?.cast_into::<PyTuple>()?;
            build!(py, "actions", "Verdict", fields)
        }
        ActionKind::Release { transcript, .. } => {
            build!(py, "actions", "Release", (t, reason, transcript))
        }
        ActionKind::Drop { transcript, .. } => {
            build!(py, "actions", "Drop", (t, reason, transcript))
        }
        ActionKind::Fallback { active, .. } => {
            build!(py, "actions", "Fallback", (t, reason, active))
        }
        other => return Err(crate::report::unknown_action(py, other.name())),
    })
}
