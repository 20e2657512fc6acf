//! When an audio model should listen to the caller, and what its verdict means.
//!
//! The model itself is in the `bargein-ears` crate. A host takes each [`Look`] from the engine, has
//! the model judge it on another thread, and brings the [`Sound`] back.

mod tape;

use std::collections::VecDeque;
use std::fmt;

use self::tape::{Tape, samples};
use crate::api::clock::Clock;
use crate::api::limits::{check_fraction, check_time};
use crate::api::{Event, Result};

/// A look has the audio from this long before a sound begins, and at least this much of the sound.
const LEAD_MS: f64 = 100.0;
const SHORTEST_MS: f64 = 200.0;
/// When early looks are due, from the VAD's onset. The first two are for a sound that began earlier.
const EARLY_MS: [f64; 8] = [60.0, 130.0, 200.0, 300.0, 460.0, 640.0, 1100.0, 2000.0];
/// Words that are this likely have paused the agent, and need no more early looks. After a
/// backchannel the next waits for another syllable, but a noise may be the hiss that begins a word.
const LIKELY: f64 = 0.8;
const SYLLABLE_MS: f64 = 150.0;
/// A sound that swells may have become a word, which the model can tell once it has this much of it.
const TELLING_MS: f64 = 130.0;
/// Two looks that are closer than this would say the same.
const APART_MS: f64 = 40.0;
/// A longer sound gets no look at the whole of it, since its length tells enough.
pub(crate) const LONGEST_WHOLE_MS: f64 = 3200.0;
/// That look goes on into the quiet, by which the model knows that no more is to come.
pub(crate) const TAIL_MS: f64 = 200.0;

/// The start of a sound or the whole of it, for the model to judge.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Look {
    /// When its audio ends, on the host's clock. For a whole sound, when that was found to be over.
    pub t: f64,
    /// The same for all looks at one sound, of which a later one makes an earlier one stale.
    pub sound: u64,
    /// 16 kHz mono.
    pub audio: Vec<i16>,
}

/// What a model makes of a sound. The probability that is left over is that of a backchannel.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sound {
    /// The probability that it is words.
    pub words: f64,
    /// The probability that it is a cough, a laugh or a noise.
    pub no_speech: f64,
}

impl Sound {
    fn validate(self, ago_ms: f64) -> Result<()> {
        check_fraction("words", self.words)?;
        check_fraction("no_speech", self.no_speech).and(check_time("ago_ms", ago_ms))
    }
}

/// The engine's side of the exchange with a model. It exists while the setting `ears` is on.
pub struct Ears {
    tape: Tape,
    followed: Option<Followed>,
    /// The last utterance whose end has been seen.
    pub(crate) last_ended: u64,
    look: Option<Look>,
    verdicts: VecDeque<(f64, Sound)>,
    has_model: bool,
}

/// The sound that is being looked at.
#[derive(Debug, Clone, Copy)]
struct Followed {
    onset: f64,
    /// Its onset's place on the tape. It is fixed once, since frames may come in bursts.
    start: i64,
    /// How long before that it really began.
    hiss_ms: f64,
    /// How much of it the early looks have had, and how much more voice is worth another.
    looked_ms: f64,
    wanted_ms: f64,
    /// Where it ended, if the whole of it has been looked at.
    whole_until: Option<f64>,
}

/// A stretch of the caller's own sound, on the engine's clock.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Stretch {
    pub from: f64,
    pub until: f64,
    /// What comes before it may be the agent's voice.
    pub is_over_echo: bool,
    pub ends_in_echo: bool,
}

impl Ears {
    pub(crate) fn new() -> Self {
        Self {
            tape: Tape::new(),
            followed: None,
            last_ended: 0,
            look: None,
            verdicts: VecDeque::with_capacity(EARLY_MS.len()),
            has_model: true,
        }
    }

    /// Says that no verdict will come, so that the built-in VAD is no keener than without a model.
    pub fn give_up(&mut self) {
        self.has_model = false;
    }

    #[cfg(feature = "vad")]
    pub(crate) fn has_model(&self) -> bool {
        self.has_model
    }

    /// The look that the last event has made due, if any.
    pub fn take_look(&mut self) -> Option<Look> {
        self.look.take()
    }

    /// Leaves the verdict on the look whose time is `t`. The engine takes it with the next event.
    pub fn answer(&mut self, t: f64, sound: Sound) {
        self.verdicts.push_back((t, sound));
    }

