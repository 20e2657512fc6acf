//! The built-in VAD in front of the engine.

use super::Engine;
use crate::{Event, Frame};

/// What the VAD finds in a frame longer than this is spread over the frame's time. Stamped with its
/// end, a blip early in a long frame would seem to have lasted for all of it.
const GRAIN_MS: f64 = 100.0;

impl Engine {
    /// Takes the utterance events in a frame that ends at `t`, as if the host had sent them.
    #[inline]
    pub(super) fn listen(&mut self, t: f64, frame: &Frame, observe: &mut impl FnMut(f64, &Event)) {
        let Some(mut vad) = self.vad.take() else { return };
        if std::mem::take(&mut self.vad_owes_voice) {
            vad.repeat_voice();
        }
        vad.push(frame, |lag_ms, mut event| {
            let at = (t - (lag_ms / GRAIN_MS).floor() * GRAIN_MS).max(self.out.now);
            if let Event::UserStart { ago_ms } | Event::UserEnd { ago_ms } = &mut event {
                *ago_ms += lag_ms % GRAIN_MS;
            }
            self.take(at, event, observe);
        });
        self.vad = Some(vad);
    }
}
