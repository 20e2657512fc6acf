//! With no STT: which of the caller's sounds make a turn, for a host that leaves that to a `Line`.

use super::Engine;
use crate::utterance::Utterance;

/// With no STT, how long after the caller's last utterance their turn is over.
pub(crate) const ENDPOINT_MS: f64 = 500.0;
/// A shorter sound is no word.
const SHORTEST_WORD_MS: f64 = 120.0;

/// Talk that has had no `turn_commit` yet. Its times count back from now.
#[derive(Debug, Clone, Copy)]
pub(crate) struct OpenTurn {
    pub start_ago_ms: f64,
    pub end_ago_ms: f64,
    /// The caller has the floor, and has stopped for long enough.
    pub is_over: bool,
}

impl Engine {
    pub(crate) fn open_turn(&self) -> Option<OpenTurn> {
        let now = self.out.now;
        let takes_floor = |u: &Utterance| u.interrupting || !u.context.may_acknowledge;
        let mut parts = self.caller.all().iter().filter(|u| {
            !u.committed
                && u.text.foreign().is_none()
                && u.last_voiced(now) - u.unexplained_from() >= SHORTEST_WORD_MS
                && (takes_floor(u) || u.keeps_words)
        });
        let (first, last) = (parts.clone().next()?, parts.clone().next_back()?);
        let must_wait = self.is_protected_from(Some(last))
            || (self.speech.is_some() && self.settings.stop_words_only);
        let is_quiet = self.is_due(self.caller.quiet_since().map(|since| since + ENDPOINT_MS));
        Some(OpenTurn {
            start_ago_ms: now - first.onset,
            end_ago_ms: now - last.last_voiced(now),
            is_over: is_quiet && !must_wait && parts.any(takes_floor),
        })
    }

    /// Whether the speech could be interrupted with no further word from the host.
    pub(crate) fn may_interrupt_unasked(&self) -> bool {
        self.caller.all().iter().any(|u| !u.committed && (u.is_going() || u.interrupting))
    }
}
