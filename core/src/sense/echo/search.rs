//! Looks for the delay at which the caller's channel is a copy of the agent's.
//!
//! In a copy, each bin keeps the same phase against the original from hop to hop, whatever filter it
//! went through, and from bin to bin that phase turns as one delay would turn it. Another voice does
//! neither, even with the same rhythm and pitch.

use microfft::Complex32;
use wide::f32x4;

use super::played::{LAGS, Played};
use super::spectrum::{BINS, FourBins, HOP, Levels, Phases, Spectrum, WINDOW, across};

const LAG_COUNT: usize = (LAGS.end - LAGS.start) as usize;
/// What is left of the evidence after a hop. It fades in about half a second.
const KEPT: f32 = 0.94;
const FADED_HOPS: i64 = 64;
/// Steadiness is about 1 by chance. Between two people's voices it stays below this.
const STEADY: f32 = 1.5;
/// A tone on both sides is steady at every lag, so the best must stand out from those this far off.
const RIVAL_HOPS: u64 = 5;
/// Steadiness times sharpness. Two people's voices reach the first in about one hop of a hundred.
const LIKELY: f32 = 20.0;
const CERTAIN: f32 = 50.0;
/// Delays within a window are tried in this many steps, of a quarter of a millisecond.
const STEPS: usize = 256;

pub(super) struct Search {
    candidates: Box<[Candidate]>,
    last_hop: i64,
}

/// The evidence for one lag.
#[derive(Clone, Default)]
struct Candidate {
    /// For each bin, the fading sum of the turn from the agent's phase to the caller's.
    turns: Phases,
    /// The power of `turns`, and what it would be by chance.
    power: f32,
    chance: f32,
    /// How much `turns` has faded since it was last brought up to date.
    fade: f32,
}

/// A delay at which there is likely to be an echo.
#[derive(Debug, Clone, Copy)]
pub(super) struct Lead {
    /// In samples.
    pub delay: i64,
    /// It is no coincidence.
    pub is_certain: bool,
    /// How much of this hop keeps the phases of those before it: 1 for a pure copy, and 0 for chance.
    pub agreement: f32,
}

impl Search {
    pub fn new() -> Self {
        Self { candidates: vec![Candidate::default(); LAG_COUNT].into(), last_hop: 0 }
    }

    /// Adds one hop of the caller's sound.
    pub fn compare(
        &mut self,
        sound: &Spectrum,
        floor: &Levels,
        played: &Played,
        hop: i64,
    ) -> Option<Lead> {
        let heard = &sound.phases(floor)?;
        let fade = match hop - std::mem::replace(&mut self.last_hop, hop) {
            hops @ 1..FADED_HOPS => (0..hops).fold(1.0, |fade, _| fade * KEPT),
            _ => 0.0,
        };
        for (lag, candidate) in LAGS.zip(&mut self.candidates) {
            candidate.fade(fade);
            if let Some(played) = played.phases(hop - lag) {
                candidate.add(heard, played);
            }
        }
        let scores = || LAGS.zip(self.candidates.iter().map(Candidate::steadiness));
        let (lag, steadiness) = scores().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let rivals = scores().filter(|(other, _)| other.abs_diff(lag) >= RIVAL_HOPS);
        if rivals.map(|(_, score)| score).any(|rival| rival > STEADY.max(steadiness / STEADY)) {
            return None;
        }
        let best = &self.candidates[(lag - LAGS.start) as usize];
        let (offset, sharpness) = best.sharpest_delay();
        let score = steadiness * sharpness;
        (score >= LIKELY).then_some(Lead {
            delay: lag * HOP + offset,
            is_certain: score >= CERTAIN && steadiness >= STEADY,
            agreement: played
                .phases(hop - lag)
                .map_or(0.0, |played| best.agreement(heard, sound, played)),
        })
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

    fn add(&mut self, heard: &Phases, played: &Phases) {
        let fade = f32x4::splat(std::mem::replace(&mut self.fade, 1.0));
        let (mut added, mut power) = (f32x4::ZERO, f32x4::ZERO);
        for ((sum, heard), played) in self.turns.iter_mut().zip(heard).zip(played) {
            let turn = heard.turn_from(played);
            (sum.re, sum.im) = (sum.re * fade + turn.re, sum.im * fade + turn.im);
            added += turn.dot(&turn);
            power += sum.dot(sum);
        }
        self.power = across(power);
        self.chance += across(added);
    }

    /// For the hop that was just added. The loud bins count most, so that a faint echo under the
    /// caller does not pass for the whole sound.
    fn agreement(&self, heard: &Phases, sound: &Spectrum, played: &Phases) -> f32 {
        let (mut agreeing, mut all) = (f32x4::ZERO, f32x4::ZERO);
        for (index, (sum, amplitude)) in self.turns.iter().zip(sound.amplitudes()).enumerate() {
            let turn = heard[index].turn_from(&played[index]);
            let before = FourBins { re: sum.re - turn.re, im: sum.im - turn.im };
            agreeing += amplitude * turn.dot(&before) / (before.dot(&before) + 0.25).sqrt();
            all += amplitude;
        }
        across(agreeing) / (across(all) + 1.0)
    }

    /// The constant keeps a few bins or hops from scoring high.
    fn steadiness(&self) -> f32 {
        self.power / (self.chance + BINS as f32 / 2.0)
    }

    /// The delay from this lag, in samples, that lines the bins up best, and how much better than chance.
    fn sharpest_delay(&self) -> (i64, f32) {
        let mut bins = [Complex32::default(); STEPS];
        let turns = self
            .turns
            .iter()
            .flat_map(|four| four.re.to_array().into_iter().zip(four.im.to_array()));
        for (bin, (re, im)) in bins.iter_mut().zip(turns) {
            *bin = Complex32::new(re * self.fade, -im * self.fade);
        }
        let powers = microfft::complex::cfft_256(&mut bins).iter().map(Complex32::norm_sqr);
        let (step, power) =
            (0..).zip(powers).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        let offset = (step * (WINDOW / STEPS) as i64 + HOP) % WINDOW as i64 - HOP;
        (offset, power / (self.chance + BINS as f32 / 8.0))
    }
}
