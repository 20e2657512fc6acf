//! Feeds a framework's transport, which takes audio ahead of the caller's ear.
//!
//! A short lead lets a pause fade out soon, but a busy event loop then starves the transport. So one that
//! can clear gets spare audio, which plays out as soon as the caller makes a sound. A stop that comes
//! with no such warning clears it, as does any stop for a host that has lately been busy.

use super::{Command, Io, Session};
use crate::api::Classifier;
use crate::api::command::Commands;
use crate::api::{Event, Frame, Result, Samples, Settings};
use crate::call::playout::{CueKind, Playout};
use crate::pcm::Chunk;

/// With the usual lead, this keeps over 200 ms in a transport that plays in pieces of 50 ms.
const SPARE_MS: f64 = 180.0;
/// A fade is worth a stop that is this much later than the lead, or this much once the caller has warned of it.
const FADE_WORTH_MS: f64 = 20.0;
const WARNED_FADE_WORTH_MS: f64 = 110.0;
/// The caller's words can still stop the agent for this long after a sound that has not been dismissed.
const WARY_MS: f64 = 2000.0;
/// A host that is this late is busy, and is taken to stay so for a while.
const LATE_MS: f64 = 30.0;
const BUSY_MS: f64 = 60_000.0;

#[derive(Debug, Default)]
pub(super) struct Feed {
    pub can_clear: bool,
    pub fills_pauses: bool,
    pub deadline: Option<f64>,
    /// Where the speech's text ends, and when to say so, if the text had yet to come at the `finish`.
    pub end_of_text: Option<(f64, Event<'static>)>,
    /// When the host should next be heard from: at the deadline, or once the piece in hand has room.
    due: Option<f64>,
    busy_until: f64,
    /// A stop may be coming, so the spare audio is being played out.
    is_wary: bool,
    /// The host has yet to answer a command, which had this many samples.
    in_hand: Option<usize>,
    must_clear: bool,
    piece: Vec<i16>,
    /// What the transport has been given, until the echo test has had it.
    unheard: Vec<i16>,
    run: Option<Run>,
    /// The engine's speech that is being said, and how much of it earlier stretches of audio held.
    speech: Option<(u64, f64)>,
}

/// Sound that goes on with no break.
#[derive(Debug, Clone, Copy)]
struct Run {
    start_ms: f64,
    place_ms: f64,
    end_place_ms: f64,
}

impl Feed {
    pub fn new(can_clear: bool, fills_pauses: bool) -> Self {
        Self { can_clear, fills_pauses, ..Self::default() }
    }

