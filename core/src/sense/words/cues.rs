//! What the agent's own words invite from the caller.

use super::languages::List;
use super::lexicon::Lexicon;
use super::occasion::Occasion;
use super::phrases::Word;
use super::text::clauses;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Cues {
    /// It is worded as a question or a request, whatever its punctuation.
    pub asks: bool,
    /// It holds a request, such as "Please say yes or no".
    pub requests: bool,
    /// It puts a choice, as with "or".
    pub offers: bool,
    /// It says sorry, or asks the caller to wait.
    pub excuses: bool,
    pub takes_leave: bool,
}

impl Lexicon<'_> {
    /// Whether the caller's normalised text may take up an offer, as "That works" does.
    pub fn may_accept(&self, normal: &str) -> bool {
        let Occasion { is_known, is_excused, .. } = self.occasion;
        is_known && !is_excused && self.has_entry(List::Acceptances, &Word::all(normal))
    }

    /// Whether a whole normalised sentence is a question by its first or its last words, as in
    /// "Okay, is Monday any good" and "That is two tickets, correct".
    pub fn is_question(&self, sentence: &str) -> bool {
        let all = Word::all(sentence);
        let mut said = all.as_slice();
        while let Some(len) = self.lead_in(said) {
            said = &said[len..];
        }
        let last = Word::all(clauses(sentence).last().unwrap_or(""));
        self.longest(List::Inversions, said).is_some()
            || (last.len() < said.len() && self.is_entry(List::Closers, &last))
    }

    /// Reads one normalised clause.
    pub fn cues(&self, clause: &str) -> Cues {
        let said = Word::all(clause);
        let opens_at = |at: usize| self.longest(List::Openers, &said[at..]).is_some();
        let requests = self.has_entry(List::Requests, &said);
        Cues {
            asks: requests || opens_at(0) || self.lead_in(&said).is_some_and(opens_at),
            requests,
            offers: self.has_entry(List::Alternatives, &said),
            excuses: self.has_entry(List::Excuses, &said),
            takes_leave: self.has_entry(List::Farewells, &said),
        }
    }

    /// The length of a phrase such as "so" or "okay", which may come before a question.
    fn lead_in(&self, said: &[Word]) -> Option<usize> {
        let lists = [List::LeadIns, List::Alternatives, List::Acknowledgements];
        lists.into_iter().filter_map(|list| self.longest(list, said)).max()
    }
}
