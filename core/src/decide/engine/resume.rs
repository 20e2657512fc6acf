//! How a pause ends when no words confirm it.

use super::Engine;
use crate::api::{Classifier, Reason};
use crate::decide::judge::Level;
use crate::decide::pause::Pause;
use crate::evidence::utterance::{Patience, Utterance};

/// With no STT, this much talk is a turn before it is over.
const TURN_MS: f64 = 1500.0;
/// How many timeouts a run of interims can add up to.
const MAX_TIMEOUTS: f64 = 3.0;

impl Engine {
    pub(super) fn current_pause(&self) -> Option<&Pause> {
        self.speech.as_ref()?.current_pause()
    }

    /// The ends of a pause that do not wait for the caller.
    pub(super) fn end_untenable_pause(&mut self) {
        let (Some(speech), Some(pause)) = (&self.speech, self.current_pause()) else { return };
        if !speech.interruptible {
            self.resume(Reason::Uninterruptible);
        } else if !self.settings.can_pause {
            self.resume(Reason::PausingOff);
        } else if self.gives_up_at(pause) <= self.out.now {
            tracing::debug!(t = self.out.now, "the pause ends: no new words for max_wait_ms");
            self.end_utterance(self.out.now);
            self.conclude_pause();
        }
    }

    pub(super) fn resume_if_caller_is_done(&mut self) {
        let Some(pause) = self.current_pause().filter(|_| self.talking_caller().is_none()) else {
            return;
        };
        // A step that was only held has no causes, so it goes on as soon as the caller stops.
        let is_cleared = |&id| self.caller.get(id).is_some_and(|cause| self.is_nothing(cause));
        let are_all_cleared = pause.causes().iter().all(is_cleared)
            && !self.caller.all().iter().any(|u| self.judge().awaits_verdict(u));
        if are_all_cleared || self.is_due(self.times_out_at(pause)) {
            self.conclude_pause();
        }
    }

    /// Whether what paused the agent is now known to have been no interruption.
    fn is_nothing(&self, cause: &Utterance) -> bool {
        let is_heard_as_nothing =
            cause.is_heard_whole(self.out.now) && self.judge().judge(cause).score <= 0.0;
        // The caller said something that the STT could not make out, and may well go on.
        let words = cause.text.words();
        let is_misheard = words.doubt == Some(Reason::Invention)
            && words.claims.says_something()
            && cause.sound.is_some_and(|heard| heard.is_surely_speech());
        let is_known = !self.settings.has_stt
            || (cause.text.is_settled() && !is_misheard)
            || cause.foreign().is_some()
            || (is_heard_as_nothing && !cause.text.has_words());
        is_known && !cause.interrupting
    }

    /// When the pause runs out, unless the caller's talk or an open turn decision holds it.
    pub(super) fn times_out_at(&self, pause: &Pause) -> Option<f64> {
        let is_held = pause.causes().iter().min().is_some_and(|&id| self.turn_decision_holds(id));
        let quiet_since = self.caller.quiet_since(self.out.now).filter(|_| !is_held)?;
        let timeout = self.settings.false_interruption_timeout_ms;
        let restarted = self.caller.last_new_interim.max(quiet_since);
        let due = (restarted + timeout).min(quiet_since + MAX_TIMEOUTS * timeout);
        // Late evidence can begin a pause that would already be over.
        let due = if due > pause.since { due } else { pause.since + timeout };
        Some(
            self.causes(pause).filter_map(|cause| self.final_overdue_at(cause)).fold(due, f64::max),
        )
    }

    /// When the pause ends whatever else holds it.
    pub(super) fn gives_up_at(&self, pause: &Pause) -> f64 {
        pause.since.max(self.caller.last_new_words) + self.settings.max_wait_ms
    }

    /// Until when a slow STT may still tell what an utterance was.
    pub(super) fn final_overdue_at(&self, utterance: &Utterance) -> Option<f64> {
        let is_slow = utterance.context.patience != Patience::Full
            || (utterance.text.has_words() && self.stt.has_timed_a_final());
        // A plain rule keeps to its timeout.
        let is_awaited = is_slow
            && !utterance.text.is_settled()
            && self.settings.classifier != Classifier::Duration;
        self.stt.final_overdue_at(utterance, self.out.now).filter(|_| is_awaited)
    }

    /// Whether there is no STT, and the caller has taken the turn in this pause: by a sound that has
    /// been judged whole, or by talking on.
    pub(crate) fn pause_is_turn(&self) -> bool {
        let now = self.out.now;
        let is_turn = |cause: &Utterance| {
            !cause.declined
                && self.judge().judge(cause).level == Level::Cut
                && (!(cause.is_talking(now) || self.judge().awaits_verdict(cause))
                    || cause.length(now) >= TURN_MS)
        };
        let pause = self.current_pause().filter(|_| !self.settings.has_stt);
        pause.is_some_and(|pause| self.causes(pause).any(is_turn))
    }

    /// Nothing more will be learned. The agent plays on, unless what is known by now is enough.
    fn conclude_pause(&mut self) {
        self.give_up_on_finals();
        let Some(pause) = self.current_pause() else { return };
        if self.pause_is_turn() {
            self.interrupt(Some(pause.utterance), Reason::Length);
        } else if pause.was_audible {
            self.resume(Reason::FalseInterruption);
        } else {
            // A pause that nobody heard is not worth reporting as a false interruption.
            self.resume(Reason::CallerStopped);
        }
    }

    /// An interim that got no final is the STT's last word, and stands or falls without its length.
    fn give_up_on_finals(&mut self) {
        let Some(pause) = self.speech.as_ref().and_then(|speech| speech.current_pause()) else {
            return;
        };
        let heeds_interims = self.settings.classifier != Classifier::Duration;
        for cause in self.caller.all_mut().iter_mut().filter(|u| pause.causes().contains(&u.id)) {
            if heeds_interims && cause.text.has_words() && !cause.text.is_settled() {
                cause.text.settle();
                cause.explain_until(self.out.now);
            }
        }
        self.stop_for_interruptions();
    }

    fn causes<'a>(&'a self, pause: &'a Pause) -> impl Iterator<Item = &'a Utterance> {
        pause.causes().iter().filter_map(|&id| self.caller.get(id))
    }

    /// Only a decision about this utterance or a later one holds a pause for it, so one that was never
    /// closed cannot mute a later speech.
    pub(super) fn turn_decision_holds(&self, first_cause: u64) -> bool {
        let Some(since) = self.turn_pending_since else { return false };
        let mut own = self.caller.all().iter().filter(|utterance| utterance.id >= first_cause);
        own.any(|u| u.onset <= since && (u.text.has_words() || !self.settings.has_stt))
    }

    fn resume(&mut self, reason: Reason) {
        if let Some(speech) = &mut self.speech {
            speech.resume(reason, &mut self.out);
        }
    }
}
