//! A session that feeds a framework's transport.

use std::collections::VecDeque;

use bargein::session::{Command, Input, Session, SessionEvent};
use bargein::{ActionBuffer, ActionKind, Chunk, Encoding, Event, Settings, Transcript};

const PER_MS: usize = 8;
const REPLY: u64 = 907;

/// Plays a millisecond at a time. Each sample of the speech is its own place in milliseconds.
struct Host {
    session: Session,
    t: u32,
    transport: VecDeque<i16>,
    ear: Vec<i16>,
    /// The commands about the audio, but for `play_audio`.
    told: Vec<String>,
    heard_ms: Option<f64>,
    is_prompt: bool,
}

impl Host {
    fn speaking(can_clear: bool) -> Self {
        let session = Session::new(Settings::default()).unwrap();
        let (transport, ear, told) = Default::default();
        let mut host =
            Self { session, t: 0, transport, ear, told, heard_ms: None, is_prompt: true };
        host.send(SessionEvent::OpenOutput { can_clear, fills_pauses: false });
        host.send(Event::StepStart { speech: REPLY, interruptible: None });
        let samples: Vec<i16> = (1..=5000).flat_map(|ms| [ms; PER_MS]).collect();
        let audio = Chunk::new(bytemuck::cast_slice(&samples), Encoding::S16, 8000, 1).unwrap();
        host.send(Input::Say { speech: 1, audio, text: "" });
        host.send(SessionEvent::Finish { speech: 1 });
        host.send(Event::PlayoutStart { speech: REPLY, interruptible: None });
        host
    }

    fn send<'a>(&mut self, input: impl Into<Input<'a>>) {
        let mut out = ActionBuffer::default();
        self.session.handle(self.t.into(), input, &mut out).unwrap();
        for action in out.actions() {
            if let ActionKind::Interrupt { heard_ms, .. } = action.kind {
                self.heard_ms = Some(heard_ms);
            }
        }
        for command in out.commands() {
            match command {
                Command::PlayAudio { audio, .. } => self.transport.extend(audio),
                Command::ClearAudio => self.transport.clear(),
                Command::Cut { .. } => self.send(SessionEvent::Clear),
                _ => {}
            }
            if let Command::ClearAudio | Command::EndAudio { .. } | Command::RecordAudio { .. } =
                command
            {
                self.told.push(format!("{command:?}"));
            }
            if let Command::PlayAudio { .. } | Command::ClearAudio | Command::EndAudio { .. } =
                command
                && self.is_prompt
            {
                self.send(SessionEvent::OutputReady);
            }
        }
    }

    /// Returns the least that the transport held, in milliseconds.
    fn until(&mut self, t: u32) -> usize {
        let mut least = usize::MAX;
        while self.t < t {
            self.ear.extend((0..PER_MS).map(|_| self.transport.pop_front().unwrap_or(0)));
            self.t += 1;
            if self.session.next_deadline().is_some_and(|deadline| deadline <= self.t.into()) {
                self.send(Event::Tick);
            }
            least = least.min(self.transport.len() / PER_MS);
        }
        least
    }

    fn silent_from_ms(&self) -> usize {
        self.ear.iter().rposition(|&sample| sample != 0).unwrap() / PER_MS + 1
    }
}

fn record(start_ms: f64, place_ms: f64, duration_ms: f64) -> String {
    format!("{:?}", Command::RecordAudio { start_ms, place_ms, duration_ms })
}

fn end(heard_ms: f64, is_cut: bool) -> String {
    format!("{:?}", Command::EndAudio { heard_ms, is_cut })
}

#[test]
fn only_a_transport_that_can_clear_is_kept_well_filled() {
    for (can_clear, least_ms) in [(true, 261), (false, 81)] {
        let mut host = Host::speaking(can_clear);
        assert_eq!(host.until(4500), least_ms);
        host.until(6000);
        assert_eq!(host.told, [record(0.0, 0.0, 5000.0), end(5000.0, false)]);
    }
}

#[test]
fn a_well_filled_transport_seldom_wakes_its_host() {
    let mut host = Host::speaking(true);
    host.until(500);
    host.until(host.session.next_deadline().unwrap() as u32);
    assert_eq!(host.session.next_deadline(), Some(f64::from(host.t) + 120.0));
}

