//! The host that a recording lacks. It gives a session the recorded agent's turns as speeches.
//!
//! It knows one thing that a live host cannot: an agent that fell silent during a pause gave way.

use anyhow::Result;
use bargein::session::{Command, Session};
use bargein::{ActionBuffer, Event, Settings};

use crate::driver::{Listener, tell};
use crate::ears::Listening;
use crate::recording::Both;
use crate::report::Report;

/// The handle of whichever turn the recorded agent is in.
const AGENT: u64 = 1;
const TALKED_ON: &str = "The caller talked for long enough to have taken the turn.";
const GAVE_WAY: &str = "The recorded agent fell silent, so the turn was the caller's.";

pub struct StandIn<'a> {
    pub report: Report<'a>,
    session: Session,
    ears: Option<Listening>,
    out: ActionBuffer,
    now: f64,
    /// Whether the recording has the agent in a turn, whatever the session has done about it.
    agent_is_talking: bool,
    is_paused: bool,
    turn_has_ended: bool,
}

impl<'a> StandIn<'a> {
    pub fn new(settings: Settings, mut report: Report<'a>) -> Result<Self> {
        report.story.explain_commit(TALKED_ON);
        Ok(Self {
            report,
            ears: settings.ears.then(Listening::start).transpose()?,
            session: Session::new(settings)?,
            out: ActionBuffer::default(),
            now: 0.0,
            agent_is_talking: false,
            is_paused: false,
            turn_has_ended: false,
        })
    }

    /// The recorded agent starts or stops talking.
    pub fn agent_turn(&mut self, t: f64, is_talking: bool) -> Result<()> {
        self.advance(t)?;
        if is_talking {
            self.settle_pause()?;
            self.start_speech()?;
        }
        self.agent_is_talking = is_talking;
        self.follow_agent()
    }

    /// One of the transcript's finals comes.
    pub fn read(&mut self, t: f64, transcript: Event) -> Result<()> {
        self.advance(t.max(self.now))?;
        self.send(transcript)?;
        self.follow_agent()
    }

    pub fn hear(&mut self, both: &Both) -> Result<()> {
        self.advance(both.end_ms)?;
        if let Some(agent) = &both.agent {
            self.send(Event::AgentAudio(agent.frame()))?;
        }
        self.send(Event::PushAudio(both.caller.frame()))?;
        self.ears.as_ref().map_or(Ok(()), |ears| ears.serve(self.session.ears()))?;
        self.follow_agent()
    }

    pub fn finish(mut self) -> Result<()> {
        self.settle_pause()?;
        self.send(Event::Close)?;
        self.report.finish()
    }

    /// Brings the session's speech into line with the recording.
    fn follow_agent(&mut self) -> Result<()> {
        let engine = self.session.engine();
        let is_quiet = engine.utterances().all(|utterance| utterance.end_ms.is_some());
        // A session that expects an STT ends no turns.
        let may_speak = self.turn_has_ended || (is_quiet && engine.settings().has_stt);
        match (self.agent_is_talking, engine.speech_status().is_some()) {
            // What the recorded agent goes on to say after an interruption is its next speech.
            (true, false) if may_speak => self.start_speech(),
            (false, true) if !self.is_paused => self.send(Event::SpeechEnd { speech: AGENT }),
            // With a transcript, its words or the timeout settle the pause.
            (false, true) if is_quiet && !engine.pause_is_turn() && !engine.settings().has_stt => {
                self.settle_pause()
            }
            _ => Ok(()),
        }
    }

    /// The recording leaves a pause no time to run its course.
    fn settle_pause(&mut self) -> Result<()> {
        if self.session.engine().pause_is_turn() {
            self.send(Event::TurnCommit)?;
        } else if self.is_paused && !self.agent_is_talking {
            self.report.story.explain_commit(GAVE_WAY);
            self.send(Event::TurnCommit)?;
            self.report.story.explain_commit(TALKED_ON);
        }
        Ok(())
    }

    fn start_speech(&mut self) -> Result<()> {
        self.send(Event::SpeechEnd { speech: AGENT })?;
        self.turn_has_ended = false;
        self.send(Event::PlayoutStart { speech: AGENT, interruptible: None })
    }

    /// Fires each deadline up to `t` at its own time, as a live host's timer would.
    fn advance(&mut self, t: f64) -> Result<()> {
        while let Some(deadline) = self.session.next_deadline().filter(|&deadline| deadline <= t) {
            self.now = deadline.max(self.now);
            self.send(Event::Tick)?;
        }
        self.now = t;
        Ok(())
    }

    fn send(&mut self, event: Event) -> Result<()> {
        let Self { session, out, report, now, .. } = self;
        let mut observer = |t, event: &Event| report.event(t, event);
        session.handle_observed(*now, event.into(), out, &mut observer)?;
        for command in out.commands() {
            match command {
                Command::PauseOutput => self.is_paused = true,
                Command::ResumeOutput => self.is_paused = false,
                Command::EndTurn => self.turn_has_ended = true,
                _ => {}
            }
        }
        tell(report, session.engine(), out)
    }
}
