//! Takes each of the host's events to the part of the session that it concerns.

use super::speeches::Events;
use super::{Io, Session, SessionEvent};
use crate::api::{Event, Result, Transcript};

impl Session {
    pub(super) fn take(&mut self, event: Event, io: &mut Io) -> Result<()> {
        if self.steering.is_closed() {
            return Ok(());
        }
        if matches!(event, Event::UserEnd { .. }) && !std::mem::take(&mut self.caller_is_talking) {
            return Ok(());
        }
        if self.waits_for_audio(&event) || self.withholds_turn(&event) {
            return Ok(());
        }
        self.unreported.follow(self.now, &event);
        match event {
            Event::PushAudio(frame) => {
                self.report_played_audio(io)?;
                if self.steering.setup.vad_ends_late && self.caller_is_talking && self.is_judging()
                {
                    return self.send_and_find_breaks(frame, io);
                }
            }
            Event::TextPlace { speech, place_ms } => {
                let event = Event::TextPlace { speech, place_ms: self.said_before_ms() + place_ms };
                let events = self.speeches.translate(event).unwrap_or_default();
                return self.send_all(events, io);
            }
            Event::Close => return self.close(io),
            Event::Configure(settings) => return self.configure(settings, io),
            Event::UserStart { .. } => (self.caller_is_talking, self.turn_is_open) = (true, false),
            Event::TurnPending => self.turn_is_pending = true,
            Event::TurnCommit => {
                (self.turn_is_pending, self.turn_is_open) = (false, false);
                // The reply to this turn has begun, and a commit would stop it.
                if self.steering.setup.commits_late && self.speeches.agent_has_floor() {
                    self.close_turn(self.open_turn(), io);
                } else if self.is_judging() {
                    self.commit_turn(io)?;
                }
                return Ok(());
            }
            Event::TurnDecline if !std::mem::take(&mut self.turn_is_pending) => return Ok(()),
            Event::Transcript(mut transcript) if self.is_judging() => {
                let on_host_clock = |end_ms| self.audio_clock.host_time(end_ms, self.now);
                let segment_end = self.unreported.take_segment_end();
                transcript.end_ms = transcript.end_ms.and_then(on_host_clock).or(segment_end);
                if self.model_takes_turns_by_sound() {
                    transcript.end_ms.get_or_insert(self.model_heard_until());
                }
                self.turns.hold(transcript.id);
                if self.is_shadow() {
                    self.output.release(transcript.id);
                    self.output.let_go(self.speeches.step(), &mut io.out.commands);
                }
                return self.send(Event::Transcript(transcript), io);
            }
            Event::Transcript(transcript) => self.output.release(transcript.id),
            Event::ClassifierUp | Event::ClassifierDown => return self.send(event, io),
            _ => {
                if let Some(events) = self.speeches.translate(event) {
                    return self.take_speech_event(event, events, io);
                }
            }
        }
        if self.is_judging() { self.send(event, io) } else { Ok(()) }
    }

    fn take_speech_event(&mut self, event: Event, translated: Events, io: &mut Io) -> Result<()> {
        if let Event::SpeechEnd { speech } = event {
            self.survivors.unmark(speech);
        }
        if let Event::PlayoutStart { .. } = event {
            self.steering.note_sound(self.now);
            if self.output.is_paused() {
                // A framework shows the agent as speaking at its first frame, paused or not.
                self.output.show_state(self.speeches.step(), &mut io.out.commands);
            }
        }
        self.send_all(translated, io)
    }

    pub(super) fn take_own(&mut self, event: SessionEvent, io: &mut Io) -> Result<()> {
        self.take_playback_event(event, io)?;
        match event {
            _ if self.steering.is_closed() => {}
            SessionEvent::Describe(setup) => return self.describe(setup, io),
            SessionEvent::TakeOver { link } => return self.take_over(link, io),
            SessionEvent::StandAside => return self.stand_aside(io),
            SessionEvent::SpeechCut { speech } => {
                self.watch_host_cut(io)?;
                let events = self.speeches.cut_by_host(speech, self.now);
                return self.send_all(events, io);
            }
            SessionEvent::SpeechStall { speech } => self.lifetime.stall(speech, self.now),
            SessionEvent::SpeechFollows => self.expect_sequel(),
            SessionEvent::Tools { running } => self.lifetime.count_tools(running, self.now),
            SessionEvent::Survive { speech, survives } => self.mark_to_survive(speech, survives),
            SessionEvent::SttClock { start_ms } => self.audio_clock.set_start(start_ms),
            SessionEvent::SttSegment { is_overtaken } if self.is_judging() => {
                self.unreported.expect_segment(is_overtaken);
            }
            SessionEvent::SttSegment { .. } => {}
            // With an STT, these words would count twice.
            SessionEvent::ModelText { .. } if self.settings().has_stt || !self.is_judging() => {}
            SessionEvent::ModelText { id, text } => {
                return self.take(Event::Transcript(Transcript::new(id, text, true)), io);
            }
            SessionEvent::TurnOffer => self.weigh_offer(io),
            SessionEvent::Pause => return self.hold_output(true, io),
            SessionEvent::Resume => return self.hold_output(false, io),
            _ => return self.hear_link(event, io),
        }
        Ok(())
    }
}
