use std::collections::BTreeMap;

use serde::Serialize;

use super::{Moment, Outcome};
use crate::terminal::{count, seconds};

/// Totals over any number of moments.
#[derive(Debug, Default)]
pub struct Summary {
    outcomes: BTreeMap<Outcome, u64>,
    silent_after: Times,
    lost_ms: f64,
    resumed_pauses: u64,
}

/// One total, ready to show.
#[derive(Serialize)]
pub struct Figure {
    pub label: &'static str,
    pub value: String,
    pub note: String,
    pub outcome: Option<Outcome>,
}

impl Summary {
    pub fn add(&mut self, moment: &Moment) {
        *self.outcomes.entry(moment.outcome).or_default() += 1;
        if let (Outcome::Interruption, Some(ms)) = (moment.outcome, moment.silent_after) {
            self.silent_after.add(ms);
        }
        if let Some(ms) = moment.lost_ms() {
            self.lost_ms += ms;
            self.resumed_pauses += 1;
        }
    }

    pub fn figures(&self) -> [Figure; 6] {
        let total = |outcome| self.outcomes.get(&outcome).copied().unwrap_or(0);
        let counted = |label, outcome, note: &str| Figure {
            label,
            value: total(outcome).to_string(),
            note: note.into(),
            outcome: Some(outcome),
        };
        let others = self.outcomes.range(Outcome::Wait..);
        let other_kinds = others.clone().map(|(kind, n)| format!("{n} {}", kind.title()));
        [
            counted("Interruptions", Outcome::Interruption, "the agent stopped"),
            counted("False interruptions", Outcome::FalseInterruption, "it paused, then resumed"),
            counted("Backchannels", Outcome::Backchannel, "it played on"),
            Figure {
                label: "Other overlaps",
                value: others.map(|(_, n)| n).sum::<u64>().to_string(),
                note: other_kinds.collect::<Vec<_>>().join(", ").to_lowercase(),
                outcome: None,
            },
            self.silent_after.figure("Time to silence"),
            Figure {
                label: "Time lost in pauses",
                value: seconds(self.lost_ms),
                note: format!("in {} that resumed", count(self.resumed_pauses, "pause")),
                outcome: None,
            },
        ]
    }
}

/// How many times took each whole number of milliseconds.
#[derive(Debug, Default)]
pub struct Times(BTreeMap<u64, u64>);

impl Times {
    pub fn add(&mut self, ms: f64) {
        *self.0.entry(ms.round() as u64).or_default() += 1;
    }

    pub fn figure(&self, label: &'static str) -> Figure {
        let slowest = self.0.last_key_value().map(|(&ms, _)| seconds(ms as f64));
        Figure {
            label,
            value: self.median().map_or("–".into(), seconds),
            note: slowest.map_or_else(String::new, |ms| format!("median; slowest {ms}")),
            outcome: None,
        }
    }

    pub fn median(&self) -> Option<f64> {
        let len: u64 = self.0.values().sum();
        let sorted = self.0.iter().flat_map(|(&ms, &n)| (0..n).map(move |_| ms as f64));
        let nth = |index| sorted.clone().nth(index as usize);
        Some(nth(len.checked_sub(1)? / 2)?.midpoint(nth(len / 2)?))
    }
}
