//! Gathers the actions about one overlap into a moment, and puts each reason in plain words.

use bargein::{Classifier, Reason, Settings, Verdict, VerdictKind};

use super::{Act, Item, Moment, Outcome, Step, Story};
use crate::terminal::seconds;

/// The engine reckons on the host's clock, where sums round differently.
const ROUNDING_MS: f64 = 0.01;

/// The event that the current actions answer, where it helps to explain them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Cue {
    Time,
    CallerStopped,
    Transcript { is_final: bool },
    TurnDeclined,
    NewSettings,
}

#[derive(Debug)]
pub(super) struct OpenMoment {
    /// Where its first utterance began, which may be before the agent was heard.
    onset: f64,
    from: f64,
    /// The reason of an `interruption` verdict.
    verdict: Option<Reason>,
    silent_after: Option<f64>,
    steps: Vec<Step>,
}

impl Story {
    pub(super) fn verdict(&mut self, verdict: &Verdict, reason: Reason) {
        // What else the caller says during a pause is part of that pause.
        if self.open.as_ref().is_some_and(|open| !open.steps.is_empty()) {
            return;
        }
        self.close_unheeded();
        let from = self.since_start(verdict.start_ms);
        let onset = self.caller.onset_at(from + ROUNDING_MS).unwrap_or(from);
        self.open =
            Some(OpenMoment { onset, from, verdict: None, silent_after: None, steps: Vec::new() });
        let (outcome, why) = match (verdict.kind, reason) {
            (VerdictKind::Interruption, _) => return self.moment().verdict = Some(reason),
            (VerdictKind::Backchannel, Reason::Classifier) => {
                (Outcome::Backchannel, "The external classifier heard no interruption.".into())
            }
            (VerdictKind::Backchannel, _) => (Outcome::Backchannel, reason.description().into()),
            (_, Reason::NoEvidence) if !self.settings.has_stt => {
                (Outcome::Backchannel, "The sound was too short to be an interruption.".into())
            }
            (_, Reason::NoEvidence) => (Outcome::Inconclusive, reason.description().into()),
            _ => (
                Outcome::Inconclusive,
                format!("{} Nothing was decided by then.", reason.description()),
            ),
        };
        self.step(Act::PlayOn, reason, why);
        self.close(outcome, from + ROUNDING_MS);
    }

    pub(super) fn pause(&mut self, reason: Reason) {
        self.fall_silent(reason);
        self.step(Act::Pause, reason, self.why_stopped(reason));
    }

    pub(super) fn interrupt(&mut self, reason: Reason) {
        self.fall_silent(reason);

        let is_confirmed = self.agent.is_paused && self.cue == Cue::Transcript { is_final: true };
        let why = match is_confirmed {
            true => "The final transcript confirmed that the caller took the turn.".into(),
            false => self.why_stopped(reason),
        };
        self.step(Act::Interrupt, reason, why);
        self.close(Outcome::Interruption, self.now);
    }

    pub(super) fn resume(&mut self, reason: Reason) {
        let now = self.now;
        let pause = self.moment().steps.first();
        let is_hold = pause.is_some_and(|pause| pause.reason == Reason::CallerTalking);
        let paused_ms = pause.map_or(0.0, |pause| now - pause.t);
        let outcome = match reason {
            Reason::FalseInterruption => Outcome::FalseInterruption,
            _ if is_hold || reason == Reason::CallerStopped => Outcome::Wait,
            _ => Outcome::Pause,
        };
        let why = if matches!(reason, Reason::FalseInterruption | Reason::CallerStopped) {
            let why = self.why_caller_is_done(paused_ms);
            // The engine has given up on the utterance, if the VAD has not ended it.
            self.done.extend(self.caller.cut(now));
            why
        } else {
            format!("{} That ends any pause.", reason.description())
        };
        self.step(Act::Resume, reason, why);
        self.close(outcome, now);
    }

