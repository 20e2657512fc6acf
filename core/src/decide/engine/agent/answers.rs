//! An answer belongs to the question that the caller had heard.

use crate::api::Reason;
use crate::decide::engine::Engine;
use crate::decide::speech::Speech;
use crate::evidence::placement::Pace;
use crate::evidence::questions::Timing;
use crate::evidence::utterance::{Role, Utterance};
use crate::sense::words::Evidence;

/// Speech that the VAD missed is known only by its end, and began at least this much earlier.
const MISSED_WORD_MS: f64 = 300.0;

impl Engine {
    /// Notes where in the speech each sound lies, and whether it may be an answer there.
    pub(in crate::decide::engine) fn place_sounds(&mut self) {
        let now = self.out.now;
        for utterance in self.caller.all_mut() {
            let Some(speech) = self.speech.as_ref() else {
                if utterance.is_going() && self.asked_at.is_some() {
                    utterance.role = Role::Answer;
                }
                continue;
            };
            if utterance.during_speech != Some(speech.id) {
                continue;
            }
            // A rewind would move a sound that is over.
            if utterance.end().is_none_or(|end| end.noticed_at == now) {
                let (from, to) = utterance.span(now);
                let lead_ms = if utterance.is_missed() { MISSED_WORD_MS } else { 0.0 };
                let place = |t| speech.place_of(self.airtime.heard_at(t));
                utterance.place = place(from) - lead_ms..place(to);
            }
            utterance.role = match speech.questions.timing(&utterance.place, Pace::ANY) {
                _ if utterance.role == Role::Answer => Role::Answer,
                Timing::Answer { .. } => Role::MayAnswer,
                Timing::Before(_) | Timing::Unasked => Role::Listening,
            };
        }
    }

    /// Delivered after another question, a "yes" would pass for the answer to that one.
    pub(in crate::decide::engine) fn stop_before_next_question(&mut self) {
        let due = self.overtaken_answer().filter(|&(_, at)| at <= self.out.now);
        if let Some((answer, _)) = due {
            self.interrupt(Some(answer), Reason::Answer);
        }
    }

    /// An answer that is waiting for the speech to end, and when the next question begins.
    pub(in crate::decide::engine) fn overtaken_answer(&self) -> Option<(u64, f64)> {
        let speech = self.speech.as_ref().filter(|_| !self.settings.stop_words_only)?;
        let is_waiting =
            |u: &&Utterance| u.during_speech == Some(speech.id) && self.is_waiting_answer(u);
        self.caller.all().iter().filter(is_waiting).find_map(|answer| {
            let next = next_question(speech, answer)?.floor();
            Some((answer.id, self.airtime.reaches(speech.airtime_at(next))?))
        })
    }

    /// Says for good what each sound was to a speech that has ended, now that its pace is known.
    pub(in crate::decide::engine) fn settle_answers(&mut self, speech: &Speech, reason: Reason) {
        let (now, boundary) = (self.out.now, self.settings.boundary_end_ms);
        let heard_ms = speech.place_of(self.airtime.heard_at(now));
        for utterance in self.caller.all_mut() {
            let is_during = utterance.during_speech == Some(speech.id);
            let is_overtaken = is_during
                && reason != Reason::Interrupted
                && next_question(speech, utterance)
                    .is_some_and(|next| (utterance.place.end..heard_ms).contains(&next));
            let place = if is_during { utterance.place.clone() } else { f64::MIN..f64::MIN };
            let end_heard = utterance.end_heard(&self.airtime, now);
            utterance.role = match speech.questions.timing(&place, Pace::USUAL) {
                _ if is_overtaken => Role::Early,
                _ if utterance.role == Role::Answer => Role::Answer,
                Timing::Answer { .. } => Role::Answer,
                _ if utterance.is_growing(now) => Role::Closing,
                // What has cut the speech is a turn, or the caller would be left in silence.
                Timing::Before(_) if reason == Reason::Interrupted && utterance.interrupting => {
                    Role::Listening
                }
                Timing::Before(question) if question < heard_ms => Role::Early,
                _ if self.airtime.has_reached(end_heard + boundary, now) => Role::Listening,
                // With no text to go by, the speech may have ended on a question.
                _ if is_during && !speech.questions.has_text() => Role::Answer,
                _ => Role::Closing,
            };
        }
    }

    fn is_waiting_answer(&self, utterance: &Utterance) -> bool {
        let now = self.out.now;
        let is_said = match self.settings.has_stt || utterance.text.has_words() {
            true => {
                self.held.has_final_of(utterance.id)
                    && utterance.text.finals().claims > Evidence::Sounds
            }
            false => utterance.may_be_word(now) && !self.judge().awaits_verdict(utterance),
        };
        utterance.role.may_answer()
            && is_said
            && !(utterance.committed || utterance.is_talking(now))
            && !self.is_protected_from(Some(utterance))
    }
}

/// The place of the question after the one that a sound answers.
fn next_question(speech: &Speech, answer: &Utterance) -> Option<f64> {
    match speech.questions.timing(&answer.place, Pace::USUAL) {
        Timing::Answer { next } => next,
        Timing::Before(next) if answer.role == Role::Answer => Some(next),
        Timing::Before(_) | Timing::Unasked => None,
    }
}
