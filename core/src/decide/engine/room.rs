//! What is known of the room from the sound: whose each utterance is, and which text cannot be the
//! caller's.

use super::{Channel, Engine};
use crate::api::{ActionKind, Classifier, Reason, Transcript};
use crate::evidence::surroundings::Surroundings;
use crate::evidence::utterance::Utterance;
use crate::sense::room::{Owner, Whose};

/// A time that has been through the host's clock and back may be off by a rounding.
const ROUNDING_MS: f64 = 1.0;
/// What a VAD hears this long before the caller stands out is the start of their word.
const SOFT_START_MS: f64 = 200.0;

impl Engine {
    /// The plain rule of the `duration` classifier goes by the VAD alone.
    pub(super) fn follows_room(&self) -> bool {
        self.settings.room_detection && self.settings.classifier != Classifier::Duration
    }

    /// An utterance has one owner, so a change of owner ends it and begins another.
    pub(super) fn whose(&mut self, whose: Whose, ago_ms: f64) {
        if !self.follows_room() {
            return;
        }
        let (now, since) = (self.out.now, self.out.now - ago_ms);
        let before = self.surroundings.whose;
        self.surroundings = self.surroundings_then(whose, since);
        if whose == Whose::SILENCE {
            return;
        }
        let is_callers = whose.owner() == Owner::Caller;
        let covers_from = since - if is_callers { SOFT_START_MS } else { ROUNDING_MS };
        let is_new_sound = match self.caller.going() {
            Some(going) if going.whose == Whose::ECHO => false,
            Some(going) => going.whose.owner() != whose.owner() && going.onset < covers_from,
            None => self.vad_is_open && before.owner() != whose.owner(),
        };
        if is_new_sound {
            // A VAD that is only waiting out a silence says so if the voice comes back.
            let is_heard = is_callers || self.caller.going().is_none_or(Utterance::is_voiced);
            self.end_utterance(since);
            if is_heard {
                self.begin_utterance(since);
            }
        }
        for index in 0..self.caller.all().len() {
            let u = &self.caller.all()[index];
            let is_covered = u.onset >= covers_from
                || u.is_going()
                || (is_callers && u.last_voiced(now) > since + SOFT_START_MS);
            if is_covered && !(u.is_missed() || u.committed || u.whose == Whose::ECHO) {
                self.give_to(index, whose);
            }
        }
    }

    /// Whether what is on the caller's line is surely not the caller.
    pub(crate) fn hears_only_room(&self) -> bool {
        self.whose_now().owner() == Owner::Room && !self.has_audio_stopped()
    }

    /// Whether the VAD is being held open by the room.
    pub(crate) fn room_fools_vad(&self) -> bool {
        self.caller.going().is_some_and(|going| going.is_talk_of_room(self.out.now))
    }

    /// Whose a sound is that begins now, if it is no echo.
    pub(super) fn whose_now(&self) -> Whose {
        Some(self.surroundings.whose)
            .filter(|&whose| whose != Whose::SILENCE)
            .unwrap_or(Whose::CALLER)
    }

    /// With no audio, nothing speaks against the VAD or the STT.
    pub(super) fn forget_room(&mut self) {
        self.surroundings = Surroundings::default();
    }

    pub(super) fn stop_following_room(&mut self) {
        self.forget_room();
        if let Some(going) =
            self.caller.all().iter().rposition(|u| u.is_going() && u.whose != Whose::ECHO)
        {
            self.give_to(going, Whose::CALLER);
        }
    }

    /// Settles text that is surely the room's, and returns whether it was. It never has weight, but
    /// while the agent waits for an answer it is released, since it may be the faintest of them.
    pub(super) fn settle_text_of_room(&mut self, text: &Transcript) -> bool {
        let (now, spoken_at) = (self.out.now, self.spoken_at(text));
        let awaited_from = now - self.stt.longest_wait_ms();
        let latest = self.caller.all().iter().rfind(|u| !u.is_missed() && u.onset < spoken_at);
        let sound = latest.filter(|u| u.whose.owner() == Owner::Room);
        let heard = self.surroundings_then(Whose::SILENCE, now);
        let is_rooms = (sound
            .is_some_and(|u| u.is_talk_of_room(now) && u.last_voiced(now) >= awaited_from)
            || heard.had_others_since(awaited_from))
            && !(heard.may_have_missed_caller_since(awaited_from) || self.has_audio_stopped())
            && !self.may_hold_own_words(spoken_at, sound.map_or(spoken_at, |sound| sound.onset));
        let may_be_echo = matches!(self.channel, Channel::OnlyEcho { .. })
            && sound.is_none()
            && self.foreign_source(text, latest).is_some();
        if !is_rooms || may_be_echo {
            return false;
        }
        let end = sound.map_or(spoken_at, |sound| sound.last_voiced(now).min(spoken_at));
        let (fate, reason) = if self.speech.is_some()
            || !self.may_await_answer
            || self.airtime.was_audible(end + self.settings.boundary_end_ms)
        {
            let source = sound.map_or(Reason::OtherSpeaker, |sound| sound.whose.source());
            (ActionKind::Drop { transcript: text.id }, source)
        } else {
            (ActionKind::Release { transcript: text.id }, Reason::NoSpeech)
        };
        self.out.push_about(sound.map(|sound| sound.id), fate, reason);
        true
    }

    fn surroundings_then(&self, whose: Whose, since: f64) -> Surroundings {
        let last_voiced = self.caller.latest().map_or(f64::MIN, |u| u.last_voiced(self.out.now));
        self.surroundings.then(whose, since, last_voiced)
    }

    fn give_to(&mut self, index: usize, whose: Whose) {
        let unechoed = self.unechoed_sound_from(self.caller.all()[index].onset);
        let utterance = &mut self.caller.all_mut()[index];
        if utterance.own.is_none() || utterance.whose.is_faint_voice() {
            utterance.owned_since = self.out.now;
        }
        if utterance.give_to(whose, unechoed) {
            self.held.drop_foreign_interim(utterance.id, whose.source(), &mut self.out);
        }
    }
}
