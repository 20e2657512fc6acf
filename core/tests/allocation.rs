//! Frames and requests never allocate, and a call's memory is small and steady.

mod support;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use bargein::session::{Link, Session, SessionEvent};
use bargein::{
    ActionBuffer, ActionKind, Answer, Classifier, Engine, Event, Frame, InterruptionStream,
    Samples, Settings, VadSource,
};
#[cfg(feature = "vad")]
use bargein::{Encoding, Line, LineInput};
use support::{CYCLE, Call, NOISE, Wire};

const SPEAK: Event = Event::PlayoutStart { speech: 1, interruptible: None };
const USER_START: Event = Event::UserStart { ago_ms: 0.0 };

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
    static LIVE_BYTES: Cell<isize> = const { Cell::new(0) };
}

/// Counts for each thread apart, since tests run side by side. Growing a block goes through both.
struct Counting;

// SAFETY: it passes every request on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        LIVE_BYTES.set(LIVE_BYTES.get() + layout.size() as isize);
        // SAFETY: the caller's contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        LIVE_BYTES.set(LIVE_BYTES.get() - layout.size() as isize);
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations_in(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

/// The heap that a value holds, and the value itself.
fn bytes_of<T>(make: impl FnOnce() -> T) -> isize {
    let before = LIVE_BYTES.get();
    let _value = Box::new(make());
    LIVE_BYTES.get() - before
}

fn settings(classifier: Classifier, vad: VadSource) -> Settings {
    let mut settings = Settings::default();
    (settings.classifier, settings.vad) = (classifier, vad);
    settings
}

fn engine_after(settings: Settings, events: &[Event]) -> Engine {
    let mut engine = Engine::new(settings).unwrap();
    events.iter().for_each(|&event| engine.handle(0.0, event).unwrap().for_each(drop));
    engine
}

fn noise() -> Event<'static> {
    Event::PushAudio(Frame::new(Samples::S16(&NOISE), 24_000, 1).unwrap())
}

#[test]
fn the_counter_counts() {
    assert_eq!(allocations_in(|| drop(std::hint::black_box(vec![0u8; 9]))), 1);
    assert_eq!(bytes_of(|| vec![0u8; 1000]), 1000 + size_of::<Vec<u8>>() as isize);
}

#[test]
fn no_frame_allocates_in_any_encoding_or_at_a_change_of_rate() {
    let (linear, floats, codes) = ([1000; 1920], [0.25; 1920], [0x55; 1920]);
    let encodings = [
        Samples::S16(&linear),
        Samples::F32(&floats),
        Samples::MuLaw(&codes),
        Samples::ALaw(&codes),
        Samples::Silence(1920),
    ];
    let vads = [VadSource::Host, VadSource::Builtin];
    for &vad in &vads[..if cfg!(feature = "vad") { 2 } else { 1 }] {
        let events = [Event::ClassifierUp, SPEAK, USER_START];
        let mut engine = engine_after(settings(Classifier::External, vad), &events);
        let mut t = 0.0;
        for samples in encodings {
            for rate in [8_000, 11_025, 16_000, 24_000, 44_100, 48_000, 96_000] {
                for channels in [1, 2, 6] {
                    let frame = Event::PushAudio(Frame::new(samples, rate, channels).unwrap());
                    t += 20.0;
                    let count = allocations_in(|| engine.handle(t, frame).unwrap().for_each(drop));
                    assert_eq!(count, 0, "{vad} VAD, {rate} Hz x{channels} at {t} ms");
                }
            }
        }
    }
}

#[test]
fn no_frame_of_a_session_allocates_however_unevenly_they_come() {
    let mut session = Session::new(settings(Classifier::External, VadSource::Host)).unwrap();
    let mut out = ActionBuffer::default();
    session.handle(0.0, SessionEvent::TakeOver { link: Some(Link::Model) }, &mut out).unwrap();
    session.handle(0.0, SPEAK, &mut out).unwrap();
    let count = allocations_in(|| {
        for frame in 0..5000 {
            let t = f64::from(frame * 10 + frame / 20 * 300);
            session.handle(t, noise(), &mut out).unwrap();
        }
    });
    assert_eq!(count, 0);
}

