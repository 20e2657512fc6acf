//! Looks for the lag at which the caller's channel is a copy of the agent's.
//!
//! In a copy, each bin keeps the same phase against the original from hop to hop, whatever filter it
//! went through. Another voice does not, even with the same rhythm and pitch.

use std::ops::Range;

use super::spectrum::{BINS, Phases, sum};
use super::track::History;

/// In hops: 500 ms of delay, 200 ms by which the agent's frames may lead, and jitter either way.
pub(super) const LAGS: Range<i64> = -3..25;
const LAG_COUNT: usize = (LAGS.end - LAGS.start) as usize;
/// What is left of the evidence after a hop. It fades in about half a second.
const KEPT: f32 = 0.94;
const FADED_HOPS: i64 = 64;
/// A score is about 1 by chance. Between two people's voices it stays below this.
const CERTAIN_SCORE: f32 = 2.3;
/// A steady tone on both sides is in step at every lag, so the best must beat the mean this much.
const OVER_MEAN: f32 = 2.0;
/// How well a hop's phases agree with those before it, from -1 to 1, if it holds little else.
const COPY_AGREEMENT: f32 = 0.45;

#[derive(Default)]
pub(super) struct Search {
    candidates: [Candidate; LAG_COUNT],
    last_hop: i64,
}

/// The evidence for one lag.
#[derive(Default)]
struct Candidate {
    /// For each bin, the fading sum of the turn from the agent's phase to the caller's.
    turns: Phases,
    /// The power of `turns`, and what it would be by chance.
    power: f32,
    chance: f32,
    /// How much `turns` and `power` have faded since they were last brought up to date.
    fade: f32,
}

/// The lag that fits best.
#[derive(Clone, Copy)]
pub(super) struct Lead {
    pub lag: i64,
    /// It is no coincidence.
    pub is_certain: bool,
    /// This hop holds little but the agent's sound at that lag.
    pub is_copy: bool,
}

impl Search {
    /// Adds one hop of the caller's sound. `None` if the agent made none that it could be a copy of.
    pub fn compare<const N: usize>(
        &mut self,
        heard: &Phases,
        played: &History<Phases, N>,
        hop: i64,
    ) -> Option<Lead> {
        let hops = hop - std::mem::replace(&mut self.last_hop, hop);
        let fade = match hops {
            1..FADED_HOPS => (0..hops).fold(1.0, |fade, _| fade * KEPT),
            _ => 0.0,
        };
        let (mut best, mut total) = ((0.0, 0, None), 0.0);
        for (lag, candidate) in LAGS.zip(&mut self.candidates) {
            candidate.fade(fade);
            let agreement = played.get(hop - lag).map(|played| candidate.add(heard, played));
            let score = candidate.score();
            total += score;
            if score > best.0 {
                best = (score, lag, agreement);
            }
        }
        let (score, lag, agreement) = best;
        let is_certain = score >= CERTAIN_SCORE.max(OVER_MEAN * total / LAG_COUNT as f32);
        agreement.map(|agreement| Lead { lag, is_certain, is_copy: agreement >= COPY_AGREEMENT })
    }
}

impl Candidate {
    fn fade(&mut self, fade: f32) {
        // Fading on for ever would reach denormal numbers, which are slow.
        let fade = if self.fade < 1e-3 { 0.0 } else { fade };
        self.fade *= fade;
        self.power *= fade * fade;
        self.chance *= fade * fade;
    }

    /// Adds a hop, and returns how well it agrees with those before it.
    fn add(&mut self, heard: &Phases, played: &Phases) -> f32 {
        let (fade, turns) = (std::mem::replace(&mut self.fade, 1.0), &mut self.turns);
        let mut powers = [0.0; BINS];
        for (bin, power) in powers.iter_mut().enumerate() {
            let re = heard.re[bin] * played.re[bin] + heard.im[bin] * played.im[bin];
            let im = heard.im[bin] * played.re[bin] - heard.re[bin] * played.im[bin];
            turns.re[bin] = turns.re[bin] * fade + re;
            turns.im[bin] = turns.im[bin] * fade + im;
            *power = re * re + im * im;
        }
        let (old, added) = (self.power, sum::<BINS>(|bin| powers[bin]));
        self.power =
            sum::<BINS>(|bin| turns.re[bin] * turns.re[bin] + turns.im[bin] * turns.im[bin]);
        self.chance += added;
        // The cosine of the angle between the old sum and what was added.
        (self.power - old - added) / (2.0 * (old * added).sqrt() + 1.0)
    }

    /// The constant keeps a few bins or hops from scoring high.
    fn score(&self) -> f32 {
        self.power / (self.chance + BINS as f32 / 2.0)
    }
}
