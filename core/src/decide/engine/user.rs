//! Events about the caller's utterances and turns.

use super::Engine;
use crate::api::{Classifier, Reason};
use crate::decide::speech::Speech;
use crate::evidence::utterance::{Context, End, Utterance};
use crate::sense::room::{Owner, Whose};

/// How long audio may stop before the utterance ends.
const STALL_MS: f64 = 1000.0;
/// An "okay" this soon after a statement only acknowledges it, if the agent then goes on.
const BREATH_MS: f64 = 2000.0;

impl Engine {
    pub(super) fn user_start(&mut self, ago_ms: f64) {
        let now = self.out.now;
        let onset = now - ago_ms;
        self.vad_is_open = true;
        match self.caller.going_mut() {
            // The same speech announced twice, by a VAD and by an STT.
            Some(going) if onset <= going.last_voiced(now) => going.set_voiced(true, now),
            _ => self.begin_utterance(onset),
        }
    }

    pub(super) fn voice(&mut self, voiced: bool) {
        match self.caller.going_mut() {
            Some(going) => going.set_voiced(voiced, self.out.now),
            // A VAD never announces the same speech twice, even if the engine has ended it.
            None if voiced && self.vad_is_open => self.begin_utterance(self.out.now),
            None => {}
        }
    }

    pub(super) fn user_end(&mut self, ago_ms: f64) {
        self.vad_is_open = false;
        self.end_utterance(self.out.now - ago_ms);
    }

    pub(super) fn turn_commit(&mut self) {
        (self.asked_at, self.stated, self.may_await_answer) = (None, None, false);
        let turn =
            self.caller.all().iter().rfind(|u| !u.committed && u.whose.owner() != Owner::Room);
        if !self.is_protected_from(turn) {
            self.interrupt(turn.map(|turn| turn.id), Reason::TurnCommit);
        } else if self.speech.as_ref().is_some_and(|speech| speech.interruptible) {
            // The warm-up only delays: the caller's words still get their turn when it ends.
            self.turn_pending_since = None;
            return;
        }
        if !self.crosses_new_onset() {
            self.cut_utterance(self.out.now);
        }
        self.caller.commit();
        self.turn_pending_since = None;
    }

    pub(super) fn turn_decline(&mut self) {
        self.caller.decline();
        self.turn_pending_since = None;
    }

    /// A key cannot be echo, so the warm-up does not delay it.
    pub(super) fn keypad(&mut self) {
        if self.speech.as_ref().is_some_and(|speech| speech.interruptible) {
            self.interrupt(None, Reason::Keypad);
        }
    }

    /// Whether a commit is about what came before the going utterance, which then goes on.
    fn crosses_new_onset(&self) -> bool {
        let Some(going) = self.caller.going().filter(|going| !going.text.has_final()) else {
            return false;
        };
        let is_a_turn = |u: &Utterance| u.interrupting && u.text.has_final() && !u.committed;
        self.turn_pending_since.is_some_and(|since| since <= going.onset)
            || self.caller.all().iter().any(is_a_turn)
    }

    /// When the utterance ends for want of audio.
    pub(super) fn stalls_at(&self) -> Option<f64> {
        let last_audio = self.last_audio.filter(|_| self.vad_is_open)?;
        self.caller.going().map(|_| last_audio + self.stall_ms())
    }

    pub(super) fn has_audio_stopped(&self) -> bool {
        self.last_audio.is_some_and(|last| self.out.now >= last + self.stall_ms())
    }

    /// Between long frames the audio has not stopped, until a whole one is missed.
    fn stall_ms(&self) -> f64 {
        STALL_MS.max(2.0 * self.frame_ms)
    }

    /// When the utterance ends for want of words.
    pub(super) fn utterance_gives_up_at(&self) -> Option<f64> {
        self.caller.going().map(|going| going.last_new_words() + self.settings.max_wait_ms)
    }

    pub(super) fn end_endless_utterance(&mut self) {
        let now = self.out.now;
        if let Some(last_audio) = self.last_audio.filter(|_| self.is_due(self.stalls_at())) {
            tracing::debug!(t = now, "the utterance ends: its audio stopped");
            self.cut_utterance(last_audio);
        } else if self.is_due(self.utterance_gives_up_at()) {
            tracing::debug!(t = now, "the utterance ends: no new words for max_wait_ms");
            self.end_utterance(now);
        }
    }

    /// Ends the going utterance, if any, with its last sound no later than `by`.
    pub(super) fn end_utterance(&mut self, by: f64) {
        let now = self.out.now;
        let Some(going) = self.caller.going_mut() else { return };
        let last_voiced = going.last_voiced(now).min(by).max(going.onset);
        going.finish(End {
            noticed_at: now,
            last_voiced,
            heard: self.airtime.heard_at(last_voiced),
        });
        self.surroundings.has_crowd |=
            going.is_talk_of_room(now) && going.whose.source() == Reason::Room;
        if let Some(overlap) = self.overlaps.current_mut() {
            overlap.caller_stopped(last_voiced, now);
        }
    }

    /// How things stood at an onset.
    pub(super) fn context_at(&self, onset: f64) -> Context {
        let first_sound = self.speech.as_ref().and_then(|speech| speech.first_sound());
        let began_after = |delay| first_sound.is_some_and(|first| onset >= first + delay);
        // A speech that was held from its start has a first sound that nobody heard.
        let was_heard = |speech: &Speech| speech.heard_ms(&self.airtime, onset) > 0.0;
        let agent_audible = self.airtime.was_audible(onset);
        let over_agent =
            began_after(0.0) && (agent_audible || self.speech.as_ref().is_some_and(was_heard));
        let after_statement = self.stated.is_some_and(|(end, _)| onset <= end + BREATH_MS);
        Context {
            agent_audible,
            over_agent,
            in_warmup: agent_audible && self.warmup_end().is_some_and(|end| onset < end),
            after_statement,
            may_acknowledge: over_agent || (after_statement && self.speech.is_some()),
            external_only: self.settings.classifier == Classifier::External
                && agent_audible
                && began_after(self.settings.boundary_start_ms),
            patience: self.stt.patience(&self.settings),
        }
    }

    /// Ends an utterance whose caller may well be talking still.
    fn cut_utterance(&mut self, by: f64) {
        self.end_utterance(by);
        #[cfg(feature = "vad")]
        if let Some(vad) = &mut self.vad {
            vad.repeat_voice();
        }
    }

    pub(super) fn begin_utterance(&mut self, onset: f64) {
        let now = self.out.now;
        // One is going here only if its `user_end` was lost.
        self.end_utterance(now);
        if let Some(overlap) = self.overlaps.current_mut() {
            overlap.stop_waiting(now);
            self.settle_overlap();
        }
        if self.has_audio_stopped() {
            self.last_audio = None;
            self.forget_room();
        }
        let onset = self.caller.latest().map_or(onset, |before| onset.max(before.last_voiced(now)));
        let unechoed = self.unechoed_sound_from(onset);
        let whose = unechoed.map_or(Whose::ECHO, |_| self.whose_now());
        self.caller.begin(onset, self.context_at(onset), (whose, unechoed), now);
    }
}
