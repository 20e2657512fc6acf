//! Which sounds the audio model hears, and whose its verdicts are.

use super::{Channel, Engine};
use crate::api::{Classifier, Event};
use crate::evidence::utterance::Utterance;
use crate::sense::ears::{Ears, Sound, Stretch, TAIL_MS};

/// A time that has been through the host's clock and back may be off by a rounding.
const ROUNDING_MS: f64 = 0.01;

impl Engine {
    /// Where a host finds looks for its audio model, and leaves the verdicts. There are none unless
    /// the setting `ears` is on. With an external classifier, there are looks only while it is out of reach.
    pub fn ears(&mut self) -> Option<&mut Ears> {
        self.ears.as_deref_mut()
    }

    pub(super) fn configure_ears(&mut self) {
        let is_on = self.settings.ears && self.settings.classifier != Classifier::Duration;
        if is_on != self.ears.is_some() {
            self.ears = is_on.then(|| Box::new(Ears::new()));
        }
        self.tune_vad();
    }

    /// Faint sounds are worth finding only if a model can tell what they are.
    fn tune_vad(&mut self) {
        #[cfg(feature = "vad")]
        if let Some(vad) = &mut self.vad {
            vad.set_keen(self.ears.as_ref().is_some_and(|ears| ears.has_model()));
        }
    }

    /// Takes the verdicts that the host has left, however long they took, and leaves it the next look.
    /// It comes last for an event, since the VAD and the echo detector say what there is to look at.
    #[inline]
    pub(super) fn take_verdicts(&mut self, observe: &mut impl FnMut(f64, &Event)) {
        let (now, host_now) = (self.out.now, self.out.clock.to_host(self.out.now));
        while let Some(verdict) = self.ears().and_then(|ears| ears.take_verdict(host_now)) {
            if !self.closed {
                self.take(now, verdict, observe);
            }
        }
        if let Some(mut ears) = self.ears.take() {
            self.look(&mut ears);
            self.ears = Some(ears);
        }
    }

    #[inline]
    pub(super) fn listen_with_ears(&mut self, audio: &[i16]) {
        let (now, is_needed) = (self.out.now, self.needs_ears());
        match self.ears() {
            Some(ears) if is_needed => ears.hear(audio, now),
            Some(ears) => ears.forget(now),
            None => return,
        }
        self.tune_vad(); // the host may have given the model up
    }

    pub(super) fn sound(&mut self, sound: Sound, ago_ms: f64) {
        let Some(ears) = &mut self.ears else { return };
        let at = self.out.now - ago_ms;
        // A VAD can date the next onset before the end of the sound that the verdict is on.
        let whole = self.caller.all().iter().enumerate().rev().find_map(|(index, u)| {
            let ended_at = u.end().filter(|_| !u.is_missed())?.noticed_at;
            ((ended_at - at).abs() <= ROUNDING_MS).then_some((index, ended_at))
        });
        let going = || self.caller.all().iter().rposition(|u| !u.is_missed() && u.onset <= at);
        if let Some((index, at)) = whole.or_else(|| Some((going()?, at))) {
            self.caller.all_mut()[index].hear_verdict(sound, at);
            if whole.is_none() {
                ears.hear_verdict(sound, at);
            }
        }
    }

    /// With no STT, only the model can tell a turn from a cough, whatever the agent is doing.
    fn needs_ears(&self) -> bool {
        !self.closed
            && (self.speech.is_some() || !self.settings.has_stt)
            && (self.settings.classifier == Classifier::Builtin
                || !self.overlaps.link_is_reliable())
    }

    /// Makes one look at most: at a sound that has just ended, or else at one over the agent.
    fn look(&self, ears: &mut Ears) {
        let (now, clock) = (self.out.now, &self.out.clock);
        let unseen = self.caller.all().iter().filter(|u| !u.is_missed());
        let seen = ears.last_ended;
        for utterance in unseen.filter(|u| u.id > seen) {
            if !ears.may_look() {
                return;
            } else if !utterance.is_going() {
                ears.last_ended = utterance.id;
            }
            let is_over_agent = utterance.context.over_agent && self.speech.is_some();
            let matters = is_over_agent || !self.settings.has_stt;
            let Some(sound) = self.unread_sound(utterance).filter(|_| matters) else { continue };
            if let Some(end) = utterance.end() {
                ears.look_at_whole(sound, clock.to_host(end.noticed_at));
            } else if sound.ends_in_echo && now >= sound.until + TAIL_MS {
                // The agent's echo keeps the utterance going, but the caller has stopped.
                ears.look_at_whole(sound, clock.to_host(now));
            } else if is_over_agent && self.talking_caller().is_some() {
                ears.look_early(sound, clock);
            }
        }
    }

    /// The caller's own sound, unless text or a turn has told what it was.
    fn unread_sound(&self, utterance: &Utterance) -> Option<Stretch> {
        let is_open = self.needs_ears()
            && !(utterance.committed || utterance.text.has_words())
            && !utterance.whose.is_faint_voice();
        let own = utterance.own_sound(self.out.now).filter(|_| is_open)?;
        let is_over_echo = !matches!(self.channel, Channel::Unknown);
        let ends_in_echo = utterance.ends_in_echo(self.out.now);
        Some(Stretch { from: own.from, until: own.until, is_over_echo, ends_in_echo })
    }
}
