use bargein::log::{Entry, Header};
use bargein::{ActionKind, Actions, Engine, Event, Frame, InterruptionStream, Samples, Settings};
use serde_json::{Value, json};

use super::{Scenario, Step};

#[derive(Default)]
pub struct Outcome {
    /// As JSON, with `samples` for the length of a classify's audio.
    pub actions: Vec<Value>,
    /// Every classify's audio, end to end.
    pub windows: Vec<i16>,
}

enum Subject {
    Engine(Box<Engine>),
    Stream(Box<InterruptionStream>),
}

/// Plays a scenario as a live host would, with a tick at each deadline.
pub fn run(scenario: &Scenario) -> Outcome {
    let header = json!({ "bargein": 1, "config": scenario.settings }).to_string();
    let settings = Header::parse(header.as_bytes()).unwrap().settings;
    let mut subject = match scenario.stream {
        true => Subject::Stream(InterruptionStream::new(settings).unwrap().into()),
        false => Subject::Engine(Engine::new(settings).unwrap().into()),
    };
    let mut outcome = Outcome::default();
    for step in scenario.steps() {
        match step {
            Step::Audio(audio) => {
                let samples = Samples::from_bytes(&audio.bytes, audio.encoding).unwrap();
                let frame = Frame::new(samples, audio.rate, audio.channels).unwrap();
                subject.tick_until(audio.t, &mut outcome);
                outcome.add(subject.handle(audio.t, Event::PushAudio(frame)));
            }
            Step::Event(mut line) => {
                line.fields
                    .extend([("t".into(), line.t.into()), ("type".into(), line.kind.into())]);
                let entry = Entry::parse(
                    Value::from(line.fields).to_string().as_bytes(),
                    subject.settings(),
                );
                let entry = entry.unwrap_or_else(|error| panic!("{}: {error}", scenario.name));
                subject.tick_until(line.t, &mut outcome);
                outcome.add(subject.handle(line.t, entry.event()));
            }
        }
    }
    subject.tick_until(f64::INFINITY, &mut outcome);
    outcome
}

impl Outcome {
    fn add(&mut self, actions: Actions) {
        for action in actions {
            let mut value = serde_json::to_value(action).unwrap();
            if let ActionKind::Classify { audio, .. } = action.kind {
                value["samples"] = audio.len().into();
                self.windows.extend(audio);
            }
            self.actions.push(value);
        }
    }
}

impl Subject {
    fn handle(&mut self, t: f64, event: Event) -> Actions<'_> {
        match self {
            Self::Engine(engine) => engine.handle(t, event).unwrap(),
            Self::Stream(stream) => stream.handle(t, event).unwrap(),
        }
    }

    fn settings(&self) -> &Settings {
        match self {
            Self::Engine(engine) => engine.settings(),
            Self::Stream(stream) => stream.settings(),
        }
    }

    fn tick_until(&mut self, t: f64, outcome: &mut Outcome) {
        for _ in 0..1000 {
            let deadline = match self {
                Self::Engine(engine) => engine.next_deadline(),
                Self::Stream(stream) => stream.next_deadline(),
            };
            let Some(deadline) = deadline.filter(|&deadline| deadline < t) else { return };
            outcome.add(self.handle(deadline, Event::Tick));
        }
        panic!("the deadlines never end");
    }
}
