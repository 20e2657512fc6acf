//! How strongly a sound's evidence says that the caller wants the floor, in points.
//!
//! More evidence of an interruption never lowers the total.

use crate::api::{Classifier, Reason, Settings};
use crate::evidence::utterance::{Role, SHORTEST_WORD_MS, Utterance};
use crate::sense::words::{Evidence, Reading};

pub(crate) const MS_PER_POINT: f64 = 10.0;
/// This much of the scraps that led up to a sound may have been a backchannel of its own.
const FREE_SCRAPS_MS: f64 = 500.0;
/// Of a sound that is found late to be the caller's, this much counts until the audio model has
/// heard it.
const UNHEARD_MS: f64 = 200.0;
/// A faint voice loses this much length for each unit by which its odds of being the caller's are short.
const FAINT_MS: f64 = 1500.0;

/// The audio model's verdict gives this much for each unit of probability above or below even odds.
const SOUND: f64 = 250.0;
const EVEN_ODDS: f64 = 0.4;
/// It is too little to cut a speech without half a second of sound.
const MOST_FOR_SOUND: f64 = 100.0;
/// With no STT, a verdict on the whole sound is all that will be known. It counts double, and from
/// longer odds, since to lose a turn is worse than to cut a reply for nothing.
const WHOLE_SOUND: f64 = 500.0;
const LONG_ODDS: f64 = 0.3;
/// With nothing to acknowledge, a "yes" is as good as any word, and any speech counts from here.
const ODDS_OF_SPEECH: f64 = 0.55;
/// A turn can open like a backchannel, so speech that outlasts most of those pauses whatever it
/// sounded like. The text or the whole sound will lift a pause that was wrong.
const LEAST_FOR_SPEECH: f64 = -30.0;
/// From this probability of no speech on, the STT's text loses weight.
const SURELY_NOISE: f64 = 0.9;

/// For what is certain: a final that says something, a stop word or an external classifier's yes.
pub(crate) const CERTAIN: f64 = 300.0;
const FIRST_INTERIM_WORD: f64 = 80.0;
const FURTHER_WORD: f64 = 70.0;
const HARMLESS_WORDS: f64 = -70.0;

#[derive(Debug, Default, Clone, Copy)]
pub(crate) struct Points {
    pub sound: f64,
    pub words: f64,
    pub classifier: f64,
    length: Option<Length>,
}

/// Length is kept as times, so that a deadline and the test at that deadline agree to the bit.
#[derive(Debug, Clone, Copy)]
struct Length {
    from: f64,
    until: f64,
    is_growing: bool,
}

impl Points {
    pub fn of(utterance: &Utterance, settings: &Settings, now: f64) -> Self {
        let words = utterance.text.words();
        let mut points = Self {
            classifier: if utterance.detected { CERTAIN } else { 0.0 },
            length: Length::of(utterance, now),
            ..Self::default()
        };
        if settings.classifier == Classifier::Duration {
            let finals = utterance.text.finals();
            points.words = if finals.words > 0 && finals.doubt.is_none() { CERTAIN } else { 0.0 };
        } else if utterance.context.external_only {
            points.length.take_if(|_| words.evidence != Evidence::Content);
        } else {
            points.words = whole(for_words(utterance, now));
            points.sound = whole(for_sound(utterance, settings, points.words, now));
            if let Some(length) = &mut points.length {
                if !stands_in(settings) {
                    length.from += utterance.noise_ms(length.from, now);
                }
                length.from -= (utterance.scraps_ms - FREE_SCRAPS_MS).max(0.0);
                if utterance.whose.is_faint_voice() {
                    length.from += (FAINT_MS * (0.5 - utterance.whose.caller)).round();
                } else if settings.ears && utterance.sound.is_none() && utterance.is_talking(now) {
                    let least = utterance.owned_since - UNHEARD_MS;
                    length.from = length.from.max(least.min(length.until));
                }
            }
        }
        if words.has_stop_word {
            points.words = CERTAIN;
        }
        points
    }

    pub fn total(&self) -> f64 {
        self.length() + self.sound + self.words + self.classifier
    }

    pub fn length(&self) -> f64 {
        self.length.map_or(0.0, |length| ((length.until - length.from) / MS_PER_POINT).floor())
    }

    pub fn reach(&self, threshold: f64) -> bool {
        match self.length {
            Some(length) => length.until >= length.from + self.ms_needed(threshold),
            None => self.ms_needed(threshold.max(1.0)) <= 0.0,
        }
    }

    /// When they will reach a threshold, if the sound goes on.
    pub fn reach_at(&self, threshold: f64) -> Option<f64> {
        let length = self.length.filter(|length| length.is_growing && !self.reach(threshold))?;
        Some(length.from + self.ms_needed(threshold))
    }

