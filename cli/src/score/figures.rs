use serde::Serialize;

use super::data::Label;

/// An interruption is caught only if the agent goes silent within this.
const LIMIT_MS: f64 = 2500.0;

/// What a rule did about one overlap.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    /// From the caller's onset, unless the agent played on.
    pub silent_after_ms: Option<f64>,
    /// Whether the agent was stopped for good.
    pub is_cut: bool,
}

/// A share or a delay of nothing is `None`.
#[derive(Clone, Copy, Serialize)]
pub struct Figures {
    pub backchannels: u64,
    pub paused_percent: Option<f64>,
    pub cut_percent: Option<f64>,
    pub interruptions: u64,
    pub caught_percent: Option<f64>,
    pub median_ms: Option<f64>,
    pub p90_ms: Option<f64>,
}

impl Figures {
    pub fn of(outcomes: impl Iterator<Item = (Label, Outcome)>) -> Self {
        let (mut backchannels, mut paused, mut cut, mut interruptions) = (0, 0, 0, 0);
        let mut delays = Vec::new();
        for (label, Outcome { silent_after_ms, is_cut }) in outcomes {
            if label == Label::Backchannel {
                backchannels += 1;
                paused += u64::from(silent_after_ms.is_some());
                cut += u64::from(is_cut);
            } else {
                interruptions += 1;
                delays.extend(silent_after_ms.filter(|ms| is_cut && (0.0..=LIMIT_MS).contains(ms)));
            }
        }
        delays.sort_by(f64::total_cmp);
        let percent = |part: u64, all: u64| (all > 0).then(|| 100.0 * part as f64 / all as f64);
        let caught = delays.len();
        Self {
            backchannels,
            paused_percent: percent(paused, backchannels),
            cut_percent: percent(cut, backchannels),
            interruptions,
            caught_percent: percent(caught as u64, interruptions),
            median_ms: delays.get(caught / 2).map(|upper| upper.midpoint(delays[(caught - 1) / 2])),
            p90_ms: delays.get(caught * 9 / 10).copied(),
        }
    }
}
