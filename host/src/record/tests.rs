//! Disks that fail. What needs only a sound one is in `tests/record.rs`.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, mpsc};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use bargein::log::Entry;
use tracing::{Level, Metadata, span};

use super::*;

/// Takes the header, and then asks `on_write` about each write.
struct FakeDisk<F> {
    written: Arc<Mutex<Vec<u8>>>,
    on_write: F,
}

impl<F: FnMut() -> io::Result<()>> Write for FakeDisk<F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.written.lock().unwrap().is_empty() {
            (self.on_write)()?;
        }
        self.written.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn recorder(
    on_write: impl FnMut() -> io::Result<()> + Send + 'static,
) -> (Recorder, Arc<Mutex<Vec<u8>>>) {
    static DEVICES: AtomicU64 = AtomicU64::new(0);
    let (written, device) = (Arc::default(), DEVICES.fetch_add(1, Ordering::Relaxed));
    let disk = FakeDisk { written: Arc::clone(&written), on_write };
    let recorder = Recorder::start("call.jsonl".into(), &Header::default(), device, disk, None);
    (recorder.unwrap(), written)
}

/// A disk that is stuck until the sender is dropped.
fn stuck_recorder() -> (Recorder, Arc<Mutex<Vec<u8>>>, mpsc::Sender<()>) {
    let (stuck, wait) = mpsc::channel();
    let (recorder, written) = recorder(move || wait.recv().or(Ok(())));
    (recorder, written, stuck)
}

#[derive(Clone, Default)]
struct Warnings(Arc<Mutex<Vec<(ThreadId, String)>>>);

impl tracing::Subscriber for Warnings {
    fn enabled(&self, metadata: &Metadata) -> bool {
        *metadata.level() == Level::WARN
    }
    fn event(&self, event: &tracing::Event) {
        event.record(&mut |_: &tracing::field::Field, message: &dyn fmt::Debug| {
            self.0.lock().unwrap().push((thread::current().id(), format!("{message:?}")));
        });
    }
    fn new_span(&self, _: &span::Attributes) -> span::Id {
        span::Id::from_u64(1)
    }
    fn record(&self, _: &span::Id, _: &span::Record) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}

/// The warnings that `call` raises on this thread.
fn warnings(call: impl FnOnce()) -> Vec<String> {
    static ALL: std::sync::LazyLock<Warnings> = std::sync::LazyLock::new(|| {
        let all = Warnings::default();
        tracing::subscriber::set_global_default(all.clone()).unwrap();
        all
    });
    let all = &ALL.0;
    call();
    let here = thread::current().id();
    all.lock()
        .unwrap()
        .extract_if(.., |(thread, _)| *thread == here)
        .map(|(_, message)| message)
        .collect()
}

#[test]
fn a_full_disk_gives_one_warning_during_the_call() {
    let (mut recorder, _) = recorder(|| Err(io::Error::other("no space left")));
    let seen = warnings(|| {
        while !recorder.has_stopped {
            recorder.record(0.0, &Event::Tick);
        }
        recorder.record(1.0, &Event::Close);
        recorder.finish();
    });
    assert_eq!(seen, ["the call log call.jsonl stops early: no space left"]);
}

#[test]
fn a_failure_of_the_last_write_is_reported_too() {
    let (mut recorder, _) = recorder(|| Err(io::Error::other("no space left")));
    let seen = warnings(|| {
        recorder.record(0.0, &Event::Close);
        recorder.finish();
    });
    assert_eq!(seen, ["the call log call.jsonl stops early: no space left"]);
}

#[test]
fn finishing_on_a_stuck_disk_takes_a_bounded_time() {
    let (mut recorder, _, _stuck) = stuck_recorder();
    recorder.record(0.0, &Event::Close);
    let began = Instant::now();
    let seen = warnings(|| recorder.finish());
    assert!(began.elapsed() < Duration::from_secs(5));
    assert_eq!(seen, ["the call log call.jsonl stops early: the disk is not answering"]);
}

#[test]
fn a_stuck_disk_holds_up_no_log_on_another_and_an_exit_only_briefly() {
    let (mut on_stuck, _, stuck) = stuck_recorder();
    let (mut on_sound, written) = recorder(|| Ok(()));
    on_stuck.record(0.0, &Event::Tick);
    on_sound.record(0.0, &Event::Tick);
    let began = Instant::now();
    flush_logs();
    assert!(began.elapsed() < Duration::from_secs(5));
    assert_eq!(written.lock().unwrap().split_inclusive(|&byte| byte == b'\n').count(), 2);
    drop(stuck);
}

#[test]
fn a_log_that_outran_a_stuck_disk_stops_and_has_no_gap() {
    let (mut recorder, written, stuck) = stuck_recorder();
    let text = "x".repeat(60_000);
    let mut say = |speech| recorder.record(0.0, &Event::AgentText { speech, text: &text });
    let seen = warnings(|| {
        (0..400).for_each(&mut say);
        drop(stuck);
        while Arc::strong_count(&written) > 1 {
            thread::yield_now();
        }
        say(400);
    });
    assert_eq!(seen, ["the call log call.jsonl stops early: the disk is not keeping up"]);

    let written = written.lock().unwrap();
    let lines: Vec<_> = written.split_inclusive(|&byte| byte == b'\n').skip(1).collect();
    assert!((100..400).contains(&lines.len()));
    let last = Entry::parse(lines.last().unwrap(), &Settings::default()).unwrap();
    assert_eq!(last.event(), Event::AgentText { speech: lines.len() as u64 - 1, text: &text });
}
