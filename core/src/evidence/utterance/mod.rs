//! The record of evidence: one stretch of the caller's speech, and all that is known about it.

mod heard;
mod own_sound;
mod text;

use std::ops::Range;

use self::heard::Heard;
pub(crate) use self::own_sound::OwnSound;
pub(crate) use self::text::Text;
use crate::evidence::airtime::Airtime;
use crate::sense::ears::TAIL_MS;
use crate::sense::room::{Owner, Whose};

/// A shorter sound is no word.
pub(crate) const SHORTEST_WORD_MS: f64 = 120.0;
/// How long after a final an utterance still takes transcripts.
const OPEN_AFTER_FINAL_MS: f64 = 1000.0;

#[derive(Debug)]
pub(crate) struct Utterance {
    pub id: u64,
    pub onset: f64,
    pub context: Context,
    pub text: Text,
    /// The part of it that is neither the agent's echo nor the room's, if there is any.
    pub own: Option<OwnSound>,
    pub whose: Whose,
    /// When it was first taken for the caller's, if that was only after it had begun.
    pub owned_since: f64,
    /// The length of the wordless scraps of sound that led up to it.
    pub scraps_ms: f64,
    /// How many real words led up to it, in utterances of their own.
    pub words_before: u32,
    /// An external classifier called it an interruption.
    pub detected: bool,
    /// The audio model's latest verdict.
    pub sound: Option<Heard>,

    /// The latest speech that was current while it went on.
    pub during_speech: Option<u64>,
    /// Where it lies in that speech's audio.
    pub place: Range<f64>,
    pub role: Role,
    /// The latest speech with which it had an overlap.
    pub overlapped_speech: Option<u64>,
    /// How it was last judged, to notice when it becomes an interruption.
    pub interrupting: bool,
    /// Its words have been found worth delivering, which nothing later undoes.
    pub keeps_words: bool,
    /// Its finals are released as they come, as while the application has paused the agent.
    pub skips_wait: bool,
    pub committed: bool,
    pub declined: bool,

    /// Speech that the VAD missed, known only from its text.
    missed: bool,
    phase: Phase,
    /// Where its length counts from: its onset, or the end of the sound that the STT has explained.
    unexplained_from: f64,
    /// When it began or ended, or last got words, as the engine learned of it.
    last_activity: f64,
    /// When the engine learned of it, or it last got new words.
    last_new_words: f64,
}

/// What a mere "yes" would be, from when it was said.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Listening,
    /// It is near a question of the current speech.
    MayAnswer,
    Answer,
    /// It came before a question, and must not pass for the answer.
    Early,
    /// It was over the last words of a statement. It is a turn, unless the agent goes on.
    Closing,
}

impl Role {
    pub fn may_answer(self) -> bool {
        matches!(self, Self::MayAnswer | Self::Answer)
    }
}

/// How things stood at the onset.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Context {
    pub agent_audible: bool,
    /// The agent was audible, and its echo not yet cancelled.
    pub in_warmup: bool,
    /// Some of the speech had been heard.
    pub over_agent: bool,
    /// The agent had just finished, and had asked nothing.
    pub after_statement: bool,
    /// It was over the agent or in a gap of its talk, and has not since turned out to be an answer.
    pub may_acknowledge: bool,
    /// The external classifier alone judges it. Once false, it stays false.
    pub external_only: bool,
    /// Fixed here, so that what is learned of the STT later cannot wake a sound that is over.
    pub patience: Patience,
}

/// How long a wordless sound is worth waiting out, before it pauses the agent.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Patience {
    /// Its first words should come soon.
    Full,
    /// It looks as if no words will come until it is over.
    Short,
    /// That is certain, or they will come long after that.
    Least,
}

#[derive(Debug, Clone, Copy)]
enum Phase {
    Voiced,
    Unvoiced { since: f64 },
    Over(End),
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct End {
    /// When the engine learned of it.
    pub noticed_at: f64,
    pub last_voiced: f64,
    /// The airtime clock at the last voiced moment.
    pub heard: f64,
}

impl Utterance {
    pub fn begun(id: u64, onset: f64, context: Context, now: f64) -> Self {
        Self {
            id,
            onset,
            context,
            text: Text::default(),
            own: Some(OwnSound::since(onset)),
            whose: Whose::CALLER,
            owned_since: f64::MIN,
            scraps_ms: 0.0,
            words_before: 0,
            detected: false,
            sound: None,
            during_speech: None,
            place: 0.0..0.0,
            role: Role::Listening,
            overlapped_speech: None,
            interrupting: false,
            keeps_words: false,
            skips_wait: false,
            committed: false,
            declined: false,
            missed: false,
            phase: Phase::Voiced,
            unexplained_from: onset,
            last_activity: now,
            last_new_words: now,
        }
    }

