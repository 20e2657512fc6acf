//! Some polite phrases are harmless only after certain words of the agent's.

use super::languages::List;

/// What the agent had said when the caller spoke.
#[derive(Debug, Default, Clone, Copy)]
pub(crate) struct Occasion {
    /// The agent's words are known at all.
    pub is_known: bool,
    /// "That's okay" forgives, and declines nothing.
    pub is_excused: bool,
    /// A farewell only returns the agent's.
    pub is_parting: bool,
}

impl Occasion {
    pub(super) fn makes_harmless(self, list: List) -> bool {
        match list {
            // Held to the end of an unknown speech, it could pass for consent to anything.
            List::Acceptances => self.is_known || self.is_excused,
            List::Refusals => self.is_excused,
            List::Farewells => self.is_parting,
            _ => true,
        }
    }
}
