//! Collects the core's `tracing` events, for a binding to pass on once it has let go of every lock.
//! A log callback can then call back into the library.

use std::cell::RefCell;
use std::fmt::{self, Write};
use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering};

use tracing::field::Field;
use tracing::level_filters::LevelFilter;
use tracing::{Event, Level, Metadata, Subscriber, span};

/// More than one call produces. It bounds a thread whose records nobody takes.
const MAX_PENDING: usize = 256;

const FILTERS: [LevelFilter; 6] = [
    LevelFilter::OFF,
    LevelFilter::ERROR,
    LevelFilter::WARN,
    LevelFilter::INFO,
    LevelFilter::DEBUG,
    LevelFilter::TRACE,
];

/// A place in [`FILTERS`]. A lock here could be left held by a fork.
static MAX_LEVEL: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static PENDING: RefCell<Vec<Record>> = const { RefCell::new(Vec::new()) };
}

/// One log line.
#[derive(Debug)]
pub struct Record {
    /// How much it matters.
    pub level: Level,
    /// The message, then its fields as `name=value`. It never holds the caller's words.
    pub text: String,
}

/// Collects events up to this level from now on, unless the process has a subscriber of its own.
pub fn capture(max_level: LevelFilter) {
    static INSTALL: Once = Once::new();
    MAX_LEVEL.store(FILTERS.partition_point(|&filter| filter < max_level), Ordering::Relaxed);
    INSTALL.call_once(|| drop(tracing::subscriber::set_global_default(Collector)));
    tracing::callsite::rebuild_interest_cache();
}

/// Whether this thread has records waiting.
#[inline]
pub fn any_pending() -> bool {
    PENDING.try_with(|pending| !pending.borrow().is_empty()).unwrap_or_default()
}

/// The records of this thread's calls so far.
#[inline]
pub fn take() -> Vec<Record> {
    PENDING.try_with(RefCell::take).unwrap_or_default()
}

fn max_level() -> LevelFilter {
    FILTERS[MAX_LEVEL.load(Ordering::Relaxed)]
}

struct Collector;

impl Subscriber for Collector {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.is_event() && *metadata.level() <= max_level()
    }

    fn max_level_hint(&self) -> Option<LevelFilter> {
        Some(max_level())
    }

    fn event(&self, event: &Event) {
        let mut text = String::new();
        event.record(&mut |field: &Field, value: &dyn fmt::Debug| {
            // Writing to a string cannot fail.
            let _ = match field.name() {
                "message" => write!(text, "{value:?}"),
                name => write!(text, " {name}={value:?}"),
            };
        });
        // A handle that is dropped as its thread ends can log after the list has gone.
        let _ = PENDING.try_with(|pending| {
            let mut pending = pending.borrow_mut();
            if pending.len() < MAX_PENDING {
                pending.push(Record { level: *event.metadata().level(), text });
            }
        });
    }

    // The core opens no spans.
    fn new_span(&self, _: &span::Attributes) -> span::Id {
        span::Id::from_u64(1)
    }
    fn record(&self, _: &span::Id, _: &span::Record) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}
