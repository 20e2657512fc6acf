//! Whose sound is on the caller's line: theirs, someone else's, or the room's.
//!
//! What never stops is the line's floor (`meter`, `floor`, `foreground`). What stands out from it is
//! cut into stretches, here, and each is held against the caller's own voice (`voices`) by its level
//! and by how close to the microphone it was made (`sound`, `timbre`).

mod floor;
mod foreground;
mod meter;
mod sound;
mod timbre;
mod voices;
mod whose;

use std::ops::Range;

use self::foreground::Foreground;
use self::sound::Sound;
use self::voices::{Voices, Welcome};
pub(crate) use self::whose::{Owner, Whose};
use crate::sense::hops::{HOP, HOP_MS, hops};

/// A stretch is over once nothing has stood out for this long. It is a little more than a VAD waits.
const GAP_HOPS: u32 = hops(600);
/// One that is the caller's only for want of anyone else stays in question until it is a turn.
const TRUSTED_GAP_HOPS: u32 = hops(900);
/// A stretch that was the caller's stays so down to these log odds. From `SURE_ODDS` it can teach.
const KEPT_ODDS: f32 = -0.7;
const SURE_ODDS: f32 = 2.0;
/// One that is the caller's on its merits at this age may still end, but is never taken back.
const SETTLED_HOPS: u32 = hops(1000);
/// The caller cuts in on another's stretch with a syllable that is surely theirs, and this much louder.
const SYLLABLE_HOPS: u32 = hops(80);
const CUT_IN_DB: f32 = 7.0;
/// Another takes over from the caller with this much sound, and this much speech in it.
const TAKE_OVER_HOPS: u32 = hops(450);
const TAKE_OVER_SPOKEN_HOPS: u32 = hops(100);
/// The caller keeps the floor for this long after they have spoken, if the agent leaves it to them.
const GOING_ON_MS: f64 = 3000.0;
/// A VAD may date an onset this long before the sound stands out.
const LEAD_MS: f64 = 500.0;
/// A stretch that is no more than this over a new floor was that floor all along.
const SAME_LEVEL_DB: f32 = 3.0;
/// A fainter floor is silence, and a louder one an overload. Neither says anything against a VAD.
const TELLING_FLOOR_DB: Range<f32> = -67.0..-20.0;
/// The likelihood of the caller in what may be a whisper, or in a floor that is loud enough to hide them.
const HIDDEN_CALLER: f32 = 0.3;

/// What the agent is doing.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Agent {
    /// It has not spoken yet.
    Unheard,
    /// It has finished.
    Waiting,
    /// It has a speech, which is being prepared or is paused.
    Silent,
    Audible,
}

/// Follows the caller's line, and reports each change of whose sound is on it.
#[derive(Debug)]
pub(crate) struct Room {
    foreground: Foreground,
    voices: Voices,
    stretch: Option<Stretch>,
    /// When the last hop ended, and the last that stood out.
    now: f64,
    last_sound: f64,
    /// The end of the last stretch that may have been the caller's. No finding reaches back past it.
    settled_until: f64,
    /// When the caller last finished speaking, if the agent has not been heard since.
    answered_at: Option<f64>,
    reported: Whose,
}

/// Sound with no gap and no change of owner in it.
#[derive(Debug, Default, Clone, Copy)]
struct Stretch {
    start: f64,
    /// How many of the latest hops it is judged by.
    hops: u32,
    sound: Sound,
    /// The part that cannot be the agent's echo.
    alone: Sound,
    is_callers: bool,
    /// It was taken for the caller's while the agent waited.
    is_answer: bool,
    is_settled: bool,
}

impl Room {
    pub fn new() -> Self {
        Self {
            foreground: Foreground::new(),
            voices: Voices::default(),
            stretch: None,
            now: 0.0,
            last_sound: 0.0,
            settled_until: f64::MIN,
            answered_at: None,
            reported: Whose::SILENCE,
        }
    }

