//! Gives the engine its events, and turns its actions into commands.

use super::{Command, Io, Session};
use crate::api::{ActionKind, Classifier, Event, Reason, Result, Settings, Verdict};

impl Session {
    pub(super) fn send_all<'a>(
        &mut self,
        events: impl IntoIterator<Item = Event<'a>>,
        io: &mut Io,
    ) -> Result<()> {
        for event in events {
            if self.is_shadow() && self.spares_ghost(&event, io)? {
                continue;
            }
            let event = self.bridge_to_sequel(event);
            self.unreported.follow_speech(self.now, &event);
            self.spoken.follow(&event);
            if let Event::PlayoutStart { .. } = event {
                if self.output.is_held() && !self.is_shadow() {
                    continue;
                }
                self.shorten_warm_up(io)?;
            }
            self.send(event, io)?;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn send(&mut self, event: Event, io: &mut Io) -> Result<()> {
        let is_routine = matches!(event, Event::PushAudio(_) | Event::AgentAudio(_) | Event::Tick);
        if (!is_routine || self.engine.may_interrupt_unasked())
            && let Some(position) = self.untold_position()
        {
            // At the last event's time, so that a deadline since then finds it.
            self.send_at(self.engine_time.min(self.now), position, io)?;
        }
        self.send_at(self.now, event, io)
    }

    fn send_at(&mut self, t: f64, event: Event, io: &mut Io) -> Result<()> {
        self.engine_time = t;
        let Settings { classifier, .. } = *self.engine.settings();
        let turns_need_voice = self.steering.setup.turns_need_voice;
        let (turns, speeches, out) = (&mut self.turns, &self.speeches, &mut io.out.commands);
        let was_audible = self.engine.speech_status().is_some_and(|speech| speech.is_audible);
        // Observed, since the built-in VAD's utterances are no events of the host's.
        let actions = self.engine.handle_observed(t, event, |t, event| {
            io.observer.event(t, event);
            self.metrics.note_event(event);
            match *event {
                // Such a host's end-of-turn logic has been listening since the earlier sound.
                Event::UserStart { ago_ms } => {
                    let is_afresh = turns.user_start(t - ago_ms, out);
                    if is_afresh && turns_need_voice {
                        out.push(Command::ForgetAudio);
                    }
                }
                Event::ClassifierResult(answer) => self.windows.answered = answer.request,
                Event::UserEnd { .. } => {
                    turns.user_end(t);
                    if speeches.was_heard() && classifier != Classifier::Duration {
                        out.push(Command::EndOverlap);
                    }
                }
                _ => {}
            }
        })?;
        for index in io.out.append(actions) {
            self.metrics.note_action(&io.out.queue[index], was_audible, &self.engine);
            if self.is_shadow() {
                self.watch(io.out.queue[index]);
            } else {
                self.react(index, io);
                self.carry_out_for_line(index, io);
            }
        }
        Ok(())
    }

    fn react(&mut self, index: usize, io: &mut Io) {
        let action = io.out.queue[index];
        let (out, reason) = (&mut io.out.commands, action.reason);
        match action.kind {
            ActionKind::Pause { .. } => self.output.pause(self.speeches.step(), out),
            ActionKind::Resume { .. } => {
                self.unreported.restart_silence(self.now);
                self.output.end_pause();
                if reason == Reason::FalseInterruption {
                    self.turns.dismiss();
                }
                if let Reason::FalseInterruption | Reason::CallerStopped = reason {
                    out.push(Command::DismissPause { was_heard: reason != Reason::CallerStopped });
                }
            }
            ActionKind::Interrupt { speech, heard_ms, .. } => {
                let by_turn = reason == Reason::TurnCommit || self.output.is_paused();
                let has_text = self.turns.has_text() || self.output.has_text();
                let opens_turn = reason == Reason::TurnCommit
                    || self.caller_is_talking
                    || if self.settings().has_stt { has_text } else { action.utterance.is_some() };
                let handles = self.speeches.cut_by_engine(speech, self.now);
                for &speech in &handles {
                    out.push(Command::Cut { speech, by_turn, opens_turn });
                }
                // A line's own playout knows its words better.
                if self.queue_mut().is_none() {
                    let (heard, unheard) = self.spoken.split_at(heard_ms);
                    io.out.quote(index, heard, unheard);
                    if let Some(&speech) = handles.last() {
                        self.survivors.note_cut(speech, self.spoken.rest_from_sentence(heard_ms));
                    }
                }
                self.lifetime.note_cut(self.now);
                self.output.end_pause();
                self.turn_end.past.cut_for = action.utterance;
            }
            ActionKind::Duck { ducked, .. } => {
                self.playback.iter_mut().for_each(|playback| playback.playout.duck(ducked));
                out.push(Command::DuckOutput { ducked });
            }
            ActionKind::Classify { request, .. } => {
                self.unasked = Some(request);
                self.windows.keep(request, &io.out.audio);
            }
            ActionKind::Verdict(verdict) => {
                self.turns.note_verdict(verdict.kind, reason);
                // The buffer keeps the last answer's scores, which are not those of a local verdict.
                let probabilities =
                    if verdict.request == 0 { &[][..] } else { &io.out.probabilities };
                let verdict = Verdict { probabilities, ..verdict };
                out.report_overlap(verdict, self.windows.of(verdict.request));
            }
            ActionKind::Release { transcript } => {
                if reason == Reason::NoFinal {
                    out.push(Command::MakeFinal { transcript });
                }
                self.turns.release(transcript);
                self.output.release(transcript);
                self.survivors.note_caller();
            }
            ActionKind::Drop { transcript } => {
                out.push(Command::Forget { transcript });
                let latest = self.engine.utterances().last().map(|span| span.utterance);
                let is_of_latest = action.utterance.is_none_or(|own| Some(own) == latest);
                self.turns.forget(transcript, reason, is_of_latest, out);
                let is_all = is_of_latest && self.turns.is_idle() && !self.output.has_text();
                if reason == Reason::Backchannel && is_all {
                    out.push(Command::ForgetAudio);
                }
            }
            _ => {}
        }
    }
}
