//! Finds the agent's own voice on the caller's channel, and takes it out.
//!
//! Both sides are kept on one timeline (`tape`, `played`). Phases that keep in step show that there
//! is an echo, and how late it is (`search`); until they can, a sound may only be suspected
//! (`suspicion`). From then on the agent's loudness in each band says how loud the echo can be (`path`),
//! and what is louder is the caller (`listener`). The echo is cancelled (`canceller`), and the host gets
//! what is left (`outlet`).

mod canceller;
mod listener;
mod noise;
mod outlet;
mod path;
mod played;
mod search;
mod spectrum;
mod suspicion;
mod tape;

use std::fmt;

use self::canceller::Canceller;
use self::listener::Listener;
pub(crate) use self::outlet::CLEAN_LAG_MS;
use self::outlet::Outlet;
use self::played::Played;
use self::spectrum::{HOP, WINDOW};
use self::tape::{MAX_LATE_MS, SAMPLES_IN_MS, Tape};
use crate::api::{Event, Frame};

/// A second of the caller, to prime a canceller with.
const TAPE: usize = 1 << 14;
/// With no audio from the caller for this long, nothing is known about their channel.
const STALL_MS: f64 = 1000.0;
/// Frames that were held up have all come within this time. Only those that stay late follow a gap.
const BURST_MS: f64 = 30.0;

/// Compares the two sides of a call, reports each change as an [`Event::Echo`], and cancels the echo.
pub(crate) struct Detector {
    played: Played,
    caller: Tape,
    /// Since when the caller's frames have been late.
    late_since: Option<f64>,
    listener: Listener,
    /// There is one while there is an echo.
    removal: Option<Removal>,
    findings: Vec<Event<'static>>,
}

struct Removal {
    canceller: Canceller,
    /// What the canceller has made of the last frame.
    fresh: Vec<i16>,
    outlet: Outlet,
}

impl Detector {
    pub fn new() -> Self {
        Self {
            played: Played::new(),
            caller: Tape::new(TAPE),
            late_since: None,
            listener: Listener::new(),
            removal: None,
            findings: Vec::with_capacity(8),
        }
    }

    /// Takes the agent's audio, which ends at `t`.
    pub fn play(&mut self, t: f64, frame: &Frame) -> Option<Event<'static>> {
        if self.played.push(t, frame) {
            self.doubt_delay();
        }
        let has_stalled = t - self.caller.end_ms() > STALL_MS;
        (has_stalled && std::mem::take(&mut self.listener.is_only_echo))
            .then_some(Event::Echo { only: false, ago_ms: 0.0 })
    }

    /// Takes the caller's audio, which ends at `t`, as it came and at 16 kHz.
    pub fn hear(&mut self, t: f64, frame: &Frame, mut samples: &[i16]) {
        self.findings.clear();
        self.removal.take_if(|_| self.listener.path.is_none());
        let is_break =
            !frame.is_empty() && !self.may_be_held_up(t, frame) && self.caller.place(t, frame);
        if is_break {
            self.doubt_delay();
        }
        let Self { played, caller, listener, removal, findings, .. } = self;
        if let Some(Removal { canceller, fresh, outlet }) = removal {
            fresh.clear();
            if is_break {
                canceller.wind(caller);
            }
            if outlet.rate != frame.rate() {
                *outlet = Outlet::new(frame.rate());
            }
        }
        let (start, end_ms) = (caller.end(), caller.end_ms() + frame.duration_ms());
        while !samples.is_empty() {
            let room = HOP - caller.end().rem_euclid(HOP);
            let (part, rest) = samples.split_at(samples.len().min(room as usize));
            samples = rest;
            caller.write(part);
            if let Some(removal) = removal {
                removal.catch_up(caller, played, start, |_| listener.is_open);
            }
            if caller.end() % HOP != 0 || caller.end() - caller.start() < WINDOW as i64 {
                continue;
            }
            let cleaned = removal.as_ref().map(|removal| &removal.canceller.cleaned);
            if let Some(since) = listener.follow(caller.end() / HOP, caller, cleaned, played) {
                let ago_ms = (end_ms - ((since - 1) * HOP) as f64 / SAMPLES_IN_MS).max(0.0);
                findings.push(Event::Echo { only: listener.is_only_echo, ago_ms });
            }
            let Some(path) = &listener.path else { continue };
            let removal = removal.get_or_insert_with(|| Removal {
                canceller: Canceller::new(path, caller, &played.tape),
                fresh: Vec::new(),
                outlet: Outlet::new(frame.rate()),
            });
            removal.canceller.aim(path);
            removal.catch_up(caller, played, start, |hop| listener.is_open_at(played, hop));
        }
        if let Some(removal) = removal {
            removal.outlet.cut(frame.len());
        }
    }

    /// What the caller's last frame showed. Each `ago_ms` counts back from its end.
    pub fn findings(&self) -> &[Event<'static>] {
        &self.findings
    }

    /// The caller's latest audio with the echo cancelled, for those who cannot wait for [`Self::clean`].
    pub fn cancelled(&self) -> Option<&[i16]> {
        self.removal.as_ref().map(|removal| &removal.fresh[..])
    }

    /// What takes the place of the caller's last frame, if there is an echo to take out.
    pub fn clean(&self) -> Option<&[i16]> {
        self.removal.as_ref().map(|removal| &removal.outlet.frame[..])
    }

    /// If the last frame was the first to be cleaned, the audio before it as it should have been.
    pub fn clean_past(&self) -> &[i16] {
        self.removal.as_ref().map_or(&[], |removal| &removal.outlet.past)
    }

    fn may_be_held_up(&mut self, t: f64, frame: &Frame) -> bool {
        let is_late = (MAX_LATE_MS..=STALL_MS).contains(&self.caller.gap_ms(t, frame));
        self.late_since = self.late_since.or(Some(t)).filter(|_| is_late);
        self.late_since.is_some_and(|since| t < since + BURST_MS)
    }

    fn doubt_delay(&mut self) {
        if let Some(path) = &mut self.listener.path {
            path.doubt_delay();
        }
    }
}

impl Removal {
    /// Cleans what the caller's tape has gained. The frame in hand began at the sample `start`.
    fn catch_up(
        &mut self,
        caller: &Tape,
        played: &Played,
        start: i64,
        is_open: impl Fn(i64) -> bool,
    ) {
        while let Some(block) = self.canceller.next_block(caller, &played.tape) {
            let end = self.canceller.cleaned.end();
            if end > start {
                self.fresh.extend(block);
            }
            self.outlet.push(block, is_open(end.div_euclid(HOP)));
        }
    }
}

impl fmt::Debug for Detector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Detector").field("path", &self.listener.path).finish_non_exhaustive()
    }
}
