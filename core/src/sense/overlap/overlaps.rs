use super::health::Health;
use super::open::Overlap;
use super::window::{Window, samples_in};
use crate::api::Outbox;
use crate::api::{ActionKind, Actions, Answer, Reason, Settings, VerdictKind};

/// The open overlap, its audio and its requests: what the engine and the bare stream share.
///
/// It knows of no playout gaps, steps or pauses, so none of them can reset it. Only the end of the
/// speech does, and that goes through the overlap's verdict.
#[derive(Debug, Default)]
pub(crate) struct Overlaps {
    open: Option<Overlap>,
    opened: u64,
    /// The utterance that the open overlap is with, where utterances are numbered.
    utterance: Option<u64>,
    /// Absent unless there is an external classifier, and with it all audio work.
    external: Option<Box<External>>,
}

#[derive(Debug)]
struct External {
    link: Health,
    window: Window,
    speech_had_overlap: bool,
    /// The scores of the answer that the next verdict describes.
    probabilities: Vec<f64>,
}

impl Overlaps {
    pub fn with_external_classifier() -> Self {
        let external = External {
            link: Health::default(),
            window: Window::new(),
            speech_had_overlap: false,
            // One for each 25 ms of the longest window.
            probabilities: Vec::with_capacity(120),
        };
        Self { external: Some(Box::new(external)), ..Self::default() }
    }

    pub fn current(&self) -> Option<&Overlap> {
        self.open.as_ref()
    }

    pub fn current_mut(&mut self) -> Option<&mut Overlap> {
        self.open.as_mut()
    }

    pub fn link_is_reliable(&self) -> bool {
        self.external.as_ref().is_some_and(|external| external.link.is_reliable())
    }

    /// Opens an overlap that began at `start_ms`, unless one is open.
    pub fn open(
        &mut self,
        utterance: Option<u64>,
        start_ms: f64,
        settings: &Settings,
        out: &mut Outbox,
    ) {
        if self.open.is_some() {
            return;
        }
        self.opened += 1;
        self.utterance = utterance;
        self.open = Some(Overlap::new(self.opened, start_ms, out.now));
        tracing::debug!(t = out.now, overlap = self.opened, "an overlap opens");
        if let Some(external) = &mut self.external {
            if !std::mem::replace(&mut external.speech_had_overlap, true) {
                let spoken = samples_in(out.now - start_ms);
                external.window.keep_newest(spoken.saturating_add(samples_in(settings.prefix_ms)));
            }
            external.window.mark_sent();
            external.link.announce(out);
        }
    }

    /// Gives the open overlap, if any, its verdict.
    pub fn close(&mut self, kind: VerdictKind, reason: Reason, out: &mut Outbox) {
        if let Some(overlap) = self.open.take() {
            let verdict = ActionKind::Verdict(overlap.into_verdict(kind, out.now));
            out.push_about(self.utterance, verdict, reason);
        }
    }

    /// O1: closes the overlap and voids the speech's audio.
    pub fn end_speech(&mut self, kind: VerdictKind, reason: Reason, out: &mut Outbox) {
        self.close(kind, reason, out);
        if let Some(external) = &mut self.external {
            external.window.clear();
            external.speech_had_overlap = false;
        }
    }

    /// Takes 16 kHz audio from during a heard speech. Returns whether it made a request.
    #[inline]
    pub fn push_audio(&mut self, samples: &[i16], settings: &Settings, out: &mut Outbox) -> bool {
        let Some(external) = &mut self.external else { return false };
        let External { link, window, .. } = &mut **external;
        window.push(samples);
        window.keep_newest(samples_in(settings.window_ms));

        let Some(overlap) = &mut self.open else { return false };
        let caller_talks = overlap.wait_until().is_none();
        if !(caller_talks && link.is_up() && window.fresh() >= samples_in(settings.interval_ms)) {
            return false;
        }
        let request = link.send(out.now);
        overlap.sent(request, out.now);
        window.mark_sent();
        window.straighten();
        out.push_about(
            self.utterance,
            ActionKind::Classify { request, overlap: overlap.id(), audio: &[] },
            Reason::Overlap,
        );
        true
    }

    pub fn link_up(&mut self, out: &mut Outbox) {
        if let Some(external) = &mut self.external {
            external.link.up(out);
        }
    }

    pub fn link_down(&mut self, out: &mut Outbox) {
        if let Some(external) = &mut self.external {
            external.link.down(out);
        }
        if let Some(overlap) = &mut self.open {
            overlap.forget_requests();
        }
    }

    pub fn answered(&mut self, answer: &Answer, settings: &Settings, out: &mut Outbox) {
        let Some(external) = &mut self.external else { return };
        external.link.answered(answer.request, out);
        if self.open.as_mut().is_some_and(|overlap| overlap.answered(answer, settings, out.now)) {
            answer.probabilities.clone_into(&mut external.probabilities);
        }
    }

    pub fn fire_link_deadline(&mut self, settings: &Settings, out: &mut Outbox) {
        if let Some(external) = &mut self.external {
            external.link.fire_deadline(settings, out);
        }
    }

    pub fn deadlines(&self, settings: &Settings) -> impl Iterator<Item = f64> {
        let link = self.external.as_ref().and_then(|external| external.link.deadline(settings));
        link.into_iter().chain(self.open.as_ref().and_then(Overlap::wait_until))
    }

    /// The outbox's actions, with the window and the scores that they refer to.
    #[inline]
    pub fn actions<'a>(&'a self, out: &'a Outbox) -> Actions<'a> {
        match &self.external {
            Some(external) => out.lend(external.window.audio(), &external.probabilities),
            None => out.lend(&[], &[]),
        }
    }
}