    /// Takes a hop that ends `at` this time. Returns any news, and the time from which it holds.
    pub fn hear(
        &mut self,
        hop: &[i16; HOP],
        at: f64,
        agent: Agent,
        is_only_echo: bool,
    ) -> Option<(Whose, f64)> {
        if at - std::mem::replace(&mut self.now, at) > f64::from(GAP_HOPS) * HOP_MS {
            // Some lines send no frames in silence.
            self.end_stretch(self.last_sound, agent);
            self.reported = Whose::SILENCE;
        }
        self.answered_at
            .take_if(|answered| agent == Agent::Audible || at > *answered + GOING_ON_MS);
        let new_floor_db = self.foreground.hear(hop, at);
        if self.foreground.quiet_hops == 0 {
            self.last_sound = at;
            self.stretch.get_or_insert(Stretch { start: at - HOP_MS, ..Stretch::default() });
        }
        let (whose, since) = match self.stretch {
            Some(stretch) if new_floor_db.is_none() && !self.has_run_out(&stretch) => {
                self.follow(stretch, agent, is_only_echo)?
            }
            _ => self.hear_floor(new_floor_db, agent),
        };
        whose.is_news_after(self.reported).then(|| {
            self.reported = whose;
            (whose, since)
        })
    }

    /// Whether the last hop is voice, if that is plain without a VAD, which misses faint answers.
    #[cfg(feature = "vad")]
    pub fn is_voice(&self) -> Option<bool> {
        let is_answer = self.stretch.is_some_and(|stretch| stretch.is_callers && stretch.is_answer);
        match self.foreground.is_over_floor() {
            true => (is_answer && self.foreground.sound(1).spoken_hops > 0).then_some(true),
            false => Some(false),
        }
    }

    fn follow(
        &mut self,
        mut stretch: Stretch,
        agent: Agent,
        is_echo: bool,
    ) -> Option<(Whose, f64)> {
        let hop = self.foreground.last(1).next()?;
        stretch.hops = stretch.hops.saturating_add(1);
        stretch.sound = stretch.sound.and(hop);
        if agent != Agent::Audible && !is_echo {
            stretch.alone = stretch.alone.and(hop);
        }
        let mut sound = self.foreground.sound(stretch.hops);
        if let Some(next) = self.after_change_of_owner(stretch, &sound, agent) {
            (stretch, sound) = (next, next.sound);
        }
        let odds = self.voices.odds(&sound, self.welcome(&stretch, agent));
        stretch.is_callers = odds >= if stretch.is_callers { KEPT_ODDS } else { 0.0 };
        stretch.is_answer |= stretch.is_callers && agent == Agent::Waiting;
        stretch.is_settled |= stretch.is_callers
            && stretch.hops >= SETTLED_HOPS
            && self.voices.odds(&sound, Welcome::Barging) >= 0.0;
        self.stretch = Some(stretch);

        let likelihood = 1.0 / (1.0 + libm::expf(-odds));
        if stretch.is_callers {
            return Some((Whose::of(likelihood.max(0.5), sound.voice()), stretch.start));
        }
        let may_be_whisper = sound.spoken_hops == 0 && !self.voices.is_chattering();
        if self.foreground.quiet_hops == 0 && !(is_echo || may_be_whisper) {
            self.voices.hear_chatter(&sound);
        }
        let whose = Whose::of(
            likelihood.clamp(if may_be_whisper { HIDDEN_CALLER } else { 0.0 }, 0.49),
            sound.voice(),
        );
        (stretch.hops >= SYLLABLE_HOPS / 2).then(|| (whose, self.no_caller_since(&stretch)))
    }

    fn has_run_out(&self, stretch: &Stretch) -> bool {
        let is_trusted =
            stretch.is_callers && self.voices.odds(&stretch.sound, Welcome::Barging) < 0.0;
        self.foreground.quiet_hops >= if is_trusted { TRUSTED_GAP_HOPS } else { GAP_HOPS }
    }

    fn welcome(&self, stretch: &Stretch, agent: Agent) -> Welcome {
        match (agent, self.answered_at) {
            (Agent::Unheard | Agent::Waiting, None) => Welcome::Answering,
            // The agent may begin over a television, but not over a soft answer.
            _ if stretch.is_answer && stretch.sound.nearness() >= 0.5 => Welcome::Answering,
            (Agent::Unheard | Agent::Waiting, Some(_)) => Welcome::GoingOn,
            (Agent::Silent | Agent::Audible, _) => Welcome::Barging,
        }
    }

