//! Decides, hop by hop, whether the caller's channel holds only echo.

use super::noise::Noise;
use super::path::{OVER_ECHO, Path};
use super::played::Played;
use super::search::{Lead, Search};
use super::spectrum::{HOP, History, Levels, Spectrum, total};
use super::suspicion::{Suspicion, Verdict};
use super::tape::Tape;

/// A sound is the caller's once the echo fails to explain this many of the last `RUN_HOPS`.
const OWN_HOPS: usize = 3;
const RUN_HOPS: i64 = 4;
/// The caller has stopped once the echo explains this many hops in a row.
const STOPPED_HOPS: i64 = 8;
/// How far back a finding can reach: 2 s.
const HINDSIGHT_HOPS: i64 = 60;
/// The path is forgotten once its echo has been missing from this many hops since it was last heard.
const LOST_HOPS: u32 = 32;
/// A hop whose phases agree this well holds little but echo, or nothing else.
const COPY: f32 = 0.3;
const PURE_COPY: f32 = 0.45;
/// From hop to hop, a voice changes by more than this share of its power.
const LEAST_CHANGE: f32 = 0.05;

pub(super) struct Listener {
    pub path: Option<Path>,
    /// The last finding.
    pub is_only_echo: bool,
    /// Whether the latest audio must reach the host.
    pub is_open: bool,
    search: Search,
    suspicion: Suspicion,
    noise: Noise,
    hops: History<Hop, 64>,
    missing_hops: u32,
    /// The last hop that was found to be the caller's on this path. No later measurement takes that
    /// back, since the caller's voice may have raised the gains.
    last_own_sound: Option<i64>,
}

#[derive(Clone, Copy)]
struct Hop {
    heard: Levels,
    /// What the canceller left of it.
    left: Option<Levels>,
    lead: Option<Lead>,
}

impl Listener {
    pub fn new() -> Self {
        let (path, is_only_echo, suspicion, noise, hops, missing_hops, last_own_sound) =
            Default::default();
        let search = Search::new();
        Self {
            is_open: true,
            path,
            is_only_echo,
            search,
            suspicion,
            noise,
            hops,
            missing_hops,
            last_own_sound,
        }
    }

    /// Takes one hop. If that changes the finding, returns the hop from which the new one holds.
    pub fn follow(
        &mut self,
        hop: i64,
        caller: &Tape,
        cleaned: Option<&Tape>,
        played: &mut Played,
    ) -> Option<i64> {
        let spectrum = Spectrum::of(caller, hop);
        let (heard, floor) = (spectrum.levels, self.noise.floor);
        self.noise.follow(&heard);
        let is_sound = self.noise.is_under(&heard);
        let can_be_echo = (is_sound || self.path.is_some()) && played.analyse_for(hop);
        let is_tone = self.hops.get(hop - 1).is_some_and(|last| is_same(&last.heard, &heard));
        let is_evidence = is_sound && can_be_echo && !is_tone;
        let lead =
            is_evidence.then(|| self.search.compare(&spectrum, &floor, played, hop)).flatten();
        let left = cleaned.map(|tape| Spectrum::of(tape, hop).levels);
        self.hops.set(hop, Hop { heard, left, lead });

        let had_path = self.path.is_some();
        self.follow_path(hop, &heard, lead, played);
        if is_sound {
            self.suspicion.hear(hop, total(&heard), lead);
        }
        let verdict = self.suspicion.verdict(hop);
        let own_since = self.start_of_own_sound(played, hop);
        self.last_own_sound = own_since.map(|_| hop).or(self.last_own_sound);
        let change = match (self.path.is_some(), self.is_only_echo, verdict) {
            (true, true, _) => own_since,
            (true, false, _) => self.start_of_echo_alone(played, hop),
            (false, true, _) if had_path => Some(hop),
            (false, false, Verdict::Suspect(onset)) => {
                // The caller may have begun before any echo could arrive.
                let lag = lead.map_or(0, |lead| (lead.delay + HOP / 2).div_euclid(HOP));
                (onset..=hop).find(|hop| played.phases(hop - lag).is_some())
            }
            (false, true, Verdict::Cleared(from)) => Some(from),
            (false, ..) => None,
        };
        self.is_only_echo ^= change.is_some();
        self.is_open = self.is_open_at(played, hop);
        change
    }

