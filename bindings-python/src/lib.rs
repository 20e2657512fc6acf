//! `bargein._native`. Its documentation is in `_native.pyi`, where editors find it.
//!
//! No Python code runs under a lock, so a lock is never wanted by a thread that its holder waits for.

mod actions;
mod arguments;
mod audio;
mod call;
mod gateway;
mod report;
mod settings;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;
    use tracing::level_filters::LevelFilter;

    #[pymodule_export]
    use crate::call::EngineBase;
    #[pymodule_export]
    use crate::gateway::Gateway;

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        // Decisions are rare enough to collect them all, so `logging` can change levels at any time.
        bargein_host::logs::capture(LevelFilter::DEBUG);
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}
