//! The small replacement that a framework can take first.

use crate::api::Outbox;
use crate::api::limits::check_time;
use crate::api::{Actions, Event, Reason, Result, Settings, VerdictKind};
use crate::pcm::Intake;
use crate::sense::overlap::Overlaps;

/// The overlap half of the [`Engine`](crate::Engine), for a host that does its own pausing.
///
/// It takes the same events and yields only classify, verdict and fallback actions. Its one judge is
/// the host's classifier, whatever the `classifier` and `vad` settings say, so events about words,
/// turns and the inner parts of a speech change nothing.
#[derive(Debug)]
pub struct InterruptionStream {
    settings: Settings,
    intake: Intake,
    overlaps: Overlaps,
    latest_speech: Option<u64>,
    /// When the latest speech was first heard, while it is current.
    speech: Option<FirstSound>,
    /// The onset, while the caller talks.
    onset: Option<f64>,
    closed: bool,
    out: Outbox,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum FirstSound {
    NotYet,
    At(f64),
}

impl InterruptionStream {
    /// A stream for one call. Its classifier's link starts down.
    pub fn new(settings: Settings) -> Result<Self> {
        settings.validate()?;
        Ok(Self {
            settings,
            intake: Intake::new(),
            overlaps: Overlaps::with_external_classifier(),
            latest_speech: None,
            speech: None,
            onset: None,
            closed: false,
            out: Outbox::new(),
        })
    }

    /// Fires the deadlines due by `t`, takes the event, and returns what follows from both.
    pub fn handle(&mut self, t: f64, event: Event) -> Result<Actions<'_>> {
        check_time("t", t)?;
        event.validate(&self.settings)?;
        let t = self.out.begin(t);
        if !self.closed {
            while let Some(deadline) = self.earliest_deadline().filter(|&deadline| deadline <= t) {
                self.out.advance(deadline);
                self.decide();
            }
            self.out.advance(t);
            self.apply(event);
            self.decide();
        }
        Ok(self.overlaps.actions(&self.out))
    }

    /// When to send [`Event::Tick`], if nothing else happens first.
    pub fn next_deadline(&self) -> Option<f64> {
        self.earliest_deadline().map(|deadline| self.out.clock.to_host(deadline))
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    fn earliest_deadline(&self) -> Option<f64> {
        self.out.earliest(self.overlaps.deadlines(&self.settings)).filter(|_| !self.closed)
    }

    fn apply(&mut self, event: Event) {
        let now = self.out.now;
        match event {
            Event::StepStart { speech, .. } => self.start_speech(speech),
            Event::PlayoutStart { speech, .. } => {
                self.start_speech(speech);
                if self.latest_speech == Some(speech) && self.speech == Some(FirstSound::NotYet) {
                    self.speech = Some(FirstSound::At(now));
                    self.open_overlap();
                }
            }
            Event::SpeechEnd { speech } if self.latest_speech == Some(speech) => {
                self.end_speech(Reason::SpeechEnd);
            }
            Event::UserStart { ago_ms } if self.onset.is_none() => {
                if let Some(overlap) = self.overlaps.current_mut() {
                    overlap.stop_waiting(now);
                }
                self.decide();
                self.onset = Some(now - ago_ms);
                self.open_overlap();
            }
            Event::UserEnd { ago_ms } => {
                self.onset = None;
                if let Some(overlap) = self.overlaps.current_mut() {
                    overlap.caller_stopped(now - ago_ms, now);
                }
            }
            Event::PushAudio(frame) => {
                let samples = self.intake.convert(&frame);
                if let Some(FirstSound::At(_)) = self.speech {
                    self.overlaps.push_audio(samples, &self.settings, &mut self.out);
                }
            }
            Event::ClassifierUp => self.overlaps.link_up(&mut self.out),
            Event::ClassifierDown => self.overlaps.link_down(&mut self.out),
            Event::ClassifierResult(answer) => {
                self.overlaps.answered(&answer, &self.settings, &mut self.out);
            }
            Event::Configure(settings) => self.settings.clone_from(settings),
            Event::Close => {
                self.end_speech(Reason::Close);
                self.closed = true;
            }
            _ => {}
        }
    }

    fn start_speech(&mut self, speech: u64) {
        if Some(speech) > self.latest_speech {
            self.end_speech(Reason::NewSpeech);
            (self.latest_speech, self.speech) = (Some(speech), Some(FirstSound::NotYet));
        }
    }

    fn end_speech(&mut self, reason: Reason) {
        self.speech = None;
        self.overlaps.end_speech(VerdictKind::Inconclusive, reason, &mut self.out);
    }

    fn open_overlap(&mut self) {
        if let (Some(onset), Some(FirstSound::At(first_sound))) = (self.onset, self.speech) {
            self.overlaps.open(None, onset.max(first_sound), &self.settings, &mut self.out);
        }
    }

    fn decide(&mut self) {
        self.overlaps.fire_link_deadline(&self.settings, &mut self.out);
        let Some(overlap) = self.overlaps.current() else { return };
        let (kind, reason) = if overlap.is_detected() {
            (VerdictKind::Interruption, Reason::Classifier)
        } else if !overlap.has_waited(self.out.now, false) {
            return;
        } else if overlap.is_answered() {
            (VerdictKind::Backchannel, Reason::Classifier)
        } else {
            (VerdictKind::Inconclusive, Reason::NoEvidence)
        };
        self.overlaps.close(kind, reason, &mut self.out);
    }
}
