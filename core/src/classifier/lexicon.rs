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
    stop_words: Option<String>,
    extra_stop_words: String,
    warned: Vec<String>,
}

/// The lists that apply to one transcript.
#[derive(Debug)]
pub(crate) struct Lexicon<'a> {
    language: Language,
    /// Absent for a language with no list.
    acknowledgements: Option<Phrases<'a>>,
    builtin_stop_words: Phrases<'a>,
    user_stop_words: Phrases<'a>,
}

impl Lexicons {
    pub fn configure(&mut self, settings: &Settings) {
        self.acknowledgements = settings.acknowledgements.as_deref().map(compile);
        self.extra_acknowledgements = compile(&settings.extra_acknowledgements);
        self.stop_words = settings.stop_words.as_deref().map(compile);
        self.extra_stop_words = compile(&settings.extra_stop_words);
    }

    pub fn select(&mut self, tag: Option<&str>, settings: &Settings) -> Lexicon<'_> {
        // These are what STTs report when they have not told the language.
        let names_one = |tag: &&str| !matches!(*tag, "" | "und" | "multi" | "auto" | "unknown");
        let tag = tag.filter(names_one).unwrap_or(&settings.language);
        let found = Language::find(tag);
        let uses_lists = settings.classifier != Classifier::Duration;
        let has_list = found.is_some()
            || self.acknowledgements.is_some()
            || !self.extra_acknowledgements.is_empty();
        if uses_lists && !has_list {
            self.warn_once(tag);
        }

        let language = found.unwrap_or_default();
        let stop_words = self.stop_words.as_deref();
        let builtin_stop_words =
            if uses_lists && stop_words.is_none() { language.stop_words } else { "" };
        Lexicon {
            language,
            acknowledgements: has_list.then(|| match &self.acknowledgements {
                Some(replacement) => Phrases([replacement, &self.extra_acknowledgements, ""]),
                None => Phrases([HUMS, language.acknowledgements, &self.extra_acknowledgements]),
            }),
            builtin_stop_words: Phrases::of(builtin_stop_words),
            user_stop_words: Phrases([stop_words.unwrap_or_default(), &self.extra_stop_words, ""]),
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
        let mut clauses =
            normal.split(BREAK).filter(|clause| words(clause).next().is_some()).peekable();
        let mut said = Vec::new();
        while let Some(clause) = clauses.next() {
            said.clear();
            said.extend(parts(clause));
            reading.has_stop_word = reading.has_stop_word || self.has_stop_word(&said);
            if reading.evidence != Evidence::Content {
                let may_go_on = !is_final && clauses.peek().is_none();
                reading.evidence =
                    reading.evidence.max(self.weigh(clause, &said, is_final, may_go_on));
            }
        }
        reading
    }

    /// Whether this word marks text as the caller's own, for the echo guard.
    pub fn is_telling(&self, word: &str) -> bool {
        [Phrases::of(self.language.telling_words), self.builtin_stop_words, self.user_stop_words]
            .iter()
            .any(|list| list.has_word(word))
    }

    fn weigh(&self, clause: &str, mut said: &[&str], is_final: bool, may_go_on: bool) -> Evidence {
        let Some(acknowledgements) = self.acknowledgements else {
            return if is_final { Evidence::Content } else { Evidence::Undecided };
        };
        let exceptions = Phrases::of(self.language.exceptions);
        if words(clause).any(|word| exceptions.has_word(word) && !acknowledgements.has_word(word)) {
            return Evidence::Content;
        }
        let mut phrase_is_begun = false;
        while !said.is_empty() {
            phrase_is_begun = phrase_is_begun || (may_go_on && acknowledgements.is_begun_by(said));
            match acknowledgements.longest_at_start(said) {
                Some(len) => said = &said[len..],
                None if phrase_is_begun => return Evidence::Undecided,
                None => return Evidence::Content,
            }
        }
        Evidence::Acknowledgements
    }

    /// The built-in stop words are everyday words, so they count only where they open a clause: "I
    /// can't wait" is not "wait". Any other that the user set counts anywhere.
    fn has_stop_word(&self, said: &[&str]) -> bool {
        let starts = |list: Phrases, at: usize| list.longest_at_start(&said[at..]);
        let lead_ins = Phrases([self.language.lead_ins, HUMS, self.language.acknowledgements]);
        let mut at = 0;
        while at < said.len() {
            if starts(self.builtin_stop_words, at).or(starts(self.user_stop_words, at)).is_some() {
                return true;
            }
            let Some(len) = starts(lead_ins, at) else { break };
            at += len;
        }
        let everyday = Phrases::of(self.language.stop_words);
        (0..said.len()).any(|at| {
            starts(self.user_stop_words, at).is_some_and(|len| starts(everyday, at) != Some(len))
        })
    }
}

/// FNV-1a over the words. The standard hasher may change between Rust releases; replays may not.
fn fingerprint(normal: &str) -> u64 {
    let bytes = words(normal).flat_map(|word| word.bytes().chain([b' ']));
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}