#[test]
fn a_deadline_that_fires_inside_a_frame_does_not_allocate() {
    let mut engine = engine_after(Settings::default(), &[SPEAK, USER_START]);
    let mut fired = Vec::with_capacity(8);
    let count = allocations_in(|| {
        for t in (10..5000).step_by(10).map(f64::from) {
            let event = if t == 2000.0 { Event::UserEnd { ago_ms: 0.0 } } else { noise() };
            fired.extend(engine.handle(t, event).unwrap().map(|action| action.kind.name()));
        }
    });
    assert_eq!(fired, ["verdict", "pause", "resume"]);
    assert_eq!(count, 0);
}

#[cfg(feature = "vad")]
#[test]
fn the_builtin_vad_finds_an_interruption_without_allocating() {
    // Stereo at 8 kHz behind a 44-byte header. The caller is on the left.
    let recording = include_bytes!("../../examples/call.wav");
    let frames = recording[44..].as_chunks::<4>().0;
    let caller: Vec<i16> =
        frames.iter().map(|&[low, high, ..]| i16::from_le_bytes([low, high])).collect();
    let mut engine = engine_after(settings(Classifier::Builtin, VadSource::Builtin), &[SPEAK]);
    let mut pauses = 0;
    let count = allocations_in(|| {
        for (samples, n) in caller.chunks(80).zip(1..) {
            let frame = Frame::new(Samples::S16(samples), 8_000, 1).unwrap();
            let actions = engine.handle(f64::from(n * 10), Event::PushAudio(frame)).unwrap();
            pauses += actions.filter(|action| action.kind.name() == "pause").count();
        }
    });
    assert!(pauses > 0);
    assert_eq!(count, 0);
}

/// The canceller's own crate allocates, so the counts are of a call with no echo, and of one whose
/// agent has stopped, which still passes through all of our part.
#[test]
fn echo_is_looked_for_and_followed_without_allocating() {
    let frames = include_bytes!("../../examples/call.wav")[44..].as_chunks::<4>().0;
    let agent: Vec<i16> =
        frames.iter().map(|&[.., low, high]| i16::from_le_bytes([low, high])).collect();
    let echo: Vec<i16> = [0; 999].iter().chain(&agent).map(|sample| sample / 8).collect();
    let other: Vec<i16> = agent.iter().rev().copied().collect();
    let frame = |samples| Frame::new(Samples::S16(samples), 8_000, 1).unwrap();
    let mut engine = engine_after(Settings::default(), &[SPEAK, Event::AgentAudio(frame(&[0]))]);
    let mut times = (1..).map(|n| f64::from(n * 20));
    let mut talk = |played: &[i16], heard: &[i16]| {
        let count = allocations_in(|| {
            let frames = played.chunks_exact(160).zip(heard.chunks_exact(160));
            for ((played, heard), t) in frames.zip(&mut times) {
                let [played, heard] =
                    [played, heard].map(|side| Frame::new(Samples::S16(side), 8_000, 1).unwrap());
                engine.handle(t, Event::AgentAudio(played)).unwrap().for_each(drop);
                engine.handle(t, Event::PushAudio(heard)).unwrap().for_each(drop);
            }
        });
        (count, engine.clean_audio().is_some())
    };
    assert_eq!(talk(&agent, &other), (0, false));
    talk(&agent, &echo);
    talk(&[0; 8000], &other);
    assert_eq!(talk(&[0; 16_000], &other), (0, true));
}

#[test]
fn a_request_goes_to_the_gateway_and_back_without_allocating() {
    let (mut call, mut wire) = (Call::new(Classifier::External), Wire::new());
    let count = allocations_in(|| talk_over(&mut call, &mut wire));
    assert_eq!(call.answers, 50);
    assert_eq!(count, 0);
}

