//! The agent's audio output and the caller's released text, both of which wait for a cut.
//!
//! Resumed too soon, a cut speech's audio would leak out. Delivered too soon, the text would be
//! answered before the cut speech is in the chat history.

use super::Command;
use super::speeches::Step;
use crate::api::command::Commands;
use crate::api::limits::MAX_HELD_TRANSCRIPTS;

#[derive(Debug)]
pub(super) struct Output {
    is_paused: bool,
    /// The engine's wish. The output is paused for longer if a cut is under way.
    should_pause: bool,
    /// The application has paused it.
    is_held: bool,
    released: Vec<u64>,
}

impl Output {
    pub fn new() -> Self {
        let released = Vec::with_capacity(2 * MAX_HELD_TRANSCRIPTS);
        Self { is_paused: false, should_pause: false, is_held: false, released }
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    pub fn has_text(&self) -> bool {
        !self.released.is_empty()
    }

    pub fn pause(&mut self, step: Option<&Step>, out: &mut Commands) {
        self.should_pause = true;
        self.stop(step, out);
    }

    pub fn is_held(&self) -> bool {
        self.is_held
    }

    /// Returns whether that is a change.
    pub fn hold(&mut self, is_held: bool) -> bool {
        std::mem::replace(&mut self.is_held, is_held) != is_held
    }

    /// After the close, the host's own pauses are the only ones.
    pub fn obey_host(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
    }

    pub fn stop(&mut self, step: Option<&Step>, out: &mut Commands) {
        if !std::mem::replace(&mut self.is_paused, true) {
            out.push(Command::PauseOutput);
        }
        self.show_state(step, out);
    }

    pub fn end_pause(&mut self) {
        self.should_pause = false;
    }

    pub fn release(&mut self, transcript: u64) {
        self.released.push(transcript);
    }

    /// Resumes and delivers, unless the step is being cut.
    #[inline]
    pub fn settle(&mut self, step: Option<&Step>, out: &mut Commands) {
        if step.is_none_or(|step| step.cut_at.is_none()) {
            self.let_go(step, out);
        }
    }

    #[inline]
    pub fn let_go(&mut self, step: Option<&Step>, out: &mut Commands) {
        if self.is_paused && !self.should_pause && !self.is_held {
            self.is_paused = false;
            out.push(Command::ResumeOutput);
            self.show_state(step, out);
        }
        for transcript in self.released.drain(..) {
            out.push(Command::Deliver { transcript });
        }
    }

    pub fn show_state(&self, step: Option<&Step>, out: &mut Commands) {
        if let Some(step) = step.filter(|step| step.is_sounding && step.cut_at.is_none()) {
            out.push(Command::ShowState { speech: step.handle, speaking: !self.is_paused });
        }
    }
}
