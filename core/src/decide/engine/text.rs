//! Transcripts: whose they are, and whether they are held, released or dropped.

use super::Engine;
use super::screen::Finding;
use crate::api::{ActionKind, Reason, Transcript};
use crate::decide::held_text::Expiry;
use crate::evidence::caller::PIECE_GAP_MS;
use crate::evidence::utterance::{End, Patience, Role, Utterance};
use crate::sense::words::{Evidence, Reading};

/// "Yeah." may be how an interruption begins, so it waits this long for a sound that follows at once.
const LEAD_IN_MS: f64 = 1000.0;

impl Engine {
    pub(super) fn transcript(&mut self, transcript: &Transcript) {
        let logged = self.logged_finding.take();
        if let Some(turn) = self.turn_written_by_model(transcript) {
            let release = ActionKind::Release { transcript: transcript.id };
            return self.out.push_about(Some(turn), release, Reason::TurnCommit);
        }
        self.lexicons.warn_if_unlisted(transcript.language, &self.settings);
        if self.settle_text_of_room(transcript) {
            return;
        }
        let index = self.caller.owner_of(transcript, &self.stt, self.out.now);
        let owner = index.map(|index| &self.caller.all()[index]);
        let finding = match logged {
            Some(logged) => self.finding_from_log(&logged, transcript),
            None => self.screen(transcript, owner),
        };
        if !matches!(finding, Finding::Nothing(_)) {
            self.stt.observe(owner, transcript, self.out.now);
        }
        let is_dated_final = transcript.is_final && transcript.end_ms.is_some();
        if let Some(index) =
            index.filter(|_| is_dated_final && !matches!(finding, Finding::Nothing(_)))
        {
            self.caller.explain_scraps_before(index, self.out.now);
        }
        let owner = index.map(|index| &self.caller.all()[index]);
        match finding {
            Finding::Words(reading) => self.take_words(transcript, index, reading, false),
            Finding::WordsToKeep(reading) => self.take_words(transcript, index, reading, true),
            Finding::Noise(reason) => self.drop_unspoken(transcript, index, reason, false),
            Finding::Foreign(reason) => {
                // Echo lasts as long as the agent talks, but after a bystander's final anyone may be next.
                let is_over = reason == Reason::OtherSpeaker
                    && transcript.is_final
                    && owner.is_some_and(Utterance::is_going);
                self.drop_unspoken(transcript, index, reason, !is_over);
            }
            Finding::Nothing(reason) => {
                let drop = ActionKind::Drop { transcript: transcript.id };
                self.out.push_about(owner.map(|owner| owner.id), drop, reason);
                // This is all that a slow STT will say, though the sound may still have been a word.
                let is_last_word = |u: &Utterance| {
                    u.context.patience != Patience::Full && !u.is_going() && u.text.is_blank()
                };
                let gave_up = reason == Reason::NoWords
                    && transcript.is_final
                    && owner.is_some_and(is_last_word);
                if let Some(index) = index.filter(|_| gave_up) {
                    self.caller.all_mut()[index].text.settle();
                }
            }
        }
    }

    /// Notes whose words must reach the host.
    pub(super) fn mark_words_to_keep(&mut self) {
        for index in 0..self.caller.all().len() {
            let utterance = &self.caller.all()[index];
            let keeps_words = self.judge().must_deliver(utterance);
            self.caller.all_mut()[index].keeps_words |= keeps_words;
        }
    }

    /// Drops held text that is known to be nothing, once the agent has talked past it.
    pub(super) fn drop_known_nothing(&mut self) {
        for utterance in self.caller.all() {
            self.held.set_expiry(utterance.id, self.expiry(utterance));
        }
        self.held.drop_expired(&self.airtime, &mut self.out);
    }

    /// While the application holds the agent silent, nothing that the caller says need wait for it.
    pub(super) fn free_words_in_hold(&mut self) {
        let Some(since) = self.held_since.filter(|_| self.speech.is_some()) else { return };
        for utterance in self.caller.all_mut().iter_mut().filter(|u| !u.committed) {
            let is_waiting = utterance.role.may_answer() || utterance.keeps_words;
            if is_waiting || utterance.span(self.out.now).1 >= since {
                utterance.skips_wait = true;
                // With no text to release, only a turn delivers it.
                utterance.context.may_acknowledge &= self.settings.has_stt;
            }
        }
    }

    pub(super) fn release_freed_words(&mut self) {
        for utterance in self.caller.all().iter().filter(|u| u.skips_wait) {
            let reason = self.held_since.map_or(Reason::NewSpeech, |_| Reason::Application);
            self.held.release_finals(utterance.id, reason, &mut self.out);
        }
    }

    /// With no STT, a speech-to-speech model may write down a turn that it is already answering.
    fn turn_written_by_model(&self, transcript: &Transcript) -> Option<u64> {
        let end_ms =
            transcript.end_ms.filter(|_| !self.settings.has_stt && self.held.is_empty())?;
        let spoken = self.caller.all().iter().rfind(|u| !u.is_missed() && u.onset < end_ms)?;
        spoken.committed.then_some(spoken.id)
    }

