//! The one place that decides. Events only change state (`agent`, `user`, `text`); `phases` then reads
//! the whole state and acts on it, so no decision depends on which signal came last.

mod agent;
mod echo_path;
mod inspect;
mod listen;
mod looks;
mod masked;
mod overlap;
mod own_sound;
mod phases;
mod resume;
mod room;
mod screen;
mod stop;
mod text;
mod turn;
mod user;

pub use self::inspect::{SpeechStatus, UtteranceSpan};
use self::own_sound::Channel;
pub(crate) use self::turn::{OpenTurn, PastTurns};
use crate::api::Outbox;
use crate::api::limits::check_time;
use crate::api::{
    Actions, Classifier, Event, Frame, HostDeed, Reason, Result, Settings, VadSource,
};
use crate::decide::held_text::HeldText;
use crate::decide::speech::Speech;
use crate::evidence::agent_text::AgentText;
use crate::evidence::airtime::Airtime;
use crate::evidence::caller::Caller;
use crate::evidence::stt::Stt;
use crate::evidence::surroundings::Surroundings;
use crate::pcm::Intake;
use crate::sense::ears::{Ears, Sound};
use crate::sense::echo::Detector;
use crate::sense::hops::Hops;
use crate::sense::overlap::Overlaps;
use crate::sense::room::{Room, Whose};
use crate::sense::words::{Lexicons, Occasion};

/// Decides, for one call, whether the caller is interrupting and what the agent's audio does about it.
///
/// Pass each [`Event`] to [`handle`](Self::handle) with the time, carry out the actions that come
/// back, and send [`Event::Tick`] at [`next_deadline`](Self::next_deadline). Time is milliseconds on
/// any monotonic clock. Equal input gives equal output, bit for bit, on every machine. Only the echo
/// canceller depends on the platform's maths library.
#[derive(Debug)]
pub struct Engine {
    settings: Settings,
    lexicons: Lexicons,

    speech: Option<Speech>,
    latest_speech: Option<u64>,
    /// The speech that is ducked, and the utterance that it is ducked for.
    ducked: Option<(u64, u64)>,
    /// When a speech ended on a question that has had no turn since.
    asked_at: Option<f64>,
    /// When one ended with no question open, and on what note, if it has had no turn since.
    stated: Option<(f64, Occasion)>,
    /// With no speech: the last one may have asked something, and has had no turn since.
    may_await_answer: bool,
    /// Since when the application has held the agent silent.
    held_since: Option<f64>,
    airtime: Airtime,
    agent_text: AgentText,

    caller: Caller,
    stt: Stt,
    /// The VAD is inside an utterance, even one that the engine has ended.
    vad_is_open: bool,
    /// When the last audio came, while it flows.
    last_audio: Option<f64>,
    /// How long the last frame was, and so how far off the next one is.
    frame_ms: f64,
    #[cfg(feature = "vad")]
    vad: Option<Box<crate::sense::voice::VoiceFinder>>,
    /// These two are taken out while they are in use.
    intake: Option<Intake>,
    listening: Option<Box<(Hops, Room)>>,
    surroundings: Surroundings,
    /// Made by the first frame of the agent's audio.
    echo_detector: Option<Box<Detector>>,
    channel: Channel,
    ears: Option<Box<Ears>>,
    /// When the host's open end-of-turn decision began.
    turn_pending_since: Option<f64>,

    overlaps: Overlaps,
    held: HeldText,
    /// What a log has said of the next transcript.
    logged_finding: Option<String>,

    /// The earliest deadline but the audio stall, which moves with every frame.
    deadline: Option<f64>,
    closed: bool,
    out: Outbox,
}

