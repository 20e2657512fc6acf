//! Shadow mode: the host's own handling decides, and the engine only judges beside it.
//!
//! The two soon disagree about whether the agent is talking. A speech that the host has cut goes on for
//! the engine, as a *ghost*, until the caller's sound has been judged whole. One that only the engine has
//! cut is taken up again once the caller is done.

use super::{Command, Io, Session};
use crate::api::{Action, ActionKind, Event, HostDeed, Result};

/// By this long after a sound, its words have come.
const JUDGED_MS: f64 = 3000.0;

#[derive(Debug, Default)]
pub(super) struct Shadow {
    ghost: Option<u64>,
    /// The speech that only the engine has cut.
    left: Option<u64>,
    /// The host has accepted a turn, which the engine must not take for its own reason to stop.
    owes_commit: bool,
}

/// Whether a command leaves the call as the host's own handling would have it.
pub(super) fn is_harmless(command: &Command) -> bool {
    use Command::*;
    let is_link = matches!(
        command,
        Ask { .. } | Connect { .. } | SendText { .. } | SendBinary { .. } | Disconnect { .. }
    );
    let is_playout = matches!(
        command,
        PlayAudio { .. } | ClearAudio | EndAudio { .. } | ReachMark { .. } | EndSpeech { .. }
    );
    is_link || is_playout || matches!(command, Deliver { .. })
}

impl Session {
    #[inline]
    pub(crate) fn is_shadow(&self) -> bool {
        self.settings().shadow
    }

    /// In place of carrying an action out.
    pub(super) fn watch(&mut self, action: Action) {
        match action.kind {
            ActionKind::Classify { request, .. } => self.unasked = Some(request),
            ActionKind::Release { transcript } | ActionKind::Drop { transcript } => {
                self.turns.release(transcript)
            }
            ActionKind::Interrupt { speech, .. } => {
                self.turn_end.past.cut_for = action.utterance;
                if self.shadow.ghost.take().is_none() {
                    self.speeches.stop_following();
                    self.shadow.left = Some(speech);
                }
            }
            _ => {}
        }
    }

    pub(super) fn watch_host_cut(&mut self, io: &mut Io) -> Result<()> {
        if !(self.is_shadow() && self.is_judging() && self.speeches.is_uncut()) {
            return Ok(());
        }
        if self.turns.has_text() || self.turns.was_heard_since(self.now - JUDGED_MS) {
            self.shadow.ghost = self.speeches.number().or(self.shadow.ghost);
        }
        self.send(Event::HostDid { what: HostDeed::Cut }, io)
    }

    /// Whether one of the host's events about the caller's turn is kept from the engine.
    pub(super) fn withholds_turn(&mut self, event: &Event) -> bool {
        let is_withheld = matches!(event, Event::TurnPending | Event::TurnCommit)
            && self.is_shadow()
            && self.engine.speech_status().is_some();
        self.shadow.owes_commit |= is_withheld && *event == Event::TurnCommit;
        is_withheld
    }

    /// Whether an event about the engine's speech would end its ghost too soon. The next speech does end it.
    pub(super) fn spares_ghost(&mut self, event: &Event, io: &mut Io) -> Result<bool> {
        match *event {
            Event::PlayoutEnd { speech }
            | Event::StepEnd { speech }
            | Event::SpeechEnd { speech } => Ok(self.shadow.ghost == Some(speech)),
            Event::StepStart { .. } | Event::PlayoutStart { .. } => {
                self.lay_ghost(io).map(|()| false)
            }
            _ => Ok(false),
        }
    }

    pub(super) fn follow_host(&mut self, io: &mut Io) -> Result<()> {
        if self.shadow.ghost.is_none() || !self.turns.was_heard_since(self.now - JUDGED_MS) {
            self.lay_ghost(io)?;
        }
        let is_new = !self.speeches.agent_has_floor();
        let is_done = is_new || !self.turns.was_heard_since(self.now - JUDGED_MS);
        if is_done
            && self.is_judging()
            && let Some(speech) = self.shadow.left.take()
        {
            // The engine ignores this, but the log then shows when the agent really finished.
            self.send_all(is_new.then_some(Event::SpeechEnd { speech }), io)?;
            let events = self.speeches.follow();
            self.send_all(events, io)?;
        }
        Ok(())
    }

    fn lay_ghost(&mut self, io: &mut Io) -> Result<()> {
        if let Some(speech) = self.shadow.ghost.take() {
            self.send(Event::SpeechEnd { speech }, io)?;
        }
        if self.engine.speech_status().is_none() && std::mem::take(&mut self.shadow.owes_commit) {
            self.commit_turn(io)?;
        }
        Ok(())
    }
}
