//! Whether a transcript's words are the caller's at all, before they go into the record.

use super::Engine;
use crate::api::{OtherSpeakers, Reason, Transcript};
use crate::decide::speech::Speech;
use crate::evidence::agent_text::{Played, is_long_enough};
use crate::evidence::placement::Pace;
use crate::evidence::questions::{Questions, Timing};
use crate::evidence::utterance::{Context, Utterance};
use crate::sense::words::text::{normalize, parts, spelled_out, spoken_ms};
use crate::sense::words::{Evidence, Lexicon, Occasion, Reading};

/// How long an STT may take to send a final again, with the same end time and with none.
const DATED_REPEAT_MS: f64 = 5000.0;
const UNDATED_REPEAT_MS: f64 = 3000.0;
const SAME_END_MS: f64 = 100.0;
/// An answer this short may well be given twice running.
const SHORT_ANSWER_WORDS: u32 = 3;

/// How long after the agent's sound its echo can begin and end.
const ECHO_ONSET_LAG_MS: f64 = 500.0;
pub(super) const ECHO_END_LAG_MS: f64 = 700.0;
/// How long after it the echo's text can arrive, in mid-utterance and for a sound that the VAD missed.
const ECHO_INTERIM_LAG_MS: f64 = 1200.0;
const ECHO_TEXT_LAG_MS: f64 = 2000.0;

/// A sound this short, with this much quiet before it, is a click or one word.
const CLICK_MS: f64 = 300.0;
const QUIET_BEFORE_CLICK_MS: f64 = 1000.0;
/// Text is more than a sound can hold if it takes this many times as long to say, and this much more.
const OVERFULL_FACTOR: f64 = 2.5;
const STOCK_PHRASE_SLACK_MS: f64 = 400.0;
const OTHER_TEXT_SLACK_MS: f64 = 700.0;
/// Nobody talks more than this many times as fast as a quick speaker.
const FASTEST_TALK: f64 = 1.5;
/// A final with no end time was spoken at least this long before it came.
const QUICKEST_FINAL_MS: f64 = 300.0;

/// So much talk is more than a murmur, whatever its words were.
const MURMUR_MS: f64 = 1500.0;

/// The longest gap in the dictation of a number or a name.
const DICTATION_GAP_MS: f64 = 4000.0;

pub(super) enum Finding {
    Words(Reading),
    /// Words that must be delivered, whatever they are judged to be.
    WordsToKeep(Reading),
    /// The sound was a noise.
    Noise(Reason),
    /// The sound was the agent or a bystander.
    Foreign(Reason),
    /// The text tells nothing new about the sound.
    Nothing(Reason),
}

/// One transcript under examination.
struct Screen<'a> {
    engine: &'a Engine,
    transcript: &'a Transcript<'a>,
    owner: Option<&'a Utterance>,
    context: Context,
    lexicon: Lexicon<'a>,
    normal: String,
    spoken_at: f64,
    /// Where in the speech the words began.
    place: f64,
    now: f64,
}

impl Engine {
    pub(super) fn screen(&self, transcript: &Transcript, owner: Option<&Utterance>) -> Finding {
        let spoken_at = self.spoken_at(transcript);
        let mut lexicon = self.lexicons.select(transcript.language, &self.settings);
        let onset = owner.map_or(spoken_at, |owner| owner.span(self.out.now).0);
        let place = self.speech.as_ref().map_or(0.0, |s| s.place_of(self.airtime.heard_at(onset)));
        lexicon.occasion = match (&self.speech, self.stated) {
            (Some(speech), stated) if place > 0.0 || stated.is_none() => {
                speech.questions.occasion(place)
            }
            (_, stated) => stated.map_or_else(Occasion::default, |(_, occasion)| occasion),
        };
        let screen = Screen {
            engine: self,
            transcript,
            owner,
            context: owner.map_or_else(|| self.context_at(spoken_at), |owner| owner.context),
            lexicon,
            normal: normalize(transcript.text),
            spoken_at,
            place,
            now: self.out.now,
        };
        screen.finding()
    }

    pub(super) fn spoken_at(&self, transcript: &Transcript) -> f64 {
        transcript.end_ms.map_or(self.out.now, |end_ms| end_ms.min(self.out.now))
    }
}