    /// Audio is played in the format that it comes in, unless other audio still waits.
    pub fn admit<'a>(
        &mut self,
        audio: Chunk<'a>,
        speech: Option<u64>,
        playout: &mut Playout,
        settings: &Settings,
    ) -> Result<Chunk<'a>> {
        let (rate, channels) = audio.format();
        if playout.format() != (rate, channels) && playout.queued_ms() == 0.0 {
            playout.reformat(rate, channels, settings)?;
            self.unheard.clear();
        }
        if self.speech_among(speech).is_none() {
            self.speech = speech.map(|speech| (speech, 0.0));
        }
        Ok(if playout.format().1 == channels { audio.flattened() } else { audio })
    }

    pub fn speech_among(&self, current: Option<u64>) -> Option<(u64, f64)> {
        self.speech.filter(|&(speech, _)| Some(speech) == current)
    }

    pub fn ready(&mut self, now: f64, playout: &mut Playout) {
        // A room takes nothing until someone listens.
        let len = self.in_hand.take().unwrap_or(0);
        playout.taken_at(now, len);
        if let Some(run) = self.run.as_mut().filter(|_| len > 0) {
            let begins_at = now + playout.ahead_ms(now) - (run.end_place_ms - run.place_ms);
            run.start_ms = run.start_ms.max(begins_at.min(now));
        }
    }

    /// Takes the transport's audio back before a stop, if it would make the stop late.
    pub fn recall(&mut self, now: f64, playout: &mut Playout) {
        let worth_ms = if self.is_wary { WARNED_FADE_WORTH_MS } else { FADE_WORTH_MS };
        if self.can_clear
            && playout.ahead_ms(now) > playout.lead_ms() + worth_ms
            && !playout.is_paused()
        {
            self.take_back(now, playout);
            self.must_clear = true;
        }
    }

    /// The transport drops what it holds.
    pub fn take_back(&mut self, now: f64, playout: &mut Playout) {
        let dropped = playout.samples_in(playout.ahead_ms(now));
        self.unheard.truncate(self.unheard.len().saturating_sub(dropped));
        playout.take_back(now);
        self.run.iter_mut().for_each(|run| run.end_place_ms = playout.cursor_ms());
        self.in_hand = self.in_hand.map(|_| 0);
    }

    fn advance(&mut self, now: f64, spare_ms: f64, playout: &mut Playout, out: &mut Commands) {
        self.deadline = None;
        if self.in_hand.is_none() && std::mem::take(&mut self.must_clear) {
            self.in_hand = Some(0);
            out.push(Command::ClearAudio);
        }
        while self.in_hand.is_none() {
            self.due = None;
            while let Some(id) = playout.take_mark() {
                out.push(Command::ReachMark { id });
            }
            let heard_at = now + playout.ahead_ms(now);
            let fills_pauses = self.fills_pauses && playout.cursor_ms() > 0.0;
            let cue = playout.pace_ahead(now, spare_ms, fills_pauses, &mut self.piece);
            match cue.kind {
                CueKind::Play => {
                    if playout.cursor_ms() > cue.ms {
                        self.extend_run(heard_at, cue.ms, playout.cursor_ms(), out);
                    }
                    self.unheard.extend(&self.piece);
                    self.in_hand = Some(self.piece.len());
                    // A transport that has yet to play may be waiting for a listener.
                    self.due = (heard_at > now).then(|| now + playout.ms_of(self.piece.len()));
                    let (rate, channels) = playout.format();
                    let command =
                        Command::PlayAudio { audio: &[], rate, channels, place_ms: cue.ms };
                    out.push_with(command, |audio| audio.extend(&self.piece));
                }
                CueKind::Finish | CueKind::Cut => {
                    self.end_run(out);
                    self.speech.iter_mut().for_each(|(_, before_ms)| *before_ms += cue.ms);
                    self.in_hand = Some(0);
                    out.push(Command::EndAudio {
                        heard_ms: cue.ms,
                        is_cut: cue.kind == CueKind::Cut,
                    });
                }
                CueKind::Hold | CueKind::Release => {
                    out.push(Command::HoldCaptions { held: cue.kind == CueKind::Hold });
                }
                CueKind::Wait => return (self.deadline, self.due) = (Some(cue.ms), Some(cue.ms)),
                CueKind::Idle => return self.end_run(out),
            }
        }
    }

    fn extend_run(&mut self, start_ms: f64, place_ms: f64, end_place_ms: f64, out: &mut Commands) {
        let goes_on = |run: &&mut Run| {
            run.end_place_ms == place_ms && start_ms < run.start_ms + place_ms - run.place_ms + 1.0
        };
        if let Some(run) = self.run.as_mut().filter(goes_on) {
            run.end_place_ms = end_place_ms;
        } else {
            self.end_run(out);
            self.run = Some(Run { start_ms, place_ms, end_place_ms });
        }
    }

    fn end_run(&mut self, out: &mut Commands) {
        let run = self.run.take().filter(|run| run.end_place_ms > run.place_ms);
        if let Some(Run { start_ms, place_ms, end_place_ms }) = run {
            let duration_ms = end_place_ms - place_ms;
            out.push(Command::RecordAudio { start_ms, place_ms, duration_ms });
        }
    }
}

impl Session {
    #[inline]
    pub(super) fn feed_transport(&mut self, io: &mut Io) {
        let Some((feed, playout)) = self.playback.as_mut().and_then(|it| it.fed()) else {
            return;
        };
        let Settings { classifier, duck_db, .. } = self.steering.settings;
        if feed.due.is_some_and(|due| self.now > due + LATE_MS) {
            feed.busy_until = self.now + BUSY_MS;
        }
        let sounds_since = feed.run.map_or(self.now, |run| run.start_ms).max(self.now - WARY_MS);
        // A duck comes with no warning. The plain rule stops as a framework would, by clearing.
        feed.is_wary = duck_db != 0.0
            || (classifier != Classifier::Duration
                && self.now >= feed.busy_until
                && self.turns.was_heard_since(sounds_since)
                && !self.turns.is_dismissed());
        let spare_ms = if feed.can_clear && !feed.is_wary { SPARE_MS } else { 0.0 };
        feed.advance(self.now, spare_ms, playout, &mut io.out.commands);
    }

    /// Gives the echo test what the transport has played by now.
    #[inline]
    pub(super) fn report_played_audio(&mut self, io: &mut Io) -> Result<()> {
        let Some((feed, playout)) = self.playback.as_mut().and_then(|it| it.fed()) else {
            return Ok(());
        };
        let held = playout.samples_in(playout.ahead_ms(self.now)).max(feed.in_hand.unwrap_or(0));
        let (played, (rate, channels)) =
            (feed.unheard.len().saturating_sub(held), playout.format());
        if played == 0 {
            return Ok(());
        }
        let mut frame = std::mem::take(&mut self.agent_frame);
        feed.unheard[..played].clone_into(&mut frame);
        feed.unheard.drain(..played);
        if self.is_judging() {
            self.send(Event::AgentAudio(Frame::new(Samples::S16(&frame), rate, channels)?), io)?;
        }
        self.agent_frame = frame;
        Ok(())
    }
}
