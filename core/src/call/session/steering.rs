//! Taking a call over and standing aside, and the settings that each engine of a call gets.

use super::setup::Chosen;
use super::{Io, Link, Problem, Session, Setup};
use crate::api::{Event, Result, Settings};
use crate::decide::Engine;
use crate::sense::gateway::GatewayEvent;

#[derive(Debug, Clone, Copy, PartialEq)]
enum State {
    /// No engine has begun.
    Waiting,
    Steering,
    Aside,
    Closed,
}

#[derive(Debug)]
pub(super) struct Steering {
    state: State,
    /// As the host gave them, with what follows from its setup.
    pub settings: Settings,
    pub setup: Setup,
    /// Until the host gives a setup, no setting follows from it.
    pub is_described: bool,
    pub chosen: Chosen,
    pub advised: Vec<Problem>,
    /// The call's first agent sound.
    first_sound: Option<f64>,
    /// How much of the warm-up had passed when this engine first heard the agent.
    warmed_ms: Option<f64>,
}

impl Steering {
    pub fn new(settings: Settings) -> Self {
        let mut chosen = Chosen::default();
        chosen.note(&Settings::default(), &settings);
        Self {
            state: State::Waiting,
            settings,
            setup: Setup::default(),
            is_described: false,
            chosen,
            advised: Vec::new(),
            first_sound: None,
            warmed_ms: None,
        }
    }

    pub fn begin(&mut self) {
        self.state = State::Steering;
    }

    pub fn is_on(&self) -> bool {
        self.state == State::Steering
    }

    pub fn is_closed(&self) -> bool {
        self.state == State::Closed
    }

    pub fn note_sound(&mut self, now: f64) {
        self.first_sound.get_or_insert(now);
    }
}

impl Session {
    pub(super) fn take_over(&mut self, link: Option<Link>, io: &mut Io) -> Result<()> {
        let was = self.steering.state;
        let can_go_on = self.engine.settings().validate_change(self.settings()).is_ok();
        if was == State::Waiting || (was == State::Aside && !can_go_on) {
            let engine = Engine::new(self.settings().clone())?;
            self.close_engine(io)?;
            (self.engine, self.steering.warmed_ms) = (engine, None);
            self.turn_end = Default::default();
            io.observer.new_engine(self.engine.settings());
        }
        self.steering.begin();
        if let Some(link) = link {
            self.open_link(link, io)?;
        }
        if was != State::Steering {
            self.apply_settings(io)?;
            let events = self.speeches.follow();
            self.send_all(events, io)?;
            if self.caller_is_talking {
                self.send(Event::UserStart { ago_ms: 0.0 }, io)?;
            }
        }
        Ok(())
    }

    pub(super) fn stand_aside(&mut self, io: &mut Io) -> Result<()> {
        if !self.is_judging() {
            return Ok(());
        }
        let events = self.speeches.stop_following();
        self.send_all(events, io)?;
        self.hand_over(io);
        if self.caller_is_talking {
            self.send(Event::UserEnd { ago_ms: 0.0 }, io)?;
        }
        if self.turn_is_pending {
            self.send(Event::TurnDecline, io)?;
        }
        self.let_go(State::Aside, io);
        Ok(())
    }

    pub(super) fn close(&mut self, io: &mut Io) -> Result<()> {
        self.close_engine(io)?;
        self.hand_over(io);
        self.output.hold(false);
        self.let_go(State::Closed, io);
        Ok(())
    }

    pub(super) fn configure(&mut self, settings: &Settings, io: &mut Io) -> Result<()> {
        let Steering { settings: own, setup, is_described, chosen, .. } = &mut self.steering;
        chosen.note(own, settings);
        own.clone_from(settings);
        if *is_described {
            setup.fill_in(own, chosen);
        }
        if let Some(playback) = &mut self.playback {
            playback.playout.configure(own)?;
        }
        if self.is_judging() { self.apply_settings(io) } else { Ok(()) }
    }

    /// The warm-up is once a call, and an engine counts it from the first sound that it hears itself.
    pub(super) fn shorten_warm_up(&mut self, io: &mut Io) -> Result<()> {
        if self.steering.warmed_ms.is_some() {
            return Ok(());
        }
        let first_sound = self.steering.first_sound.unwrap_or(self.now);
        self.steering.warmed_ms = Some((self.now - first_sound).max(0.0));
        self.apply_settings(io)
    }

    pub(super) fn apply_settings(&mut self, io: &mut Io) -> Result<()> {
        let (mut settings, in_force) = (self.settings().clone(), self.engine.settings());
        (settings.classifier, settings.vad) = (in_force.classifier, in_force.vad);
        let warmed_ms = self.steering.warmed_ms.unwrap_or(0.0);
        settings.echo_warmup_ms = (settings.echo_warmup_ms - warmed_ms).max(0.0);
        // By the end of a pause, such a host could no longer make a turn of the talk that caused it.
        let Setup { model_listens, turns_need_voice, .. } = self.steering.setup;
        settings.can_pause &= settings.has_stt || model_listens || !turns_need_voice;
        if settings != *in_force {
            self.send(Event::Configure(&settings), io)?;
            self.tell_gateway(Some(GatewayEvent::Configure(&settings)), io)?;
        }
        Ok(())
    }

    fn close_engine(&mut self, io: &mut Io) -> Result<()> {
        if self.steering.state != State::Waiting {
            self.send(Event::Close, io)?;
        }
        self.close_link(io)
    }

    /// Whoever comes next must find the output playing, even in the middle of a cut.
    fn let_go(&mut self, state: State, io: &mut Io) {
        self.steering.state = state;
        self.output.end_pause();
        self.output.let_go(self.speeches.step(), &mut io.out.commands);
    }
}
