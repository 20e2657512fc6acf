//! How many mixed calls one core carries. A sample gives each call its next 10 ms.

mod support;

use bargein::Classifier;
use divan::{Bencher, black_box};
use support::{CYCLE, Call, Wire};

const CALLS: [u64; 2] = [1_000, 10_000];
/// Far more than a core's caches hold.
const OTHER_WORK_BYTES: usize = 128 << 20;

fn main() {
    divan::main();
}

#[divan::bench(args = CALLS, sample_count = 200, sample_size = 1)]
fn builtin(bencher: Bencher, count: u64) {
    carry(bencher, count, Classifier::Builtin, || {});
}

#[divan::bench(args = CALLS, sample_count = 200, sample_size = 1)]
fn external(bencher: Bencher, count: u64) {
    carry(bencher, count, Classifier::External, || {});
}

/// As in a server that has other work between frames, so that no number of calls stays cached.
#[divan::bench(args = CALLS, sample_count = 200, sample_size = 1)]
fn external_cold(bencher: Bencher, count: u64) {
    let mut memory = vec![0u8; OTHER_WORK_BYTES];
    carry(bencher, count, Classifier::External, || {
        black_box(&mut memory).iter_mut().step_by(64).for_each(|byte| *byte ^= 1);
    });
}

/// The calls take turns frame by frame. `other_work` comes between the rounds, and is not timed.
fn carry(bencher: Bencher, count: u64, classifier: Classifier, other_work: impl FnMut()) {
    let mut wire = Wire::new();
    let mut calls: Vec<Call> = (0..count).map(|_| Call::new(classifier)).collect();
    // Each starts at its own point in the cycle, and has touched all of its memory by then.
    for (call, lead) in calls.iter_mut().zip((CYCLE / 2..CYCLE * 3 / 2).cycle()) {
        (0..lead).for_each(|_| call.step(&mut wire));
    }
    bencher
        .with_inputs(other_work)
        .bench_local_values(|()| calls.iter_mut().for_each(|call| call.step(&mut wire)));
    assert!(calls.iter().all(|call| (call.answers > 0) == (classifier == Classifier::External)));
}
