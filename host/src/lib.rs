//! What the bindings share: the parts that need a thread, a lock or a disk.

mod record;

pub use record::*;