    /// Whether the audio that leads up to `hop` may hold more than echo, or holds none.
    pub fn is_open_at(&self, played: &Played, hop: i64) -> bool {
        let hops = || hop + 1 - RUN_HOPS..=hop;
        let is_due = |path: &Path| hops().any(|hop| path.is_due(played, hop, &self.noise));
        !self.is_only_echo
            || !self.path.as_ref().is_some_and(is_due)
            || hops().any(|hop| self.is_own(played, hop) == Some(true))
    }

    fn follow_path(&mut self, hop: i64, heard: &Levels, lead: Option<Lead>, played: &Played) {
        let Self { hops, noise, .. } = self;
        let learn = |path: &mut Path, hop| {
            let is_copy = |lead: Lead| lead.agreement >= COPY && path.is_near(lead.delay);
            if let Some(Hop { heard, .. }) =
                hops.get(hop).filter(|hop| hop.lead.is_some_and(is_copy))
            {
                path.learn(heard, played, hop, noise);
            }
        };
        match (&mut self.path, lead.filter(|lead| lead.is_certain)) {
            (None, None) => {}
            (None, Some(lead)) => {
                let mut path = Path::new(lead.delay);
                (hop - HINDSIGHT_HOPS..=hop).for_each(|hop| learn(&mut path, hop));
                self.path = path.is_measured().then_some(path);
                (self.missing_hops, self.last_own_sound) = (0, None);
            }
            (Some(path), Some(lead)) => {
                self.last_own_sound.take_if(|_| !path.is_near(lead.delay));
                path.set_delay(lead.delay);
                learn(path, hop);
                self.missing_hops = 0;
            }
            (Some(path), None) => {
                self.missing_hops += u32::from(path.is_missing(heard, played, hop, noise));
                self.path.take_if(|_| self.missing_hops >= LOST_HOPS);
            }
        }
    }

    /// Whether a hop holds more than echo, if that can be told.
    fn is_own(&self, played: &Played, hop: i64) -> Option<bool> {
        let (path, Hop { heard, left, lead }) = (self.path.as_ref()?, self.hops.get(hop)?);
        let is_copy = lead.is_some_and(|lead| lead.agreement >= PURE_COPY);
        let explains = |levels, margin| path.explains(levels, margin, played, hop, &self.noise);
        let is_removed = left.as_ref().is_some_and(|left| explains(left, 1.0));
        Some(!is_copy && !is_removed && !explains(heard, OVER_ECHO))
    }

    /// The first hop of the caller's own sound, if such a sound reaches `hop`.
    fn start_of_own_sound(&self, played: &Played, hop: i64) -> Option<i64> {
        let is_own = |hop: &i64| self.is_own(played, *hop) == Some(true);
        if !is_own(&hop) {
            return None;
        }
        let mut run = (hop + 1 - RUN_HOPS..=hop).filter(is_own);
        run.next().filter(|_| 1 + run.count() >= OWN_HOPS)
    }

    /// The hop after the caller's last sound, once they have stopped. The past is judged afresh, as
    /// far back as the path was not known.
    fn start_of_echo_alone(&self, played: &Played, hop: i64) -> Option<i64> {
        let is_own = |hop: i64| self.is_own(played, hop) == Some(true);
        if self.last_own_sound.is_some() && (hop + 1 - STOPPED_HOPS..=hop).any(is_own) {
            return None;
        }
        // The echo has hidden the soft end of that sound.
        let soft_end = self.last_own_sound.map(|hop| hop + 1);
        let past = (hop - HINDSIGHT_HOPS..=hop).rev().take_while(|&hop| Some(hop) > soft_end);
        past.take_while(|&hop| {
            self.hops.get(hop).is_some() && self.start_of_own_sound(played, hop).is_none()
        })
        .last()
    }
}

/// A sound that does not change keeps in step with any other such sound, at any delay.
fn is_same(a: &Levels, b: &Levels) -> bool {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<f32>() < LEAST_CHANGE * total(a)
}
