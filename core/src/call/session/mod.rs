//! The whole call: the engine, the agent's playout, the caller's kept audio and the end of their turn.
//!
//! ```
//! use bargein::session::{Command, Session};
//! use bargein::{ActionBuffer, Event, Settings, Transcript};
//!
//! let reply = 907; // any number that the host can find its speech by
//! let mut session = Session::new(Settings::default())?;
//! let mut out = ActionBuffer::default();
//! session.handle(0.0, Event::StepStart { speech: reply, interruptible: None }, &mut out)?;
//! session.handle(200.0, Event::PlayoutStart { speech: reply, interruptible: None }, &mut out)?;
//!
//! session.handle(2000.0, Event::Transcript(Transcript::new(1, "Not Monday.", true)), &mut out)?;
//! let cut = Command::Cut { speech: reply, by_turn: false, opens_turn: true };
//! assert!(out.commands().eq([cut]));
//! // The words wait until the host has discarded the reply's audio.
//! session.handle(2030.0, Event::StepEnd { speech: reply }, &mut out)?;
//! assert!(out.commands().eq([Command::Deliver { transcript: 1 }]));
//! # Ok::<(), bargein::Error>(())
//! ```

mod audio_clock;
mod feed;
mod gate;
mod hold;
mod input;
mod kept;
mod lifetime;
mod model;
mod output;
mod playback;
mod queue;
mod react;
mod remote;
mod route;
mod sequel;
mod settle;
mod setup;
mod shadow;
mod speeches;
mod spoken;
mod steering;
mod survivors;
mod turn_end;
mod turns;
mod unreported;
mod windows;

use self::audio_clock::AudioClock;
use self::gate::Gate;
pub use self::input::Input;
use self::kept::Kept;
use self::lifetime::Lifetime;
use self::output::Output;
use self::playback::Playback;
use self::remote::{Connections, External};
use self::sequel::Sequel;
use self::shadow::Shadow;
use self::speeches::Speeches;
use self::spoken::Spoken;
use self::steering::Steering;
use self::survivors::Survivors;
use self::turn_end::TurnEnd;
use self::turns::Turns;
use self::unreported::Unreported;
use self::windows::Windows;
use crate::api::clock::JUMP_BACK_MS;
pub use crate::api::command::Command;
use crate::api::limits::check_time;
pub use crate::api::session_event::SessionEvent;
pub use crate::api::setup::{Link, Problem, Setup, TurnTaker};
use crate::api::{ActionBuffer, Error, Event, Result, Settings};
use crate::call::metrics::{Counter, Metrics};
use crate::decide::Engine;
use crate::sense::ears::Ears;

/// Sees what a session gives its engine, which is what a call log holds.
pub trait Observer {
    /// The engine takes an event, as [`Engine::handle_observed`] shows it.
    fn event(&mut self, t: f64, event: &Event);

    /// A `take_over` has begun a new engine. The one before it, if any, has had its `close`.
    fn new_engine(&mut self, _settings: &Settings) {}
}

impl<F: FnMut(f64, &Event)> Observer for F {
    fn event(&mut self, t: f64, event: &Event) {
        self(t, event);
    }
}

/// An [`Engine`], and all else that a call needs whatever its host.
///
/// It takes an engine's events, in which a `speech` is any number that the host knows it by, and those
/// of [`SessionEvent`]. It answers with [`Command`]s to carry out. The engine's actions come with
/// them, only to say why.
#[derive(Debug)]
pub struct Session {
    engine: Engine,
    now: f64,
    /// When the engine last had an event.
    engine_time: f64,
    steering: Steering,
    speeches: Speeches,
    lifetime: Lifetime,
    sequel: Option<Sequel>,
    spoken: Spoken,
    survivors: Survivors,
    shadow: Shadow,
    metrics: Metrics,
    output: Output,
    turns: Turns,
    gate: Gate,
    turn_end: TurnEnd,
    audio_clock: AudioClock,
    kept: Option<Box<Kept>>,
    playback: Option<Box<Playback>>,
    /// Room for the agent's audio on its way to the echo test.
    agent_frame: Vec<i16>,
    unreported: Unreported,
    /// What the host has reported, whether or not the engine was listening.
    caller_is_talking: bool,
    vad_is_hushed: bool,
    turn_is_pending: bool,
    /// The host has had an `open_turn` for its latest utterance, and has not ended that turn.
    turn_is_open: bool,

    external: Option<External>,
    connections: Connections,
    windows: Windows,
    /// The engine's request in this call, until the external classifier has it.
    unasked: Option<u64>,
    /// Room for the gateway's news for the engine, and its scores.
    link_news: (Vec<Event<'static>>, Vec<f64>),
}

/// Where one call's results go.
pub(crate) struct Io<'a> {
    out: &'a mut ActionBuffer,
    observer: &'a mut dyn Observer,
}

impl Session {
    /// A session that decides from the start.
    pub fn new(settings: Settings) -> Result<Self> {
        let mut session = Self::standing_aside(settings)?;
        session.steering.begin();
        session.speeches.follow();
        Ok(session)
    }

