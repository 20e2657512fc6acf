//! Invariant 7: the same call through a [`Session`], from a framework that is slow to cut, hands the
//! turns to someone else and takes them back. What the session tells its engine must keep the others.

use std::collections::VecDeque;

use bargein::session::{Command, Input, Observer, Session, SessionEvent};
use bargein::{ActionBuffer, Event, Settings};
use fastrand::Rng;

use super::harness::Harness;
use super::{Call, Checked, Sent, require};

/// The longest that a session waits for a cut.
const CUT_WAIT_MS: f64 = 5000.0;

struct Framework {
    session: Session,
    engine: Watcher,
    out: ActionBuffer,
    now: f64,
    /// What it has yet to report about its cuts, soonest last.
    reports: Vec<(f64, Event<'static>)>,
    undelivered: VecDeque<u64>,
    is_paused: bool,
    is_closed: bool,
}

struct Watcher {
    harness: Harness,
    outcome: Checked,
}

impl Observer for Watcher {
    fn event(&mut self, t: f64, event: &Event) {
        if self.outcome.is_ok() {
            self.outcome = self.harness.step(t, *event).map(drop);
        }
    }

    fn new_engine(&mut self, settings: &Settings) {
        self.harness = Harness::new(settings);
    }
}

pub fn drive(call: &Call) -> Checked {
    let mut framework = Framework {
        session: Session::new(call.settings.clone()).unwrap(),
        engine: Watcher { harness: Harness::new(call.settings), outcome: Ok(()) },
        out: ActionBuffer::default(),
        now: 0.0,
        reports: Vec::new(),
        undelivered: VecDeque::new(),
        is_paused: false,
        is_closed: false,
    };
    for &Sent { t, event, .. } in &call.events {
        framework.wait_until(t)?;
        if let Some(own) = whim(t, event) {
            framework.send(own.into())?;
        }
        framework.send(with_handle(event).into())?;
    }
    framework.wait_until(framework.now + 120_000.0)?;
    require!(7, !framework.is_paused, "two minutes of quiet left the output paused");
    framework.send(Event::Close.into())?;
    require!(7, framework.undelivered.is_empty(), "{:?} outlived the call", framework.undelivered);
    Ok(())
}

/// Chance goes by the time alone, so that it is the same when other events are taken out.
fn chance_at(t: f64) -> Rng {
    Rng::with_seed(t.to_bits())
}

fn whim(t: f64, event: Event) -> Option<SessionEvent<'static>> {
    match (event, chance_at(t).u8(..100)) {
        (Event::PushAudio(_), _) => None,
        (Event::PlayoutEnd { speech }, ..15) => {
            Some(SessionEvent::SpeechCut { speech: handle(speech) })
        }
        (Event::TurnCommit, _) => Some(SessionEvent::TurnOffer),
        (_, 15..17) => Some(SessionEvent::StandAside),
        (_, 17..30) => Some(SessionEvent::TakeOver { link: None }),
        _ => None,
    }
}

/// A framework's handles come in no order.
fn handle(speech: u64) -> u64 {
    speech * 7919 % 1009
}

fn with_handle(mut event: Event) -> Event {
    if let Event::StepStart { speech, .. }
    | Event::PlayoutStart { speech, .. }
    | Event::PlayoutEnd { speech }
    | Event::StepEnd { speech }
    | Event::SpeechEnd { speech }
    | Event::SetInterruptible { speech, .. }
    | Event::AgentText { speech, .. }
    | Event::ExpectAnswer { speech } = &mut event
    {
        *speech = handle(*speech);
    }
    event
}

impl Framework {
    fn wait_until(&mut self, t: f64) -> Checked {
        loop {
            let tick = self.session.next_deadline().map(|at| (at, Event::Tick));
            let next = self
                .reports
                .last()
                .copied()
                .into_iter()
                .chain(tick)
                .min_by(|a, b| a.0.total_cmp(&b.0));
            let Some((at, event)) = next.filter(|&(at, _)| at <= t) else { break };
            require!(7, at > self.now || event != Event::Tick, "the deadline {at} keeps coming");
            self.reports.pop_if(|_| event != Event::Tick);
            self.now = at.max(self.now);
            self.send(event.into())?;
        }
        self.now = t.max(self.now);
        Ok(())
    }

    fn send(&mut self, input: Input) -> Checked {
        if let (Input::Engine(Event::Transcript(said)), true) = (input, !self.is_closed) {
            self.undelivered.push_back(said.id);
        }
        self.is_closed |= input == Event::Close.into();
        let mut out = std::mem::take(&mut self.out);
        self.session.handle_observed(self.now, input, &mut out, &mut self.engine).unwrap();
        self.engine.outcome.clone()?;
        out.commands().try_for_each(|command| self.obey(command))?;
        self.out = out;

        let (t, deadline) = (self.now, self.session.next_deadline());
        if self.session.is_steering() {
            let longest = self.session.settings().max_wait_ms.max(CUT_WAIT_MS);
            let has_way_out = deadline.is_some_and(|deadline| deadline <= t + longest);
            require!(
                7,
                has_way_out || !self.is_paused,
                "paused at {t} with the deadline {deadline:?}"
            );
        } else {
            require!(7, !self.is_paused, "a session that does not steer is paused at {t}");
            let awaits_cut = deadline.is_some_and(|deadline| deadline <= t + CUT_WAIT_MS);
            require!(7, awaits_cut || self.undelivered.is_empty(), "it holds text at {t}");
        }
        Ok(())
    }

    fn obey(&mut self, command: Command) -> Checked {
        match command {
            Command::PauseOutput | Command::ResumeOutput => {
                let pauses = command == Command::PauseOutput;
                require!(7, self.is_paused != pauses, "{command:?} comes twice");
                self.is_paused = pauses;
            }
            Command::Cut { speech, .. } => {
                let delay_ms =
                    *chance_at(self.now).choice(&[0.0, 30.0, 30.0, 900.0, 60_000.0]).unwrap();
                for report in [Event::StepEnd { speech }, Event::SpeechEnd { speech }] {
                    let at = self.now + delay_ms;
                    self.reports
                        .insert(self.reports.partition_point(|other| other.0 > at), (at, report));
                }
            }
            Command::Deliver { transcript } => {
                require!(
                    7,
                    self.undelivered.pop_front() == Some(transcript),
                    "{command:?} is out of order"
                );
            }
            Command::Forget { transcript } => {
                let index = self.undelivered.iter().position(|&id| id == transcript);
                require!(
                    7,
                    index.and_then(|index| self.undelivered.remove(index)).is_some(),
                    "{command:?} is not held"
                );
            }
            _ => {}
        }
        Ok(())
    }
}
