//! One log through two engines in step: one as it was, and one under other settings.

use std::collections::VecDeque;

use anyhow::Result;
use bargein::{Action, ActionKind, Event, Settings};

use crate::driver::{Driver, Listener};
use crate::flags::{Override, overridden};
use crate::logged_call::Player;

pub const CAVEAT: &str = "A rerun cannot know how the caller, or the agent, would have reacted: \
                          each still does what the log says.";

pub struct Rerun<'a, B, A> {
    before: Driver<(Requests, B)>,
    after: Driver<(Requests, A)>,
    overrides: &'a [Override],
}

impl<'a, B: Listener, A: Listener> Rerun<'a, B, A> {
    pub fn new(logged: &Settings, overrides: &'a [Override], before: B, after: A) -> Result<Self> {
        Ok(Self {
            before: Driver::new(logged.clone(), (Requests::default(), before))?,
            after: Driver::new(overridden(logged, overrides)?, (Requests::default(), after))?,
            overrides,
        })
    }

    pub fn listeners(&mut self) -> (&mut B, &mut A) {
        (&mut self.before.listener.1, &mut self.after.listener.1)
    }

    pub fn into_listeners(self) -> (B, A) {
        (self.before.listener.1, self.after.listener.1)
    }

    /// Other settings make other requests, so the log's numbers no longer fit. An answer goes to
    /// the rerun's request for about the same audio.
    fn renumber(&self, request: u64) -> Option<u64> {
        let (asked_at, _) = self.before.listener.0.0.iter().rfind(|(_, id)| *id == request)?;
        let distance = |(t, _): &&(f64, u64)| (t - asked_at).abs();
        let asked = self.after.listener.0.0.iter();
        let near = asked.filter(|asked| distance(asked) < self.after.settings().interval_ms);
        let by_number = |(_, id): &&(f64, u64)| id.abs_diff(request);
        near.min_by(|a, b| {
            distance(a).total_cmp(&distance(b)).then(by_number(a).cmp(&by_number(b)))
        })
        .map(|&(_, id)| id)
    }
}

impl<B: Listener, A: Listener> Player for Rerun<'_, B, A> {
    fn logged_settings(&self) -> &Settings {
        self.before.settings()
    }

    fn send(&mut self, t: f64, event: Event) -> Result<()> {
        self.before.send(t, event)?;
        match event {
            Event::Configure(logged) => {
                self.after.send(t, Event::Configure(&overridden(logged, self.overrides)?))
            }
            Event::ClassifierResult(mut answer) => match self.renumber(answer.request) {
                Some(request) => {
                    answer.request = request;
                    self.after.send(t, Event::ClassifierResult(answer))
                }
                None => self.after.send(t, Event::Tick),
            },
            _ => self.after.send(t, event),
        }
    }

    fn run_out(&mut self) -> Result<()> {
        self.before.run_out().and_then(|()| self.after.run_out())
    }
}

/// The time and number of the latest classify actions.
#[derive(Default)]
struct Requests(VecDeque<(f64, u64)>);

impl Listener for Requests {
    fn action(&mut self, action: &Action) -> Result<()> {
        const REMEMBERED: usize = 1024;
        if let ActionKind::Classify { request, .. } = action.kind {
            if self.0.len() == REMEMBERED {
                self.0.pop_front();
            }
            self.0.push_back((action.t, request));
        }
        Ok(())
    }
}
