//! The recorder, on a real disk.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use bargein::log::{Entry, Header};
use bargein::{
    Classifier, Engine, ErrorCode, Event, Frame, Samples, Settings, Transcript, VadSource,
};
use bargein_host::Recorder;
use tempfile::tempdir;

/// Hosts' clocks start anywhere.
const START: f64 = 987_654_321.123_456_7;

fn frame(samples: &[i16]) -> Event<'_> {
    Event::PushAudio(Frame::new(Samples::S16(samples), 16_000, 1).unwrap())
}

fn audio(log: &Path) -> Vec<i16> {
    let header = Header::parse(fs::read_to_string(log).unwrap().lines().next().unwrap().as_bytes());
    let wav =
        hound::WavReader::open(log.with_file_name(header.unwrap().playback.unwrap())).unwrap();
    assert_eq!((wav.spec().sample_rate, wav.spec().channels), (16_000, 1));
    wav.into_samples().map(Result::unwrap).collect()
}

/// Each stretch of equal samples, as its value and its milliseconds.
fn stretches(audio: &[i16]) -> Vec<(i16, usize)> {
    audio.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() / 16)).collect()
}

fn without_audio(actions: bargein::Actions) -> Vec<String> {
    let show = |action: bargein::Action| match action.kind {
        bargein::ActionKind::Classify { request, .. } => format!("{} classify {request}", action.t),
        _ => format!("{action:?}"),
    };
    actions.map(show).collect()
}