impl Engine {
    /// An engine for one call. All of its buffers are allocated here, but for those that the first
    /// [`Event::AgentAudio`] needs.
    pub fn new(settings: Settings) -> Result<Self> {
        settings.validate()?;
        #[cfg(not(feature = "vad"))]
        if settings.vad == VadSource::Builtin {
            let (expected, got) = ("host in a build with no vad feature".into(), "builtin".into());
            return Err(crate::api::Error::InvalidSetting { name: "vad", expected, got });
        }
        let mut lexicons = Lexicons::default();
        lexicons.configure(&settings);
        let mut engine = Self {
            lexicons,
            speech: None,
            latest_speech: None,
            ducked: None,
            asked_at: None,
            stated: None,
            may_await_answer: true,
            held_since: None,
            airtime: Airtime::default(),
            agent_text: AgentText::default(),
            caller: Caller::default(),
            stt: Stt::default(),
            vad_is_open: false,
            last_audio: None,
            frame_ms: 0.0,
            #[cfg(feature = "vad")]
            vad: (settings.vad == VadSource::Builtin)
                .then(|| Box::new(crate::sense::voice::VoiceFinder::new())),
            intake: Some(Intake::new()),
            listening: Some(Box::new((Hops::new(), Room::new()))),
            surroundings: Surroundings::default(),
            echo_detector: None,
            channel: Channel::default(),
            ears: None,
            turn_pending_since: None,
            overlaps: match settings.classifier {
                Classifier::External => Overlaps::with_external_classifier(),
                Classifier::Builtin | Classifier::Duration => Overlaps::default(),
            },
            held: HeldText::new(),
            logged_finding: None,
            deadline: None,
            closed: false,
            out: Outbox::new(),
            settings,
        };
        engine.configure_ears();
        Ok(engine)
    }

