//! The room's findings and the built-in VAD in front of the engine.
//!
//! The engine lives through each frame as if it had come a sample at a time: a finding is taken at
//! its own place in the audio, and deadlines fire between findings. So the size of the frames changes
//! when the host learns of an action, but not the action or its time.

use super::Engine;
use crate::api::{Event, Frame, Samples, VadSource};
use crate::pcm::duration_ms;
use crate::sense::hops::{HOP, Hops};
use crate::sense::room::{Agent, Room, Whose};

/// How late a frame may be before the engine stops waiting for it.
const JITTER_MS: f64 = 50.0;
/// Another event can take the clock past a finding, which is then dated back by this much at most.
/// Dated back further, a blip that is long over would seem to be going on still.
#[cfg(feature = "vad")]
const MAX_BACKDATING_MS: f64 = 100.0;

impl Engine {
    /// Takes the findings in a frame that ends at `t`, as if the host had sent them. `heard` is its
    /// sound at 16 kHz.
    #[inline]
    pub(super) fn listen(
        &mut self,
        t: f64,
        frame: &Frame,
        heard: &[i16],
        observe: &mut impl FnMut(f64, &Event),
    ) {
        // A call log has a frame's size alone, and beside it what was found in the sound.
        let has_sound = !matches!(frame.samples(), Samples::Silence(_));
        let is_needed =
            self.settings.vad == VadSource::Builtin || (has_sound && self.follows_room());
        let Some(mut listening) = self.listening.take_if(|_| is_needed) else { return };
        // A gap before the frame may end the utterance, which the VAD must know before it goes on.
        self.advance(t - duration_ms(heard.len()));
        let (hops, room): &mut (Hops, Room) = &mut listening;
        hops.push(heard, |lag_ms, hop| {
            self.advance(t - lag_ms);
            if self.follows_room() {
                self.listen_to_room(room, t - lag_ms, hop, observe);
            }
            #[cfg(feature = "vad")]
            self.listen_for_voice(room, t - lag_ms, hop, observe);
        });
        self.listening = Some(listening);
    }

    fn listen_to_room(
        &mut self,
        room: &mut Room,
        at: f64,
        hop: &[i16; HOP],
        observe: &mut impl FnMut(f64, &Event),
    ) {
        let agent = match &self.speech {
            Some(speech) if speech.is_audible() => Agent::Audible,
            Some(_) => Agent::Silent,
            None if self.latest_speech.is_some() => Agent::Waiting,
            None => Agent::Unheard,
        };
        let (now, is_only_echo) = (self.out.now, self.is_only_echo_since(at));
        if let Some((Whose { caller, other, room, .. }, since)) =
            room.hear(hop, now, agent, is_only_echo)
        {
            self.take(at, Event::Whose { caller, other, room, ago_ms: now - since }, observe);
        }
    }

    #[cfg(feature = "vad")]
    fn listen_for_voice(
        &mut self,
        room: &Room,
        at: f64,
        hop: &[i16; HOP],
        observe: &mut impl FnMut(f64, &Event),
    ) {
        let is_voice = room.is_voice().filter(|_| self.follows_room());
        let is_only_echo = matches!(self.channel, super::Channel::OnlyEcho { .. })
            && self.speech.as_ref().is_some_and(|speech| speech.is_audible());
        let found = self.vad.as_mut().and_then(|vad| vad.hear(hop, is_voice, is_only_echo));
        let Some(mut event) = found else { return };
        if let Event::UserStart { ago_ms } | Event::UserEnd { ago_ms } = &mut event {
            *ago_ms += (self.out.now - at).clamp(0.0, MAX_BACKDATING_MS);
        }
        self.take(at, event, observe);
    }

    /// When the time `t` may pass with no frame. Until the next one is overdue, the VAD has yet to hear
    /// what the caller is doing now, and a deadline would be decided blind.
    pub(super) fn after_awaited_audio(&self, t: f64) -> f64 {
        let wait_ms = (self.frame_ms + JITTER_MS).min(self.settings.max_wait_ms);
        let last_heard = self.last_audio.filter(|_| self.settings.vad == VadSource::Builtin);
        last_heard.map_or(t, |last_heard| t.max(last_heard + wait_ms))
    }

    /// The time that a tick at `t` counts as.
    pub(super) fn tick_time(&self, t: f64) -> f64 {
        if self.after_awaited_audio(t) > t { self.out.now } else { t }
    }
}
