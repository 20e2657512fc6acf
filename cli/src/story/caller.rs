//! When the caller spoke and what they said, under the engine's numbers for their utterances.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::{Item, Text, append_excerpt, quote};
use crate::terminal::seconds;

const REMEMBERED: usize = 32;

#[derive(Debug, Default)]
pub(super) struct Caller {
    recent: BTreeMap<u64, Utterance>,
}

#[derive(Debug, Default)]
struct Utterance {
    from: f64,
    to: Option<f64>,
    finals: String,
    interim: String,
    /// What the STT said about its newest transcript.
    details: String,
}

impl Caller {
    /// Takes the engine's span for an utterance, and returns it as an item the first time that it is over.
    pub fn follow(&mut self, number: u64, from: f64, to: Option<f64>) -> Option<Item> {
        let utterance = self.recent.entry(number).or_default();
        let was_over = utterance.to.is_some();
        (utterance.from, utterance.to) = (from, to);
        // One that is still going can be older than any number of those known only from text.
        if self.recent.len() > REMEMBERED {
            self.recent.extract_if(.., |_, utterance| utterance.to.is_some()).next();
        }
        to.filter(|&to| !was_over && from < to).map(|to| Item::Caller { from, to })
    }

    /// The utterance that is still going, as far as `t`.
    pub fn unfinished(&self, t: f64) -> Option<Item> {
        let going = self.recent.values().find(|utterance| utterance.to.is_none())?;
        Some(Item::Caller { from: going.from, to: t.max(going.from) })
    }

    pub fn say(&mut self, text: &Text) {
        let Some(utterance) = text.utterance.and_then(|n| self.recent.get_mut(&n)) else { return };
        let Utterance { finals, interim, details, .. } = utterance;
        details.clone_from(&text.details);
        interim.clear();
        let words = if text.is_final { finals } else { interim };
        append_excerpt(words, " ");
        append_excerpt(words, text.text.trim());
    }

    pub fn forget_interim(&mut self, number: Option<u64>) {
        if let Some(utterance) = number.and_then(|number| self.recent.get_mut(&number)) {
            utterance.interim.clear();
        }
    }

    pub fn onset_of(&self, number: u64) -> Option<f64> {
        self.recent.get(&number).map(|utterance| utterance.from)
    }

    pub fn newest(&self) -> Option<u64> {
        self.recent.keys().next_back().copied()
    }

    /// When the caller was last heard, unless they are talking.
    pub fn last_sound(&self) -> Option<f64> {
        self.recent.values().try_fold(0.0, |latest: f64, utterance| Some(latest.max(utterance.to?)))
    }

    /// What the caller said in these utterances, or else for how long.
    pub fn describe(&self, numbers: RangeInclusive<u64>) -> String {
        let utterances = self.recent.range(numbers).map(|(_, utterance)| utterance);
        let mut words = String::new();
        for part in utterances.clone().flat_map(|u| [&u.finals, &u.interim]) {
            append_excerpt(&mut words, part);
        }
        let details = utterances.clone().map(|u| &*u.details).rfind(|details| !details.is_empty());
        let length: Option<f64> = utterances.map(|u| Some(u.to? - u.from)).sum();
        match (words.trim(), length) {
            ("", None) => "the caller is still talking".into(),
            ("", Some(0.0)) => String::new(),
            ("", Some(ms)) => format!("{} of voice", seconds(ms)),
            (words, _) => quote(words, details.unwrap_or_default()),
        }
    }
}
