//! Events about the agent's speech, and the two ways in which a speech ends.

mod answers;

use super::Engine;
use crate::api::Outbox;
use crate::api::{Reason, VerdictKind};
use crate::decide::speech::Speech;
use crate::evidence::placement::Pace;
use crate::evidence::questions::Timing;
use crate::evidence::utterance::{Role, Utterance};

/// A speech that begins this soon after another is its tail, and not the reply to an answer.
const TAIL_GAP_MS: f64 = 500.0;

impl Engine {
    pub(super) fn step_start(&mut self, id: u64, interruptible: Option<bool>) {
        self.start_speech(id, interruptible);
        self.with_speech(id, Speech::start_step);
    }

    pub(super) fn playout_start(&mut self, id: u64, interruptible: Option<bool>) {
        self.start_speech(id, interruptible);
        self.with_speech(id, |speech, out| speech.start_playout(out.now));
    }

    pub(super) fn speech_end(&mut self, id: u64) {
        if self.is_current(id) {
            self.end_speech(Reason::SpeechEnd);
        }
    }

    pub(super) fn add_agent_text(&mut self, id: u64, text: &str) {
        if let Some(speech) = self.speech.as_mut().filter(|speech| speech.id == id) {
            speech.questions.read(text, &self.lexicons.select(None, &self.settings));
            self.agent_text.append(text);
        }
    }

    pub(super) fn place_text(&mut self, id: u64, place_ms: f64) {
        self.with_speech(id, |speech, _| speech.place_text(place_ms));
    }

    /// This comes with each frame of an overlap, so it wakes the judge only for a waiting answer.
    pub(super) fn place_playout(&mut self, id: u64, place_ms: f64) {
        let heard = self.airtime.heard_at(self.out.now);
        self.with_speech(id, |speech, _| speech.set_position(place_ms, heard));
        if self.overtaken_answer().is_some() {
            self.decide();
        }
    }

    pub(super) fn expect_answer(&mut self, id: u64) {
        let heard = self.airtime.heard_at(self.out.now);
        self.with_speech(id, |speech, _| speech.questions.expect_answer(speech.place_of(heard)));
    }

    /// When the host's echo canceller has settled, once the call's first agent sound has come.
    pub(super) fn warmup_end(&self) -> Option<f64> {
        self.airtime.first_sound().map(|first| first + self.settings.echo_warmup_ms)
    }

    pub(super) fn is_warming_up(&self) -> bool {
        self.warmup_end().is_some_and(|end| self.out.now < end)
    }

    /// Changes the speech with this number, unless it is no longer, or not yet, the current one.
    pub(super) fn with_speech(&mut self, id: u64, change: impl FnOnce(&mut Speech, &mut Outbox)) {
        if let Some(speech) = self.speech.as_mut().filter(|speech| speech.id == id) {
            change(speech, &mut self.out);
        }
    }

    /// Ends the speech for a reason other than the caller.
    pub(super) fn end_speech(&mut self, reason: Reason) {
        if let Some(speech) = self.finish_speech(reason) {
            self.after_speech(&speech, reason);
        }
    }

    /// Ends all of it but what the caller has said over it.
    fn finish_speech(&mut self, reason: Reason) -> Option<Speech> {
        self.place_sounds();
        let mut speech = self.speech.take()?;
        self.leave_overlap(VerdictKind::Inconclusive, reason);
        if reason == Reason::Close {
            // The host may play on after the engine is gone.
            speech.resume(reason, &mut self.out);
        }
        speech.end_step(reason, &mut self.out);
        self.asked_at = speech.questions.ends_in_question().then_some(self.out.now);
        let end = speech.place_of(self.airtime.heard_at(self.out.now));
        speech.questions.placement.finish(end);
        self.may_await_answer = !speech.questions.has_text()
            || matches!(speech.questions.timing(&(end..end), Pace::ANY), Timing::Answer { .. });
        self.stated =
            (!self.may_await_answer).then(|| (self.out.now, speech.questions.occasion(end)));
        Some(speech)
    }

