//! A whole call for a host with no framework.

use super::metrics::Metrics;
use super::session::{Command, Input, Session, SessionEvent};
use crate::api::limits::check_time;
use crate::api::{
    ActionBuffer, ActionKind, Encoding, Error, Event, Frame, Reason, Result, Samples, Settings,
};
use crate::pcm::{Chunk, Splicer};
use crate::sense::ears::Ears;

/// Something that a [`Line`] is told.
#[derive(Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum LineInput<'a> {
    /// More of a speech, as [`Playout::say`](crate::Playout::say) takes it.
    Say { speech: u64, audio: Frame<'a>, text: &'a str },
    /// The same, as [`Playout::say_bytes`](crate::Playout::say_bytes) takes it.
    SayBytes { speech: u64, audio: Chunk<'a>, text: &'a str },
    /// A word's place in a speech, as [`Playout::word`](crate::Playout::word) takes it.
    Word { speech: u64, text: &'a str, start_ms: f64 },
    /// No more of this speech is coming.
    Finish { speech: u64 },
    /// The host itself stops the agent, and discards all that is queued.
    Clear,
    /// The caller's audio up to now, in the wire's format.
    Hear(&'a [u8]),
    /// Fill this with the audio to send now, in the wire's format.
    Play(&'a mut [u8]),
    /// One of an engine's events. The line works out those about the agent's sound, and refuses them.
    Event(Event<'a>),
    /// One of a session's events about the agent's audio, such as `pause`.
    Session(SessionEvent<'a>),
}

impl<'a> From<Input<'a>> for LineInput<'a> {
    fn from(input: Input<'a>) -> Self {
        match input {
            Input::Engine(event) => Self::Event(event),
            Input::Session(event) => Self::Session(event),
            Input::Say { speech, audio, text } => Self::SayBytes { speech, audio, text },
        }
    }
}

/// A [`Session`] on a wire of mono audio, whose frames the host trades with it.
///
/// Pauses, resumes and ducks are carried out by the time that their actions come back. What is left
/// for the host is to stop its TTS at an `interrupt`, and to answer each `release` or, with no STT,
/// each `turn`. Playing a frame is also the time passing, so it needs no timer.
///
/// ```
/// use bargein::{ActionBuffer, Encoding, Frame, Line, LineInput, Samples, Settings};
///
/// let mut line = Line::new(8000, Encoding::MuLaw, Settings::default())?;
/// let (mut actions, mut frame) = (ActionBuffer::default(), vec![0; line.frame_bytes(20.0)?]);
/// let audio = Frame::new(Samples::S16(&[0; 24_000]), 24_000, 1)?;
/// line.handle(0.0, LineInput::Say { speech: 1, audio, text: "Hello." }, &mut actions)?;
/// line.handle(0.0, LineInput::Finish { speech: 1 }, &mut actions)?;
///
/// // Every 20 ms:
/// line.handle(20.0, LineInput::Hear(&[0xff; 160]), &mut actions)?;
/// line.handle(20.0, LineInput::Play(&mut frame), &mut actions)?;
/// # Ok::<(), bargein::Error>(())
/// ```
#[derive(Debug)]
pub struct Line {
    session: Session,
    rate: u32,
    encoding: Encoding,
    /// Aligns the caller's audio.
    splicer: Splicer,
    is_closed: bool,
}

impl Line {
    /// A line whose wire carries mono audio at this rate and in this encoding, both ways. Set `vad` to
    /// `builtin` unless the host has a VAD.
    pub fn new(rate: u32, encoding: Encoding, settings: Settings) -> Result<Self> {
        let session = Session::pulled(rate, settings)?;
        Ok(Self { session, rate, encoding, splicer: Splicer::default(), is_closed: false })
    }

    /// Takes an input at time `t`, and replaces the contents of `out` with what follows. A refusal
    /// changes nothing.
    pub fn handle(&mut self, t: f64, input: LineInput, out: &mut ActionBuffer) -> Result<()> {
        self.handle_observed(t, input, out, &mut |_, _| {})
    }

    /// As [`handle`](Self::handle), and shows `observe` what the engine is given, which is what a call
    /// log holds.
    pub fn handle_observed(
        &mut self,
        t: f64,
        input: LineInput,
        out: &mut ActionBuffer,
        mut observe: &mut dyn FnMut(f64, &Event),
    ) -> Result<()> {
        check_time("t", t)?;
        let Self { session, rate, encoding, splicer, is_closed } = self;
        let mut send = |session: &mut Session, input: Input| {
            session.handle_observed(t, input, out, &mut observe)
        };
        match input {
            LineInput::Play(bytes) => {
                let len = encoding.samples_in(bytes.len())?;
                Frame::new(Samples::Silence(len), *rate, 1)?;
                session.run(t, false, out, &mut observe, |session, io| {
                    session.pull(len, |frame| encoding.encode(frame, bytes), io)
                })?;
            }
            _ if *is_closed => out.clear(),
            LineInput::Hear(payload) => {
                encoding.samples_in(payload.len())?;
                let chunk = Chunk::new(payload, *encoding, *rate, 1)?;
                splicer.splice(0, chunk, |&frame| send(session, Event::PushAudio(frame).into()))?;
            }
            LineInput::Say { speech, audio, text } => {
                session.playout_mut()?.say(speech, &audio, text)?;
                session.run(t, false, out, &mut observe, |_, _| Ok(()))?;
            }
            LineInput::SayBytes { speech, audio, text } => {
                send(session, Input::Say { speech, audio, text })?;
            }
            LineInput::Word { speech, text, start_ms } => {
                send(session, SessionEvent::Word { speech, text, start_ms }.into())?;
            }
            LineInput::Finish { speech } => send(session, SessionEvent::Finish { speech }.into())?,
            LineInput::Clear => send(session, SessionEvent::Clear.into())?,
            LineInput::Session(event) => send(session, check_own(event)?.into())?,
            LineInput::Event(event) => {
                send(session, check(event, session.settings())?.into())?;
                if let Event::Close = event {
                    *is_closed = true;
                    session.playout_mut()?.cut();
                }
            }
        }
        if session.is_shadow() {
            hide_decisions(t, out);
        }
        // The session has carried them out.
        out.commands.clear();
        Ok(())
    }

    /// The size of a frame that lasts `ms`, to the nearest sample.
    pub fn frame_bytes(&self, ms: f64) -> Result<usize> {
        Ok(self.session.playout()?.frame_len(ms)? * self.encoding.width())
    }

    /// The wire's sample rate and encoding.
    pub fn format(&self) -> (u32, Encoding) {
        (self.rate, self.encoding)
    }

    /// When to send [`Event::Tick`], for a host that is not playing frames.
    pub fn next_deadline(&self) -> Option<f64> {
        self.session.next_deadline()
    }

    /// How much of the agent's audio waits to be played.
    pub fn queued_ms(&self) -> f64 {
        self.session.playout().map_or(0.0, |playout| playout.queued_ms())
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        self.session.settings()
    }

    /// As [`Session::clean_audio`].
    pub fn clean_audio(&self) -> Option<&[i16]> {
        self.session.clean_audio()
    }

    /// As [`Session::metrics`].
    pub fn metrics(&mut self) -> &mut Metrics {
        self.session.metrics()
    }

    /// As [`Session::ears`].
    pub fn ears(&mut self) -> Option<&mut Ears> {
        self.session.ears()
    }
}

/// A line's host acts on actions, so a shadow's are only in its log, and all text is released at once.
fn hide_decisions(t: f64, out: &mut ActionBuffer) {
    out.queue.retain(|action| {
        matches!(action.kind, ActionKind::Played { .. } | ActionKind::Turn { .. })
    });
    let commands = std::mem::take(&mut out.commands);
    for command in commands.iter() {
        if let Command::Deliver { transcript } = command {
            out.push(t, ActionKind::Release { transcript }, Reason::Application);
        }
    }
    out.commands = commands;
}

fn check<'a>(event: Event<'a>, settings: &Settings) -> Result<Event<'a>> {
    match event {
        Event::StepStart { .. }
        | Event::PlayoutStart { .. }
        | Event::PlayoutEnd { .. }
        | Event::StepEnd { .. }
        | Event::SpeechEnd { .. }
        | Event::AgentText { .. }
        | Event::TextPlace { .. }
        | Event::Rewind { .. }
        | Event::PlayoutPosition { .. }
        | Event::AgentAudio(_)
        | Event::PushAudio(_) => Err(refuse(event.name())),
        _ => event.validate(settings).map(|()| event),
    }
}

fn check_own(event: SessionEvent<'_>) -> Result<SessionEvent<'_>> {
    match event {
        SessionEvent::Word { .. }
        | SessionEvent::Finish { .. }
        | SessionEvent::Clear
        | SessionEvent::Survive { .. }
        | SessionEvent::Pause
        | SessionEvent::Resume => Ok(event),
        _ => Err(refuse(event.name())),
    }
}

fn refuse(name: &str) -> Error {
    let expected = "one that a line does not work out from say, play and hear";
    Error::invalid_argument("the event", expected, name)
}
