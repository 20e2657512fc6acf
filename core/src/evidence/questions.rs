//! What a speech asks of the caller, and so where in it a "yes" is an answer and not a "go on".

use std::ops::Range;

use crate::evidence::placement::{Pace, Placement};
use crate::sense::words::text::{clauses, is_question_mark, normalize, parts, spoken_ms};
use crate::sense::words::{Lexicon, Occasion};

/// A sound that begins sooner than this into a question is no reaction to it.
const REACTION_MS: f64 = 150.0;
/// Callers answer before a question is over, once they can tell where it is going.
const EAGER_MS: f64 = 2000.0;
/// How long after a question its answer may begin: at least, and if no other question is nearer.
const SHORTEST_OPEN_MS: f64 = 1500.0;
const OPEN_MS: f64 = 6000.0;
/// Less text than this after a question, such as "Thanks.", leaves it the speech's last word.
const AFTERTHOUGHT_MS: f64 = 600.0;
/// How long after an apology a "that's okay" may still be the reply to it.
const EXCUSED_MS: f64 = 2000.0;
/// Past these limits the last question grows, and the rest of a sentence goes unread.
const MOST_QUESTIONS: usize = 32;
const LONGEST_SENTENCE: usize = 512;

#[derive(Debug, Default)]
pub(crate) struct Questions {
    pub placement: Placement,
    /// The speech says goodbye.
    takes_leave: bool,
    /// The points of each sentence that says sorry or asks the caller to wait.
    excuses: Vec<Range<f64>>,
    asked: Vec<Question>,
    /// The sentences that put a choice.
    choices: Vec<Sentence>,
    /// The place from which the host said that it expects an answer.
    expected_from: Option<f64>,
    /// The point at which this speech's own text starts, after that of any which it goes on from.
    own_start: f64,
    /// The one that is being read.
    sentence: Sentence,
    previous: char,
    is_in_markup: bool,
}

/// A question or a request, by its points in the text.
#[derive(Debug, Clone, Copy)]
struct Question {
    start: f64,
    /// The end of the clause that asks.
    gist: f64,
    end: f64,
    /// It is a request straight after a question, and so asks for the same answer.
    restates: bool,
}

#[derive(Debug, Default)]
struct Sentence {
    text: String,
    start: f64,
    /// Where its last clause starts, as a point and in `text`.
    clause: (f64, usize),
    asks: bool,
    offers: bool,
    excuses: bool,
}

/// What a sound is to the speech's questions, by where it lies.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Timing {
    /// It may answer one. With `next`, another begins at that place.
    Answer {
        next: Option<f64>,
    },
    /// It answers none, and came before the one that begins at this place.
    Before(f64),
    Unasked,
}

impl Questions {
    /// Takes the next piece of the speech's text.
    pub fn read(&mut self, piece: &str, lexicon: &Lexicon) {
        for c in piece.chars() {
            let previous = std::mem::replace(&mut self.previous, c);
            // Markup for the TTS takes no time to say.
            self.is_in_markup |= previous == '<' && (c.is_ascii_alphabetic() || c == '/');
            if self.is_in_markup {
                self.is_in_markup = c != '>';
                continue;
            }
            // The stop in "3.50" ends nothing.
            let stop = if c.is_whitespace() || c == '<' { previous } else { ' ' };
            // A list after a colon is a choice, even with no "or".
            self.sentence.offers |= stop == ',' && self.sentence.text.contains(": ");
            if matches!(stop, '.' | '!') || matches!(previous, '\n' | '。' | '！' | '।') {
                self.end_sentence(false, lexicon);
            } else if matches!(stop, ',' | ';' | ':') || matches!(c, '，' | '、' | '—') {
                self.read_clause(self.sentence.text.len(), lexicon);
                self.sentence.clause = (self.placement.end, self.sentence.text.len());
            }
            self.placement.end += spoken_ms(c);
            if self.sentence.text.len() < LONGEST_SENTENCE {
                self.sentence.text.push(c);
            }
            // Some languages ask with a particle, and Greek with a semicolon.
            let has_particle = matches!(
                (previous, c),
                ('か' | '吗' | '嗎' | '까', '。' | '.') | ('ά'..='ώ', ';' | '\u{37e}')
            );
            if is_question_mark(c) || has_particle {
                self.end_sentence(true, lexicon);
            }
        }
        if self.previous == '.'
            && !self.sentence.asks
            && lexicon.is_question(&normalize(&self.sentence.text))
        {
            self.ask(self.sentence.start, false);
        }
        // The text may stop here, or go on in mid-word.
        let whole_words = self.sentence.text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        self.read_clause(whole_words.len(), lexicon);
    }

    /// The speech just before this one ended on a question, and this is its tail.
    pub fn follow_question(&mut self) {
        let end = self.placement.end;
        self.asked.push(Question { start: end - EAGER_MS, gist: end, end, restates: false });
    }

    /// Another speech goes on from this one at `place`, and what has been asked stays open.
    pub fn go_on(&mut self, place: f64, lexicon: &Lexicon) {
        self.end_sentence(false, lexicon);
        self.placement.mark(place);
        if self.expected_from.take().is_some() && self.first_own().is_none() {
            self.follow_question();
        }
        self.asked.drain(..self.asked.len().saturating_sub(MOST_QUESTIONS / 2));
        self.choices.drain(..self.choices.len().saturating_sub(MOST_QUESTIONS / 2));
        self.excuses.drain(..self.excuses.len().saturating_sub(MOST_QUESTIONS / 2));
        (self.own_start, self.takes_leave) = (self.placement.end, false);
    }

