use std::collections::VecDeque;

use anyhow::Result;
use bargein::audio::Vad;
use bargein::{Event, Frame};

use super::stand_in::StandIn;

/// A silence shorter than this lies inside one turn of the agent's.
const AGENT_GAP_MS: f64 = 1000.0;
/// The agent's channel is read this far ahead, so that each of its turns ends at its last sound.
pub const LOOK_AHEAD_MS: f64 = AGENT_GAP_MS + 500.0;

/// Finds where the recorded agent's turns begin and end.
#[derive(Default)]
pub struct AgentTurns {
    vad: Vad,
    is_in_turn: bool,
    quiet_since: Option<f64>,
    pub has_spoken: bool,
    /// When the agent starts and stops talking.
    edges: VecDeque<(f64, bool)>,
}

impl AgentTurns {
    /// An agent that talks from the start and never stops.
    pub fn endless() -> Self {
        Self { has_spoken: true, edges: [(0.0, true)].into(), ..Self::default() }
    }

    pub fn listen(&mut self, t: f64, frame: &Frame) {
        self.vad.push(frame, |lag_ms, event| match event {
            Event::UserStart { ago_ms } => {
                if !self.is_in_turn {
                    self.edges.push_back(((t - lag_ms - ago_ms).max(0.0), true));
                }
                (self.is_in_turn, self.has_spoken, self.quiet_since) = (true, true, None);
            }
            Event::UserEnd { ago_ms } => self.quiet_since = Some(t - lag_ms - ago_ms),
            _ => {}
        });
        self.end_turn_by(t);
    }

    pub fn end_turn_by(&mut self, t: f64) {
        if let Some(last_sound) = self.quiet_since.take_if(|since| *since + AGENT_GAP_MS <= t) {
            self.edges.push_back((last_sound, false));
            self.is_in_turn = false;
        }
    }

    pub fn tell_until(&mut self, t: f64, host: &mut StandIn) -> Result<()> {
        while let Some((at, is_talking)) = self.edges.pop_front_if(|(at, _)| *at <= t) {
            host.agent_turn(at, is_talking)?;
        }
        Ok(())
    }
}