    fn take_words(
        &mut self,
        transcript: &Transcript,
        owner: Option<usize>,
        reading: Reading,
        must_keep: bool,
    ) {
        let &Transcript { id, is_final, .. } = transcript;
        let spoken_at = self.spoken_at(transcript);
        let index = owner.unwrap_or_else(|| self.add_missed_speech(spoken_at));
        self.caller.add_words(index, reading, transcript, self.out.now);
        let utterance = &mut self.caller.all_mut()[index];
        utterance.keeps_words |= must_keep;
        // Such words answer something, so a later question must not overtake them.
        let speech = self.speech.as_ref().map(|speech| speech.id);
        let is_during = utterance.context.over_agent && utterance.during_speech == speech;
        if must_keep && is_during && speech.is_some() {
            utterance.role = Role::Answer;
        }
        // However long a laugh, a "thank you" or a "please continue" took, it asks for nothing.
        let asks_nothing =
            matches!(reading.evidence, Evidence::Sounds | Evidence::Courtesies | Evidence::GoOn);
        if is_final && asks_nothing {
            utterance.explain_until(spoken_at);
        }
        let utterance = utterance.id;
        if self.speech.is_some() {
            self.held.drop_interims(utterance, &mut self.out);
            self.held.add(transcript, utterance, reading.doubt, &mut self.out);
        } else {
            self.pass_on(id, index, reading.doubt);
        }
    }

    /// With no speech, text goes straight on, unless it is a late backchannel to the last one.
    fn pass_on(&mut self, transcript: u64, owner: usize, doubt: Option<Reason>) {
        self.mark_words_to_keep();
        let utterance = &self.caller.all()[owner];
        // What begins next is the reply to these words.
        self.stated.take_if(|_| utterance.keeps_words);
        let expiry = self.expiry(utterance).filter(|expiry| {
            utterance.during_speech.is_some()
                && self.airtime.has_reached(expiry.heard_ms, self.out.now)
        });
        let (fate, reason) = match expiry {
            Some(expiry) => (ActionKind::Drop { transcript }, doubt.unwrap_or(expiry.reason)),
            None => (ActionKind::Release { transcript }, Reason::NoSpeech),
        };
        self.out.push_about(Some(utterance.id), fate, reason);
    }

    /// Drops text that holds none of the caller's words, and the interim that it corrects.
    fn drop_unspoken(
        &mut self,
        transcript: &Transcript,
        owner: Option<usize>,
        reason: Reason,
        is_foreign: bool,
    ) {
        let spoken_at = self.spoken_at(transcript);
        if let Some(index) = owner {
            let utterance = &mut self.caller.all_mut()[index];
            utterance.text.add_unspoken(transcript.is_final, is_foreign.then_some(reason));
            if transcript.is_final {
                utterance.explain_until(spoken_at);
            }
            self.held.drop_interims(utterance.id, &mut self.out);
            self.caller.stop_counting_as_scrap(index);
        }
        let utterance = owner.map(|index| self.caller.all()[index].id);
        self.out.push_about(utterance, ActionKind::Drop { transcript: transcript.id }, reason);
    }

    fn expiry(&self, utterance: &Utterance) -> Option<Expiry> {
        let now = self.out.now;
        // "Yes, please" is real words, but before a question it is no more consent than "Yes" is.
        let agrees_early = utterance.role == Role::Early
            && (utterance.context.over_agent || utterance.context.after_statement)
            && utterance.text.words().only_agrees;
        let grounds = self.judge().grounds_to_drop(utterance);
        let reason = grounds.or(agrees_early.then_some(Reason::Backchannel))?;
        let awaits_verdict = self.overlaps.current().is_some()
            && self.caller.latest().is_some_and(|u| u.id == utterance.id && !u.is_going());
        match utterance.role {
            _ if utterance.skips_wait => return None,
            Role::Early => return Some(Expiry { heard_ms: 0.0, reason }),
            Role::MayAnswer | Role::Answer => return None,
            _ if awaits_verdict || utterance.is_talking(now) => return None,
            Role::Listening | Role::Closing => {}
        }
        // Real words that are too few wait longer, for more that they would add to.
        let (gap_ms, least_ms) = match reason {
            Reason::TooFewWords => (PIECE_GAP_MS, PIECE_GAP_MS),
            _ => (LEAD_IN_MS, 0.0),
        };
        let end = utterance.possible_sound(now).map_or(utterance.onset, |sound| sound.until);
        let next =
            self.caller.all().iter().find(|next| next.id > utterance.id && !next.is_missed());
        let next = next.filter(|next| (0.0..=gap_ms).contains(&(next.onset - end)));
        if let Some(next) = next.filter(|next| next.keeps_words || next.words_before > 0) {
            return self.expiry(next).map(|shared| Expiry { reason, ..shared });
        }
        let grace_ms = if next.is_some_and(|next| !next.text.is_settled()) { gap_ms } else { 0.0 };
        let wait_ms = self.settings.boundary_end_ms.max(least_ms) + grace_ms;
        Some(Expiry { heard_ms: utterance.end_heard(&self.airtime, now) + wait_ms, reason })
    }

    fn add_missed_speech(&mut self, spoken_at: f64) -> usize {
        let heard = self.airtime.heard_at(spoken_at);
        let end = End { noticed_at: self.out.now, last_voiced: spoken_at, heard };
        let context = self.context_at(spoken_at);
        let during_speech = self.speech.as_ref().map(|speech| speech.id);
        let index = self.caller.add(|id| Utterance::missed(id, end, context));
        self.caller.all_mut()[index].during_speech = during_speech;
        index
    }
}