    /// Ends the speech because the caller has taken the turn.
    pub(super) fn interrupt(&mut self, by: Option<u64>, reason: Reason) {
        self.place_sounds();
        let Some(speech) = self.speech.take() else { return };
        self.leave_overlap(VerdictKind::Interruption, reason);
        speech.interrupt(by, &self.airtime, reason, &mut self.out);
        (self.stated, self.may_await_answer) = (None, false);
        self.after_speech(&speech, Reason::Interrupted);
    }

    fn is_current(&self, id: u64) -> bool {
        self.speech.as_ref().is_some_and(|speech| speech.id == id)
    }

    fn start_speech(&mut self, id: u64, interruptible: Option<bool>) {
        if Some(id) > self.latest_speech {
            let heard_at = |ago_ms| self.airtime.heard_at(self.out.now - ago_ms);
            let follows_at_once = heard_at(TAIL_GAP_MS) < heard_at(0.0)
                && self.speech.as_ref().is_some_and(|speech| !speech.has_step());
            if follows_at_once {
                self.go_on_as(id, interruptible == Some(false));
            } else {
                self.start_afresh(id);
            }
            (self.latest_speech, self.asked_at) = (Some(id), None);
            self.agent_text.start_speech();
        }
        if let Some(interruptible) = interruptible {
            self.with_speech(id, |speech, _| speech.interruptible = interruptible);
        }
    }

    fn start_afresh(&mut self, id: u64) {
        self.end_speech(Reason::NewSpeech);
        let now = self.out.now;
        let speech = self.speech.insert(Speech::new(id, self.airtime.heard_at(now)));
        if self.asked_at.is_some_and(|asked_at| now - asked_at <= TAIL_GAP_MS) {
            speech.questions.follow_question();
        }
        // The agent goes on, so what was said at the end of its statement need be no turn.
        for Utterance { role, context, committed, .. } in self.caller.all_mut() {
            context.may_acknowledge |= match role {
                Role::Closing => context.over_agent,
                Role::Listening => context.after_statement && !*committed,
                _ => false,
            };
        }
    }

    /// The next speech takes over the questions of the current one, and the text that waits for it.
    fn go_on_as(&mut self, id: u64, is_protected: bool) {
        let Some(speech) = self.finish_speech(Reason::NewSpeech) else { return };
        self.explain_decisions();
        self.settle_answers(&speech, Reason::NewSpeech);
        self.drop_known_nothing();
        for utterance in self.caller.all_mut() {
            if utterance.during_speech == Some(speech.id) {
                utterance.during_speech = Some(id);
                // Nothing could stop that speech before its own question.
                utterance.skips_wait |=
                    is_protected && (utterance.keeps_words || utterance.role == Role::Answer);
            }
        }
        let lexicon = self.lexicons.select(None, &self.settings);
        self.speech = Some(speech.followed_by(id, self.airtime.heard_at(self.out.now), &lexicon));
    }

    fn leave_overlap(&mut self, kind: VerdictKind, reason: Reason) {
        self.stop_relying_on_external();
        self.overlaps.end_speech(kind, reason, &mut self.out);
    }

    fn after_speech(&mut self, speech: &Speech, reason: Reason) {
        self.airtime.set_audible(false, self.out.now);
        self.explain_decisions();
        self.settle_answers(speech, reason);
        self.drop_known_nothing();
        self.held.release_all(reason, &mut self.out);

        // The late text of what the agent did not talk past must count in full.
        for utterance in self.caller.all_mut() {
            if utterance.keeps_words || matches!(utterance.role, Role::Answer | Role::Closing) {
                utterance.context.may_acknowledge = false;
                utterance.context.external_only = false;
            }
        }
        // A speech can end in mid-decision, and the next event must find those answers judged.
        self.mark_words_to_keep();
        self.note_interruptions();
    }
}