    pub fn expect_answer(&mut self, place: f64) {
        self.expected_from.get_or_insert(place);
    }

    pub fn has_text(&self) -> bool {
        self.placement.end > self.own_start
    }

    /// Whether the text so far ends in a question.
    pub fn ends_in_question(&self) -> bool {
        self.asked.last().is_some_and(|last| self.placement.end - last.end < AFTERTHOUGHT_MS)
    }

    /// What the speech makes of a polite phrase that begins at `place`.
    pub fn occasion(&self, place: f64) -> Occasion {
        let unfinished = self.sentence.excuses.then_some(self.sentence.start..self.placement.end);
        let is_excused = self.excuses.iter().chain(&unfinished).any(|excuse| {
            let from = self.placement.place_of(excuse.start, Pace::USUAL.quickest);
            let until = self.placement.place_of(excuse.end, Pace::USUAL.slowest) + EXCUSED_MS;
            (from..until).contains(&place)
        });
        Occasion { is_known: self.has_text(), is_excused, is_parting: self.takes_leave }
    }

    /// Whether the words are all from one choice that had been put to the caller by `place`.
    pub fn is_choice(&self, normal: &str, place: f64) -> bool {
        self.choices_with(normal, place).any(|choice| choice.offers)
    }

    /// The same for any clause, as in "Um, right", and for a choice that is not worded as a question,
    /// and so has no [`Timing`].
    pub fn is_unasked_choice(&self, normal: &str, place: f64) -> bool {
        let mut choices = clauses(normal).flat_map(|clause| self.choices_with(clause, place));
        choices.any(|choice| choice.offers && !choice.asks)
    }

    /// Where a sound stands, from its place. It is an answer if it is one at any such `pace`.
    pub fn timing(&self, sound: &Range<f64>, pace: Pace) -> Timing {
        let early = |point| self.placement.place_of(point, pace.quickest);
        let late = |point| self.placement.place_of(point, pace.slowest);
        // Where the host expects an answer, it is to the speech's question if there is one.
        let has_begun = |question: &Question| sound.start >= early(question.start) + REACTION_MS;
        let is_expected = self.expected_from.is_some_and(|from| from <= sound.end)
            && self.first_own().is_none_or(has_begun);
        let is_under_way = |question: &Question| {
            has_begun(question) && (is_expected || sound.end >= early(question.gist) - EAGER_MS)
        };
        let heard = self.asked.iter().rposition(is_under_way);
        let mut later = self.asked[heard.map_or(0, |index| index + 1)..].iter();
        let next = later.find(|next| !next.restates).map(|next| late(next.start));
        let is_open = heard.is_some_and(|index| {
            let end = late(self.asked[index].end);
            let halfway_ms = next.map_or(OPEN_MS, |next| (next - end) / 2.0);
            sound.start <= end + halfway_ms.clamp(SHORTEST_OPEN_MS, OPEN_MS)
        });
        match next {
            _ if is_open || is_expected => Timing::Answer { next },
            Some(next) => Timing::Before(next),
            None => Timing::Unasked,
        }
    }

    fn first_own(&self) -> Option<&Question> {
        self.asked.iter().find(|question| question.start >= self.own_start)
    }

    fn choices_with(&self, normal: &str, place: f64) -> impl Iterator<Item = &Sentence> {
        self.choices.iter().chain([&self.sentence]).filter(move |choice| {
            let offer = normalize(&choice.text);
            self.placement.place_of(choice.start, Pace::USUAL.quickest) < place
                && parts(normal).all(|word| parts(&offer).any(|offered| offered == word))
        })
    }

    /// Reads the last clause, up to this byte of the sentence.
    fn read_clause(&mut self, until: usize, lexicon: &Lexicon) {
        let (start, from) = self.sentence.clause;
        let cues = lexicon.cues(&normalize(self.sentence.text.get(from..until).unwrap_or("")));
        self.takes_leave |= cues.takes_leave;
        self.sentence.offers |= cues.offers;
        self.sentence.excuses |= cues.excuses;
        if cues.asks {
            self.ask(start, cues.requests);
        }
        if let Some(question) = self.asked.last_mut().filter(|_| self.sentence.asks) {
            question.end = self.placement.end;
            if question.start >= start || question.gist == question.start {
                question.gist = question.end;
            }
        }
    }

    fn end_sentence(&mut self, has_mark: bool, lexicon: &Lexicon) {
        let (len, end) = (self.sentence.text.len(), self.placement.end);
        self.read_clause(len, lexicon);
        if !self.sentence.asks && (has_mark || lexicon.is_question(&normalize(&self.sentence.text)))
        {
            self.ask(self.sentence.start, false);
            self.read_clause(len, lexicon);
        }
        if let Some(question) = self.asked.last_mut().filter(|_| has_mark) {
            question.restates = false;
        }
        let next = Sentence { start: end, clause: (end, 0), ..Sentence::default() };
        let sentence = std::mem::replace(&mut self.sentence, next);
        if sentence.excuses && self.excuses.len() < MOST_QUESTIONS {
            self.excuses.push(sentence.start..end);
        }
        if sentence.offers && self.choices.len() < MOST_QUESTIONS {
            self.choices.push(sentence);
        }
    }

    fn ask(&mut self, start: f64, is_request: bool) {
        let follows =
            |last: &Question| last.end >= self.sentence.start && last.start >= self.own_start;
        let restates = is_request && self.asked.last().is_some_and(follows);
        if !std::mem::replace(&mut self.sentence.asks, true) && self.asked.len() < MOST_QUESTIONS {
            self.asked.push(Question { start, gist: start, end: start, restates });
        }
    }
}
