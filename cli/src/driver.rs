//! An engine on a virtual clock.

use anyhow::Result;
use bargein::{Action, Engine, Event, Settings};

/// Follows a call: the events that the engine takes, and then the actions that come of them.
pub trait Listener {
    fn event(&mut self, _t: f64, _event: &Event) {}

    fn action(&mut self, action: &Action) -> Result<()>;

    /// There are no more actions for the events so far.
    fn settle(&mut self) -> Result<()> {
        Ok(())
    }
}

impl<A: Listener, B: Listener> Listener for (A, B) {
    fn event(&mut self, t: f64, event: &Event) {
        self.0.event(t, event);
        self.1.event(t, event);
    }

    fn action(&mut self, action: &Action) -> Result<()> {
        self.0.action(action).and_then(|()| self.1.action(action))
    }

    fn settle(&mut self) -> Result<()> {
        self.0.settle().and_then(|()| self.1.settle())
    }
}

/// For a call that nobody follows.
impl Listener for () {
    fn action(&mut self, _: &Action) -> Result<()> {
        Ok(())
    }
}

pub struct Driver<L> {
    engine: Engine,
    pub listener: L,
}

impl<L: Listener> Driver<L> {
    pub fn new(settings: Settings, listener: L) -> Result<Self> {
        Ok(Self { engine: Engine::new(settings)?, listener })
    }

    pub fn settings(&self) -> &Settings {
        self.engine.settings()
    }

    pub fn send(&mut self, t: f64, event: Event) -> Result<()> {
        self.run_until(t)?;
        self.handle(t, event)
    }

    /// Fires each deadline up to `t` at its own time, as a live host's timer would.
    pub fn run_until(&mut self, t: f64) -> Result<()> {
        while let Some(deadline) = self.engine.next_deadline().filter(|&deadline| deadline <= t) {
            self.handle(deadline, Event::Tick)?;
        }
        Ok(())
    }

    fn handle(&mut self, t: f64, event: Event) -> Result<()> {
        let Self { engine, listener } = self;
        for action in engine.handle_observed(t, event, |t, event| listener.event(t, event))? {
            listener.action(&action)?;
        }
        listener.settle()
    }
}
