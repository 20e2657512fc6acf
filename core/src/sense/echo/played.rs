//! What the agent has played. Its spectra are made only when there is something to compare them with.

use std::ops::Range;

use super::spectrum::{HOP, History, Levels, Phases, Spectrum};
use super::tape::Tape;
use crate::api::Frame;
use crate::pcm::Resampler;

/// In hops: a second of delay, 200 ms by which the agent's frames may lead, and jitter either way.
pub(super) const LAGS: Range<i64> = -1..41;
/// Two seconds: the longest lag, and some of the past to prime a canceller with.
const TAPE: usize = 1 << 15;

pub(super) struct Played {
    pub tape: Tape,
    resampler: Resampler,
    levels: History<Levels, 128>,
    phases: History<Option<Phases>, 48>,
    /// The first hop whose spectrum is missing, or was made before all of its audio had come.
    next_hop: i64,
}

impl Played {
    pub fn new() -> Self {
        let (resampler, levels, phases) = Default::default();
        Self { tape: Tape::new(TAPE), resampler, levels, phases, next_hop: i64::MIN }
    }

    /// Adds a frame that ends at `t`, and returns whether it breaks the flow.
    pub fn push(&mut self, t: f64, frame: &Frame) -> bool {
        let Self { tape, resampler, next_hop, .. } = self;
        let is_break = tape.place(t, frame);
        *next_hop = (*next_hop).min(tape.end().div_euclid(HOP) + 1);
        resampler.push(frame, |samples| tape.write(samples));
        is_break
    }

    /// Makes the spectra that the caller's `hop` can be an echo of. Returns whether there are any.
    pub fn analyse_for(&mut self, hop: i64) -> bool {
        let oldest = hop - LAGS.end;
        let newest = (hop - LAGS.start).min(self.tape.end().div_euclid(HOP) + 2);
        for hop in self.next_hop.max(oldest)..=newest {
            let spectrum = Spectrum::of(&self.tape, hop);
            self.levels.set(hop, spectrum.levels);
            self.phases.set(hop, spectrum.phases(&Levels::default()));
        }
        self.next_hop = newest + 1;
        oldest <= newest
    }

    pub fn levels(&self, hop: i64) -> &Levels {
        self.levels.get(hop).unwrap_or(&[0.0; _])
    }

    pub fn phases(&self, hop: i64) -> Option<&Phases> {
        self.phases.get(hop)?.as_ref()
    }
}
