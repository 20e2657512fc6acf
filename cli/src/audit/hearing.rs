//! What happened on a call: when each side spoke, and what the engine makes of each overlap.

use std::path::Path;

use anyhow::{Result, ensure};
use bargein::{Event, Settings};

use super::calls::{Call, Kind};
use crate::driver::Driver;
use crate::ears::Listening;
use crate::logged_call::LoggedCall;
use crate::recording::voices::{Span, Voices, joined};
use crate::recording::{Channel, Source};
use crate::story::{Ending, Item, Moment, Moments, Story};
use crate::transcript::{Cues, Finals};

/// The agent has stopped once it is silent for this long. Its own pauses are shorter.
const AGENT_GAP_MS: f64 = 700.0;
/// The caller's sounds are one stretch of talk if less than this divides them.
pub const CALLER_GAP_MS: f64 = 1200.0;
/// By this long after the caller stops, the engine has made up its mind.
const SETTLED_MS: f64 = 3000.0;

pub struct Heard {
    /// The recorded agent's turns.
    pub agent: Vec<Span>,
    /// The caller's stretches of talk.
    pub caller: Vec<Span>,
    pub moments: Vec<Moment>,
    pub length_ms: f64,
    /// Whether each of the agent's stops is known to be a cut or not, as it is in a call log.
    pub knows_endings: bool,
    pub audio: Option<Source>,
}

pub fn hear(call: &Call, settings: &[Settings; 2]) -> Result<Heard> {
    match &call.kind {
        Kind::Log(path) => hear_log(path),
        Kind::Recording(source, stem) => hear_recording(source, stem, settings),
    }
}

fn hear_log(path: &Path) -> Result<Heard> {
    let mut call = LoggedCall::open(path)?;
    let header = call.log.header.clone();
    let mut driver =
        Driver::new(header.settings.clone(), Moments::new(call.story(&header.settings)))?;
    call.play(&mut driver)?;
    let (gathered, mut agent, mut caller) = (driver.listener.finish(), Vec::new(), Vec::new());
    for item in gathered.voices {
        match item {
            Item::Agent { from, to, ending, .. } => {
                agent.push(Span { from, to, is_cut: ending != Ending::ByHost })
            }
            Item::Caller { from, to } => caller.push(Span { from, to, is_cut: false }),
            _ => {}
        }
    }
    let file = header.playback.or(header.audio).map(|name| call.log.beside(&name));
    Ok(Heard {
        agent,
        caller: joined(&caller, CALLER_GAP_MS),
        moments: gathered.moments,
        length_ms: f64::INFINITY,
        knows_endings: true,
        audio: file.filter(|file| file.is_file()).map(|file| Source {
            file,
            agent_file: None,
            caller: Channel::Left,
        }),
    })
}

fn hear_recording(source: &Source, stem: &Path, settings: &[Settings; 2]) -> Result<Heard> {
    let (sides, name) = (source.open()?, source.file.display());
    ensure!(
        sides.has_agent(),
        "{name}: it has one channel, so the caller cannot be told from the agent"
    );
    let cues = Cues::beside(source, stem)?;
    let voices = Voices::of(sides)?;
    ensure!(voices.length_ms > 0.0, "{name}: it holds no audio");
    ensure!(!voices.are_one_sound(), "{name}: both channels hold the same sound");
    ensure!(
        !voices.agent.is_empty(),
        "{name}: there is no speech on the agent's channel; see --caller"
    );

    let settings = &settings[usize::from(cues.is_some())];
    let finals = cues.map(|cues| cues.of_caller(&voices)).unwrap_or_default();
    let (agent, caller) =
        (joined(&voices.agent, AGENT_GAP_MS), joined(&voices.caller, CALLER_GAP_MS));
    let moments = judge(source, settings, finals, &agent, &caller)?;
    Ok(Heard {
        agent,
        caller,
        moments,
        length_ms: voices.length_ms,
        knows_endings: false,
        audio: Some(source.clone()),
    })
}

/// The recorded agent may have stopped for nothing, so the engine's speech goes on until the overlap
/// has been judged.
fn judge(
    source: &Source,
    settings: &Settings,
    mut finals: Finals,
    agent: &[Span],
    caller: &[Span],
) -> Result<Vec<Moment>> {
    let mut driver =
        Driver::new(settings.clone(), Moments::new(Story::new(settings.clone(), Some(0.0))))?;
    driver.ears = settings.ears.then(Listening::start).transpose()?;
    let (mut sides, mut speech, mut turn_from, mut open_until) =
        (source.open()?.quietly(), 0, None, 0.0);
    while let Some(both) = sides.next()? {
        let t = both.end_ms;
        finals.send_until(t, |t, event| driver.send(t, event))?;
        let (turn, talk) = (span_at(agent, t), span_at(caller, t));
        if let Some(talk) = talk.filter(|_| turn.is_some()) {
            open_until = talk.to + SETTLED_MS;
        }
        let is_new_turn = turn.is_some_and(|turn| turn_from.replace(turn.from) != Some(turn.from));
        match (turn, driver.engine().speech_status()) {
            (Some(_), None) if is_new_turn || talk.is_none() => {
                speech += 1;
                if talk.is_none() {
                    driver.send(t, Event::TurnCommit)?;
                }
                driver.send(t, Event::PlayoutStart { speech, interruptible: None })?;
            }
            (None, Some(_)) if t >= open_until => driver.send(t, Event::SpeechEnd { speech })?,
            _ => {}
        }
        if let Some(sound) = &both.agent {
            driver.send(t, Event::AgentAudio(sound.frame()))?;
        }
        driver.send(t, Event::PushAudio(both.caller.frame()))?;
    }
    finals.send_until(f64::INFINITY, |t, event| driver.send(t, event))?;
    driver.run_until(f64::INFINITY)?;
    Ok(driver.listener.finish().moments)
}

pub fn span_at(spans: &[Span], t: f64) -> Option<&Span> {
    spans.get(spans.partition_point(|span| span.to < t)).filter(|span| span.from <= t)
}
