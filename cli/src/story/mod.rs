//! Retells a call's events and actions as what a person would say happened. It decides nothing, and
//! keeps only what is still open.

mod agent;
mod caller;
mod item;
mod moments;
mod summary;

use std::collections::VecDeque;

use anyhow::Result;
use bargein::{Action, ActionKind, Event, Reason, Settings};

use self::agent::Agent;
use self::caller::Caller;
pub use self::item::{Act, Fate, Item, Moment, Outcome, Step, Text};
use self::moments::{Cue, OpenMoment};
pub use self::summary::{Figure, Summary};
use crate::driver::Listener;

pub struct Story {
    settings: Settings,
    /// The host's time at the start of the call.
    start: Option<f64>,
    now: f64,
    /// When something other than a timer last happened.
    length: f64,
    agent: Agent,
    caller: Caller,
    held: VecDeque<(u64, Text)>,
    is_turn_pending: bool,
    cue: Cue,
    open: Option<OpenMoment>,
    /// Why the host commits turns, where that is known.
    commit_cause: Option<&'static str>,
    done: Vec<Item>,
}

impl Story {
    /// With no `start`, the call starts at its first event.
    pub fn new(settings: Settings, start: Option<f64>) -> Self {
        Self {
            settings,
            start,
            now: 0.0,
            length: 0.0,
            agent: Agent::default(),
            caller: Caller::default(),
            held: VecDeque::new(),
            is_turn_pending: false,
            cue: Cue::Time,
            open: None,
            commit_cause: None,
            done: Vec::new(),
        }
    }

    /// The parts that have been finished since the last time.
    pub fn take(&mut self) -> impl Iterator<Item = Item> {
        self.done.drain(..)
    }

    pub fn length_ms(&self) -> f64 {
        self.length
    }

    pub fn explain_commit(&mut self, cause: &'static str) {
        self.commit_cause = Some(cause);
    }

    /// Ends what the log leaves open.
    pub fn finish(&mut self) {
        self.agent.end();
        self.done.extend(self.agent.follow(self.length));
        self.done.extend(self.caller.end(self.length));
        for (_, mut text) in self.held.drain(..) {
            text.to = self.length;
            self.done.push(Item::Text(text));
        }
    }

    fn since_start(&mut self, t: f64) -> f64 {
        t - *self.start.get_or_insert(t)
    }

    fn start_step(&mut self, speech: u64, interruptible: Option<bool>, is_playing: bool) {
        if self.agent.is_newer(speech) {
            self.done.extend(self.agent.start(self.now, speech));
        }
        if self.agent.is_current(speech) {
            self.agent.set_playing(is_playing);
            self.agent.is_uninterruptible =
                interruptible.map_or(self.agent.is_uninterruptible, |i| !i);
        }
    }

    fn note(&mut self, text: String) {
        self.done.push(Item::Note { t: self.now, text });
    }

    fn settle_text(&mut self, id: u64, fate: Fate, why: &'static str) {
        let index = self.held.iter().position(|(held, _)| *held == id);
        if let Some((_, text)) = index.and_then(|index| self.held.remove(index)) {
            self.done.push(Item::Text(Text { to: self.now, fate, why, ..text }));
        }
    }
}

