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
mod input;
mod kept;
mod lifetime;
mod model;
mod output;
mod playback;
mod queue;
mod react;
mod remote;
mod sequel;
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
use self::playback::{Outlet, Playback};
use self::remote::{Connections, External};
use self::sequel::Sequel;
use self::shadow::Shadow;
use self::speeches::{Events, Speeches};
use self::spoken::Spoken;
use self::steering::Steering;
use self::survivors::Survivors;
use self::turn_end::TurnEnd;
use self::turns::Turns;
use self::unreported::Unreported;
use self::windows::Windows;
use crate::api::clock::JUMP_BACK_MS;
pub use crate::api::command::Command;
use crate::api::limits::{MAX_EXACT, check_time};
pub use crate::api::session_event::SessionEvent;
pub use crate::api::setup::{Link, Problem, Setup, TurnTaker};
use crate::api::{ActionBuffer, Error, Event, HostDeed, Result, Settings, Transcript};
use crate::call::metrics::{Counter, Metrics};
use crate::decide::Engine;
use crate::sense::ears::Ears;

/// The longest that a host may take to discard a cut speech's audio.
const CUT_WAIT_MS: f64 = 5000.0;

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

    /// When to send [`Event::Tick`], if nothing else happens first.
    pub fn next_deadline(&self) -> Option<f64> {
        let deciding = [
            self.engine.next_deadline(),
            self.cut_at().map(|cut_at| cut_at + CUT_WAIT_MS),
            self.turn_end.deadline,
            self.lifetime.deadline(),
            self.sequel.and_then(Sequel::deadline),
            self.survivors.deadline(),
            self.silence_to_bear().map(|(since, wait_ms)| since + wait_ms),
            self.external.as_ref().and_then(External::deadline),
        ];
        let feeding = match self.playback.as_deref() {
            Some(Playback { outlet: Outlet::Fed(feed), .. }) => feed.deadline,
            _ => None,
        };
        let deciding = deciding.into_iter().flatten().filter(|_| !self.steering.is_closed());
        deciding.chain(feeding).filter(|&t| t < MAX_EXACT as f64).reduce(f64::min)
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

    fn take(&mut self, event: Event, io: &mut Io) -> Result<()> {
        if self.steering.is_closed() {
            return Ok(());
        }
        if matches!(event, Event::UserEnd { .. }) && !std::mem::take(&mut self.caller_is_talking) {
            return Ok(());
        }
        if self.waits_for_audio(&event) || self.withholds_turn(&event) {
            return Ok(());
        }
        self.unreported.follow(self.now, &event);
        match event {
            Event::PushAudio(frame) => {
                self.report_played_audio(io)?;
                if self.steering.setup.vad_ends_late && self.caller_is_talking && self.is_judging()
                {
                    return self.send_and_find_breaks(frame, io);
                }
            }
            Event::TextPlace { speech, place_ms } => {
                let event = Event::TextPlace { speech, place_ms: self.said_before_ms() + place_ms };
                let events = self.speeches.translate(event).unwrap_or_default();
                return self.send_all(events, io);
            }
            Event::Close => return self.close(io),
            Event::Configure(settings) => return self.configure(settings, io),
            Event::UserStart { .. } => (self.caller_is_talking, self.turn_is_open) = (true, false),
            Event::TurnPending => self.turn_is_pending = true,
            Event::TurnCommit => {
                (self.turn_is_pending, self.turn_is_open) = (false, false);
                // The reply to this turn has begun, and a commit would stop it.
                if self.steering.setup.commits_late && self.speeches.agent_has_floor() {
                    self.close_turn(self.open_turn(), io);
                } else if self.is_judging() {
                    self.commit_turn(io)?;
                }
                return Ok(());
            }
            Event::TurnDecline if !std::mem::take(&mut self.turn_is_pending) => return Ok(()),
            Event::Transcript(mut transcript) if self.is_judging() => {
                let on_host_clock = |end_ms| self.audio_clock.host_time(end_ms, self.now);
                let segment_end = self.unreported.take_segment_end();
                transcript.end_ms = transcript.end_ms.and_then(on_host_clock).or(segment_end);
                if self.model_takes_turns_by_sound() {
                    transcript.end_ms.get_or_insert(self.model_heard_until());
                }
                self.turns.hold(transcript.id, transcript.is_final);
                if self.is_shadow() {
                    self.output.release(transcript.id);
                    self.output.let_go(self.speeches.step(), &mut io.out.commands);
                }
                return self.send(Event::Transcript(transcript), io);
            }
            Event::Transcript(transcript) => self.output.release(transcript.id),
            Event::ClassifierUp | Event::ClassifierDown => return self.send(event, io),
            _ => {
                if let Some(events) = self.speeches.translate(event) {
                    return self.take_speech_event(event, events, io);
                }
            }
        }
        if self.is_judging() { self.send(event, io) } else { Ok(()) }
    }

    fn take_speech_event(&mut self, event: Event, translated: Events, io: &mut Io) -> Result<()> {
        if let Event::SpeechEnd { speech } = event {
            self.survivors.unmark(speech);
        }
        if let Event::PlayoutStart { .. } = event {
            self.steering.note_sound(self.now);
            if self.output.is_paused() {
                // A framework shows the agent as speaking at its first frame, paused or not.
                self.output.show_state(self.speeches.step(), &mut io.out.commands);
            }
        }
        self.send_all(translated, io)
    }

    fn take_own(&mut self, event: SessionEvent, io: &mut Io) -> Result<()> {
        self.take_playback_event(event, io)?;
        match event {
            _ if self.steering.is_closed() => {}
            SessionEvent::Describe(setup) => return self.describe(setup, io),
            SessionEvent::TakeOver { link } => return self.take_over(link, io),
            SessionEvent::StandAside => return self.stand_aside(io),
            SessionEvent::SpeechCut { speech } => {
                self.watch_host_cut(io)?;
                let events = self.speeches.cut_by_host(speech, self.now);
                return self.send_all(events, io);
            }
            SessionEvent::SpeechStall { speech } => self.lifetime.stall(speech, self.now),
            SessionEvent::SpeechFollows => self.expect_sequel(),
            SessionEvent::Tools { running } => self.lifetime.count_tools(running, self.now),
            SessionEvent::Survive { speech, survives } => self.mark_to_survive(speech, survives),
            SessionEvent::SttClock { start_ms } => self.audio_clock.set_start(start_ms),
            SessionEvent::SttSegment { is_overtaken } if self.is_judging() => {
                self.unreported.expect_segment(is_overtaken);
            }
            SessionEvent::SttSegment { .. } => {}
            // With an STT, these words would count twice.
            SessionEvent::ModelText { .. } if self.settings().has_stt || !self.is_judging() => {}
            SessionEvent::ModelText { id, text } => {
                return self.take(Event::Transcript(Transcript::new(id, text, true)), io);
            }
            SessionEvent::TurnOffer => self.weigh_offer(io),
            SessionEvent::Pause => return self.hold_output(true, io),
            SessionEvent::Resume => return self.hold_output(false, io),
            _ => return self.hear_link(event, io),
        }
        Ok(())
    }

    /// The engine takes the application's pause for a gap in the agent's sound, and holds no text in it.
    fn hold_output(&mut self, is_held: bool, io: &mut Io) -> Result<()> {
        if self.output.hold(is_held) {
            let step = self.speeches.step().copied();
            if is_held {
                self.output.stop(step.as_ref(), &mut io.out.commands);
            }
            let what = if is_held { HostDeed::Pause } else { HostDeed::Resume };
            self.send_all(self.is_judging().then_some(Event::HostDid { what }), io)?;
            let is_sounding = step.is_some_and(|step| step.is_sounding) && !self.is_shadow();
            if let Some(speech) = self.speeches.number().filter(|_| is_sounding) {
                let start = Event::PlayoutStart { speech, interruptible: None };
                self.send_all([if is_held { Event::PlayoutEnd { speech } } else { start }], io)?;
            }
        }
        Ok(())
    }

    /// Does what waits for no particular event.
    #[inline]
    fn settle(&mut self, io: &mut Io) -> Result<()> {
        if self.cut_at().is_some_and(|cut_at| is_over(cut_at, CUT_WAIT_MS, self.now)) {
            tracing::warn!(
                "a speech that was cut has had no step_end; the call goes on without it"
            );
            let events = self.speeches.abandon_step();
            self.send_all(events, io)?;
        }
        self.follow_queue(io)?;
        if self.silence_to_bear().is_some_and(|(since, wait_ms)| is_over(since, wait_ms, self.now))
        {
            let events = self.speeches.lapse();
            self.send_all(events, io)?;
        }
        self.give_up_on_sequel(io)?;
        self.end_turn_if_over(io)?;
        self.output.settle(self.speeches.step(), &mut io.out.commands);
        self.follow_lifetime(io)?;
        self.bring_back_survivor(io);
        self.follow_queue(io)?;
        if self.is_shadow() {
            self.follow_host(io)?;
        }
        self.move_gate(io)?;
        self.advance_link(io)?;
        self.output.settle(self.speeches.step(), &mut io.out.commands);
        self.hush_vad(io);
        let is_unopposed = self.caller_is_talking && !self.speeches.agent_has_floor();
        if self.steering.setup.turns_need_voice && is_unopposed && !self.turn_is_open {
            self.turn_is_open = true;
            io.out.commands.push(Command::OpenTurn);
        }
        Ok(())
    }

    #[inline]
    fn hush_vad(&mut self, io: &mut Io) {
        let hushed = self.engine.hears_only_room()
            && (self.vad_is_hushed || (self.caller_is_talking && self.engine.room_fools_vad()))
            && self.is_steering();
        if std::mem::replace(&mut self.vad_is_hushed, hushed) != hushed {
            io.out.commands.push(Command::HushVad { hushed });
        }
    }

    fn cut_at(&self) -> Option<f64> {
        self.speeches.step()?.cut_at
    }
}

/// Whether a wait has run out. So it has if the host's clock has since jumped back.
fn is_over(since: f64, wait_ms: f64, now: f64) -> bool {
    now >= since + wait_ms || now <= since - JUMP_BACK_MS
}

#[cfg(test)]
mod tests;
