//! When each side of a recording makes a sound, and whether the agent's sound was cut off.

use std::collections::VecDeque;

use anyhow::Result;
use bargein::Event;
use bargein::audio::Vad;

use super::sides::{Mono, Sides};

/// The end of a sound is looked for in the levels of this many frames.
const RECENT_FRAMES: usize = 150;
/// Speech dies away over 60 ms or more. A sound that is cut falls this far within 20 ms.
const CUT_DB: f64 = 20.0;
/// A fall counts only from within this much of the voice's peak.
const LOUD_DB: f64 = 30.0;

#[derive(Debug, Clone, Copy)]
pub struct Span {
    pub from: f64,
    pub to: f64,
    /// It did not die away as speech does.
    pub is_cut: bool,
}

#[derive(Default)]
pub struct Voices {
    pub caller: Vec<Span>,
    pub agent: Vec<Span>,
    pub length_ms: f64,
    likeness: Likeness,
}

/// Tells whether both channels hold the same sound.
#[derive(Default)]
pub struct Likeness {
    level: u64,
    difference: u64,
}

impl Likeness {
    pub fn add(&mut self, caller: &Mono, agent: &Mono) {
        for (one, other) in caller.samples.iter().zip(&agent.samples) {
            self.level += u64::from(one.unsigned_abs());
            self.difference += u64::from(one.abs_diff(*other));
        }
    }

    pub fn is_same(&self) -> bool {
        self.difference < self.level / 10
    }
}

impl Voices {
    pub fn of(mut sides: Sides) -> Result<Self> {
        let (mut caller, mut agent, mut voices) =
            (Side::default(), Side::default(), Self::default());
        caller.vad.set_keen(true);
        while let Some(both) = sides.next()? {
            voices.length_ms = both.end_ms;
            caller.listen(both.end_ms, &both.caller);
            if let Some(sound) = &both.agent {
                agent.listen(both.end_ms, sound);
                voices.likeness.add(&both.caller, sound);
            }
        }
        (voices.caller, voices.agent) =
            (caller.finish(voices.length_ms), agent.finish(voices.length_ms));
        Ok(voices)
    }

    pub fn are_one_sound(&self) -> bool {
        self.likeness.is_same()
    }
}

/// Joins spans that less than `gap_ms` divides.
pub fn joined(spans: &[Span], gap_ms: f64) -> Vec<Span> {
    let runs = spans.chunk_by(|before, after| after.from - before.to < gap_ms);
    runs.map(|run| Span { from: run[0].from, ..run[run.len() - 1] }).collect()
}

#[derive(Default)]
struct Side {
    vad: Vad,
    since: Option<f64>,
    levels_db: VecDeque<f64>,
    spans: Vec<Span>,
}

impl Side {
    fn listen(&mut self, t: f64, sound: &Mono) {
        let power: f64 = sound.samples.iter().map(|&sample| f64::from(sample).powi(2)).sum();
        if self.levels_db.len() == RECENT_FRAMES {
            self.levels_db.pop_front();
        }
        self.levels_db.push_back(10.0 * (power / sound.samples.len() as f64 + 1.0).log10());
        self.vad.push(&sound.frame(), |lag_ms, event| match event {
            Event::UserStart { ago_ms } => self.since = Some((t - lag_ms - ago_ms).max(0.0)),
            Event::UserEnd { ago_ms } => {
                let (to, is_cut) =
                    (t - lag_ms - ago_ms, ends_abruptly(self.levels_db.make_contiguous()));
                self.spans.extend(self.since.take().map(|from| Span { from, to, is_cut }));
            }
            _ => {}
        });
    }

    fn finish(mut self, to: f64) -> Vec<Span> {
        self.spans.extend(self.since.map(|from| Span { from, to, is_cut: false }));
        self.spans
    }
}

fn ends_abruptly(levels_db: &[f64]) -> bool {
    let peak = levels_db.iter().copied().fold(0.0, f64::max);
    let last_loud = levels_db.iter().rposition(|&level| level >= peak - LOUD_DB).unwrap_or(0);
    // The last loud frame may hold only the start of the fall.
    let fall = |from: usize| Some(levels_db.get(from)? - levels_db.get(from + 2)?);
    [last_loud.saturating_sub(1), last_loud].into_iter().filter_map(fall).any(|db| db >= CUT_DB)
}
