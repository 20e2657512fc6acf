//! What a session does after every event, and when it next needs one.

use super::playback::{Outlet, Playback};
use super::remote::External;
use super::sequel::Sequel;
use super::{Command, Io, Session, is_over};
use crate::api::Result;
use crate::api::limits::MAX_EXACT;

/// The longest that a host may take to discard a cut speech's audio.
const CUT_WAIT_MS: f64 = 5000.0;

impl Session {
    /// When to send [`Event::Tick`](crate::Event::Tick), if nothing else happens first.
    pub fn next_deadline(&self) -> Option<f64> {
        let deciding = [
            self.engine.next_deadline(),
            self.cut_at().map(|cut_at| cut_at + CUT_WAIT_MS),
            self.turn_end.deadline,
            self.lifetime.deadline(),
            self.sequel.and_then(Sequel::deadline),
            self.survivors.deadline(),
            self.silence_to_bear().map(|(since, wait_ms)| since + wait_ms),
            self.external.as_ref().and_then(External::deadline),
        ];
        let feeding = match self.playback.as_deref() {
            Some(Playback { outlet: Outlet::Fed(feed), .. }) => feed.deadline,
            _ => None,
        };
        let deciding = deciding.into_iter().flatten().filter(|_| !self.steering.is_closed());
        deciding.chain(feeding).filter(|&t| t < MAX_EXACT as f64).reduce(f64::min)
    }

    /// Does what waits for no particular event.
    #[inline]
    pub(super) fn settle(&mut self, io: &mut Io) -> Result<()> {
        if self.cut_at().is_some_and(|cut_at| is_over(cut_at, CUT_WAIT_MS, self.now)) {
            tracing::warn!(
                "a speech that was cut has had no step_end; the call goes on without it"
            );
            let events = self.speeches.abandon_step();
            self.send_all(events, io)?;
        }
        self.follow_queue(io)?;
        if self.silence_to_bear().is_some_and(|(since, wait_ms)| is_over(since, wait_ms, self.now))
        {
            let events = self.speeches.lapse();
            self.send_all(events, io)?;
        }
        self.give_up_on_sequel(io)?;
        self.end_turn_if_over(io)?;
        self.output.settle(self.speeches.step(), &mut io.out.commands);
        self.follow_lifetime(io)?;
        self.bring_back_survivor(io);
        self.follow_queue(io)?;
        if self.is_shadow() {
            self.follow_host(io)?;
        }
        self.move_gate(io)?;
        self.advance_link(io)?;
        self.output.settle(self.speeches.step(), &mut io.out.commands);
        self.hush_vad(io);
        let is_unopposed = self.caller_is_talking && !self.speeches.agent_has_floor();
        if self.steering.setup.turns_need_voice && is_unopposed && !self.turn_is_open {
            self.turn_is_open = true;
            io.out.commands.push(Command::OpenTurn);
        }
        Ok(())
    }

    /// A television must hold up neither the host's end of a turn nor its reply.
    #[inline]
    fn hush_vad(&mut self, io: &mut Io) {
        let hushed = self.engine.hears_only_room()
            && (self.vad_is_hushed || (self.caller_is_talking && self.engine.room_fools_vad()))
            && self.is_steering();
        if std::mem::replace(&mut self.vad_is_hushed, hushed) != hushed {
            io.out.commands.push(Command::HushVad { hushed });
        }
    }

    pub(super) fn cut_at(&self) -> Option<f64> {
        self.speeches.step()?.cut_at
    }
}
