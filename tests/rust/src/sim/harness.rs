use bargein::ears::Ears;
use bargein::{ActionBuffer, Actions, Engine, Event, Settings};

use super::delivery::Delivery;
use super::invariants::Ledger;
use super::liveness::Liveness;
use super::props::NUDGE;
use super::{Checked, require};

/// What an engine may keep beyond its set-up: the agent's text, word lists, and a full queue doubled.
const MAX_GROWTH_BYTES: i64 = 32 * 1024;
/// More deadlines than this between two events would be a timer that never rests.
const MAX_TICKS: usize = 200;

/// Runs a call through two engines. The watched one is ticked at each deadline and pestered in between.
/// Its twin sees only the events, and must decide the very same.
pub struct Harness {
    watched: Engine,
    twin: Engine,
    ledger: Ledger,
    liveness: Liveness,
    delivery: Delivery,
    now: f64,
    growth_bytes: i64,
    single: ActionBuffer,
    batch: ActionBuffer,
    /// How many of the batch's actions the watched engine has matched.
    matched: usize,
}

impl Harness {
    pub fn new(settings: &Settings) -> Self {
        Self {
            watched: Engine::new(settings.clone()).unwrap(),
            twin: Engine::new(settings.clone()).unwrap(),
            ledger: Ledger::default(),
            liveness: Liveness::default(),
            delivery: Delivery::default(),
            now: 0.0,
            growth_bytes: 0,
            single: ActionBuffer::default(),
            batch: ActionBuffer::default(),
            matched: 0,
        }
    }

    pub fn next_deadline(&self) -> Option<f64> {
        self.watched.next_deadline()
    }

    pub fn newest_request(&self) -> u64 {
        self.ledger.newest_request
    }

    /// Takes an event and returns its actions, with those of the deadlines before it.
    pub fn step(&mut self, t: f64, event: Event) -> Checked<Actions<'_>> {
        self.batch.store(self.twin.handle(t, event).unwrap());
        self.matched = 0;
        let t = t.max(self.now);
        for ticks in 0.. {
            let next = self.watched.next_deadline().filter(|&deadline| deadline <= t);
            // Audio frames are most of a call, and a spare wake-up before each would add little.
            if next.is_some() || !matches!(event, Event::PushAudio(_)) {
                self.pester(self.now.midpoint(next.unwrap_or(t)))?;
            }
            let Some(deadline) = next else { break };
            require!(
                5,
                ticks < MAX_TICKS && deadline > self.now,
                "the deadline {deadline} keeps coming"
            );
            self.watch(deadline, Event::Tick)?;
        }
        self.watch(t, event)?;
        require!(
            5,
            self.matched == self.batch.actions().len(),
            "with no ticks there are more actions at {t}"
        );
        Ok(self.batch.actions())
    }

    /// Lets every deadline run out, then closes the call.
    pub fn finish(&mut self) -> Checked {
        let later = self.now + 120_000.0;
        self.step(later, Event::Tick).map(drop)?;
        require!(2, !self.ledger.is_paused(), "two minutes of quiet did not end the pause");
        require!(5, self.watched.next_deadline().is_none(), "two minutes of quiet left a deadline");
        self.step(later, Event::Close).map(drop)
    }

    fn pester(&mut self, t: f64) -> Checked {
        if self.watched.next_deadline().is_none_or(|deadline| t < deadline) {
            for event in [Event::Tick, NUDGE] {
                let actions: Vec<_> = self.watched.handle(t, event).unwrap().collect();
                require!(5, actions.is_empty(), "a spare {event:?} at {t} gave {actions:?}");
            }
        }
        Ok(())
    }

    fn watch(&mut self, t: f64, event: Event) -> Checked {
        self.now = t;
        let mut handled = None;
        let engine = &mut self.watched;
        self.growth_bytes +=
            allocation_counter::measure(|| handled = Some(engine.handle(t, event))).bytes_current;
        self.single.store(handled.unwrap().unwrap());
        // A look's audio is the host's to free.
        let look = || drop(engine.ears().and_then(Ears::take_look));
        self.growth_bytes += allocation_counter::measure(look).bytes_current;
        require!(5, self.growth_bytes <= MAX_GROWTH_BYTES, "memory grew by {}", self.growth_bytes);

        for action in self.single.actions() {
            let twin = self.batch.actions().nth(self.matched);
            require!(5, twin == Some(action), "{action:?} is {twin:?} with no ticks");
            require!(3, action.t == t, "{action:?} came at {t}");
            self.matched += 1;
        }
        let settings = self.watched.settings();
        self.liveness.note_event(t, &event, self.single.actions(), &self.ledger, settings);
        self.ledger.check(t, &event, self.single.actions(), settings)?;
        self.liveness.check(t, &self.ledger, settings)?;
        self.delivery.check(t, &event, self.single.actions(), settings)?;

        let deadline = self.watched.next_deadline();
        let has_way_out = deadline.is_some_and(|deadline| deadline <= t + settings.max_wait_ms);
        require!(
            2,
            has_way_out || !self.ledger.is_paused(),
            "paused at {t} with the deadline {deadline:?}"
        );
        Ok(())
    }
}