impl Listener for Story {
    fn event(&mut self, t: f64, event: &Event) {
        let now = self.since_start(t);
        self.now = now;
        if !matches!(event, Event::Tick) {
            self.length = now;
        }
        match *event {
            Event::StepStart { speech, interruptible } => {
                self.start_step(speech, interruptible, false);
            }
            Event::PlayoutStart { speech, interruptible } => {
                self.start_step(speech, interruptible, true);
            }
            Event::PlayoutEnd { speech } | Event::StepEnd { speech }
                if self.agent.is_current(speech) =>
            {
                self.agent.set_playing(false);
            }
            Event::SpeechEnd { speech } if self.agent.is_current(speech) => self.agent.end(),
            Event::SetInterruptible { speech, interruptible } if self.agent.is_current(speech) => {
                self.agent.is_uninterruptible = !interruptible;
            }
            Event::AgentText { speech, text } if self.agent.is_current(speech) => {
                self.agent.say(text);
            }
            Event::UserStart { ago_ms } => self.done.extend(self.caller.start(now - ago_ms)),
            Event::Voice { voiced } => self.caller.voice(now, voiced),
            Event::UserEnd { ago_ms } => {
                self.done.extend(self.caller.end(now - ago_ms));
                self.cue = Cue::CallerStopped;
            }
            Event::Transcript(transcript) => {
                let spoken_at = transcript.end_ms.map_or(now, |t| self.since_start(t).min(now));
                let is_final = transcript.is_final;
                self.caller.say(spoken_at, transcript.text, is_final);
                let text = Text {
                    from: now,
                    to: now,
                    text: transcript.text.into(),
                    is_final,
                    fate: Fate::Held,
                    why: "The log ends before the speech does.",
                };
                self.held.push_back((transcript.id, text));
                self.cue = Cue::Transcript { is_final };
            }
            Event::TurnPending => self.is_turn_pending = true,
            Event::TurnCommit => self.is_turn_pending = false,
            Event::TurnDecline => (self.is_turn_pending, self.cue) = (false, Cue::TurnDeclined),
            Event::ClassifierResult(answer) => {
                let highest = answer.probabilities.iter().copied().reduce(f64::max);
                let score = highest.unwrap_or(f64::from(answer.interruption == Some(true)));
                self.done.push(Item::Score { t: now, score, is_yes: answer.interruption });
            }
            Event::Configure(settings) => {
                let show = |(name, value)| format!("{name}={value}");
                let changes: Vec<_> = settings.changes_from(&self.settings).map(show).collect();
                if !changes.is_empty() {
                    let mut text = String::from("The host set ");
                    append_excerpt(&mut text, &changes.join(", "));
                    self.note(text + ".");
                }
                self.settings.clone_from(settings);
                self.cue = Cue::NewSettings;
            }
            Event::Close => self.agent.end(),
            _ => {}
        }
    }

    fn action(&mut self, action: &Action) -> Result<()> {
        self.now = self.since_start(action.t);
        self.length = self.length.max(self.now);
        let why = action.reason.description();
        match action.kind {
            ActionKind::Verdict(verdict) => self.verdict(&verdict, action.reason),
            ActionKind::Pause { .. } => {
                self.pause(action.reason);
                self.agent.is_paused = true;
            }
            ActionKind::Resume { speech, audible, .. } => {
                self.resume(action.reason);
                if self.agent.is_current(speech) {
                    self.agent.is_paused = false;
                    self.agent.set_playing(audible);
                }
            }
            ActionKind::Interrupt { .. } => {
                self.interrupt(action.reason);
                self.agent.end();
            }
            ActionKind::Release { transcript, .. } => {
                self.settle_text(transcript, Fate::Released, why)
            }
            ActionKind::Drop { transcript, .. } => {
                if action.reason == Reason::Echo {
                    self.caller.unsay();
                }
                self.settle_text(transcript, Fate::Dropped, why);
            }
            ActionKind::Fallback { active: true, .. } => {
                self.note(format!("{why} The built-in classifier takes over."));
            }
            ActionKind::Fallback { .. } => self.note(why.into()),
            _ => {}
        }
        Ok(())
    }

    fn settle(&mut self) -> Result<()> {
        self.close_unheeded();
        self.done.extend(self.agent.follow(self.now));
        self.cue = Cue::Time;
        Ok(())
    }
}

/// Adds to a quotation, which ends in an ellipsis once it is long enough.
fn append_excerpt(excerpt: &mut String, more: &str) {
    const MAX_BYTES: usize = 400;
    let Some(room) = MAX_BYTES.checked_sub(excerpt.len()) else { return };
    excerpt.push_str(&more[..more.ceil_char_boundary(room)]);
    if more.len() > room {
        excerpt.push('…');
    }
}
