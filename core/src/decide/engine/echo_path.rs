//! Both sides' audio on its way through the echo test.

use super::Engine;
use crate::api::{Event, Frame};
use crate::pcm::Intake;
use crate::sense::echo::Detector;

impl Engine {
    /// The caller's last frame in mono with the agent's echo taken out, while the call has an echo. It
    /// has the frame's rate and length, and is about 60 ms late. A call with no echo always gives `None`.
    pub fn clean_audio(&self) -> Option<&[i16]> {
        self.echo_detector.as_ref().filter(|_| !self.closed)?.clean()
    }

    /// With the first [`clean_audio`](Self::clean_audio), what should have come just before it.
    pub(crate) fn clean_past(&self) -> &[i16] {
        self.echo_detector.as_deref().map_or(&[], Detector::clean_past)
    }

    pub(super) fn play_to_detector(
        &mut self,
        t: f64,
        frame: &Frame,
        observe: &mut impl FnMut(f64, &Event),
    ) {
        if !self.settings.echo_detection || frame.is_empty() {
            return;
        }
        let detector = self.echo_detector.get_or_insert_with(|| Box::new(Detector::new()));
        if let Some(finding) = detector.play(t, frame) {
            self.take(self.tick_time(t), finding, observe);
        }
    }

    /// Takes a frame of the caller's that ends at `t`, and what the echo test finds in it.
    #[inline]
    pub(super) fn hear(&mut self, t: f64, frame: &Frame, observe: &mut impl FnMut(f64, &Event)) {
        let mut intake = self.intake.take().unwrap_or_else(Intake::new);
        let (raw, mut detector) = (intake.convert(frame), self.echo_detector.take());
        if let Some(detector) = &mut detector {
            detector.hear(t, frame, raw);
        }
        let heard = detector.as_deref().and_then(Detector::cancelled).unwrap_or(raw);
        self.listen(t, frame, heard, observe);
        self.take(t, Event::PushAudio(*frame), observe);
        self.push_audio(frame, raw);
        for &finding in detector.iter().flat_map(|detector| detector.findings()) {
            self.take(t, finding, observe);
        }
        self.listen_with_ears(heard);
        (self.intake, self.echo_detector) = (Some(intake), detector);
    }
}