    /// A session that only keeps track until a `take_over` begins its first engine.
    pub fn standing_aside(settings: Settings) -> Result<Self> {
        Ok(Self {
            engine: Engine::new(settings.clone())?,
            now: 0.0,
            engine_time: 0.0,
            steering: Steering::new(settings),
            speeches: Speeches::default(),
            lifetime: Lifetime::default(),
            sequel: None,
            spoken: Spoken::default(),
            survivors: Survivors::default(),
            shadow: Shadow::default(),
            metrics: Metrics::for_call(),
            output: Output::new(),
            turns: Turns::new(),
            gate: Gate::default(),
            turn_end: TurnEnd::default(),
            audio_clock: AudioClock::default(),
            kept: None,
            playback: None,
            agent_frame: Vec::new(),
            unreported: Unreported::default(),
            caller_is_talking: false,
            vad_is_hushed: false,
            turn_is_pending: false,
            turn_is_open: false,
            external: None,
            connections: Connections::default(),
            windows: Windows::default(),
            unasked: None,
            link_news: Default::default(),
        })
    }

    /// Fires the deadlines due by `t`, takes the event, and replaces the contents of `out` with what
    /// follows. A refusal changes nothing.
    pub fn handle<'a>(
        &mut self,
        t: f64,
        event: impl Into<Input<'a>>,
        out: &mut ActionBuffer,
    ) -> Result<()> {
        self.handle_observed(t, event.into(), out, &mut |_, _: &Event| {})
    }

    /// As [`handle`](Self::handle), and shows `observer` what the engine is given.
    pub fn handle_observed(
        &mut self,
        t: f64,
        input: Input,
        out: &mut ActionBuffer,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        check_time("t", t)?;
        match input {
            Input::Engine(Event::Configure(settings)) if settings.shadow != self.is_shadow() => {
                return Err(Error::FixedSetting { name: "shadow" });
            }
            Input::Engine(Event::Configure(settings)) => settings.validate()?,
            Input::Engine(event) => event.validate(self.engine.settings())?,
            Input::Session(event) => event.validate(self.engine.settings())?,
            Input::Say { .. } => {}
        }
        self.queue_up(input)?;
        let is_deferred = match (input, self.queue_mut()) {
            (Input::Engine(event), Some(queue)) => queue.defer(event)?,
            _ => false,
        };
        // Other events are translated first, by a state that the deadlines may change.
        let goes_straight = self.is_judging()
            && matches!(
                input,
                Input::Engine(Event::PushAudio(_) | Event::AgentAudio(_) | Event::Tick)
            );
        self.run(t, goes_straight, out, observer, |session, io| match input {
            Input::Engine(event) if !is_deferred => session.take(event, io),
            Input::Session(event) => session.take_own(event, io),
            _ => Ok(()),
        })?;
        match input {
            Input::Engine(Event::PushAudio(frame)) if !frame.is_empty() => self.keep(&frame),
            _ => Ok(()),
        }
    }

    /// Does one call's `work`, between the deadlines that are due and all that follows from both.
    #[inline]
    pub(crate) fn run(
        &mut self,
        t: f64,
        goes_straight: bool,
        out: &mut ActionBuffer,
        observer: &mut dyn Observer,
        work: impl FnOnce(&mut Self, &mut Io) -> Result<()>,
    ) -> Result<()> {
        out.clear();
        self.now = t;
        let io = &mut Io { out, observer };
        if !goes_straight && self.engine.next_deadline().is_some_and(|deadline| deadline <= t) {
            self.send(Event::Tick, io)?;
        }
        work(self, io)?;
        if !self.steering.is_closed() {
            self.settle(io)?;
        }
        self.follow_output(io)?;
        self.feed_transport(io);
        if self.is_shadow() {
            io.out.commands.retain(shadow::is_harmless);
        }
        Ok(())
    }

    /// The settings that the host gave, and those that follow from its [`Setup`]. A new `classifier`
    /// or `vad` is in force only from the next `take_over` after a `stand_aside`. A `describe` at a
    /// quiet moment does both for a new `classifier`.
    pub fn settings(&self) -> &Settings {
        &self.steering.settings
    }

    /// The engine that decides now, for a tool that shows a call.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// As [`Engine::clean_audio`]. Give it to the STT or the model in place of the frame.
    pub fn clean_audio(&self) -> Option<&[i16]> {
        self.engine.clean_audio().filter(|_| self.is_steering())
    }

    /// What has happened in the call so far. Whoever runs the audio model adds its health.
    pub fn metrics(&mut self) -> &mut Metrics {
        if self.engine.clean_audio().is_some() {
            self.metrics.flag(Counter::CallsWithEcho);
        }
        &mut self.metrics
    }

    /// As [`Engine::ears`].
    pub fn ears(&mut self) -> Option<&mut Ears> {
        self.engine.ears()
    }

    /// Whether the session is deciding now.
    pub fn is_steering(&self) -> bool {
        self.is_judging() && !self.is_shadow()
    }

    /// Whether its engine follows the call now, to decide or as a shadow.
    pub fn is_judging(&self) -> bool {
        self.steering.is_on()
    }
}

/// Whether a wait has run out. So it has if the host's clock has since jumped back.
fn is_over(since: f64, wait_ms: f64, now: f64) -> bool {
    now >= since + wait_ms || now <= since - JUMP_BACK_MS
}

#[cfg(test)]
mod tests;