#[test]
fn a_bare_stream_asks_and_is_answered_without_allocating() {
    let mut stream =
        InterruptionStream::new(settings(Classifier::External, VadSource::Host)).unwrap();
    let mut requests = 0;
    let count = allocations_in(|| {
        for event in [Event::ClassifierUp, SPEAK, USER_START] {
            stream.handle(0.0, event).unwrap().for_each(drop);
        }
        for t in (10..=5000).step_by(10).map(f64::from) {
            let asked = stream.handle(t, noise()).unwrap().find_map(|action| match action.kind {
                ActionKind::Classify { request, .. } => Some(request),
                _ => None,
            });
            if let Some(request) = asked {
                let mut answer = Answer::scored(request, &[0.1; 120]);
                answer.interruption = Some(false);
                stream.handle(t, Event::ClassifierResult(answer)).unwrap().for_each(drop);
                requests += 1;
            }
        }
    });
    assert_eq!((requests, count), (50, 0));
}

#[test]
fn a_call_with_an_overlap_open_is_small() {
    let mut wire = Wire::new();
    // The word lists are read on their first use, once for all calls.
    let mut first = Call::new(Classifier::Builtin);
    (0..CYCLE).for_each(|_| first.step(&mut wire));
    for (classifier, limit) in [(Classifier::External, 150_000), (Classifier::Builtin, 40_000)] {
        let bytes = bytes_of(|| {
            let mut call = Call::new(classifier);
            (0..CYCLE + 250).for_each(|_| call.step(&mut wire));
            call
        });
        assert!(bytes <= limit, "{classifier}: {bytes} bytes");
    }
}

#[test]
fn an_hour_takes_no_more_memory_than_a_minute() {
    let (mut call, mut wire) = (Call::new(Classifier::External), Wire::new());
    (0..6 * CYCLE).for_each(|_| call.step(&mut wire));
    let growth = bytes_of(|| (0..354 * CYCLE).for_each(|_| call.step(&mut wire)));
    assert_eq!((call.answers, growth), (3600, 0));
}

/// Half a minute on a line with no STT: a reply, and the caller of `examples/call.wav` over it. Returns
/// the allocations of `hear` and `play`, and the number of turns.
#[cfg(feature = "vad")]
fn exchange(line: &mut Line, speech: u32, out: &mut ActionBuffer) -> (usize, usize) {
    let recording = include_bytes!("../../examples/call.wav")[44..].as_chunks::<4>().0;
    let start = f64::from(speech) * 30_000.0;
    let audio = Frame::new(Samples::S16(&[3000; 8000]), 8000, 1).unwrap();
    for _ in 0..12 {
        let say = LineInput::Say { speech: speech.into(), audio, text: "And so on." };
        line.handle(start, say, out).unwrap();
    }
    let (mut frames, mut turns) = (recording.chunks_exact(160), 0);
    let count = allocations_in(|| {
        for t in (20..=30_000).step_by(20).map(|t| start + f64::from(t)) {
            let mut heard = [[0; 2]; 160];
            for (sample, &[low, high, ..]) in heard.iter_mut().zip(frames.next().unwrap_or(&[])) {
                *sample = [low, high];
            }
            for input in [LineInput::Hear(heard.as_flattened()), LineInput::Play(&mut [0; 320])] {
                line.handle(t, input, out).unwrap();
                turns += out.actions().filter(|action| action.kind.name() == "turn").count();
            }
        }
    });
    (count, turns)
}

#[cfg(feature = "vad")]
#[test]
fn no_frame_of_a_line_allocates_and_its_memory_is_flat_for_an_hour() {
    let mut settings = settings(Classifier::Builtin, VadSource::Builtin);
    (settings.has_stt, settings.duck_db) = (false, 12.0);
    let mut line = Line::new(8000, Encoding::S16, settings).unwrap();
    let mut out = ActionBuffer::default();
    let (_, turns) = exchange(&mut line, 0, &mut out);
    assert!(turns > 0);
    // The echo guard's memory of the agent's text has two speeches in it.
    (1..3).for_each(|speech| _ = exchange(&mut line, speech, &mut out));
    let growth = bytes_of(|| {
        (3..120).for_each(|speech| assert_eq!(exchange(&mut line, speech, &mut out), (0, turns)));
    });
    assert_eq!(growth, 0);
}

/// Two seconds of the agent, then five with the caller too, which fills the window and wraps it.
fn talk_over(call: &mut Call, wire: &mut Wire) {
    for (event, frames) in [(SPEAK, 200), (USER_START, 500)] {
        call.send(event, wire);
        (0..frames).for_each(|_| call.push_audio(wire));
    }
}
