//! From the current state to actions and the next deadline. Running it twice changes nothing.

use super::Engine;
use crate::judge::{Judge, Judgement};
use crate::pause::Pause;
use crate::speech::Speech;
use crate::utterance::Utterance;
use crate::{Classifier, Reason, VerdictKind};

impl Engine {
    pub(super) fn decide(&mut self) {
        self.overlaps.fire_link_deadline(&self.settings, &mut self.out);
        self.end_endless_utterance();
        self.end_untenable_pause();
        self.follow_sound();
        self.open_overlap();
        self.judge_utterances();
        self.hold_unheard_step();
        self.resume_if_caller_is_done();
        self.follow_sound();
        self.drop_stale_text();
        self.schedule();
    }

    pub(super) fn judge(&self) -> Judge<'_> {
        let warmup_end = self.hearing.first_sound().map(|t| t + self.settings.echo_warmup_ms);
        Judge { settings: &self.settings, warmup_end, now: self.out.now }
    }

    /// J6: whether nothing may pause or stop the speech.
    pub(super) fn is_protected(&self) -> bool {
        self.speech.as_ref().is_some_and(|speech| !speech.interruptible)
            || self.judge().is_warming_up()
    }

    pub(super) fn is_due(&self, deadline: Option<f64>) -> bool {
        deadline.is_some_and(|deadline| deadline <= self.out.now)
    }

    /// Judges every utterance, gives the overlap its verdict if it is time, and acts on interruptions.
    pub(super) fn judge_utterances(&mut self) {
        self.weigh_external_classifier();
        self.close_overlap_if_settled();
        for index in 0..self.caller.all().len() {
            let judgement = self.judge().judge(&self.caller.all()[index]);
            let utterance = &mut self.caller.all_mut()[index];
            let was_interrupting =
                std::mem::replace(&mut utterance.interrupting, judgement.is_interruption());
            let got_final = std::mem::take(&mut utterance.has_news);
            // P1: an utterance that is over acts only on a change.
            let acts = utterance.is_going() || got_final || !was_interrupting;
            if let (Judgement::Interruption(reason), true) =
                (judgement, acts && !utterance.committed)
            {
                self.stop_agent(index, reason);
            }
        }
    }

    /// New settings must not wake utterances that are over and settled.
    pub(super) fn rejudge_quietly(&mut self) {
        for index in 0..self.caller.all().len() {
            let utterance = &self.caller.all()[index];
            let is_interruption = self.judge().judge(utterance).is_interruption();
            if !self.hold.has_final_of(utterance.id) {
                self.caller.all_mut()[index].interrupting = is_interruption;
            }
        }
    }

    pub(super) fn schedule(&mut self) {
        let judge = self.judge();
        let going = self.caller.going().filter(|_| self.speech.is_some());
        let too_long_at = going.and_then(|going| match judge.judge(going) {
            Judgement::Harmless { deadline, .. } => deadline,
            Judgement::Interruption(_) => None,
        });
        let pause = self.current_pause();
        let own = [
            too_long_at,
            going.and(judge.warmup_end),
            self.utterance_gives_up_at(),
            self.starves_at(),
            pause.and_then(|pause| self.times_out_at(pause)),
            pause.map(|pause| pause.gives_up_at(&self.settings)),
        ];
        let parts =
            self.overlaps.deadlines(&self.settings).chain(self.hold.deadlines(&self.hearing));
        self.deadline = self.out.earliest(own.into_iter().flatten().chain(parts));
    }

    fn current_pause(&self) -> Option<&Pause> {
        self.speech.as_ref()?.current_pause()
    }

    fn follow_sound(&mut self) {
        let is_audible = self.speech.as_ref().is_some_and(Speech::is_audible);
        self.hearing.set_audible(is_audible, self.out.now);
    }

    /// O1: each utterance has one overlap with each speech that is heard while it goes on.
    fn open_overlap(&mut self) {
        let (Some(speech), Some(going)) = (&self.speech, self.caller.going_mut()) else { return };
        going.said_over = Some(speech.id);
        if let Some(first_sound) = speech.first_sound()
            && self.settings.classifier != Classifier::Duration
            && going.overlapped.replace(speech.id) != Some(speech.id)
        {
            self.overlaps.open(going.onset.max(first_sound), &self.settings, &mut self.out);
        }
    }

    /// J3: takes the classifier's yes, or stops relying on it for this utterance.
    fn weigh_external_classifier(&mut self) {
        let Some(overlap) = self.overlaps.current() else { return };
        let has_failed = !self.overlaps.link_is_reliable()
            || self.is_due(self.starves_at())
            || (overlap.has_waited(self.out.now, false) && !overlap.is_answered());
        if let Some(utterance) = self.caller.latest_mut() {
            utterance.detected |= overlap.is_detected();
            if has_failed && std::mem::take(&mut utterance.context.external_only) {
                tracing::debug!(
                    t = self.out.now,
                    "the built-in classifier judges this utterance too"
                );
            }
        }
    }

    /// J3: the open overlap is closing before the external classifier has finished with it.
    pub(super) fn stop_relying_on_external(&mut self) {
        if let (Some(_), Some(utterance)) = (self.overlaps.current(), self.caller.latest_mut()) {
            utterance.context.external_only = false;
        }
    }

    fn starves_at(&self) -> Option<f64> {
        self.caller.latest().filter(|latest| latest.context.external_only)?;
        self.overlaps.current()?.starves_at(&self.settings)
    }

    /// O3 and O4.
    fn close_overlap_if_settled(&mut self) {
        let (Some(overlap), Some(utterance)) = (self.overlaps.current(), self.caller.latest())
        else {
            return;
        };
        let judge = self.judge();
        let (kind, reason) = match judge.judge(utterance) {
            Judgement::Interruption(reason) => (VerdictKind::Interruption, reason),
            _ if !overlap.has_waited(self.out.now, judge.awaits_final(utterance)) => return,
            Judgement::Harmless { reason, .. } if utterance.words().words > 0 => {
                (VerdictKind::Backchannel, reason)
            }
            _ if overlap.is_answered() && !overlap.is_detected() => {
                (VerdictKind::Backchannel, Reason::Classifier)
            }
            Judgement::Harmless { reason, .. } if overlap.is_answered() => {
                (VerdictKind::Backchannel, reason)
            }
            Judgement::Harmless { .. } => (VerdictKind::Inconclusive, Reason::NoEvidence),
        };
        if kind == VerdictKind::Interruption {
            self.stop_relying_on_external();
        }
        self.overlaps.close(kind, reason, &mut self.out);
    }

    /// P1.
    fn stop_agent(&mut self, index: usize, reason: Reason) {
        let is_protected = self.is_protected();
        let Some(speech) = self.speech.as_mut().filter(|_| !is_protected) else { return };
        let Utterance { id, said_over, .. } = self.caller.all()[index];
        let has_step_to_stop = said_over == Some(speech.id) && speech.has_step();
        if self.hold.has_final_of(id) || (has_step_to_stop && !self.settings.can_pause) {
            self.interrupt(reason);
        } else if has_step_to_stop && let Some(pause) = speech.pause(reason, &mut self.out) {
            pause.add_cause(id);
        }
    }

    /// P2.
    fn hold_unheard_step(&mut self) {
        if self.settings.can_pause
            && self.caller.going().is_some()
            && !self.is_protected()
            && let Some(speech) = self.speech.as_mut().filter(|speech| speech.is_preparing())
        {
            speech.pause(Reason::CallerTalking, &mut self.out);
        }
    }

    /// P5 and P6: the ends of a pause that do not wait for the caller.
    fn end_untenable_pause(&mut self) {
        let (Some(speech), Some(pause)) = (&self.speech, self.current_pause()) else { return };
        if !speech.interruptible {
            self.resume(Reason::Uninterruptible);
        } else if !self.settings.can_pause {
            self.resume(Reason::PausingOff);
        } else if pause.gives_up_at(&self.settings) <= self.out.now {
            let reason = unprompted_resume(pause);
            tracing::debug!(t = self.out.now, "the pause ends: no new words for max_wait_ms");
            self.end_utterance(self.out.now);
            self.resume(reason);
        }
    }

    /// P2, P3 and P4.
    fn resume_if_caller_is_done(&mut self) {
        let Some(pause) = self.current_pause().filter(|_| self.caller.going().is_none()) else {
            return;
        };
        let is_cleared =
            |&id: &u64| self.caller.get(id).is_some_and(|u| u.has_final() && !u.interrupting);
        // A hold has no causes, so it ends here as soon as the caller stops.
        if pause.causes().iter().all(is_cleared) || self.is_due(self.times_out_at(pause)) {
            self.resume(unprompted_resume(pause));
        }
    }

    /// P3: when the pause runs out, unless the caller's talk or an open turn decision holds it.
    fn times_out_at(&self, pause: &Pause) -> Option<f64> {
        let quiet_since = self.caller.quiet_since().filter(|_| !self.turn_decision_holds(pause))?;
        Some(pause.times_out_at(quiet_since, &self.settings))
    }

    /// Only a decision about this pause's own utterances holds it, so one that was never closed
    /// cannot mute a later speech.
    fn turn_decision_holds(&self, pause: &Pause) -> bool {
        let (Some(since), Some(&first_cause)) =
            (self.turn_pending_since, pause.causes().iter().min())
        else {
            return false;
        };
        let mut own = self.caller.all().iter().filter(|utterance| utterance.id >= first_cause);
        own.any(|u| u.onset <= since && (u.words().words > 0 || !self.settings.has_stt))
    }

    fn resume(&mut self, reason: Reason) {
        if let Some(speech) = &mut self.speech {
            speech.resume(reason, &mut self.out);
        }
    }

    /// T3.
    fn drop_stale_text(&mut self) {
        for utterance in self.caller.all() {
            self.hold.set_stale_at(utterance.id, self.stale_at(utterance));
        }
        self.hold.drop_stale(&self.hearing, &mut self.out);
    }
}

/// The reason for a resume by P2, P3, P4 or P6. Only a pause that the caller heard is worth reporting
/// as a false interruption.
fn unprompted_resume(pause: &Pause) -> Reason {
    if pause.was_audible() { Reason::FalseInterruption } else { Reason::CallerStopped }
}
