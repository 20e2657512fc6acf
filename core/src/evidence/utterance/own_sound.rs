//! The part of an utterance that is the caller's own sound: not the agent's echo, nor the room's.

use super::{Patience, SHORTEST_WORD_MS, Utterance};
use crate::api::Reason;
use crate::sense::room::{Owner, Whose};

/// A VAD and the echo detector may date one onset this far apart. No word is as short.
const SAME_ONSET_MS: f64 = 100.0;
/// Echo can hide the soft middle of a sentence for this long.
const HIDDEN_MS: f64 = 400.0;
/// A noise that a VAD takes for speech for this long is a crowd, in which an STT finds words.
const CROWD_MS: f64 = 1000.0;

#[derive(Debug, Clone, Copy)]
pub(crate) struct OwnSound {
    /// Where the first stretch of it began.
    pub first: f64,
    /// Its latest stretch. The end is infinite until only echo is left.
    pub from: f64,
    pub until: f64,
}

impl OwnSound {
    pub fn since(t: f64) -> Self {
        Self { first: t, from: t, until: f64::INFINITY }
    }

    /// The caller is heard again from `t`.
    pub fn resumed(self, t: f64) -> Self {
        let from = if t - self.until <= HIDDEN_MS { self.from } else { t };
        Self { from, until: f64::INFINITY, ..self }
    }

    /// What is left if there has been only echo since `t`.
    pub fn ended(self, t: f64) -> Option<Self> {
        let until = self.until.min(t);
        (t > self.first + SAME_ONSET_MS).then_some(Self {
            from: self.from.min(until),
            until,
            ..self
        })
    }
}

impl Utterance {
    /// From its onset to its latest voiced moment. Trailing silence never counts, and nor does echo.
    pub fn length(&self, now: f64) -> f64 {
        self.own_sound(now).map_or(0.0, |own| (own.until - own.from).max(0.0))
    }

    /// The caller's own sound, up to the latest voiced moment.
    pub fn own_sound(&self, now: f64) -> Option<OwnSound> {
        self.own.map(|own| OwnSound { until: own.until.min(self.last_voiced(now)), ..own })
    }

    /// Whether the latest of its sound is only echo.
    pub fn ends_in_echo(&self, now: f64) -> bool {
        self.own.is_none_or(|own| own.until <= self.last_voiced(now))
    }

    /// Why it seems not to be the caller, by its sound or by its latest text.
    pub fn foreign(&self) -> Option<Reason> {
        let is_anothers = self.own.is_none() && !self.text.has_words();
        self.text.foreign().or(is_anothers.then(|| self.whose.source()))
    }

    /// Gives all of it to a new owner. `unechoed` is the part that is no echo. Returns whether that
    /// voids its interim.
    pub fn give_to(&mut self, whose: Whose, unechoed: Option<OwnSound>) -> bool {
        // A television that wavers for a moment does not get back all that it has said.
        let was_rooms = self.whose.owner() == Owner::Room
            || (self.whose.is_faint_voice() && self.own.is_none());
        let before = std::mem::replace(&mut self.whose, whose).owner();
        match whose.owner() {
            // Its words will count, so its length stands in for those that come late.
            _ if whose.is_faint_voice()
                && !was_rooms
                && self.context.patience != Patience::Full =>
            {
                self.own = unechoed;
            }
            Owner::Doubtful => (self.own, self.scraps_ms) = (None, 0.0),
            owner if owner == before => {}
            Owner::Caller => (self.own, self.detected) = (unechoed, false),
            Owner::Room => self.disown(),
        }
        whose.owner() == Owner::Room && before != Owner::Room
    }

    /// Whether it is surely the room's, and more than a click or a breath.
    pub fn is_talk_of_room(&self, now: f64) -> bool {
        let least_ms =
            if self.whose.source() == Reason::Room { CROWD_MS } else { SHORTEST_WORD_MS };
        self.whose.owner() == Owner::Room && self.last_voiced(now) - self.onset >= least_ms
    }

    /// The part of it that may have the caller's words in it.
    pub fn possible_sound(&self, now: f64) -> Option<OwnSound> {
        let whole = OwnSound { until: self.last_voiced(now), ..OwnSound::since(self.onset) };
        self.own_sound(now).or((self.whose.owner() == Owner::Doubtful).then_some(whole))
    }

    /// Returns whether that leaves nothing of the caller's, and so voids its interim.
    pub fn hear_only_echo(&mut self, since: f64) -> bool {
        if self.whose == Whose::ECHO {
            return false;
        }
        let left = self.own.unwrap_or(OwnSound::since(self.onset)).ended(since);
        if left.is_none() {
            self.whose = Whose::ECHO;
            self.disown();
        }
        self.own = self.own.and(left);
        left.is_none()
    }

    /// There is more than echo from `since`, and this is `whose` it is.
    pub fn hear_more_than_echo(&mut self, since: f64, whose: Whose) {
        if self.whose == Whose::ECHO {
            self.whose = whose;
        }
        if self.whose.owner() != Owner::Caller {
            return;
        }
        let since = since.max(self.onset);
        // A classifier's yes to the echo says nothing about this sound.
        self.detected &= self.own.is_some();
        self.own = Some(self.own.map_or(OwnSound::since(since), |own| own.resumed(since)));
    }

    fn disown(&mut self) {
        self.text.add_unspoken(false, None);
        (self.own, self.scraps_ms, self.detected, self.sound) = (None, 0.0, false, None);
    }
}