#[test]
fn a_stop_with_no_warning_is_heard_at_once_and_recorded_as_heard() {
    let mut host = Host::speaking(true);
    host.until(2000);
    host.send(Event::Keypad { key: "1" });
    host.until(3000);
    assert_eq!((host.silent_from_ms(), host.heard_ms), (2000, Some(2000.0)));
    assert_eq!(host.told, ["ClearAudio".into(), record(0.0, 0.0, 2000.0), end(2000.0, true)]);
}

#[test]
fn the_callers_sound_plays_the_spare_audio_out_so_that_a_pause_can_fade() {
    let [deep, shallow] = [true, false].map(|can_clear| {
        let mut host = Host::speaking(can_clear);
        host.until(1000);
        host.send(Event::UserStart { ago_ms: 0.0 });
        host.until(3000);
        host
    });
    assert!(deep.silent_from_ms() < 3000 && !deep.told.contains(&"ClearAudio".into()));
    assert_eq!(deep.ear, shallow.ear);
}

#[test]
fn the_spare_audio_comes_back_once_the_callers_sound_has_come_to_nothing() {
    let mut host = Host::speaking(true);
    host.until(1500);
    host.send(Event::UserStart { ago_ms: 0.0 });
    host.until(1700);
    host.send(Event::UserEnd { ago_ms: 0.0 });
    assert_eq!(host.until(2000), 81, "its words may yet stop the agent");
    host.send(Event::Transcript(Transcript::new(1, "Mm-hm.", true)));
    assert_eq!(host.until(4000), 261);
}

#[test]
fn a_host_that_has_been_late_keeps_its_spare_audio_through_the_callers_sound() {
    let mut host = Host::speaking(true);
    host.until(500);
    host.until(host.session.next_deadline().unwrap() as u32 - 1);
    host.transport.drain(..100 * PER_MS);
    host.t += 100;
    host.until(1000);
    host.send(Event::UserStart { ago_ms: 0.0 });
    assert_eq!(host.until(1400), 261);
    host.until(3000);
    assert!(host.transport.is_empty() && host.told.contains(&"ClearAudio".into()));
}

#[test]
fn a_host_is_late_too_if_it_is_held_up_while_the_transport_takes_a_piece() {
    let mut host = Host::speaking(true);
    host.is_prompt = false;
    host.until(250);
    host.is_prompt = true;
    host.send(SessionEvent::OutputReady);
    host.until(1000);
    host.send(Event::UserStart { ago_ms: 0.0 });
    assert_eq!(host.until(1400), 261);
}

#[test]
fn text_that_comes_just_after_all_of_its_audio_is_placed_in_that_audio() {
    let mut host = Host::speaking(true);
    host.send(Event::AgentText { speech: REPLY, text: "one two three four five six" });
    host.until(2500);
    let mut out = ActionBuffer::default();
    host.session.handle(2500.0, Event::Keypad { key: "1" }, &mut out).unwrap();
    let ActionKind::Interrupt { heard_text, .. } = out.actions().next().unwrap().kind else {
        panic!("a key interrupts");
    };
    assert!(heard_text.unwrap().starts_with("one two"), "{heard_text:?}");
}

#[test]
fn a_pause_that_clears_the_transport_skips_nothing() {
    let mut host = Host::speaking(true);
    host.until(2000);
    host.send(SessionEvent::Pause);
    host.until(3000);
    assert_eq!(host.silent_from_ms(), 2000);
    host.send(SessionEvent::Resume);
    host.until(8000);
    let resumed = &host.ear[3100 * PER_MS..];
    assert!((1000..=2000).contains(&resumed[0]) && resumed.contains(&5000), "{}", resumed[0]);
}

#[test]
fn the_host_can_pause_a_closed_session() {
    let mut host = Host::speaking(true);
    host.send(Event::Close);
    host.until(1000);
    host.send(SessionEvent::Pause);
    host.until(2000);
    assert_eq!(host.silent_from_ms(), 1000);
    host.send(SessionEvent::Resume);
    host.until(7000);
    assert!(host.ear.contains(&5000));
}

#[test]
fn the_speech_plays_on_after_the_session_is_closed() {
    let mut host = Host::speaking(true);
    host.until(1000);
    host.send(Event::Close);
    host.until(6000);
    assert_eq!(host.silent_from_ms(), 5000);
}
