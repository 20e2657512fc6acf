//! The word lists that apply to a transcript: the call's languages, its tag's, and the user's own.

use super::languages::{COMMON, Language, List};
use super::occasion::Occasion;
use super::phrases::{Phrases, Word};
use crate::api::{Classifier, Settings};

/// How many languages with no list are logged, once each.
const MAX_WARNINGS: usize = 8;

/// The user's word lists, ready to be laid over the built-in ones.
#[derive(Debug, Default)]
pub(crate) struct Lexicons {
    acknowledgements: Phrases,
    stop_words: Phrases,
    warned: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct Lexicon<'a> {
    languages: Vec<&'static Language>,
    pub(super) user_acknowledgements: &'a Phrases,
    pub(super) user_stop_words: &'a Phrases,
    /// Whether a word that is not listed is known to be no acknowledgement.
    pub(super) is_complete: bool,
    pub occasion: Occasion,
    settings: &'a Settings,
}

impl Lexicons {
    pub fn configure(&mut self, settings: &Settings) {
        let acknowledgements = settings.acknowledgements.iter().flatten();
        self.acknowledgements =
            Phrases::written(acknowledgements.chain(&settings.extra_acknowledgements));
        let stop_words = settings.stop_words.iter().flatten();
        self.stop_words = Phrases::written(stop_words.chain(&settings.extra_stop_words));
    }

    /// A transcript's tag adds its language, and takes none away: STTs often mistag a short sound.
    pub fn select<'a>(&'a self, tag: Option<&str>, settings: &'a Settings) -> Lexicon<'a> {
        let mut languages = vec![&*COMMON];
        for language in tags_in_use(tag, settings).filter_map(Language::find) {
            if !languages.iter().any(|&known| std::ptr::eq(known, language)) {
                languages.push(language);
            }
        }
        Lexicon {
            languages,
            user_acknowledgements: &self.acknowledgements,
            user_stop_words: &self.stop_words,
            is_complete: unlisted(tag, settings).is_none(),
            occasion: Occasion::default(),
            settings,
        }
    }

    pub fn warn_if_unlisted(&mut self, tag: Option<&str>, settings: &Settings) {
        if let Some(tag) = unlisted(tag, settings)
            && settings.classifier != Classifier::Duration
            && self.warned.len() < MAX_WARNINGS
            && !self.warned.iter().any(|warned| warned == tag)
        {
            tracing::warn!(
                "no acknowledgement list for language {tag:?}: its words will interrupt, but not hums"
            );
            self.warned.push(tag.into());
        }
    }
}

fn tags_in_use<'a>(tag: Option<&'a str>, settings: &'a Settings) -> impl Iterator<Item = &'a str> {
    // These are what STTs report when they have not told the language.
    let names_one = |tag: &&str| !matches!(*tag, "" | "und" | "multi" | "auto" | "unknown");
    let configured = std::iter::once(&settings.language).chain(&settings.languages);
    tag.into_iter().chain(configured.map(String::as_str)).filter(names_one)
}

/// A language in use whose acknowledgements are not known.
fn unlisted<'a>(tag: Option<&'a str>, settings: &'a Settings) -> Option<&'a str> {
    let found = tags_in_use(tag, settings).find(|tag| Language::find(tag).is_none());
    found.filter(|_| settings.acknowledgements.is_none())
}

impl Lexicon<'_> {
    /// How many words the list's longest entry covers at the start of `said`, in any language.
    pub(super) fn longest(&self, list: List, said: &[Word]) -> Option<usize> {
        self.built_in(list).filter_map(|phrases| phrases.longest_at_start(said)).max()
    }

    pub(super) fn is_entry(&self, list: List, said: &[Word]) -> bool {
        self.longest(list, said) == Some(said.len())
    }

    /// Whether an entry of the list stands anywhere in `said`.
    pub(super) fn has_entry(&self, list: List, said: &[Word]) -> bool {
        (0..said.len()).any(|at| self.longest(list, &said[at..]).is_some())
    }

    /// Whether `said` stops in the middle of a harmless phrase.
    pub(super) fn begins_acknowledgement(&self, said: &[Word]) -> bool {
        // "No" begins an objection far more often than it begins "no problem".
        let lists = [List::GoOn, List::Courtesies, List::Acceptances, List::Refusals];
        let phrases = lists.into_iter().filter(|&list| match said {
            [word] => list == List::GoOn && !self.is_telling(word.text),
            _ => self.occasion.makes_harmless(list),
        });
        let built_in = phrases.chain([List::Acknowledgements]).flat_map(|list| self.built_in(list));
        built_in.chain([self.user_acknowledgements]).any(|phrases| phrases.is_begun_by(said))
    }

    /// Whether a word objects in one of the languages, whatever it means in another: "no" is
    /// Polish for "yeah".
    pub(super) fn objects(&self, word: Word) -> bool {
        let has = |language: &Language, list| language[list].longest_at_start(&[word]).is_some();
        let objects_in = |language: &&Language| {
            (has(language, List::Objections) || has(language, List::TellingWords))
                && !has(language, List::Acknowledgements)
        };
        self.languages.iter().any(objects_in)
    }

    /// Whether a word marks text as the caller's own, and not an echo or an STT's invention.
    pub fn is_telling(&self, word: &str) -> bool {
        let word = [Word::new(word)];
        let lists = [List::Objections, List::TellingWords, List::StopWords];
        lists.into_iter().any(|list| self.is_entry(list, &word))
            || self.user_stop_words.longest_at_start(&word).is_some()
    }

    /// The list in each language, unless the settings have put it out of use.
    fn built_in(&self, list: List) -> impl Iterator<Item = &Phrases> {
        let Settings { classifier, acknowledgements, stop_words, stop_words_only, .. } =
            self.settings;
        let is_plain_rule = *classifier == Classifier::Duration && !stop_words_only;
        let applies = match list {
            List::Hums | List::Acknowledgements | List::GoOn | List::Titles => {
                acknowledgements.is_none()
            }
            List::Courtesies | List::Acceptances | List::Refusals => acknowledgements.is_none(),
            List::StopWords => stop_words.is_none() && !is_plain_rule,
            List::Inventions => !is_plain_rule,
            _ => true,
        };
        self.languages.iter().filter(move |_| applies).map(move |language| &language[list])
    }
}
