//! The points at which the agent ducks, pauses and is cut. They are the lower, the less evidence
//! there is to wait for.

use crate::api::{Classifier, Settings};
use crate::decide::score::MS_PER_POINT;
use crate::evidence::utterance::{Patience, SHORTEST_WORD_MS, Utterance};
use crate::sense::words::Evidence;

/// The thresholds at the default sensitivity, and how far each unit of it moves the first.
const DUCK_RANGE: f64 = 40.0;
const PAUSE: f64 = 80.0;
const CUT: f64 = 150.0;
/// With no STT there are no words to wait for.
const NO_STT: f64 = 50.0;
/// Real words for this long interrupt even if the external classifier keeps saying no.
const PERSISTENCE: f64 = 500.0;

/// Waiting this much longer than a plain VAD rule spares one backchannel in seven its pause.
const VAD_FRAME_MS: f64 = 30.0;
/// A plain VAD rule counts the VAD's trailing silence too, so it stops for a word such as "No" that
/// has only this share of `min_duration_ms` in voice.
const VOICED_SHARE: f64 = 0.6;
/// How long the audio model may take over its first verdict on a sound.
const FIRST_VERDICT_MS: f64 = 280.0;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Thresholds {
    pub duck: f64,
    pub pause: f64,
    pub cut: f64,
}

impl Thresholds {
    /// `awaits_verdict` is whether there is no STT, and the audio model has yet to judge the whole sound.
    pub fn of(utterance: &Utterance, settings: &Settings, awaits_verdict: bool, now: f64) -> Self {
        let Settings { classifier, can_pause, sensitivity, .. } = *settings;
        let (context, text) = (utterance.context, &utterance.text);
        let (mut pause, mut cut) = match sole_threshold(utterance, settings, awaits_verdict) {
            Some(threshold) => (threshold, threshold),
            None => (pause_threshold(utterance, settings), CUT),
        };
        // A pause buys time for evidence, so there is none once the text is all in. Where there can
        // be none, a caller who had the floor first gets the benefit of the doubt.
        let is_told = text.has_words() && text.is_settled() && !utterance.is_talking(now);
        if (is_told && text.has_final()) || !(can_pause || context.may_acknowledge) {
            cut = pause;
        } else if is_told || !can_pause {
            pause = cut;
        }
        let is_fixed = classifier == Classifier::Duration || context.external_only;
        let factor = if is_fixed { 1.0 } else { 1.5 - sensitivity };
        Self { duck: DUCK_RANGE * (factor - 1.0), pause: pause * factor, cut: cut * factor }
    }
}

/// Where no better evidence can be counted on, one threshold both pauses and cuts.
fn sole_threshold(utterance: &Utterance, settings: &Settings, awaits_verdict: bool) -> Option<f64> {
    let Settings { classifier, has_stt, min_duration_ms, .. } = *settings;
    let is_by_sound = !(has_stt || utterance.text.has_words());
    let is_last_word = is_by_sound && !awaits_verdict;
    if is_last_word && !utterance.context.may_acknowledge {
        Some(SHORTEST_WORD_MS / MS_PER_POINT)
    } else if classifier == Classifier::Duration {
        Some(min_duration_ms / MS_PER_POINT)
    } else if utterance.context.external_only {
        Some(PERSISTENCE)
    } else {
        // An audio model that has not answered may never do so.
        (is_last_word || (is_by_sound && utterance.sound.is_none())).then_some(NO_STT)
    }
}

/// Waiting out a wordless sound pays only if its words are about to come.
fn pause_threshold(utterance: &Utterance, settings: &Settings) -> f64 {
    let Settings { has_stt, min_duration_ms, .. } = *settings;
    let words = utterance.text.words().evidence;
    let wait_ms = match utterance.context.patience {
        _ if !matches!(words, Evidence::NoWords | Evidence::Unlisted) => return PAUSE,
        _ if !has_stt => return NO_STT,
        Patience::Full => return PAUSE,
        Patience::Short => min_duration_ms + VAD_FRAME_MS,
        Patience::Least => min_duration_ms * VOICED_SHARE,
    };
    let least_ms = if settings.ears { FIRST_VERDICT_MS } else { 0.0 };
    (wait_ms.max(least_ms) / MS_PER_POINT).min(PAUSE)
}
