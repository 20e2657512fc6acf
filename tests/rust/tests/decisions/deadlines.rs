//! The host is woken only when something can happen.

use bargein::limits::MAX_EXACT;
use bargein::{Engine, Event, Settings};

#[test]
fn no_deadline_lies_past_the_end_of_time() {
    let mut engine = Engine::new(Settings::default()).unwrap();
    let t = (MAX_EXACT - 30_000) as f64;
    assert!(engine.handle(t, Event::UserStart { ago_ms: 0.0 }).unwrap().is_empty());
    assert_eq!(engine.next_deadline(), None);
}

#[test]
fn a_silent_caller_sets_no_length_deadline() {
    let mut engine = Engine::new(Settings::default()).unwrap();
    let start = Event::PlayoutStart { speech: 1, interruptible: None };
    for event in [start, Event::UserStart { ago_ms: 0.0 }, Event::Voice { voiced: false }] {
        assert!(engine.handle(0.0, event).unwrap().is_empty());
    }
    assert_eq!(engine.next_deadline(), Some(30_000.0));
}
