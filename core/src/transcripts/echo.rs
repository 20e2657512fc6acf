//! J7: recognises the agent's own words, as an STT would mishear them.

use super::words::{BREAK, normalize, stands_alone, words};

/// About nine minutes of speech: text often comes far ahead of its sound.
const REMEMBERED_BYTES: usize = 8192;
/// Longer text is taken for the caller's, which bounds the cost of a comparison.
const MAX_LETTERS: usize = 512;

/// Costs are in half letters. An STT skips more easily than it invents.
const WRONG_LETTER: u16 = 2;
const SKIPPED_LETTER: u16 = 1;
const CUT_WORD: u16 = 2;

/// What the agent has said in the current speech and the one before, normalised.
#[derive(Debug, Default)]
pub(crate) struct AgentText {
    text: String,
    current_speech_from: usize,
}

impl AgentText {
    pub fn start_speech(&mut self) {
        self.text.drain(..self.current_speech_from);
        if !self.text.is_empty() {
            self.text.push(BREAK);
        }
        self.current_speech_from = self.text.len();
    }

    pub fn append(&mut self, piece: &str) {
        let mut normal = normalize(piece);
        // Only the newest part is stored, so that one long piece does not size the buffer for good.
        normal.drain(..normal.ceil_char_boundary(normal.len().saturating_sub(REMEMBERED_BYTES)));
        let excess = (self.text.len() + normal.len()).saturating_sub(REMEMBERED_BYTES);
        let forgotten = self.text.ceil_char_boundary(excess);
        self.text.drain(..forgotten);
        self.current_speech_from = self.current_speech_from.saturating_sub(forgotten);
        self.text.push_str(&normal);
    }

    /// Whether normalised text repeats a stretch of this, with up to a quarter of its letters wrong.
    ///
    /// One telling word, such as "no" or "stop", makes it the caller's unless the agent said it too.
    pub fn is_repeated_by(&self, heard: &str, is_telling: impl Fn(&str) -> bool) -> bool {
        let letters: Vec<char> = heard.chars().filter(|&c| is_letter(c)).collect();
        if letters.len() > MAX_LETTERS {
            return false;
        }
        let cost = self.cost_of_best_match(&letters);
        let is_callers_own = |word| is_telling(word) && !words(&self.text).any(|said| said == word);
        cost == 0
            || (usize::from(cost) * 4 <= letters.len() * usize::from(WRONG_LETTER)
                && !words(heard).any(is_callers_own))
    }

    /// The edit distance to the nearest stretch. It goes by letters, because STTs split and join
    /// words ("a rives", "to day") and mishear them as similar ones.
    fn cost_of_best_match(&self, heard: &[char]) -> u16 {
        // costs[n] is the cheapest way to match n heard letters, ending at the current place.
        let mut costs: Vec<u16> = (0..=heard.len() as u16).map(|n| n * WRONG_LETTER).collect();
        let mut best = costs[heard.len()];
        let mut said = self.text.chars().peekable();
        while let Some(letter) = said.next() {
            if !is_letter(letter) {
                continue;
            }
            let ends_word = stands_alone(letter)
                || said.peek().is_none_or(|&next| !is_letter(next) || stands_alone(next));
            let edge = if ends_word { 0 } else { CUT_WORD };
            let mut diagonal = std::mem::replace(&mut costs[0], edge);
            for (n, &heard) in heard.iter().enumerate() {
                let matched = diagonal + if heard == letter { 0 } else { WRONG_LETTER };
                diagonal = costs[n + 1];
                costs[n + 1] = matched.min(diagonal + SKIPPED_LETTER).min(costs[n] + WRONG_LETTER);
            }
            best = best.min(costs[heard.len()] + edge);
        }
        best
    }
}

fn is_letter(c: char) -> bool {
    !matches!(c, ' ' | BREAK | '-' | '\'')
}
