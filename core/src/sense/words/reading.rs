//! What a transcript's words show about the caller's intent.

use super::hash;
use super::languages::List;
use super::lexicon::Lexicon;
use super::numbers::join_with_digits;
use super::phrases::Word;
use super::text::{self, QUESTION, clauses, is_hangul, parts, spelled_out, stands_alone};
use crate::api::Reason;

const LONGEST_NUMBER_BYTES: usize = 64;

/// Of two, the later variant prevails.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Evidence {
    #[default]
    NoWords,
    /// Hums and laughs.
    Sounds,
    /// "Thank you", or "No problem".
    Courtesies,
    /// Perhaps with the start of one more at the end of an interim.
    Acknowledgements,
    /// "Please continue", or "Okay, take your time".
    GoOn,
    /// An interim in a language with no list.
    Unlisted,
    Content,
}

/// All that the engine keeps of a transcript.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub(crate) struct Reading {
    pub words: u32,
    pub evidence: Evidence,
    pub has_stop_word: bool,
    /// It has a word such as "no" or "wrong", outside any harmless phrase.
    pub objects: bool,
    /// It says no more than a "yes" does, even if in real words such as "Yes, please".
    pub only_agrees: bool,
    /// Why none of the words can be trusted, if so.
    pub doubt: Option<Reason>,
    /// What they would show if they could.
    pub claims: Evidence,
    /// How many digits or spelled letters it ends with.
    pub last_characters: u32,
    /// The same for the same words, however they are written or divided among transcripts.
    pub fingerprint: u64,
}

impl Evidence {
    /// Whether the words may say something, so that they must never be lost.
    pub fn says_something(self) -> bool {
        self >= Self::Unlisted
    }
}

impl Reading {
    pub fn followed_by(self, next: Self) -> Self {
        if self.words == 0 || next.words == 0 {
            return if self.words == 0 { next } else { self };
        }
        let run_before = if next.is_only_characters() { self.last_characters } else { 0 };
        Self {
            words: self.words.saturating_add(next.words),
            evidence: self.evidence.max(next.evidence),
            has_stop_word: self.has_stop_word || next.has_stop_word,
            objects: self.objects || next.objects,
            only_agrees: self.only_agrees && next.only_agrees,
            doubt: self.doubt.and(next.doubt),
            claims: self.claims.max(next.claims),
            last_characters: next.last_characters.saturating_add(run_before),
            fingerprint: self.fingerprint.wrapping_add(next.fingerprint),
        }
    }

    /// The same words, counted as no more than a hum.
    pub fn doubted(self, why: Reason) -> Self {
        let evidence = Evidence::Sounds;
        Self { evidence, has_stop_word: false, objects: false, doubt: Some(why), ..self }
    }

    pub fn is_only_characters(self) -> bool {
        self.last_characters >= self.words
    }
}

/// What the phrases found so far show, and what they would need beside them to be harmless.
#[derive(Default)]
struct Tally {
    shown: Evidence,
    needed: Evidence,
    objects: bool,
    /// How many words are in courtesies.
    polite_words: usize,
}

