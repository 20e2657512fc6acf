//! When the caller spoke, and what they said.

use std::collections::VecDeque;

use super::{Item, append_excerpt};
use crate::terminal::seconds;

const REMEMBERED: usize = 32;
/// Words that come later than this after an utterance are shown as speech of their own.
const LATEST_WORDS_MS: f64 = 3000.0;

#[derive(Debug, Default)]
pub(super) struct Caller {
    recent: VecDeque<Utterance>,
    is_vad_open: bool,
    unvoiced_since: Option<f64>,
    /// The onset of the utterance that the newest transcript went to, and its finals' bytes before.
    last_transcribed: (f64, usize),
}

#[derive(Debug, Default)]
struct Utterance {
    from: f64,
    to: Option<f64>,
    finals: String,
    interim: String,
}

impl Caller {
    fn is_talking(&self) -> bool {
        self.recent.back().is_some_and(|latest| latest.to.is_none())
    }

    /// Begins an utterance, and returns the one before if its end was never announced.
    pub fn start(&mut self, onset: f64) -> Option<Item> {
        let unended =
            self.unvoiced_since.filter(|&since| since < onset).and_then(|_| self.cut(onset));
        self.is_vad_open = true;
        self.voice(onset, true);
        unended
    }

    pub fn voice(&mut self, t: f64, voiced: bool) {
        self.unvoiced_since = (!voiced).then(|| self.unvoiced_since.unwrap_or(t));
        if voiced && self.is_vad_open && !self.is_talking() {
            self.add(t, None);
        }
    }

    pub fn end(&mut self, at: f64) -> Option<Item> {
        self.is_vad_open = false;
        self.cut(at)
    }

    /// Ends the utterance, though the VAD may not have.
    pub fn cut(&mut self, at: f64) -> Option<Item> {
        let going = self.recent.back_mut().filter(|latest| latest.to.is_none())?;
        let to = self.unvoiced_since.map_or(at, |since| since.min(at)).max(going.from);
        going.to = Some(to);
        Some(Item::Caller { from: going.from, to })
    }

    /// Takes back the newest transcript, which was not the caller's.
    pub fn unsay(&mut self) {
        let (onset, len) = self.last_transcribed;
        if let Some(utterance) = self.recent.iter_mut().rfind(|utterance| utterance.from == onset) {
            utterance.finals.truncate(len);
            utterance.interim.clear();
        }
    }

    pub fn say(&mut self, spoken_at: f64, text: &str, is_final: bool) {
        let index = self.index_at(spoken_at).unwrap_or_else(|| {
            if !self.is_talking() {
                self.add(spoken_at, Some(spoken_at));
            }
            self.recent.len() - 1
        });
        let Utterance { from, finals, interim, .. } = &mut self.recent[index];
        self.last_transcribed = (*from, finals.len());
        interim.clear();
        let words = if is_final { finals } else { interim };
        append_excerpt(words, " ");
        append_excerpt(words, text.trim());
    }

    /// The onset of the utterance that is going, or is just over, at `t`.
    pub fn onset_at(&self, t: f64) -> Option<f64> {
        self.index_at(t).map(|index| self.recent[index].from)
    }

    pub fn last_transcribed(&self) -> f64 {
        self.last_transcribed.0
    }

    pub fn last_sound(&self) -> Option<f64> {
        self.recent.back()?.to
    }

    /// What the caller said in the utterances that began in this span, or else for how long.
    pub fn describe(&self, from: f64, to: f64) -> String {
        let utterances = self.recent.iter().filter(|u| (from..=to).contains(&u.from));
        let mut words = String::new();
        for part in utterances.clone().flat_map(|u| [&u.finals, &u.interim]) {
            append_excerpt(&mut words, part);
        }
        let length: Option<f64> = utterances.map(|u| Some(u.to? - u.from)).sum();
        match (words.trim(), length) {
            ("", None) => "the caller is still talking".into(),
            ("", Some(0.0)) => String::new(),
            ("", Some(ms)) => format!("{} of voice", seconds(ms)),
            (words, _) => format!("“{words}”"),
        }
    }

    fn index_at(&self, t: f64) -> Option<usize> {
        let index = self.recent.iter().rposition(|utterance| utterance.from <= t)?;
        self.recent[index].to.is_none_or(|to| t <= to + LATEST_WORDS_MS).then_some(index)
    }

    fn add(&mut self, onset: f64, to: Option<f64>) {
        let from = onset.max(self.last_sound().unwrap_or(0.0));
        if self.recent.len() == REMEMBERED {
            self.recent.pop_front();
        }
        self.recent.push_back(Utterance {
            from,
            to: to.map(|to| to.max(from)),
            ..Default::default()
        });
    }
}
