use crate::classifier::Reading;

/// J5: how long after its end or its last words an utterance still takes transcripts.
const OPEN_MS: f64 = 3000.0;
const OPEN_AFTER_FINAL_MS: f64 = 1000.0;

/// One stretch of the caller's speech, and all that is known about it.
#[derive(Debug)]
pub(crate) struct Utterance {
    pub id: u64,
    pub onset: f64,
    pub context: Context,
    /// The latest speech that it was said over, and the latest with which it had an overlap.
    pub said_over: Option<u64>,
    pub overlapped: Option<u64>,
    /// An external answer called it an interruption.
    pub detected: bool,
    /// How it was last judged, to notice when it becomes an interruption.
    pub interrupting: bool,
    /// A final came since it was last judged.
    pub has_news: bool,
    pub committed: bool,
    /// J5: speech that the VAD missed, known only from its text.
    missed: bool,
    phase: Phase,
    finals: Reading,
    interim: Reading,
    /// When it began or ended, or last got words, as the engine learned of it.
    last_activity: f64,
    /// When the engine learned of it, or it last got new words.
    last_new_words: f64,
}

/// What the agent was doing at the onset.
#[derive(Debug, Default, Clone, Copy)]
pub(crate) struct Context {
    pub agent_audible: bool,
    /// J2: there was something to acknowledge.
    pub may_acknowledge: bool,
    /// J3: the external classifier alone judges it. Once false, it stays false.
    pub external_only: bool,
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
    /// The hearing clock at the last voiced moment.
    pub heard: f64,
}

impl Utterance {
    pub fn begun(id: u64, onset: f64, context: Context, now: f64) -> Self {
        Self {
            id,
            onset,
            context,
            said_over: None,
            overlapped: None,
            detected: false,
            interrupting: false,
            has_news: false,
            committed: false,
            missed: false,
            phase: Phase::Voiced,
            finals: Reading::default(),
            interim: Reading::default(),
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

    /// Whether its length has reached `ms`. Trailing silence never counts.
    pub fn has_lasted(&self, ms: f64, now: f64) -> bool {
        !self.missed && self.last_voiced(now) >= self.onset + ms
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

    /// Its finals and its latest interim, as one.
    pub fn words(&self) -> Reading {
        self.finals.followed_by(self.interim)
    }

    pub fn has_final(&self) -> bool {
        self.finals.words > 0
    }

    /// Whether the last words that it got were a final.
    pub fn is_transcribed(&self) -> bool {
        self.has_final() && self.interim.words == 0
    }

    pub fn last_new_words(&self) -> f64 {
        self.last_new_words
    }

    /// J5: whether a transcript can still belong to it.
    pub fn takes_words(&self, now: f64) -> bool {
        let open_ms = if self.is_transcribed() { OPEN_AFTER_FINAL_MS } else { OPEN_MS };
        !self.committed && (self.is_going() || now < self.last_activity + open_ms)
    }

    /// Returns whether the words are new, and not the last interim over again.
    pub fn add_words(&mut self, reading: Reading, is_final: bool, now: f64) -> bool {
        let is_new = reading.fingerprint != self.interim.fingerprint;
        if is_final {
            self.finals = self.finals.followed_by(reading);
            self.has_news = true;
        }
        self.interim = if is_final { Reading::default() } else { reading };
        self.last_activity = now;
        if is_new {
            self.last_new_words = now;
        }
        is_new
    }

    pub fn retract_interim(&mut self) {
        self.interim = Reading::default();
    }
}
