//! The spread of single calls into the engine over an hour. divan reports no percentiles.

#[allow(dead_code, reason = "each benchmark uses a part")]
mod support;

use std::time::{Duration, Instant};

use bargein::Classifier;
use support::{CYCLE, Call, Wire};

fn main() {
    for classifier in [Classifier::External, Classifier::Builtin] {
        let (mut call, mut wire) = (Call::new(classifier), Wire::new());
        let mut times = Vec::new();
        while call.frames < 360 * CYCLE {
            if let Some(event) = call.scripted_event() {
                times.push(time(|| call.send(event, &mut wire)));
            }
            times.push(time(|| call.push_audio(&mut wire)));
        }
        times.sort();
        let [p50, p99, p999] =
            [500, 990, 999].map(|rank| times[times.len() * rank / 1000].as_nanos());
        println!("{classifier}: p50 {p50} ns, p99 {p99} ns, p99.9 {p999} ns");
    }
}

fn time(work: impl FnOnce()) -> Duration {
    let began = Instant::now();
    work();
    began.elapsed()
}