    pub(crate) fn take_verdict(&mut self, now: f64) -> Option<Event<'static>> {
        let (t, sound @ Sound { words, no_speech }) = self.verdicts.pop_front()?;
        let ago_ms = (now - t).max(0.0);
        sound.validate(ago_ms).ok().map(|()| Event::Sound { words, no_speech, ago_ms })
    }

    /// Takes 16 kHz audio that ends at `now`.
    pub(crate) fn hear(&mut self, audio: &[i16], now: f64) {
        self.tape.record(audio, now);
    }

    pub(crate) fn forget(&mut self, now: f64) {
        self.tape.erase(now);
        self.followed = None;
    }

    /// Whether the host would take a new look. One that it has yet to take is never replaced.
    pub(crate) fn may_look(&self) -> bool {
        self.has_model && self.look.is_none()
    }

    /// The less doubt a verdict on the sound up to `at` leaves, the fewer early looks follow.
    pub(crate) fn hear_verdict(&mut self, sound: Sound, at: f64) {
        if let Some(followed) = self.followed.as_mut().filter(|followed| followed.onset <= at) {
            followed.wanted_ms = match (sound.words, 1.0 - sound.words - sound.no_speech) {
                (LIKELY.., _) => f64::INFINITY,
                (_, LIKELY..) => SYLLABLE_MS,
                _ => 0.0,
            };
        }
    }

    /// Makes the latest look that is due at a sound which is still going.
    pub(crate) fn look_early(&mut self, sound: Stretch, clock: &Clock) {
        let age_ms = self.tape.ends_at - sound.from;
        let Some(&planned_ms) = EARLY_MS.iter().rfind(|&&ms| ms <= age_ms) else { return };
        let Some(followed) = self.follow(sound) else { return };
        let due_ms =
            self.due_after_swell(followed, age_ms).map_or(planned_ms, |ms| ms.max(planned_ms));
        let new_voice_ms = (sound.until - sound.from).min(due_ms) - followed.looked_ms;
        if new_voice_ms > followed.wanted_ms && followed.hiss_ms + due_ms >= SHORTEST_MS {
            let followed = Followed { looked_ms: due_ms, ..followed };
            self.make_look(followed, due_ms, 0.0, clock.to_host(sound.from + due_ms));
        }
    }

    /// A word that follows a click or a breath need not wait for the next of the planned looks.
    fn due_after_swell(&self, sound: Followed, age_ms: f64) -> Option<f64> {
        let is_early = sound.looked_ms > 0.0 && age_ms < EARLY_MS[EARLY_MS.len() - 1];
        let untold_ms = sound.looked_ms + APART_MS - TELLING_MS;
        let places =
            sound.start + samples(untold_ms)..sound.start + samples(age_ms - TELLING_MS) + 1;
        let swell_ms = is_early.then(|| self.tape.swell_after(places))??;
        Some(untold_ms + swell_ms + TELLING_MS)
    }

    /// Makes the look at a sound that was found to be over at `t`, on the host's clock.
    pub(crate) fn look_at_whole(&mut self, sound: Stretch, t: f64) {
        let length = sound.until - sound.from;
        if length <= LONGEST_WHOLE_MS
            && let Some(followed) = self.follow(sound)
            && followed.whole_until != Some(sound.until)
        {
            let followed = Followed { whole_until: Some(sound.until), ..followed };
            let quiet_ms = if sound.ends_in_echo { TAIL_MS } else { 0.0 };
            self.make_look(followed, length + TAIL_MS - quiet_ms, quiet_ms, t);
        }
    }

    /// Finds a sound on the tape, unless its start is not there.
    fn follow(&mut self, sound: Stretch) -> Option<Followed> {
        if self.followed.is_none_or(|followed| followed.onset != sound.from) {
            let start = self.tape.place(sound.from);
            let is_kept = self.tape.kept().contains(&start.saturating_add(samples(LEAD_MS)));
            self.followed = is_kept.then(|| Followed {
                onset: sound.from,
                start,
                hiss_ms: if sound.is_over_echo { 0.0 } else { self.tape.hiss_before(start) },
                looked_ms: 0.0,
                wanted_ms: 0.0,
                whole_until: None,
            });
        }
        self.followed
    }

    /// The look has `heard_ms` of the tape from the sound's onset, and then `quiet_ms` of silence.
    fn make_look(&mut self, sound: Followed, heard_ms: f64, quiet_ms: f64, t: f64) {
        let start = sound.start - samples(LEAD_MS + sound.hiss_ms);
        let look_ms = LEAD_MS + (sound.hiss_ms + heard_ms + quiet_ms).max(SHORTEST_MS);
        let mut audio: Vec<_> = self.tape.audio(start..sound.start + samples(heard_ms)).collect();
        audio.resize(samples(look_ms) as usize, 0);
        self.followed = Some(sound);
        self.look = Some(Look { t, sound: sound.onset.to_bits(), audio });
    }
}

impl fmt::Debug for Ears {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ears").field("followed", &self.followed).finish_non_exhaustive()
    }
}