    /// The stretch that takes the place of this one, if any. `sound` is the part that it is judged by.
    fn after_change_of_owner(
        &mut self,
        stretch: Stretch,
        sound: &Sound,
        agent: Agent,
    ) -> Option<Stretch> {
        let welcome = self.welcome(&stretch, agent);
        let has_faded = stretch.is_settled && self.voices.odds(sound, welcome) < KEPT_ODDS;
        if has_faded || (stretch.is_callers && self.is_taken_over(&stretch)) {
            let next = self.latest(TAKE_OVER_HOPS);
            self.stretch = Some(stretch);
            self.end_stretch(next.start, agent);
            return Some(next);
        }
        if stretch.is_callers {
            return None;
        }
        let head = self.foreground.sound(SYLLABLE_HOPS);
        let cuts_in = head.level_db() >= sound.level_db() + CUT_IN_DB
            && self.voices.odds(&head, welcome) >= SURE_ODDS;
        let is_noise = stretch.sound.voice() < 0.5 && welcome != Welcome::Answering;
        match stretch.hops > TAKE_OVER_HOPS && (self.voices.is_chattering() || is_noise) {
            true if cuts_in || self.voices.odds(sound, welcome) >= 0.0 => {
                let recent = self.foreground.last(TAKE_OVER_HOPS);
                let louder = recent.take_while(|hop| hop.levels.total_db > sound.level_db());
                Some(self.latest(SYLLABLE_HOPS.max(louder.count() as u32)))
            }
            // With nothing else about, what came before was the caller's own soft start.
            false if cuts_in => {
                Some(Stretch { start: stretch.start, ..self.latest(SYLLABLE_HOPS) })
            }
            _ => None,
        }
    }

    fn is_taken_over(&self, stretch: &Stretch) -> bool {
        let tail = self.foreground.sound(TAKE_OVER_HOPS);
        let least_hops = if self.voices.is_chattering() { 0 } else { TAKE_OVER_SPOKEN_HOPS };
        stretch.hops > TAKE_OVER_HOPS
            && tail.hops > 0
            && tail.spoken_hops >= least_hops
            && self.voices.with_caller(&stretch.sound).odds(&tail, Welcome::GoingOn) < KEPT_ODDS
    }

    /// A new stretch of the latest hops.
    fn latest(&self, hops: u32) -> Stretch {
        let (start, sound) = (self.foreground.time_of(hops + 1), self.foreground.sound(hops));
        Stretch { start, hops, sound, ..Stretch::default() }
    }

    fn end_stretch(&mut self, end: f64, agent: Agent) {
        let Some(stretch) = self.stretch.take() else { return };
        if self.reported.owner() != Owner::Room {
            self.settled_until = end;
        }
        let is_sure = self.voices.odds(&stretch.sound, Welcome::Barging) >= SURE_ODDS;
        let teaches = stretch.is_callers && (is_sure || stretch.is_answer);
        if teaches && self.voices.learn(&stretch.alone) && agent != Agent::Audible {
            self.answered_at = Some(end);
        }
    }

    fn hear_floor(&mut self, new_floor_db: Option<f32>, agent: Agent) -> (Whose, f64) {
        self.voices.hear_silence();
        let mut since = self.foreground.time_of(self.foreground.quiet_hops.saturating_add(1));
        let is_floor = |stretch: &mut Stretch| {
            new_floor_db.is_some_and(|floor_db| stretch.sound.level_db() < floor_db + SAME_LEVEL_DB)
        };
        match self.stretch.take_if(is_floor) {
            Some(stretch) => since = self.no_caller_since(&stretch),
            None => self.end_stretch(since, agent),
        }
        let whose = match self.foreground.floor_db() {
            floor_db if !TELLING_FLOOR_DB.contains(&floor_db) => Whose::SILENCE,
            floor_db if self.voices.carries_over(floor_db) => Whose::of(0.0, 0.0),
            _ => Whose::of(HIDDEN_CALLER, 0.0),
        };
        (whose, since.max(self.settled_until))
    }

    fn no_caller_since(&self, stretch: &Stretch) -> f64 {
        self.settled_until.max(stretch.start - LEAD_MS)
    }
}