    /// The length that makes up the rest of a threshold.
    pub fn ms_needed(&self, threshold: f64) -> f64 {
        ((threshold - self.sound - self.words - self.classifier) * MS_PER_POINT).round()
    }
}

impl Length {
    /// Length stands in for words that have not come. It shows nothing about a sound that the STT
    /// has explained or has given to someone else.
    fn of(utterance: &Utterance, now: f64) -> Option<Self> {
        let counts = !utterance.is_missed() && utterance.text.foreign().is_none();
        let own = utterance.own_sound(now).filter(|_| counts)?;
        let from = utterance.unexplained_from().max(own.from);
        Some(Self { from, until: own.until.max(from), is_growing: utterance.is_growing(now) })
    }
}

/// Whether words ask for the floor. What only acknowledges does so where there is nothing to
/// acknowledge, and a hum never does.
pub(crate) fn say_something(words: Reading, utterance: &Utterance) -> bool {
    let is_unprompted = !utterance.context.may_acknowledge;
    match if words.doubt == Some(Reason::Invention) { words.claims } else { words.evidence } {
        Evidence::NoWords | Evidence::Sounds => false,
        Evidence::Courtesies => is_unprompted && utterance.role == Role::Answer,
        Evidence::Acknowledgements | Evidence::GoOn | Evidence::Unlisted => is_unprompted,
        Evidence::Content => true,
    }
}

/// How far the STT is believed, from 0 to 1.
pub(crate) fn trust(utterance: &Utterance, now: f64) -> f64 {
    let words = utterance.text.words();
    let above = |probability: f64, least: f64| ((probability - least) / (1.0 - least)).max(0.0);
    match utterance.sound {
        // What looks invented counts only as far as the audio model heard words.
        heard if words.doubt.is_some() => heard.map_or(0.0, |heard| above(heard.words, EVEN_ODDS)),
        Some(heard) if !(words.objects || words.has_stop_word || utterance.is_growing(now)) => {
            1.0 - above(heard.no_speech, SURELY_NOISE) * utterance.share_heard(now)
        }
        _ => 1.0,
    }
}

/// While it stands in for an external classifier, the audio model may only hasten a pause, which
/// the text can lift. An outage must not make the agent harder to stop.
fn stands_in(settings: &Settings) -> bool {
    settings.classifier == Classifier::External && settings.has_stt
}

/// Never a negative zero, which would show in a report.
fn whole(points: f64) -> f64 {
    points.round() + 0.0
}

fn for_words(utterance: &Utterance, now: f64) -> f64 {
    let words = utterance.text.words();
    if say_something(utterance.text.finals(), utterance) {
        CERTAIN * trust(utterance, now)
    } else if say_something(words, utterance) {
        // A lone "no" may yet become "no problem", unless the STT has no more to say.
        let further = words.words - 1 + u32::from(words.objects && utterance.text.is_settled());
        (FIRST_INTERIM_WORD + FURTHER_WORD * f64::from(further)).min(CERTAIN)
            * trust(utterance, now)
    } else if matches!(words.evidence, Evidence::NoWords | Evidence::Unlisted) {
        0.0
    } else {
        HARMLESS_WORDS
    }
}

fn for_sound(utterance: &Utterance, settings: &Settings, for_words: f64, now: f64) -> f64 {
    let Some(heard) = utterance.sound.filter(|_| settings.ears) else { return 0.0 };
    let is_last_word =
        !(settings.has_stt || utterance.text.has_words()) && utterance.is_heard_whole(now);
    let lead = match utterance.context.may_acknowledge {
        true => heard.words - if is_last_word { LONG_ODDS } else { EVEN_ODDS },
        false => 1.0 - heard.no_speech - ODDS_OF_SPEECH,
    };
    let points = if is_last_word { WHOLE_SOUND * lead } else { MOST_FOR_SOUND.min(SOUND * lead) };
    let unexplained_ms = Length::of(utterance, now).map_or(0.0, |left| left.until - left.from);
    let is_explained = heard.until <= utterance.unexplained_from()
        || (!utterance.is_talking(now) && unexplained_ms < SHORTEST_WORD_MS);
    if for_words < 0.0 || (for_words == 0.0 && is_explained) {
        // That a sound was words adds nothing once the STT has shown them to be harmless.
        points.min(0.0)
    } else if for_words >= CERTAIN || utterance.text.words().objects || stands_in(settings) {
        points.max(0.0)
    } else if is_last_word {
        points
    } else {
        points.max(LEAST_FOR_SPEECH - SOUND * heard.doubt_of_speech())
    }
}