    /// Fires the deadlines due by `t`, takes the event, and returns what follows from both.
    ///
    /// A time earlier than the last counts as the last. After a step back of 5 s or more, the
    /// engine follows the new clock, and each wait goes on from where it was.
    pub fn handle(&mut self, t: f64, event: Event) -> Result<Actions<'_>> {
        self.handle_observed(t, event, |_, _| {})
    }

    /// As [`handle`](Self::handle), and shows `observe` each event as the engine takes it, with the
    /// time that counted. The findings of the VAD, the room, the echo detector and the ears are among them, and
    /// the agent's audio is not. Giving these events to an engine with `vad: host` repeats the call.
    pub fn handle_observed(
        &mut self,
        t: f64,
        event: Event,
        mut observe: impl FnMut(f64, &Event),
    ) -> Result<Actions<'_>> {
        check_time("t", t)?;
        event.validate(&self.settings)?;
        let t = self.out.begin(t);
        match event {
            _ if self.closed => {}
            Event::AgentAudio(frame) => self.play_to_detector(t, &frame, &mut observe),
            Event::UserStart { .. } | Event::Voice { .. } | Event::UserEnd { .. }
                if self.settings.vad == VadSource::Builtin =>
            {
                self.take(self.tick_time(t), Event::Tick, &mut observe);
            }
            Event::Tick => self.take(self.tick_time(t), event, &mut observe),
            Event::PushAudio(frame) => self.hear(t, &frame, &mut observe),
            _ => self.take(t, event, &mut observe),
        }
        self.take_verdicts(&mut observe);
        Ok(self.overlaps.actions(&self.out))
    }

    /// When to send [`Event::Tick`], if nothing else happens first.
    pub fn next_deadline(&self) -> Option<f64> {
        Some(self.out.clock.to_host(self.after_awaited_audio(self.earliest_deadline()?)))
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    fn earliest_deadline(&self) -> Option<f64> {
        // With `flatten`, the optimiser compares the unset half of a `None`, which valgrind reports.
        self.out.earliest([self.deadline, self.stalls_at()].map(|t| t.unwrap_or(f64::INFINITY)))
    }

    fn take(&mut self, t: f64, event: Event, observe: &mut impl FnMut(f64, &Event)) {
        self.advance(t);
        if let Event::Transcript(transcript) = event
            && let Some(finding) = self.finding_to_log(transcript)
        {
            observe(self.out.clock.to_host(self.out.now), &Event::Reading { finding: &finding });
        }
        observe(self.out.clock.to_host(self.out.now), &event);
        // These two come all the time, and change nothing that a decision reads.
        if !matches!(event, Event::PushAudio(_) | Event::Tick) {
            self.apply(event);
        }
    }

    /// Fires each deadline at its own time, so that the outcome does not depend on when ticks come.
    fn advance(&mut self, t: f64) {
        while let Some(deadline) = self.earliest_deadline().filter(|&deadline| deadline <= t) {
            self.out.advance(deadline);
            self.decide();
        }
        self.out.advance(t);
    }

    fn apply(&mut self, event: Event) {
        match event {
            Event::PushAudio(_) | Event::AgentAudio(_) | Event::Tick => {
                unreachable!("these change nothing that a decision reads")
            }
            Event::Close => return self.close(),
            // Beside a shadow, it is the host's own handling of an interruption.
            Event::HostDid { .. } if self.settings.shadow => return,
            Event::HostDid { what } => {
                self.held_since = (what == HostDeed::Pause).then_some(self.out.now);
            }
            Event::Reading { finding } => return self.logged_finding = Some(finding.into()),
            Event::StepStart { speech, interruptible } => self.step_start(speech, interruptible),
            Event::PlayoutStart { speech, interruptible } => {
                self.playout_start(speech, interruptible)
            }
            Event::PlayoutEnd { speech } => {
                self.with_speech(speech, |speech, _| speech.end_playout())
            }
            Event::StepEnd { speech } => {
                self.with_speech(speech, |speech, out| speech.end_step(Reason::StepEnd, out));
            }
            Event::SpeechEnd { speech } => self.speech_end(speech),
            Event::SetInterruptible { speech, interruptible } => {
                self.with_speech(speech, |speech, _| speech.interruptible = interruptible);
            }
            Event::AgentText { speech, text } => self.add_agent_text(speech, text),
            Event::TextPlace { speech, place_ms } => self.place_text(speech, place_ms),
            Event::Rewind { speech, by_ms } => {
                let heard = self.airtime.heard_at(self.out.now);
                self.with_speech(speech, |speech, _| speech.rewind(by_ms, heard));
            }
            Event::PlayoutPosition { speech, heard_ms } => {
                return self.place_playout(speech, heard_ms);
            }
            Event::UserStart { ago_ms } => self.user_start(ago_ms),
            Event::Voice { voiced } => self.voice(voiced),
            Event::UserEnd { ago_ms } => self.user_end(ago_ms),
            Event::Transcript(mut transcript) => {
                transcript.end_ms = transcript.end_ms.map(|end| self.out.clock.to_steady(end));
                self.transcript(&transcript);
            }
            Event::Echo { only, ago_ms } => self.echo(only, ago_ms),
            Event::Whose { caller, other, room, ago_ms } => {
                self.whose(Whose { caller, echo: 0.0, other, room }, ago_ms);
            }
            Event::Sound { words, no_speech, ago_ms } => {
                self.sound(Sound { words, no_speech }, ago_ms)
            }
            Event::Keypad { .. } => self.keypad(),
            Event::ExpectAnswer { speech } => self.expect_answer(speech),
            Event::TurnPending => self.turn_pending_since = Some(self.out.now),
            Event::TurnDecline => self.turn_decline(),
            Event::TurnCommit => self.turn_commit(),
            Event::ClassifierUp => self.overlaps.link_up(&mut self.out),
            Event::ClassifierDown => self.overlaps.link_down(&mut self.out),
            Event::ClassifierResult(answer) => {
                self.overlaps.answered(&answer, &self.settings, &mut self.out);
            }
            Event::Configure(settings) => self.configure(settings),
        }
        self.decide();
    }

    fn push_audio(&mut self, frame: &Frame, samples: &[i16]) {
        if frame.is_empty() {
            return;
        }
        (self.last_audio, self.frame_ms) = (Some(self.out.now), frame.duration_ms());
        let is_heard = self.speech.as_ref().is_some_and(|speech| speech.first_sound().is_some());
        if is_heard && self.overlaps.push_audio(samples, &self.settings, &mut self.out) {
            self.schedule();
        }
    }

    fn configure(&mut self, settings: &Settings) {
        if self.settings.has_stt && !settings.has_stt {
            self.write_off_wordless_sounds();
        }
        self.settings.clone_from(settings);
        self.lexicons.configure(settings);
        self.configure_ears();
        if !settings.echo_detection {
            self.stop_detecting_echo();
        }
        if !self.follows_room() {
            self.stop_following_room();
        }
        self.rejudge_without_acting();
    }

    fn close(&mut self) {
        self.end_speech(Reason::Close);
        self.duck_under_caller();
        (self.deadline, self.last_audio, self.closed) = (None, None, true);
    }
}
