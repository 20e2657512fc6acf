//! One seeded call: an agent, a caller with a VAD and an STT, a classifier, ears and a microphone, all
//! behind a channel that delays, loses, repeats and reorders.

use bargein::{Action, ActionKind, Answer, Classifier, Event, Settings, Transcript};
use fastrand::Rng;

use super::harness::Harness;
use super::{Call, Checked, props};

const CALL_MS: f64 = 20_000.0;

struct World {
    rng: Rng,
    pool: &'static [Settings],
    /// Latest first.
    agenda: Vec<(f64, Event<'static>)>,
    /// In a hundred events, how many go wrong in each way.
    fault_rate: u32,
    /// In a hundred requests, how many the classifier answers, and of those, how many with a yes.
    answer_rate: u32,
    yes_rate: u32,
    answer_lag_ms: f64,
}

pub fn play(seed: u64) -> (Call, Checked) {
    let mut rng = Rng::with_seed(seed);
    let classifier = *rng
        .choice(&[
            Classifier::Builtin,
            Classifier::External,
            Classifier::External,
            Classifier::Duration,
        ])
        .unwrap();
    // A call has ears throughout or never, since their buffer would count as growth.
    let pool = rng.choice(props::settings(classifier).chunks(props::MIXTURES)).unwrap();
    let mut call = Call::new(rng.choice(pool).unwrap());
    let mut world = World {
        pool,
        agenda: Vec::new(),
        fault_rate: *rng.choice(&[0, 2, 10]).unwrap(),
        answer_rate: *rng.choice(&[100, 100, 80, 0]).unwrap(),
        yes_rate: *rng.choice(&[0, 3, 30]).unwrap(),
        answer_lag_ms: *rng.choice(&[40.0, 40.0, 600.0, 2500.0]).unwrap(),
        rng,
    };
    world.plan_agent();
    world.plan_caller();
    world.plan_surroundings();
    let outcome = world.run(&mut call);
    (call, outcome)
}

impl World {
    fn run(&mut self, call: &mut Call) -> Checked {
        let mut harness = Harness::new(call.settings);
        let mut clock_offset = 0.0;
        while let Some((t, mut event)) = self.agenda.pop() {
            if self.rng.u32(..2000) < self.fault_rate {
                clock_offset += self.rng.f64() * 8000.0 - 2000.0;
            }
            let on_clock = |t: f64| (t + clock_offset).max(0.0);
            if let Event::Transcript(said) = &mut event {
                // The host numbers text as it arrives, so a repeat has an id of its own.
                said.id = call.events.len() as u64;
                said.end_ms = said.end_ms.map(on_clock);
            }
            for action in call.send(&mut harness, on_clock(t), event)? {
                self.react(t, action);
            }
        }
        harness.finish()
    }

    fn react(&mut self, t: f64, action: Action) {
        match action.kind {
            ActionKind::Classify { request, .. } if self.chance(self.answer_rate) => {
                let mut answer = Answer::new(request, self.chance(self.yes_rate));
                answer.probabilities = &[0.25, 0.5];
                let at = t + self.up_to(self.answer_lag_ms);
                self.send(at, Event::ClassifierResult(answer));
            }
            ActionKind::Release { .. } if self.chance(30) => self.decide_turn(t),
            _ => {}
        }
    }

    /// Speeches of one to three steps, some of them silent tool calls. A handoff begins the next speech
    /// with no word of this one's end.
    fn plan_agent(&mut self) {
        let (mut t, mut speech) = (self.up_to(1500.0), 0);
        while t < CALL_MS {
            speech += 1;
            for _ in 0..self.rng.u8(1..4) {
                let interruptible = self.chance(15).then(|| self.rng.bool());
                self.send(t, Event::StepStart { speech, interruptible });
                t += self.up_to(900.0);
                if self.chance(80) {
                    self.send(t, Event::AgentText { speech, text: props::AGENT_TEXT });
                    self.send(t, Event::PlayoutStart { speech, interruptible: None });
                    let longest = if self.chance(20) { 14_000.0 } else { 4000.0 };
                    let length = self.up_to(longest);
                    if self.chance(15) {
                        let (at, interruptible) = (t + self.up_to(length), self.rng.bool());
                        self.send(at, Event::SetInterruptible { speech, interruptible });
                    }
                    if self.chance(10) {
                        let at = t + self.up_to(length);
                        self.send(at, Event::ExpectAnswer { speech });
                    }
                    t += length;
                    self.send(t, Event::PlayoutEnd { speech });
                }
                self.send(t, Event::StepEnd { speech });
                t += self.up_to(600.0);
            }
            if self.chance(85) {
                self.send(t, Event::SpeechEnd { speech });
                t += self.up_to(2000.0);
            }
        }
    }

    fn plan_caller(&mut self) {
        let mut t = self.up_to(4000.0);
        while t < CALL_MS {
            let longest = *self.rng.choice(&[400.0, 400.0, 1500.0, 9000.0]).unwrap();
            let (onset, length) = (t, self.up_to(longest));
            t += length;
            if self.chance(90) {
                self.plan_vad(onset, t);
                self.plan_ears(onset);
            }
            self.plan_stt(onset, t);
            if self.chance(15) {
                self.decide_turn(t + 250.0);
            }
            t += 250.0 + self.up_to(3500.0);
        }
    }

