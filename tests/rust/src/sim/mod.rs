//! Deterministic simulation. A [`Call`] is a plain list of events, so it can be generated, enumerated,
//! shrunk and written as a call log. [`Harness`] checks the invariants after each one.

mod delivery;
mod enumerate;
mod framework;
mod harness;
mod invariants;
mod liveness;
mod props;
mod world;

use std::fmt;
use std::ops::Range;

use bargein::log::{Header, Writer};
use bargein::{Actions, Event, Settings};

pub use self::enumerate::enumerate;
use self::harness::Harness;

/// A broken invariant, by its number in `docs/reliability.md`.
#[derive(Debug, Clone, PartialEq)]
pub struct Violation {
    pub invariant: u8,
    pub what: String,
}

type Checked<T = ()> = Result<T, Violation>;

macro_rules! require {
    ($invariant:literal, $holds:expr, $($what:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err($crate::sim::Violation { invariant: $invariant, what: format!($($what)+) });
        }
    };
}
use require;

#[derive(Debug, Clone)]
pub struct Call {
    settings: &'static Settings,
    events: Vec<Sent>,
}

#[derive(Debug, Clone, Copy)]
struct Sent {
    t: f64,
    event: Event<'static>,
    /// The requests made before it. With this, an answer keeps its aim when earlier events are cut.
    requests_before: u64,
}

/// A violation, and the smallest call found that still shows it.
#[derive(Debug)]
pub struct Failure {
    pub violation: Violation,
    pub call: Call,
}

/// Plays one call for each seed. Returns the number of events.
pub fn simulate(seeds: Range<u64>) -> Result<u64, Failure> {
    seeds
        .map(|seed| {
            let (call, outcome) = world::play(seed);
            let outcome = outcome.and_then(|()| framework::drive(&call));
            outcome.map(|()| call.events.len() as u64).map_err(|violation| call.shrink(violation))
        })
        .sum()
}

impl Call {
    fn new(settings: &'static Settings) -> Self {
        Self { settings, events: Vec::new() }
    }

    /// Adds an event, and gives it to the harness that has had the earlier ones.
    fn send<'a>(
        &mut self,
        harness: &'a mut Harness,
        t: f64,
        event: Event<'static>,
    ) -> Checked<Actions<'a>> {
        self.events.push(Sent { t, event, requests_before: harness.newest_request() });
        harness.step(t, event)
    }

    /// Plays the call again, and forgets whatever follows a violation.
    fn check(&mut self) -> Checked {
        let mut harness = Harness::new(self.settings);
        for Sent { t, mut event, requests_before } in std::mem::take(&mut self.events) {
            if let Event::ClassifierResult(answer) = &mut event {
                answer.request =
                    (answer.request + harness.newest_request()).saturating_sub(requests_before);
            }
            self.send(&mut harness, t, event).map(drop)?;
        }
        harness.finish()?;
        framework::drive(self)
    }

    /// Takes out ever smaller runs of events for as long as the same invariant still breaks.
    fn shrink(mut self, mut violation: Violation) -> Failure {
        let mut run = self.events.len().div_ceil(2);
        while run > 0 {
            let (before, mut start) = (self.events.len(), 0);
            while start < self.events.len() {
                let mut shorter = self.clone();
                shorter.events.drain(start..(start + run).min(self.events.len()));
                match shorter.check() {
                    Err(found) if found.invariant == violation.invariant => {
                        (self, violation) = (shorter, found)
                    }
                    _ => start += run,
                }
            }
            if self.events.len() == before {
                run /= 2;
            }
        }
        Failure { violation, call: self }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut log = Vec::new();
        let mut writer = Writer::new(&Header::new(self.call.settings.clone()), &mut log);
        for Sent { t, event, .. } in &self.call.events {
            writer.write(*t, event, &mut log);
        }
        let Violation { invariant, what } = &self.violation;
        writeln!(f, "invariant {invariant} is broken: {what}")?;
        write!(f, "`bargein replay` plays this call log:\n{}", String::from_utf8_lossy(&log))
    }
}