    /// Ends a moment that was judged an interruption and stopped nothing.
    pub(super) fn close_unheeded(&mut self) {
        let unheeded = self.open.as_ref().filter(|open| open.steps.is_empty());
        let Some(reason) = unheeded.and_then(|open| open.verdict) else { return };
        let obstacle = if self.agent.is_uninterruptible {
            "the speech was not interruptible"
        } else if self.agent.is_heard() {
            "nothing stops the agent during the echo warm-up"
        } else {
            "the agent had no sound to stop"
        };
        self.step(Act::PlayOn, reason, format!("{} But {obstacle}.", self.why_stopped(reason)));
        self.close(Outcome::TalkedOver, self.now);
    }

    fn why_stopped(&self, reason: Reason) -> String {
        match (reason, self.commit_cause) {
            (Reason::TurnCommit, Some(cause)) => cause.into(),
            (Reason::Classifier, _) => "The external classifier heard an interruption.".into(),
            (Reason::Length, _) if self.settings.classifier == Classifier::Duration => {
                format!("The caller's sound lasted {}.", seconds(self.settings.min_duration_ms))
            }
            _ => reason.description().into(),
        }
    }

    /// The engine gives one reason for all of these resumes. The events before one tell them apart.
    fn why_caller_is_done(&self, paused_ms: f64) -> String {
        let Settings { max_wait_ms, false_interruption_timeout_ms, .. } = self.settings;
        let quiet_ms = self.caller.last_sound().map(|last_sound| self.now - last_sound);
        let has_timed_out =
            quiet_ms.is_some_and(|ms| ms + ROUNDING_MS >= false_interruption_timeout_ms);
        let is_at_limit = paused_ms + ROUNDING_MS >= max_wait_ms;
        match (self.cue, quiet_ms) {
            (Cue::Transcript { .. }, _) => {
                "The transcript showed that it was no interruption.".into()
            }
            (Cue::CallerStopped, _) => "The caller stopped without taking the turn.".into(),
            (Cue::TurnDeclined, _) => "The host declined the caller's turn.".into(),
            (Cue::NewSettings, _) => "The host's new settings ended the wait.".into(),
            _ if is_at_limit && self.is_turn_pending => {
                format!("The host left the caller's turn undecided for {}.", seconds(max_wait_ms))
            }
            _ if is_at_limit && !has_timed_out => {
                format!("The caller's sound brought no new words for {}.", seconds(max_wait_ms))
            }
            (_, Some(ms)) => {
                format!("The caller stayed quiet for {} and took no turn.", seconds(ms))
            }
            (_, None) => {
                "The caller's audio stopped, or went on too long with no new words.".into()
            }
        }
    }

    fn fall_silent(&mut self, reason: Reason) {
        let (now, is_heard) = (self.now, self.agent.is_heard() && reason != Reason::CallerTalking);
        let moment = self.moment();
        if moment.steps.is_empty() && is_heard {
            moment.silent_after = Some(now - moment.from);
        }
    }

    fn moment(&mut self) -> &mut OpenMoment {
        self.open.get_or_insert_with(|| {
            let onset = match self.cue {
                Cue::Transcript { .. } => self.caller.last_transcribed(),
                _ => self.caller.onset_at(self.now).unwrap_or(self.now),
            };
            let from = onset.max(self.agent.first_sound.unwrap_or(self.agent.began));
            OpenMoment { onset, from, verdict: None, silent_after: None, steps: Vec::new() }
        })
    }

    fn step(&mut self, act: Act, reason: Reason, why: String) {
        let t = self.now;
        self.moment().steps.push(Step { t, act, reason, why });
    }

    /// Ends the moment, which takes in the utterances that began by `last_onset`.
    fn close(&mut self, outcome: Outcome, last_onset: f64) {
        let Some(OpenMoment { onset, from, silent_after, steps, .. }) = self.open.take() else {
            return;
        };
        let (title, caller) = (outcome.title(), self.caller.describe(onset, last_onset));
        self.done.push(Item::Moment(Moment {
            onset,
            from,
            outcome,
            title,
            caller,
            silent_after,
            steps,
        }));
    }
}
