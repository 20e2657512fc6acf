//! What an utterance amounts to: its points, held against three thresholds. The judge reads only
//! its record and the settings, and is asked afresh each time, whatever woke the engine.

use crate::api::{Action, Classifier, Reason, Settings};
use crate::decide::score::{Points, say_something, trust};
use crate::decide::thresholds::Thresholds;
use crate::evidence::utterance::Utterance;
use crate::sense::words::{Evidence, Reading};

/// How long the audio model may take over its verdict on a whole sound.
const LAST_VERDICT_MS: f64 = 500.0;

/// The highest threshold that a sound has reached.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Nothing,
    Duck,
    Pause,
    Cut,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Judgement {
    pub level: Level,
    /// What did most to put it there.
    pub reason: Reason,
    pub score: f64,
    /// When it reaches a higher level, if the sound goes on.
    pub rises_at: Option<f64>,
}

impl Judgement {
    pub fn is_interruption(self) -> bool {
        self.level >= Level::Pause
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Judge<'a> {
    pub settings: &'a Settings,
    pub has_speech: bool,
    pub now: f64,
}

impl Judge<'_> {
    pub fn judge(&self, utterance: &Utterance) -> Judgement {
        let points = Points::of(utterance, self.settings, self.now);
        let Thresholds { duck, pause, cut } = self.thresholds(utterance);
        let levels = [(Level::Cut, cut), (Level::Pause, pause), (Level::Duck, duck)];
        let (bar, certainty) = (self.bar(utterance), self.certainty(utterance, points));
        let open = levels.into_iter().filter(|&(level, _)| bar.is_none() || level == Level::Duck);
        let reached = open.clone().find(|&(_, threshold)| points.reach(threshold));
        let level = match certainty {
            Some(_) if bar.is_none() => Level::Cut,
            _ => reached.map_or(Level::Nothing, |(level, _)| level),
        };
        let reason = bar.or(certainty).unwrap_or_else(|| match level {
            Level::Pause | Level::Cut => reason_to_stop(utterance, points),
            Level::Nothing | Level::Duck => reason_to_play_on(utterance, points),
        });
        let ahead = open.filter(|&(next, _)| next > level);
        let rises_at =
            ahead.filter_map(|(_, threshold)| points.reach_at(threshold)).reduce(f64::min);
        Judgement { level, reason, score: points.total(), rises_at }
    }

    /// Writes the utterance's score into a decision about it.
    pub fn explain(&self, utterance: &Utterance, action: &mut Action) {
        let points = Points::of(utterance, self.settings, self.now);
        let Thresholds { pause, cut, .. } = self.thresholds(utterance);
        action.score = Some(points.total());
        action.length_points = Some(points.length());
        action.sound_points = Some(points.sound);
        action.word_points = Some(points.words);
        action.classifier_points = Some(points.classifier);
        (action.pause_score, action.cut_score) = (Some(pause), Some(cut));
    }

    /// Whether its text is grounds to end a speech. The length of hums or doubted words is not.
    pub fn text_confirms(&self, utterance: &Utterance) -> bool {
        let Judgement { level, reason, .. } = self.judge(utterance);
        let is_acknowledging = self.settings.classifier != Classifier::Duration
            && utterance.text.words().evidence == Evidence::Acknowledgements;
        level == Level::Cut
            && (is_acknowledging || !matches!(reason, Reason::Length | Reason::SoundOfWords))
    }

    /// Whether its finals must reach the host. Only text that is known to be nothing need not.
    pub fn must_deliver(&self, utterance: &Utterance) -> bool {
        let is_believed = self.believes(utterance.text.finals(), utterance);
        utterance.text.has_final() && (is_believed || self.text_confirms(utterance))
    }

    /// Why the text of an utterance that is over may be dropped, if it may.
    pub fn grounds_to_drop(&self, utterance: &Utterance) -> Option<Reason> {
        let finals = utterance.text.finals();
        match finals.evidence.says_something() {
            _ if utterance.keeps_words || self.judge(utterance).is_interruption() => None,
            _ if self.believes(utterance.text.words(), utterance) => None,
            true if self.is_too_few(utterance) => Some(Reason::TooFewWords),
            true => Some(Reason::Invention),
            false => Some(Reason::Backchannel),
        }
    }

