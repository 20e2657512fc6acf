//! How many mixed calls one core carries. A turn gives each call of a fleet its next 10 ms.
//!
//! It prints the nanoseconds of every turn as JSON, by case and by the size of the fleet.

mod support;

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::Instant;

use bargein::Classifier;
use support::{CYCLE, Call, Wire};

const FLEETS: [usize; 2] = [1_000, 10_000];
const TURNS: usize = 200;
/// Far more than a core's caches hold.
const OTHER_WORK_BYTES: usize = 128 << 20;

/// The nanoseconds of each turn, by the size of the fleet.
type Turns = BTreeMap<usize, Vec<u128>>;

fn main() {
    let builtin = warm(&mut FLEETS.map(|size| Fleet::new(size, Classifier::Builtin)));
    let mut fleets = FLEETS.map(|size| Fleet::new(size, Classifier::External));
    let cases = BTreeMap::from([
        ("builtin", builtin),
        ("external", warm(&mut fleets)),
        ("external_cold", cold(&mut fleets)),
    ]);
    println!("{}", serde_json::to_string(&cases).unwrap());
}

/// Each fleet has the core, and its caches, to itself.
fn warm(fleets: &mut [Fleet]) -> Turns {
    let run = |fleet: &mut Fleet| (fleet.calls.len(), (0..TURNS).map(|_| fleet.turn()).collect());
    fleets.iter_mut().map(run).collect()
}

/// As in a server that has other work between frames, so that no number of calls stays cached. The
/// fleets alternate, so that a change in the machine's speed touches them all.
fn cold(fleets: &mut [Fleet]) -> Turns {
    let (mut memory, mut turns) = (vec![0u8; OTHER_WORK_BYTES], Turns::new());
    for _ in 0..TURNS {
        for fleet in &mut *fleets {
            black_box(&mut memory).iter_mut().step_by(64).for_each(|byte| *byte ^= 1);
            turns.entry(fleet.calls.len()).or_default().push(fleet.turn());
        }
    }
    turns
}

struct Fleet {
    calls: Vec<Call>,
    wire: Wire,
}

impl Fleet {
    /// Each call is at its own point in the cycle, and has touched all of its memory.
    fn new(size: usize, classifier: Classifier) -> Self {
        let mut wire = Wire::new();
        let mut calls: Vec<Call> = (0..size).map(|_| Call::new(classifier)).collect();
        for (call, lead) in calls.iter_mut().zip((CYCLE / 2..CYCLE * 3 / 2).cycle()) {
            (0..lead).for_each(|_| call.step(&mut wire));
            assert_eq!(call.answers > 0, classifier == Classifier::External);
        }
        Self { calls, wire }
    }

    fn turn(&mut self) -> u128 {
        let began = Instant::now();
        self.calls.iter_mut().for_each(|call| call.step(&mut self.wire));
        began.elapsed().as_nanos()
    }
}
