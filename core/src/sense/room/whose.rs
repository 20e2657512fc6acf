//! How likely a sound is to be each one's.

use crate::api::Reason;

/// Under this likelihood, a sound is surely not the caller's.
const SURELY_NOT: f64 = 0.1;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Whose {
    pub caller: f64,
    pub echo: f64,
    pub other: f64,
    pub room: f64,
}

/// What the likelihoods come to.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Owner {
    /// The caller, or their line's echo, which has rules of its own.
    Caller,
    /// Probably not the caller. Its words count all the same.
    Doubtful,
    /// Surely someone or something else in the room.
    Room,
}

impl Whose {
    pub const SILENCE: Self = Self { caller: 0.0, echo: 0.0, other: 0.0, room: 0.0 };
    pub const CALLER: Self = Self { caller: 1.0, ..Self::SILENCE };
    pub const ECHO: Self = Self { echo: 1.0, ..Self::SILENCE };

    /// `voice` is how much of what is not the caller's is another voice. A log needs no more digits.
    pub(super) fn of(caller: f32, voice: f32) -> Self {
        let percent = |share: f32| f64::from(libm::roundf(100.0 * share));
        let (caller, other) = (percent(caller), percent((1.0 - caller) * voice));
        let room = (100.0 - caller - other).max(0.0);
        Self { caller: caller / 100.0, echo: 0.0, other: other / 100.0, room: room / 100.0 }
    }

    pub fn owner(self) -> Owner {
        match self.caller {
            caller if caller >= self.other + self.room - f64::EPSILON => Owner::Caller,
            SURELY_NOT.. => Owner::Doubtful,
            _ => Owner::Room,
        }
    }

    /// Whether it is someone's talk, and may just be the caller's.
    pub fn is_faint_voice(self) -> bool {
        self.owner() == Owner::Doubtful && self.other >= self.room
    }

    /// The likeliest source, if it is not the caller.
    pub fn source(self) -> Reason {
        match self.owner() {
            Owner::Caller => Reason::Echo,
            _ if self.other >= self.room => Reason::OtherSpeaker,
            _ => Reason::Room,
        }
    }

    /// A small change is no news, even where it wavers about being sure.
    pub(super) fn is_news_after(self, old: Self) -> bool {
        let change = (self.caller - old.caller).abs();
        let is_new_owner = self.owner() != old.owner()
            && (change >= SURELY_NOT / 2.0 || [self.owner(), old.owner()].contains(&Owner::Caller));
        is_new_owner
            || change > 0.25
            || (self.other - old.other).abs().max((self.room - old.room).abs()) > 0.5
    }
}