    /// The length that would pause the agent as things stand, if length counts at all.
    pub fn limit(&self, utterance: &Utterance) -> Option<f64> {
        let counts = self.bar(utterance).is_none()
            && !(utterance.is_missed() || utterance.context.external_only);
        let pause = self.thresholds(utterance).pause;
        let needed_ms = Points::of(utterance, self.settings, self.now).ms_needed(pause);
        (counts && needed_ms > 0.0).then_some(needed_ms)
    }

    /// Whether a final or a verdict is still to come that could change the judgement.
    pub fn awaits_evidence(&self, utterance: &Utterance) -> bool {
        let words_matter = !utterance.context.external_only || utterance.detected;
        (self.settings.has_stt && words_matter && !utterance.text.is_settled())
            || self.awaits_verdict(utterance)
    }

    /// Whether there is no STT, and the audio model has yet to judge the whole sound.
    pub fn awaits_verdict(&self, utterance: &Utterance) -> bool {
        self.verdict_overdue_at(utterance).is_some_and(|overdue| self.now < overdue)
    }

    /// When that wait ends with no verdict. It is infinite while the caller talks.
    pub fn verdict_overdue_at(&self, utterance: &Utterance) -> Option<f64> {
        let is_due = self.has_ears()
            && !(self.settings.has_stt || utterance.context.external_only)
            && !(utterance.is_missed()
                || utterance.committed
                || utterance.is_heard_whole(self.now))
            && utterance.foreign().is_none();
        let stopped_at = utterance.stopped_at(self.now).unwrap_or(f64::INFINITY);
        is_due.then_some(stopped_at + LAST_VERDICT_MS)
    }

    fn believes(&self, words: Reading, utterance: &Utterance) -> bool {
        say_something(words, utterance)
            && trust(utterance, self.now) >= 0.5
            && !self.is_too_few(utterance)
    }

    fn thresholds(&self, utterance: &Utterance) -> Thresholds {
        Thresholds::of(utterance, self.settings, self.awaits_verdict(utterance), self.now)
    }

    fn has_ears(&self) -> bool {
        self.settings.ears && self.settings.classifier != Classifier::Duration
    }

    /// What keeps it from being an interruption, whatever its points.
    fn bar(&self, utterance: &Utterance) -> Option<Reason> {
        let words = utterance.text.words();
        let foreign = utterance.foreign().filter(|_| words.words == 0);
        match self.settings.stop_words_only {
            _ if words.has_stop_word => None,
            true if self.has_speech => Some(Reason::NoStopWord),
            _ => foreign.or(self.is_too_few(utterance).then_some(Reason::TooFewWords)),
        }
    }

    /// What makes it one, whatever the thresholds.
    fn certainty(&self, utterance: &Utterance, points: Points) -> Option<Reason> {
        if utterance.text.words().has_stop_word {
            Some(Reason::StopWord)
        } else if self.settings.classifier == Classifier::Duration {
            (points.words > 0.0).then_some(Reason::FinalTranscript)
        } else {
            utterance.detected.then_some(Reason::Classifier)
        }
    }

    fn is_too_few(&self, utterance: &Utterance) -> bool {
        let Settings { has_stt, stop_words_only, min_words, .. } = *self.settings;
        has_stt && !stop_words_only && utterance.words_in_a_row() < min_words
    }
}

fn reason_to_stop(utterance: &Utterance, points: Points) -> Reason {
    if utterance.context.external_only {
        Reason::Persistence
    } else if points.words > 0.0 {
        Reason::Words
    } else if points.sound > points.length() / 2.0 {
        Reason::SoundOfWords
    } else {
        Reason::Length
    }
}

fn reason_to_play_on(utterance: &Utterance, points: Points) -> Reason {
    let words = utterance.text.words();
    let heard = utterance.sound.filter(|_| points.sound < 0.0);
    words.doubt.unwrap_or(match (words.evidence, heard) {
        _ if utterance.context.external_only => Reason::Classifier,
        (Evidence::Courtesies, _) => Reason::Courtesy,
        (Evidence::Sounds | Evidence::Acknowledgements | Evidence::GoOn, _) => {
            Reason::Acknowledgement
        }
        (_, Some(heard)) if heard.is_noise() => Reason::SoundOfNoise,
        (_, Some(_)) => Reason::SoundOfBackchannel,
        (_, None) => Reason::NoEvidence,
    })
}