impl Screen<'_> {
    /// What is known to be nothing goes at once. What is only in doubt stays, and counts for less.
    fn finding(&self) -> Finding {
        let &Transcript { text, is_final, confidence, speaker, .. } = self.transcript;
        let Engine { settings, caller, stt, .. } = self.engine;
        let reading = self.lexicon.read(&self.normal, is_final);
        let is_unsure = confidence.is_some_and(|confidence| confidence < settings.min_confidence);
        let is_stock_phrase = is_final && self.lexicon.is_stock_phrase(&self.normal);

        if reading.words == 0 {
            // A tag says what the sound was. Bare punctuation says nothing.
            let is_tag = text.contains(char::is_alphanumeric);
            if is_tag { Finding::Noise(Reason::NoWords) } else { Finding::Nothing(Reason::NoWords) }
        } else if caller.all().iter().any(|earlier| self.restates(earlier, reading)) {
            Finding::Nothing(Reason::Repeat)
        } else if let Some(source) = self.engine.foreign_source(self.transcript, self.owner) {
            Finding::Nothing(source)
        } else if self.is_echo() {
            Finding::Foreign(Reason::Echo)
        } else if let Some(finding) = self.sort_from_echo(reading) {
            finding
        } else if self.context.over_agent
            && settings.other_speakers == OtherSpeakers::Ignore
            && caller.is_other_speaker(speaker)
        {
            Finding::Foreign(Reason::OtherSpeaker)
        } else if is_stock_phrase && self.overfills_click(STOCK_PHRASE_SLACK_MS) {
            Finding::Noise(Reason::Invention)
        } else if self.context.over_agent && is_unsure {
            let doubted = reading.doubted(Reason::Unsure);
            let is_long = self.owner.is_some_and(|owner| owner.length(self.now) >= MURMUR_MS);
            if is_long { Finding::WordsToKeep(doubted) } else { Finding::Words(doubted) }
        } else if !self.context.may_acknowledge {
            Finding::Words(reading)
        } else if is_final && self.goes_on_dictating(reading) {
            Finding::WordsToKeep(Reading { evidence: Evidence::Content, ..reading })
        } else if is_final
            && (self.asks(Questions::is_unasked_choice) || self.lexicon.may_accept(&self.normal))
        {
            Finding::WordsToKeep(reading)
        } else if (is_stock_phrase && (self.is_noise() || stt.has_interims(settings) != Some(true)))
            || self.seems_invented()
        {
            Finding::Words(reading.doubted(Reason::Invention))
        } else if self.seems_scrap_of_echo() {
            Finding::Words(reading.doubted(Reason::Echo))
        } else {
            Finding::Words(reading)
        }
    }

    /// Whether it is an earlier final over again. A caller who repeats themselves makes a new sound.
    fn restates(&self, earlier: &Utterance, reading: Reading) -> bool {
        let Some(last) = earlier.text.last_final() else { return false };
        let Engine { caller, speech, held, .. } = self.engine;
        let has_same_words =
            [last.fingerprint, earlier.text.finals().fingerprint].contains(&reading.fingerprint);
        let age_ms = self.now - last.arrived_at;
        let is_delivered = earlier.committed
            || (speech.is_some() && earlier.keeps_words && !held.has_final_of(earlier.id));
        let (worded, wording) = &caller.last_wording;
        let wording = Some(wording).filter(|_| *worded == earlier.id);
        let is_resent = has_same_words || wording.is_some_and(|all| all.ends_with(&self.normal));
        let is_tidied = is_delivered && wording.is_some_and(|all| all.is_restated_by(&self.normal));
        let is_final = self.transcript.is_final;
        if let Some((end_ms, earlier_end_ms)) = self.transcript.end_ms.zip(last.end_ms) {
            // An interim can restate the start of it, and at any time.
            let is_same_sound = end_ms <= earlier_end_ms + SAME_END_MS
                && (!is_final
                    || (end_ms >= earlier_end_ms - SAME_END_MS && age_ms <= DATED_REPEAT_MS));
            return (is_resent || is_tidied) && is_same_sound;
        }
        let mut later = caller.all().iter().filter(|u| u.id > earlier.id && !u.is_missed());
        if !is_final {
            let is_said_again = earlier.is_going() || later.any(|sound| self.fits_in(sound));
            return (is_resent || is_tidied) && is_delivered && !is_said_again;
        }
        is_resent
            && is_delivered
            && !(earlier.is_missed() || earlier.is_going() || later.next().is_some())
            && age_ms <= UNDATED_REPEAT_MS
            && !(reading.words <= SHORT_ANSWER_WORDS && self.was_asked_since(last.arrived_at))
    }

    /// Whether the agent has since put a question, or said all that it had to.
    fn was_asked_since(&self, t: f64) -> bool {
        let Engine { speech, airtime, .. } = self.engine;
        let heard = airtime.heard_at(self.now);
        let is_asking = |speech: &Speech| {
            let place = speech.place_of(heard);
            matches!(speech.questions.timing(&(place..place), Pace::USUAL), Timing::Answer { .. })
        };
        heard > airtime.heard_at(t) && speech.as_ref().is_none_or(is_asking)
    }

    fn is_echo(&self) -> bool {
        let is_guarded = self.engine.settings.echo_guard;
        (is_guarded || self.context.in_warmup)
            && (!self.transcript.is_final || is_long_enough(&self.normal))
            && self.repeats_agent(is_guarded)
            && !self.picks_choice()
    }

    /// Echo of a menu would have begun with the agent's sound, and would not stop at one choice.
    fn picks_choice(&self) -> bool {
        let has_echoed = self.engine.caller.all().iter().any(|u| u.text.is_echo());
        self.owner.is_some_and(|owner| self.fits_in(owner))
            && !(has_echoed || self.starts_with_agent())
            && self.asks(Questions::is_choice)
    }

    /// A sound of the caller's lends no weight to the agent's words in the echo around it.
    fn sort_from_echo(&self, reading: Reading) -> Option<Finding> {
        let has_echo = |u: &Utterance| u.ends_in_echo(self.now) || u.span(self.now).0 > u.onset;
        let owner = self.owner.filter(|&owner| has_echo(owner) && !self.fits_in(owner))?;
        if self.repeats_agent(true) && (reading.words > 1 || owner.length(self.now) == 0.0) {
            return Some(Finding::Noise(Reason::Echo));
        }
        let rest = self.engine.agent_text.strip_from(&self.normal, self.played(true)?)?;
        let rest = self.lexicon.read(&rest, self.transcript.is_final);
        (!rest.evidence.says_something()).then(|| Finding::Words(reading.doubted(Reason::Echo)))
    }

    /// Whether the caller's own part of a sound was long enough to say the text in.
    fn fits_in(&self, sound: &Utterance) -> bool {
        let own = sound.own_sound(self.now);
        own.is_some_and(|own| self.spoken_ms() <= FASTEST_TALK * (own.until - own.first))
    }

    /// Puts a question about the words to the speech's text, as it stood when they began.
    fn asks(&self, question: impl Fn(&Questions, &str, f64) -> bool) -> bool {
        let speech = self.engine.speech.as_ref();
        speech.is_some_and(|speech| question(&speech.questions, &self.normal, self.place))
    }

    fn starts_with_agent(&self) -> bool {
        self.owner.is_some_and(|owner| {
            let since = self.engine.airtime.audible_since(owner.onset);
            since.is_some_and(|since| owner.onset - since <= ECHO_END_LAG_MS)
        })
    }

    /// A word or two of the agent's may well be the caller's choice, unless they come when echo does:
    /// in the warm-up, or as soon as the agent's sound starts.
    fn seems_scrap_of_echo(&self) -> bool {
        (self.context.in_warmup || (self.engine.settings.echo_guard && self.starts_with_agent()))
            && !self.has_telling_word()
            && self.repeats_agent(false)
            && !self.picks_choice()
    }

    fn repeats_agent(&self, is_generous: bool) -> bool {
        let is_telling = |word: &str| self.lexicon.is_telling(word);
        let repeats =
            |played| self.engine.agent_text.is_repeated_by(&self.normal, played, is_telling);
        self.played(is_generous).is_some_and(repeats)
    }

    /// What the agent was saying under the words, if it was still audible as they ended. Later than
    /// that, a caller is free to answer in the agent's own words.
    fn played(&self, is_generous: bool) -> Option<Played> {
        let Engine { airtime, speech, .. } = self.engine;
        let is_dated = self.transcript.end_ms.is_some();
        let (onset, from, to) = match self.owner.filter(|owner| !owner.is_missed()) {
            Some(owner) => {
                let to = owner.last_voiced(self.now).min(self.spoken_at);
                let is_timed = is_dated
                    || !owner.is_voiced()
                    || (self.transcript.is_final && !self.context.agent_audible);
                let lag = if is_timed { ECHO_END_LAG_MS } else { ECHO_INTERIM_LAG_MS };
                (owner.onset, (to - lag).max(owner.onset - ECHO_ONSET_LAG_MS), to)
            }
            None => {
                let lag = if is_dated { ECHO_END_LAG_MS } else { ECHO_TEXT_LAG_MS };
                (self.spoken_at - lag - self.spoken_ms(), self.spoken_at - lag, self.spoken_at)
            }
        };
        let played = match speech {
            Some(speech) => Played {
                from_ms: speech.heard_ms(airtime, onset),
                to_ms: speech.heard_ms(airtime, to),
                is_generous,
            },
            None => Played { from_ms: 0.0, to_ms: f64::INFINITY, is_generous },
        };
        (airtime.heard_at(to) > airtime.heard_at(from)).then_some(played)
    }

    /// A VAD can catch a mere scrap of a soft voice, so any other text gets the benefit of the doubt:
    /// all the time up to its end, and any word that sounds like a caller's.
    fn seems_invented(&self) -> bool {
        let lag_ms = if self.transcript.end_ms.is_some() { 0.0 } else { QUICKEST_FINAL_MS };
        let unheard_ms =
            self.owner.map_or(0.0, |owner| self.spoken_at - lag_ms - owner.last_voiced(self.now));
        self.transcript.is_final
            && !self.has_telling_word()
            && self.overfills_click(OTHER_TEXT_SLACK_MS + OVERFULL_FACTOR * unheard_ms.max(0.0))
    }

    fn is_noise(&self) -> bool {
        self.owner.is_some_and(|owner| owner.sound.is_some_and(|heard| heard.is_noise()))
    }

    /// Whether the sound was a lone click or cough, and the text far more than it could hold.
    fn overfills_click(&self, slack_ms: f64) -> bool {
        let Some(click) = self.owner.filter(|owner| !owner.is_missed() && !owner.is_going()) else {
            return false;
        };
        // Another sound may be where the words really came from.
        let is_near = |other: &Utterance| {
            let is_waiting = !other.text.is_settled() && !other.committed;
            let reach_ms =
                if is_waiting { self.engine.stt.longest_wait_ms() } else { QUIET_BEFORE_CLICK_MS };
            other.id != click.id && other.last_voiced(self.now) > click.onset - reach_ms
        };
        let length =
            if self.is_noise() { click.speech_ms(self.now) } else { click.length(self.now) };
        length <= CLICK_MS
            && click.text.is_blank()
            && !self.engine.caller.all().iter().any(is_near)
            && self.spoken_ms() > OVERFULL_FACTOR * length + slack_ms
    }

    /// "Oh" after "four one five" is a zero.
    fn goes_on_dictating(&self, reading: Reading) -> bool {
        let onset = self.owner.map_or(self.spoken_at, |owner| owner.onset);
        let is_earlier_turn =
            |u: &&Utterance| u.keeps_words && u.text.has_final() && u.onset < onset;
        let mut turns = self.engine.caller.all().iter().rev().filter(is_earlier_turn);
        reading.is_only_characters()
            && turns.next().is_some_and(|turn| {
                let dictated = turn.text.finals();
                let run = turns
                    .next()
                    .map_or(dictated, |before| before.text.finals().followed_by(dictated));
                run.last_characters >= 2 && onset - turn.last_voiced(self.now) <= DICTATION_GAP_MS
            })
    }

    /// The least time that the text takes to say.
    fn spoken_ms(&self) -> f64 {
        self.normal.chars().map(spoken_ms).sum()
    }

    fn has_telling_word(&self) -> bool {
        parts(&self.normal).any(|word| self.lexicon.is_telling(word) || spelled_out(word) > 0)
    }
}