    pub fn missed(id: u64, end: End, context: Context) -> Self {
        let context = Context { external_only: false, ..context };
        let begun = Self::begun(id, end.last_voiced, context, end.noticed_at);
        Self { missed: true, phase: Phase::Over(end), ..begun }
    }

    pub fn is_missed(&self) -> bool {
        self.missed
    }

    pub fn is_going(&self) -> bool {
        self.end().is_none()
    }

    pub fn is_voiced(&self) -> bool {
        matches!(self.phase, Phase::Voiced)
    }

    /// Whether the caller's own sound goes on. Echo or a television can keep it going after that.
    pub fn is_talking(&self, now: f64) -> bool {
        self.is_going() && !self.ends_in_echo(now)
    }

    pub fn is_growing(&self, now: f64) -> bool {
        self.is_voiced() && self.is_talking(now)
    }

    /// When the caller's own sound could be known to be over.
    pub fn stopped_at(&self, now: f64) -> Option<f64> {
        let own_end = self.ends_in_echo(now).then(|| self.span(now).1 + TAIL_MS);
        own_end.into_iter().chain(self.end().map(|end| end.noticed_at)).reduce(f64::min)
    }

    /// The start and the latest moment of the caller's own sound. With none, both are the onset.
    pub fn span(&self, now: f64) -> (f64, f64) {
        self.own_sound(now).map_or((self.onset, self.onset), |own| (own.from, own.until))
    }

    /// The airtime clock at that latest moment.
    pub fn end_heard(&self, airtime: &Airtime, now: f64) -> f64 {
        let is_doubtful = self.whose.owner() == Owner::Doubtful;
        let end = self.end().filter(|_| is_doubtful || !self.ends_in_echo(now));
        end.map_or_else(|| airtime.heard_at(self.span(now).1), |end| end.heard)
    }

    /// Its words. Real ones add to those just before them, and acknowledgements do not.
    pub fn words_in_a_row(&self) -> u32 {
        let words = self.text.words();
        let before = if words.evidence.says_something() { self.words_before } else { 0 };
        words.words.saturating_add(before)
    }

    pub fn end(&self) -> Option<End> {
        match self.phase {
            Phase::Over(end) => Some(end),
            _ => None,
        }
    }

    pub fn last_voiced(&self, now: f64) -> f64 {
        match self.phase {
            Phase::Voiced => now,
            Phase::Unvoiced { since } => since,
            Phase::Over(end) => end.last_voiced,
        }
    }

    pub fn unexplained_from(&self) -> f64 {
        self.unexplained_from
    }

    /// The STT has told what the sound up to `t` was, so that part is no sign of words to come.
    pub fn explain_until(&mut self, t: f64) {
        self.unexplained_from = self.unexplained_from.max(t);
        self.scraps_ms = 0.0;
    }

    pub fn set_voiced(&mut self, voiced: bool, now: f64) {
        self.phase = match (self.phase, voiced) {
            (Phase::Voiced, false) => Phase::Unvoiced { since: now },
            (Phase::Unvoiced { .. }, true) => Phase::Voiced,
            (unchanged, _) => unchanged,
        };
    }

    pub fn finish(&mut self, end: End) {
        self.phase = Phase::Over(end);
        self.last_activity = end.noticed_at;
    }

    pub fn last_new_words(&self) -> f64 {
        self.last_new_words
    }

    pub fn got_words(&mut self, are_new: bool, now: f64) {
        self.last_activity = now;
        if are_new {
            self.last_new_words = now;
        }
    }

    /// Whether a transcript can still belong to it, if the STT may take `wait_ms` over a final.
    pub fn takes_words(&self, wait_ms: f64, now: f64) -> bool {
        let is_transcribed = self.text.has_final() && self.text.is_settled();
        let open_ms = if is_transcribed { OPEN_AFTER_FINAL_MS } else { wait_ms };
        !self.committed && (self.is_going() || now < self.last_activity + open_ms)
    }
}