#[test]
fn a_call_with_the_built_in_vad_replays_to_the_same_actions() {
    let mut settings = Settings::default();
    (settings.vad, settings.classifier) = (VadSource::Builtin, Classifier::External);
    let mut changed = settings.clone();
    changed.false_interruption_timeout_ms = 333.3;
    let call = hound::WavReader::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/call.wav"));
    let call = call.unwrap();
    let rate = call.spec().sample_rate;
    let caller: Vec<i16> = call.into_samples().step_by(2).map(Result::unwrap).collect();

    let folder = tempdir().unwrap();
    let mut recorder = Recorder::create(folder.path(), &settings, false).unwrap();
    let mut engine = Engine::new(settings).unwrap();
    let mut live = Vec::new();
    let mut send = |t: f64, event: Event| {
        let actions = engine.handle_observed(START + t, event, |t, e| recorder.record(t, e));
        live.extend(without_audio(actions.unwrap()));
    };
    send(0.0, Event::ClassifierUp);
    send(0.0, Event::PlayoutStart { speech: 1, interruptible: None });
    send(0.0, Event::Configure(&changed));
    for (index, samples) in caller.chunks(rate as usize / 50).enumerate() {
        let frame = Frame::new(Samples::S16(samples), rate, 1).unwrap();
        send((index + 1) as f64 * 20.01, Event::PushAudio(frame));
    }
    send(0.0, Event::Transcript(Transcript::new(1, "No, \"Tuesday\".\n", true)));
    send(0.0, Event::Close);
    let path = recorder.path().to_owned();
    recorder.finish();

    let log = fs::read_to_string(path).unwrap();
    let mut lines = log.lines().map(str::as_bytes);
    let mut engine = Engine::new(Header::parse(lines.next().unwrap()).unwrap().settings).unwrap();
    let mut replayed = Vec::new();
    for line in lines {
        let entry = Entry::parse(line, engine.settings()).unwrap();
        replayed.extend(without_audio(engine.handle(entry.t(), entry.event()).unwrap()));
    }
    assert_eq!(replayed, live);
    for kind in ["classify", "Pause", "Resume"] {
        assert!(live.iter().any(|action| action.contains(kind)), "no {kind} in {live:?}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "audio is only on request");
}

#[test]
fn audio_keeps_to_the_clock_through_jitter_gaps_and_bursts() {
    let folder = tempdir().unwrap();
    let mut recorder = Recorder::create(folder.path(), &Settings::default(), true).unwrap();
    recorder.record(START, &Event::Tick);
    let jitter = [520.0, 565.0, 566.0, 580.0];
    let after_a_gap = [2020.0, 2040.0];
    let held_up = [2440.0; 20];
    for (value, times) in [(1, &jitter[..]), (2, &after_a_gap), (3, &held_up)] {
        times.iter().for_each(|t| recorder.record(START + t, &frame(&[value; 320])));
    }
    let path = recorder.path().to_owned();
    recorder.finish();
    assert_eq!(stretches(&audio(&path)), [(0, 500), (1, 80), (0, 1420), (2, 40), (3, 400)]);
}

#[test]
fn audio_goes_on_unbroken_when_the_clock_jumps_back() {
    let folder = tempdir().unwrap();
    let mut recorder = Recorder::create(folder.path(), &Settings::default(), true).unwrap();
    recorder.record(START, &Event::Tick);
    let an_hour_back = START - 3_600_000.0;
    let times = [START + 20.0, 1.8e12, START + 40.0, an_hour_back, an_hour_back + 520.0];
    for (value, t) in (1..).zip(times) {
        recorder.record(t, &frame(&[value; 320]));
    }
    let path = recorder.path().to_owned();
    recorder.finish();
    assert_eq!(stretches(&audio(&path)), [(1, 20), (3, 20), (4, 20), (0, 500), (5, 20)]);
}

#[test]
fn audio_that_a_wav_file_cannot_hold_is_left_out() {
    let folder = tempdir().unwrap();
    let mut recorder = Recorder::create(folder.path(), &Settings::default(), true).unwrap();
    for (value, t) in [(1, 0.0), (2, 20.0), (3, 9e15)] {
        recorder.record(t, &frame(&[value; 320]));
    }
    let path = recorder.path().to_owned();
    recorder.finish();
    assert_eq!(stretches(&audio(&path)), [(2, 20)]);
    assert_eq!(fs::read_to_string(path).unwrap().lines().count(), 4);
}

#[test]
fn both_files_are_readable_soon_after_a_crash() {
    let folder = tempdir().unwrap();
    let mut recorder = Recorder::create(folder.path(), &Settings::default(), true).unwrap();
    recorder.record(START, &Event::TurnPending);
    recorder.record(START + 20.0, &frame(&[7; 320]));
    let (path, crashed_at) = (recorder.path().to_owned(), Instant::now());
    std::mem::forget(recorder);
    while audio(&path).is_empty() {
        assert!(crashed_at.elapsed() < Duration::from_secs(1), "nothing was written");
        std::thread::sleep(Duration::from_millis(10));
    }
    assert_eq!(stretches(&audio(&path)), [(7, 20)]);
    assert_eq!(fs::read_to_string(path).unwrap().lines().count(), 3);
}

#[test]
#[cfg(unix)]
fn each_call_has_its_own_files_which_only_their_owner_can_read() {
    use std::os::unix::fs::PermissionsExt;
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    let root = tempdir().unwrap();
    let folder = root.path().join("calls/today");
    for _ in 0..20 {
        Recorder::create(&folder, &Settings::default(), true).unwrap();
    }
    assert_eq!([mode(&folder), mode(folder.parent().unwrap())], [0o700; 2]);
    let modes: Vec<_> = fs::read_dir(folder).unwrap().map(|f| mode(&f.unwrap().path())).collect();
    assert_eq!(modes, [0o600; 40]);
}

#[test]
fn a_folder_that_cannot_be_made_is_named() {
    let root = tempdir().unwrap();
    fs::write(root.path().join("taken"), "").unwrap();
    let error = Recorder::create(&root.path().join("taken/calls"), &Settings::default(), false);
    let error = error.unwrap_err();
    assert_eq!(error.code(), ErrorCode::Recording);
    assert!(error.to_string().contains("taken/calls: "), "{error}");
}
