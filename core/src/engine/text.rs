//! Transcripts: whose they are, and whether they are held, released or dropped.

use super::Engine;
use crate::speech::Speech;
use crate::transcripts::is_long_enough;
use crate::transcripts::words::normalize;
use crate::utterance::{End, Utterance};
use crate::{ActionKind, Reason, Transcript};

/// How long after the agent's sound its echo can begin, and its echo's text can arrive.
const ECHO_ONSET_LAG_MS: f64 = 500.0;
const ECHO_TEXT_LAG_MS: f64 = 2000.0;

impl Engine {
    pub(super) fn transcript(&mut self, transcript: &Transcript) {
        let &Transcript { id, text, is_final, end_ms, language, .. } = transcript;
        let now = self.out.now;
        let owner = self.caller.owner_of(end_ms, now);
        let spoken_at = end_ms.map_or(now, |end_ms| end_ms.min(now));
        let may_be_echo = self.settings.echo_guard && self.follows_agent_sound(owner, spoken_at);
        let heard_ms = self
            .speech
            .as_ref()
            .map_or(f64::INFINITY, |speech| speech.heard_ms(&self.hearing, now));

        let normal = normalize(text);
        let lexicon = self.lexicons.select(language, &self.settings);
        let reading = lexicon.read(&normal, is_final);
        if reading.words == 0 {
            // A tag says what the sound was. Bare punctuation says nothing.
            let corrected = owner.filter(|_| text.contains(char::is_alphanumeric));
            return self.drop_unspoken(id, corrected, Reason::NoWords);
        }
        if may_be_echo
            && (!is_final || is_long_enough(&normal))
            && self.agent_text.is_repeated_by(&normal, heard_ms, |word| lexicon.is_telling(word))
        {
            return self.drop_unspoken(id, owner, Reason::Echo);
        }

        let index = owner.unwrap_or_else(|| self.add_missed_speech(spoken_at));
        let utterance = &mut self.caller.all_mut()[index];
        let (utterance_id, is_new) = (utterance.id, utterance.add_words(reading, is_final, now));
        if self.speech.is_none() {
            return self.pass_on(id, index);
        }
        self.hold.drop_interims(utterance_id, &mut self.out);
        self.hold.add(id, utterance_id, is_final, &mut self.out);
        // These words may be what starts the pause, whose clock then runs from them.
        self.judge_utterances();
        if is_new && let Some(pause) = self.speech.as_mut().and_then(Speech::current_pause_mut) {
            pause.heard_new_words(is_final, now);
        }
    }

    /// T3: the reading of the hearing clock from which an utterance's text is dropped.
    pub(super) fn stale_at(&self, utterance: &Utterance) -> Option<f64> {
        let awaits_verdict = self.overlaps.current().is_some()
            && self.caller.latest().is_some_and(|latest| latest.id == utterance.id);
        let is_dismissed = !awaits_verdict && !self.judge().judge(utterance).is_interruption();
        let end = utterance.end().filter(|_| is_dismissed)?;
        Some(end.heard + self.settings.boundary_end_ms)
    }

    /// T2: with no speech, text goes straight on.
    fn pass_on(&mut self, transcript: u64, owner: usize) {
        let utterance = &self.caller.all()[owner];
        let stale_at = self.stale_at(utterance).filter(|_| utterance.said_over.is_some());
        if stale_at.is_some_and(|heard_ms| self.hearing.has_reached(heard_ms, self.out.now)) {
            self.out.push(ActionKind::Drop { transcript }, Reason::Backchannel);
        } else {
            self.out.push(ActionKind::Release { transcript }, Reason::NoSpeech);
        }
    }

    /// Drops text that holds none of the caller's words, and the interim that it corrects.
    fn drop_unspoken(&mut self, transcript: u64, corrected: Option<usize>, reason: Reason) {
        if let Some(index) = corrected {
            let utterance = &mut self.caller.all_mut()[index];
            utterance.retract_interim();
            self.hold.drop_interims(utterance.id, &mut self.out);
        }
        self.out.push(ActionKind::Drop { transcript }, reason);
    }

    fn add_missed_speech(&mut self, spoken_at: f64) -> usize {
        let heard = self.hearing.heard_at(spoken_at);
        let end = End { noticed_at: self.out.now, last_voiced: spoken_at, heard };
        let context = self.context_at(spoken_at);
        let said_over = self.speech.as_ref().map(|speech| speech.id);
        let index = self.caller.add(|id| Utterance::missed(id, end, context));
        self.caller.all_mut()[index].said_over = said_over;
        index
    }

    /// Whether the agent was heard close enough to these words for them to be its echo. Later, a
    /// caller is free to answer in the agent's own words.
    fn follows_agent_sound(&self, owner: Option<usize>, spoken_at: f64) -> bool {
        let now = self.out.now;
        let (from, to) = match owner.map(|index| &self.caller.all()[index]) {
            Some(found) if !found.is_missed() => {
                (found.onset - ECHO_ONSET_LAG_MS, found.last_voiced(now))
            }
            _ => (spoken_at - ECHO_TEXT_LAG_MS, spoken_at),
        };
        self.hearing.heard_at(to) > self.hearing.heard_at(from)
    }
}
