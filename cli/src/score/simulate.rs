//! Lays each overlap's words over one speech of the agent's, as a perfect VAD and a perfect but late
//! STT would report them.

use anyhow::Result;
use bargein::{Action, ActionKind, Event, Settings, Transcript};

use super::data::{FINAL_LAG_MS, Overlap, VAD_END_MS, runs};
use super::figures::Outcome;
use crate::driver::{Driver, Listener};

/// Each speech has a slot of its own in one long call.
const SLOT_MS: f64 = 30_000.0;
const SPEECH_MS: f64 = 25_000.0;
const ONSET_MS: f64 = 2000.0;
const VAD_START_MS: f64 = 50.0;
/// A longer gap between two words is a break in the voice.
const BREAK_MS: f64 = 30.0;

enum Heard {
    Vad(Event<'static>),
    Stt { text: String, end_ms: f64, is_final: bool },
}

pub fn run(
    overlaps: &[Overlap],
    settings: Settings,
    stt_delay: f64,
    is_finals_only: bool,
) -> Result<Vec<Outcome>> {
    let has_stt = settings.has_stt;
    let mut driver = Driver::new(settings, Outcomes(vec![Outcome::default(); overlaps.len()]))?;
    let mut transcripts = 0;
    for (speech, overlap) in (0..).zip(overlaps) {
        let begin = speech as f64 * SLOT_MS;
        let onset = begin + ONSET_MS;
        driver.send(begin, Event::PlayoutStart { speech, interruptible: None })?;
        for (t, heard) in caller(overlap, stt_delay) {
            match heard {
                Heard::Vad(event) => driver.send(onset + t, event)?,
                Heard::Stt { is_final, .. } if !has_stt || (is_finals_only && !is_final) => {}
                Heard::Stt { text, end_ms, is_final } => {
                    transcripts += 1;
                    let mut transcript = Transcript::new(transcripts, &text, is_final);
                    transcript.end_ms = Some(onset + end_ms);
                    driver.send(onset + t, Event::Transcript(transcript))?;
                }
            }
        }
        driver.send(begin + SPEECH_MS, Event::SpeechEnd { speech })?;
    }
    Ok(driver.listener.0)
}

fn caller(overlap: &Overlap, stt_delay: f64) -> Vec<(f64, Heard)> {
    let mut heard = Vec::new();
    for utterance in runs(&overlap.words, VAD_END_MS) {
        let announced = utterance.start + VAD_START_MS;
        let mut vad = |t: f64, event| heard.push((t.max(announced), Heard::Vad(event)));
        vad(announced, Event::UserStart { ago_ms: VAD_START_MS });
        for (index, voice) in runs(utterance.words, BREAK_MS).enumerate() {
            if index > 0 {
                vad(voice.start, Event::Voice { voiced: true });
            }
            vad(voice.end, Event::Voice { voiced: false });
        }
        vad(utterance.end + VAD_END_MS, Event::UserEnd { ago_ms: VAD_END_MS });

        let (mut text, mut end_ms) = (String::new(), utterance.start);
        for word in utterance.words {
            (text, end_ms) = (format!("{text} {}", word.text).trim().into(), end_ms.max(word.end));
            heard.push((
                end_ms + stt_delay,
                Heard::Stt { text: text.clone(), end_ms, is_final: false },
            ));
        }
        heard
            .push((end_ms + stt_delay + FINAL_LAG_MS, Heard::Stt { text, end_ms, is_final: true }));
    }
    heard.sort_by(|a, b| a.0.total_cmp(&b.0));
    heard
}

struct Outcomes(Vec<Outcome>);

impl Listener for Outcomes {
    fn action(&mut self, action: &Action) -> Result<()> {
        if let ActionKind::Pause { speech, .. } | ActionKind::Interrupt { speech, .. } = action.kind
        {
            let outcome = &mut self.0[speech as usize];
            outcome.silent_after_ms.get_or_insert(action.t - speech as f64 * SLOT_MS - ONSET_MS);
            outcome.is_cut |= matches!(action.kind, ActionKind::Interrupt { .. });
        }
        Ok(())
    }
}