impl Lexicon<'_> {
    /// Reads normalised text.
    pub fn read(&self, normal: &str, is_final: bool) -> Reading {
        let said = Word::all(normal);
        let (mut tally, mut has_stop_word) = (Tally::default(), false);
        let mut clauses = clauses(normal).peekable();
        while let Some(clause) = clauses.next() {
            let said = Word::all(clause);
            // "Huh?" asks for a repeat, where "Huh." and "Really?" do not.
            if clause.ends_with(QUESTION) && self.is_entry(List::Questions, &said) {
                tally.shown = Evidence::Content;
            }
            self.tally(&said, !is_final && clauses.peek().is_none(), &mut tally);
            has_stop_word |= self.has_stop_word(&said);
        }
        let is_split_exception =
            matches!(self.first_phrase(&said), Some((List::Exceptions, len)) if len == said.len());
        let is_harmless =
            (tally.needed..Evidence::Content).contains(&tally.shown) && !is_split_exception;
        let evidence = match tally.shown {
            Evidence::Acknowledgements if is_harmless && 2 * tally.polite_words > said.len() => {
                Evidence::GoOn
            }
            shown if is_harmless => shown,
            _ if self.is_complete || is_final => Evidence::Content,
            _ => Evidence::Unlisted,
        };
        Reading {
            words: text::count(normal) as u32,
            evidence,
            has_stop_word,
            objects: tally.objects,
            only_agrees: !normal.contains(QUESTION) && self.only_agrees(&said),
            doubt: None,
            claims: evidence,
            last_characters: self.last_characters(&said),
            fingerprint: fingerprint(normal),
        }
    }

    /// Whether the text is only one thing that STTs are known to write for a noise, however often. A
    /// question never is.
    pub fn is_stock_phrase(&self, normal: &str) -> bool {
        let all = Word::all(normal);
        let (mut said, mut first_word) = (all.as_slice(), None);
        while let Some(word) = said.first() {
            let invention = self.longest(List::Inventions, said);
            let invention = invention.filter(|_| *first_word.get_or_insert(word.text) == word.text);
            let Some(len) = invention.or_else(|| self.longest(List::Hums, said)) else {
                return false;
            };
            said = &said[len..];
        }
        first_word.is_some() && !normal.contains(QUESTION)
    }

    fn only_agrees(&self, mut said: &[Word]) -> bool {
        use List::*;
        let mut agrees = false;
        while !said.is_empty() {
            let lists = [
                Hums,
                Titles,
                Courtesies,
                Acceptances,
                Refusals,
                Acknowledgements,
                GoOn,
                Agreements,
            ];
            let lists =
                lists.into_iter().filter(|&list| list != Refusals || self.occasion.is_excused);
            let found = lists.filter_map(|list| Some((list, self.longest(list, said)?)));
            let Some((list, len)) = found.max_by_key(|&(_, len)| len) else { return false };
            agrees |= !matches!(list, Hums | Titles);
            said = &said[len..];
        }
        agrees
    }

    /// A clause that `may_go_on` can stop in the middle of a phrase.
    fn tally(&self, mut said: &[Word], may_go_on: bool, tally: &mut Tally) {
        while !said.is_empty() {
            let found = self.first_phrase(said);
            let is_whole =
                found.is_some_and(|(list, len)| len == said.len() && list != List::LeadIns);
            if may_go_on && !is_whole && self.begins_acknowledgement(said) {
                tally.shown = tally.shown.max(Evidence::Acknowledgements);
                return;
            }
            let (list, len) = found.unwrap_or((List::Exceptions, said.len()));
            match list {
                List::Hums => tally.shown = tally.shown.max(Evidence::Sounds),
                List::Acknowledgements => tally.shown = tally.shown.max(Evidence::Acknowledgements),
                List::GoOn => tally.shown = tally.shown.max(Evidence::GoOn),
                List::Courtesies | List::Acceptances | List::Refusals | List::Farewells => {
                    tally.shown = tally.shown.max(Evidence::Courtesies);
                    tally.polite_words += len;
                }
                // "Yes, sir" acknowledges, but "Sir!" calls out, and "Yes, please" asks for something.
                List::Titles => tally.needed = tally.needed.max(Evidence::Courtesies),
                List::LeadIns => tally.needed = Evidence::GoOn,
                _ => tally.shown = Evidence::Content,
            }
            tally.objects |= matches!(list, List::LeadIns | List::Exceptions)
                && self.has_entry(List::Objections, &said[..len]);
            said = &said[len..];
        }
    }

    /// The list and the length of the longest phrase that `said` starts with.
    fn first_phrase(&self, said: &[Word]) -> Option<(List, usize)> {
        use List::*;
        // "No, go on" has a lead-in. "No siga" says not to.
        let is_alone = || said.len() <= 3 && said.iter().all(|word| word.text == said[0].text);
        let built_in = [LeadIns, Titles, Acknowledgements]
            .into_iter()
            .chain([Farewells, Refusals, Acceptances, Courtesies])
            .chain([Hums, GoOn, Exceptions])
            .filter(|&list| self.occasion.makes_harmless(list))
            .filter_map(|list| Some((list, self.longest(list, said)?)))
            .filter(|&(list, len)| {
                len > 1 || !self.objects(said[0]) || (list == LeadIns && is_alone())
            });
        let own =
            self.user_acknowledgements.longest_at_start(said).map(|len| (Acknowledgements, len));
        // Of two as long, the later prevails.
        built_in.chain(own).max_by_key(|&(_, len)| len)
    }

    /// The user's stop words count anywhere. The built-in ones are everyday words, so they count only
    /// where they open a clause: "I can't wait" is not "wait".
    fn has_stop_word(&self, mut said: &[Word]) -> bool {
        if (0..said.len()).any(|at| self.user_stop_words.longest_at_start(&said[at..]).is_some()) {
            return true;
        }
        while self.longest(List::StopWords, said).is_none() {
            let opener = self.first_phrase(said).map(|(_, len)| len);
            let Some(len) = opener.max(self.longest(List::LeadIns, said)) else { return false };
            said = &said[len..];
        }
        true
    }

    /// How many characters the words end in, not counting a last "um".
    fn last_characters(&self, said: &[Word]) -> u32 {
        let hesitates =
            |&&word: &&Word| self.characters(word).is_none() && self.is_entry(List::Hums, &[word]);
        said.iter().rev().skip_while(hesitates).map_while(|&word| self.characters(word)).sum()
    }

    /// How many digits a normalised word is, if it can be part of a number. One that is more often
    /// something else, such as "oh", is none.
    pub fn digits(&self, word: &str) -> Option<usize> {
        let written = join_with_digits([word].into_iter()).matches(char::is_numeric).count();
        match written {
            _ if ["oh", "eh", "em", "kay", "aye", "why"].contains(&word) => Some(0),
            0 if word.len() <= LONGEST_NUMBER_BYTES => self.number_parts(word),
            0 => None,
            _ => Some(written),
        }
    }

    /// Some languages write a number as one word, as in "einundvierzig".
    fn number_parts(&self, word: &str) -> Option<usize> {
        let mut ends = word.char_indices().map(|(at, c)| at + c.len_utf8()).rev();
        let end = ends.find(|&end| self.is_entry(List::Characters, &[Word::new(&word[..end])]))?;
        let mut rests =
            ["", "und", "en", "ën"].into_iter().filter_map(|and| word[end..].strip_prefix(and));
        if end == word.len() {
            Some(1)
        } else {
            Some(1 + rests.find_map(|rest| self.number_parts(rest))?)
        }
    }

    /// How many characters a word dictates, if it does.
    fn characters(&self, word: Word) -> Option<u32> {
        let mut chars = word.text.chars();
        let is_letter = chars.next().is_some_and(|c| !stands_alone(c) && !is_hangul(c))
            && chars.next().is_none();
        match spelled_out(word.text) {
            0 => (is_letter || self.is_entry(List::Characters, &[word])).then_some(1),
            digits => Some(digits as u32),
        }
    }
}

fn fingerprint(normal: &str) -> u64 {
    let letters = |word: &str| hash(word.chars().filter(|&c| c != '\'').map(u64::from));
    text::words(&join_with_digits(parts(normal))).map(letters).fold(0, u64::wrapping_add)
}