    fn plan_vad(&mut self, onset: f64, end: f64) {
        self.send(onset + 50.0, Event::UserStart { ago_ms: 50.0 });
        for _ in 0..self.rng.u8(..3).saturating_sub(1) {
            let breath = onset + self.up_to(end - onset);
            self.send(breath, Event::Voice { voiced: false });
            self.send(breath + 150.0, Event::Voice { voiced: true });
        }
        if self.rng.bool() {
            self.send(end, Event::Voice { voiced: false });
        }
        self.send(end + 250.0, Event::UserEnd { ago_ms: 250.0 });
    }

    /// Verdicts that have nothing to do with what was said, and so are often wrong.
    fn plan_ears(&mut self, onset: f64) {
        for look in 0..self.rng.u8(..4) {
            let verdicts = [(0.9, 0.05), (0.6, 0.1), (0.1, 0.1), (0.05, 0.9)];
            let (words, no_speech) = self.rng.choice(verdicts).unwrap();
            let ago_ms = self.up_to(300.0);
            let at = onset + 200.0 + 150.0 * f64::from(look) + ago_ms;
            self.send(at, Event::Sound { words, no_speech, ago_ms });
        }
    }

    fn plan_stt(&mut self, onset: f64, end: f64) {
        let floods = self.rng.u16(..400) == 0;
        let count = if floods { 150 } else { self.rng.u8(..4) };
        let latest = if self.chance(20) { 3000.0 } else { 1200.0 };
        let (lag, has_times) = (self.up_to(latest), self.rng.bool());
        let speaker = *self.rng.choice(&[None, Some("A"), Some("A"), Some("B")]).unwrap();
        for index in 1..=count {
            let spoken_at = onset + (end - onset) * f64::from(index) / f64::from(count);
            let text = if floods { "mm-hm" } else { self.rng.choice(props::TEXTS).unwrap() };
            let is_final = floods || self.chance(if index == count { 85 } else { 30 });
            let mut said = Transcript::new(0, text, is_final);
            said.end_ms = has_times.then_some(spoken_at);
            (said.speaker, said.confidence) = (speaker, self.chance(20).then(|| self.rng.f64()));
            self.send(spoken_at + lag, Event::Transcript(said));
        }
    }

    fn plan_surroundings(&mut self) {
        if self.chance(80) {
            let (muted_from, muted_for) = (self.up_to(3.0 * CALL_MS), self.up_to(5000.0));
            let times = (1..=CALL_MS as u32 / 125).map(|index| f64::from(index * 125));
            let flowing = times.filter(|t| !(muted_from..muted_from + muted_for).contains(t));
            self.agenda.extend(flowing.map(|t| (t, props::frame(125))));
            self.agenda.sort_by(|a, b| b.0.total_cmp(&a.0));
        }
        self.send(0.0, Event::ClassifierUp);
        for _ in 0..self.rng.u8(..5).saturating_sub(2) {
            let (at, outage) = (self.up_to(CALL_MS), self.up_to(2000.0));
            self.send(at, Event::ClassifierDown);
            self.send(at + outage, Event::ClassifierUp);
        }
        for _ in 0..self.rng.u8(..6).saturating_sub(3) {
            let (at, settings) = (self.up_to(CALL_MS), self.rng.choice(self.pool).unwrap());
            self.send(at, Event::Configure(settings));
        }
        if self.chance(15) {
            let (mut t, mut only) = (self.up_to(4000.0), true);
            while t < CALL_MS {
                let ago_ms = self.up_to(if only { 1500.0 } else { 200.0 });
                self.send(t, Event::Echo { only, ago_ms });
                (t, only) = (t + self.up_to(4000.0), !only);
            }
        }
        for event in [Event::Keypad { key: "1" }, Event::Close] {
            if self.chance(10) {
                let at = self.up_to(CALL_MS);
                self.send(at, event);
            }
        }
    }

    fn decide_turn(&mut self, t: f64) {
        self.send(t, Event::TurnPending);
        let decision = if self.rng.bool() { Event::TurnCommit } else { Event::TurnDecline };
        let at = t + self.up_to(3000.0);
        self.send(at, decision);
    }

    /// Puts an event through the faulty channel.
    fn send(&mut self, t: f64, event: Event<'static>) {
        let copies =
            u8::from(!self.chance(self.fault_rate)) + u8::from(self.chance(self.fault_rate));
        for _ in 0..copies {
            let at = if self.chance(self.fault_rate) { t + self.up_to(1500.0) } else { t };
            self.agenda.insert(self.agenda.partition_point(|&(other, _)| other > at), (at, event));
        }
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    /// Half of all times are round, so that events and deadlines often coincide.
    fn up_to(&mut self, ms: f64) -> f64 {
        let exact = self.rng.f64() * ms;
        if self.rng.bool() { exact } else { (exact / 50.0).floor() * 50.0 }
    }
}
