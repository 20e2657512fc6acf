//! A playout that keeps a transport just ahead of the ear.

use bargein::{CueKind, Frame, Playout, Samples, Settings};

const PER_MS: usize = 8;

struct Transport {
    playout: Playout,
    now: f64,
    audio: Vec<i16>,
    /// Each cue but `play`, `wait` and `idle`, with its time and its `ms`.
    cues: Vec<(f64, CueKind, f64)>,
}

impl Transport {
    /// With speeches of one second each, as words of 400 ms and gaps of 100 ms.
    fn of(speeches: u64) -> Self {
        let mut playout = Playout::new(8000, &Settings::default()).unwrap();
        let words = [vec![5000; 400 * PER_MS], vec![0; 100 * PER_MS]].concat().repeat(2);
        for speech in 1..=speeches {
            playout.say(speech, &Frame::new(Samples::S16(&words), 8000, 1).unwrap(), "").unwrap();
            playout.finish(speech);
        }
        Self { playout, now: 0.0, audio: Vec::new(), cues: Vec::new() }
    }

    fn run_until(&mut self, end: f64) {
        let mut piece = Vec::new();
        loop {
            let cue = self.playout.pace(self.now, false, &mut piece).unwrap();
            match cue.kind {
                CueKind::Play => self.audio.extend(&piece),
                CueKind::Wait if cue.ms <= end => self.now = cue.ms,
                CueKind::Wait | CueKind::Idle => return self.now = end,
                kind => self.cues.push((self.now, kind, cue.ms)),
            }
        }
    }

    fn given_ms(&self) -> usize {
        self.audio.len() / PER_MS
    }
}

#[test]
fn the_transport_is_never_more_than_the_lead_ahead_and_never_dry() {
    let mut transport = Transport::of(1);
    for t in (0..880).step_by(7) {
        transport.run_until(t as f64);
        assert!((t + 80..=t + 120).contains(&transport.given_ms()), "at {t} ms");
    }
    transport.run_until(2000.0);
    assert_eq!(
        (transport.given_ms(), &transport.cues[..]),
        (1000, &[(880.0, CueKind::Finish, 1000.0)][..])
    );
}

#[test]
fn captions_wait_for_the_word_that_is_said_again() {
    let mut transport = Transport::of(1);
    transport.run_until(600.0);
    transport.playout.pause();
    transport.run_until(2000.0);
    assert_eq!((transport.given_ms(), transport.audio.last()), (740, Some(&0)));
    assert_eq!(transport.playout.resume(), 240.0);
    transport.run_until(2500.0);
    // They stopped 140 ms before the sound did.
    assert_eq!(
        transport.cues[..2],
        [(600.0, CueKind::Hold, 720.0), (2100.0, CueKind::Release, 720.0)]
    );
}

#[test]
fn each_speech_that_is_cut_is_reported_once_the_fade_has_been_heard() {
    let mut transport = Transport::of(2);
    transport.run_until(200.0);
    transport.playout.cut();
    transport.run_until(1000.0);
    assert_eq!(transport.cues, [(340.0, CueKind::Cut, 320.0), (340.0, CueKind::Cut, 0.0)]);
}

#[test]
fn a_clock_that_steps_back_holds_nothing_up() {
    let mut transport = Transport::of(1);
    transport.now = 1e6;
    transport.run_until(1e6 + 200.0);
    transport.now = 0.0;
    transport.run_until(1000.0);
    assert_eq!(transport.given_ms(), 1000);
}
