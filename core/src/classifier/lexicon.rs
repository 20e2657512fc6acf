use super::languages::{HUMS, Language};
use super::phrases::{Phrases, compile};
use super::{Evidence, Reading};
use crate::transcripts::words::{BREAK, parts, words};
use crate::{Classifier, Settings};

/// How many languages with no list are logged, once each.
const MAX_WARNINGS: usize = 8;

/// The user's word lists, ready to be laid over a language's.
#[derive(Debug, Default)]
pub(crate) struct Lexicons {
    acknowledgements: Option<String>,
    extra_acknowledgements: String,
    /// Both those that replace the language's and those that add to them.
    stop_words: String,
    warned: Vec<String>,
}

/// The lists that apply to one transcript.
#[derive(Debug)]
pub(crate) struct Lexicon<'a> {
    /// Whether a word that is not listed is known to be no acknowledgement.
    is_complete: bool,
    acknowledgements: Phrases<'a>,
    exceptions: Phrases<'a>,
    builtin_stop_words: Phrases<'a>,
    lead_ins: Phrases<'a>,
    user_stop_words: Phrases<'a>,
    telling_words: Phrases<'a>,
}

impl Lexicons {
    pub fn configure(&mut self, settings: &Settings) {
        self.acknowledgements = settings.acknowledgements.as_deref().map(compile);
        self.extra_acknowledgements = compile(&settings.extra_acknowledgements);
        let replacement = settings.stop_words.as_deref().unwrap_or_default();
        self.stop_words = compile(&[replacement, &settings.extra_stop_words].concat());
    }

    pub fn select(&mut self, tag: Option<&str>, settings: &Settings) -> Lexicon<'_> {
        // These are what STTs report when they have not told the language.
        let names_one = |tag: &&str| !matches!(*tag, "" | "und" | "multi" | "auto" | "unknown");
        let tag = tag.filter(names_one).unwrap_or(&settings.language);
        let found = Language::find(tag);
        let is_complete = found.is_some() || self.acknowledgements.is_some();
        let uses_lists = settings.classifier != Classifier::Duration;
        if uses_lists && !is_complete {
            self.warn_once(tag);
        }

        let language = found.unwrap_or_default();
        let hums = found.map(|_| Language::parse(HUMS)).unwrap_or_default();
        let has_builtin_stop_words = uses_lists && settings.stop_words.is_none();
        let extra = &self.extra_acknowledgements;
        Lexicon {
            is_complete,
            acknowledgements: match &self.acknowledgements {
                Some(replacement) => Phrases::of(&[replacement, extra]),
                None => Phrases::of(&[hums.acknowledgements, language.acknowledgements, extra]),
            },
            exceptions: Phrases::of(&[hums.exceptions, language.exceptions]),
            builtin_stop_words: Phrases::of(
                has_builtin_stop_words.then_some(language.stop_words).as_slice(),
            ),
            lead_ins: Phrases::of(&[language.lead_ins]),
            user_stop_words: Phrases::of(&[&self.stop_words]),
            telling_words: Phrases::of(&[language.telling_words]),
        }
    }

    fn warn_once(&mut self, tag: &str) {
        if self.warned.len() < MAX_WARNINGS && !self.warned.iter().any(|warned| warned == tag) {
            tracing::warn!(
                "no acknowledgement list for language {tag:?}: every final transcript will interrupt"
            );
            self.warned.push(tag.into());
        }
    }
}

impl Lexicon<'_> {
    /// Reads normalised text.
    pub fn read(&self, normal: &str, is_final: bool) -> Reading {
        let mut reading = Reading {
            words: words(normal).count() as u32,
            fingerprint: fingerprint(normal),
            ..Reading::default()
        };
        let has_words = |clause: &&str| words(clause).next().is_some();
        let mut clauses = normal.split(BREAK).filter(has_words).peekable();
        while let Some(clause) = clauses.next() {
            let said: Vec<_> = parts(clause).collect();
            let may_go_on = !is_final && clauses.peek().is_none();
            let evidence = if self.only_acknowledges(clause, &said, may_go_on) {
                Evidence::Acknowledgements
            } else if self.is_complete || is_final {
                Evidence::Content
            } else {
                Evidence::Unlisted
            };
            reading.evidence = reading.evidence.max(evidence);
            reading.has_stop_word |= self.has_stop_word(&said);
        }
        reading
    }

    /// Whether this word marks text as the caller's own, for the echo guard.
    pub fn is_telling(&self, word: &str) -> bool {
        let lists = [&self.telling_words, &self.builtin_stop_words, &self.user_stop_words];
        lists.iter().any(|list| list.has_word(word))
    }

    /// A clause that `may_go_on` can also stop in the middle of a phrase.
    fn only_acknowledges(&self, clause: &str, mut said: &[&str], may_go_on: bool) -> bool {
        let is_exception =
            |word| self.exceptions.has_word(word) && !self.acknowledgements.has_word(word);
        if words(clause).any(is_exception) {
            return false;
        }
        while !(said.is_empty() || (may_go_on && self.acknowledgements.is_begun_by(said))) {
            let Some(len) = self.acknowledgements.longest_at_start(said) else { return false };
            said = &said[len..];
        }
        true
    }

    /// The user's stop words count anywhere. The built-in ones are everyday words, so they count only
    /// where they open a clause: "I can't wait" is not "wait".
    fn has_stop_word(&self, mut said: &[&str]) -> bool {
        if (0..said.len()).any(|at| self.user_stop_words.longest_at_start(&said[at..]).is_some()) {
            return true;
        }
        while self.builtin_stop_words.longest_at_start(said).is_none() {
            let lead_in = self
                .lead_ins
                .longest_at_start(said)
                .max(self.acknowledgements.longest_at_start(said));
            let Some(len) = lead_in else { return false };
            said = &said[len..];
        }
        true
    }
}

/// FNV-1a over the words. The standard hasher may change between Rust releases; replays may not.
fn fingerprint(normal: &str) -> u64 {
    let bytes = words(normal).flat_map(|word| word.bytes().chain([b' ']));
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}
