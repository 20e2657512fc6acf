//! The application's own pause.

use super::{Io, Session};
use crate::api::{Event, HostDeed, Result};

impl Session {
    /// The engine takes the application's pause for a gap in the agent's sound, and holds no text in it.
    pub(super) fn hold_output(&mut self, is_held: bool, io: &mut Io) -> Result<()> {
        if self.output.hold(is_held) {
            let step = self.speeches.step().copied();
            if is_held {
                self.output.stop(step.as_ref(), &mut io.out.commands);
            }
            let what = if is_held { HostDeed::Pause } else { HostDeed::Resume };
            self.send_all(self.is_judging().then_some(Event::HostDid { what }), io)?;
            let is_sounding = step.is_some_and(|step| step.is_sounding) && !self.is_shadow();
            if let Some(speech) = self.speeches.number().filter(|_| is_sounding) {
                let start = Event::PlayoutStart { speech, interruptible: None };
                self.send_all([if is_held { Event::PlayoutEnd { speech } } else { start }], io)?;
            }
        }
        Ok(())
    }
}
