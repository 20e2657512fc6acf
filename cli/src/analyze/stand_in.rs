//! The host that a recording lacks.
//!
//! With no words, the engine can only pause; it takes a host's end-of-turn decision to make that an
//! interruption. This one commits the turn if the caller talks at length, or if the recorded agent
//! gave way.

use anyhow::Result;
use bargein::{Action, ActionKind, Event, Frame, Settings};

use crate::driver::{Driver, Listener};
use crate::report::Report;

/// No cough or run of acknowledgements has this much voice.
const TURN_MS: f64 = 1500.0;
/// How long after the caller's last utterance was seen to end that their turn is over.
const ENDPOINT_MS: f64 = 500.0;

pub struct StandIn<'a> {
    driver: Driver<(Seen, Report<'a>)>,
    now: f64,
    speeches: u64,
    /// Whether the recording has the agent in a turn, whatever the engine has done about it.
    agent_is_talking: bool,
    is_pending: bool,
}

/// What a host knows from the events and actions so far.
#[derive(Default)]
struct Seen {
    has_speech: bool,
    is_paused: bool,
    paused_at: f64,
    talking_since: Option<f64>,
    unvoiced_since: Option<f64>,
    stopped_at: Option<f64>,
    /// The caller's finished utterances, from the one that caused the pause.
    voiced_ms: f64,
}

impl<'a> StandIn<'a> {
    pub fn new(settings: Settings, report: Report<'a>) -> Result<Self> {
        let driver = Driver::new(settings, (Seen::default(), report))?;
        Ok(Self { driver, now: 0.0, speeches: 0, agent_is_talking: false, is_pending: false })
    }

    pub fn report(&mut self) -> &mut Report<'a> {
        &mut self.driver.listener.1
    }

    /// The recorded agent starts or stops talking.
    pub fn agent_turn(&mut self, t: f64, is_talking: bool) -> Result<()> {
        self.advance(t)?;
        if is_talking {
            self.commit_if_turn()?;
            self.start_speech()?;
        } else if !self.seen().is_paused {
            self.driver.listener.0.has_speech = false;
            self.send(Event::SpeechEnd { speech: self.speeches })?;
        }
        self.agent_is_talking = is_talking;
        Ok(())
    }

    pub fn hear(&mut self, t: f64, frame: Frame) -> Result<()> {
        self.advance(t)?;
        self.send(Event::PushAudio(frame))?;
        let is_turn = self.turn_cause().is_some();
        if is_turn != std::mem::replace(&mut self.is_pending, is_turn) {
            self.send(if is_turn { Event::TurnPending } else { Event::TurnDecline })?;
        }
        let Seen { talking_since, stopped_at, paused_at, .. } = *self.seen();
        let is_quiet = talking_since.is_none() && stopped_at.is_none_or(|at| at + ENDPOINT_MS <= t);
        // The engine would give up on a monologue that brings no words, and resume.
        if is_quiet || paused_at + self.driver.settings().max_wait_ms / 2.0 <= t {
            self.commit_if_turn()?;
        }
        // What the recorded agent goes on to say after an interruption is its next speech.
        if is_quiet && self.agent_is_talking && !self.seen().has_speech {
            self.start_speech()?;
        }
        if !self.agent_is_talking && self.seen().has_speech {
            self.agent_turn(t, false)?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        self.commit_if_turn()?;
        self.send(Event::Close)?;
        self.driver.listener.1.finish()
    }

    fn turn_cause(&self) -> Option<&'static str> {
        let seen = Some(self.seen()).filter(|seen| seen.is_paused)?;
        let going_ms = seen.talking_since.map_or(0.0, |onset| seen.last_voiced(self.now) - onset);
        if seen.voiced_ms + going_ms >= TURN_MS {
            Some("The caller talked for long enough to have taken the turn.")
        } else {
            (!self.agent_is_talking)
                .then_some("The recorded agent fell silent, so the turn was the caller's.")
        }
    }

    fn commit_if_turn(&mut self) -> Result<()> {
        let Some(cause) = self.turn_cause() else { return Ok(()) };
        self.report().story.explain_commit(cause);
        self.is_pending = false;
        self.send(Event::TurnCommit)
    }

    fn start_speech(&mut self) -> Result<()> {
        self.speeches += 1;
        self.driver.listener.0.has_speech = true;
        self.send(Event::PlayoutStart { speech: self.speeches, interruptible: None })
    }

    fn seen(&self) -> &Seen {
        &self.driver.listener.0
    }

    fn advance(&mut self, t: f64) -> Result<()> {
        self.now = t;
        self.driver.run_until(t)
    }

    fn send(&mut self, event: Event) -> Result<()> {
        self.driver.send(self.now, event)
    }
}

impl Seen {
    fn last_voiced(&self, now: f64) -> f64 {
        self.unvoiced_since.unwrap_or(now)
    }
}

impl Listener for Seen {
    fn event(&mut self, t: f64, event: &Event) {
        match *event {
            Event::UserStart { ago_ms } => {
                (self.talking_since, self.unvoiced_since) = (Some(t - ago_ms), None);
                if !self.is_paused {
                    self.voiced_ms = 0.0;
                }
            }
            Event::Voice { voiced } => self.unvoiced_since = (!voiced).then_some(t),
            Event::UserEnd { ago_ms } => {
                self.voiced_ms += self.talking_since.take().map_or(0.0, |onset| t - ago_ms - onset);
                self.stopped_at = Some(t);
            }
            _ => {}
        }
    }

    fn action(&mut self, action: &Action) -> Result<()> {
        match action.kind {
            ActionKind::Pause { .. } => (self.is_paused, self.paused_at) = (true, action.t),
            ActionKind::Resume { .. } => self.is_paused = false,
            ActionKind::Interrupt { .. } => (self.is_paused, self.has_speech) = (false, false),
            _ => {}
        }
        Ok(())
    }
}
