//! `line_call FOLDER` plays the call of `tests/parity/test_line_parity.py` in Rust.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use bargein::{
    ActionBuffer, ActionKind, Chunk, Encoding, Event, Line, LineInput, Playout, Settings, VadSource,
};

const CHUNK_BYTES: usize = 9999;
const TEXT: &str = "And so on.";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("usage: line_call FOLDER")?);
    let (tts, caller) = (fs::read(folder.join("tts"))?, fs::read(folder.join("caller"))?);
    let (mut audio, mut story) = (Vec::new(), String::new());
    let mut settings = Settings::default();
    (settings.vad, settings.duck_db, settings.sensitivity) = (VadSource::Builtin, 12.0, 0.75);

    let mut line = Line::new(8000, Encoding::S16, settings.clone())?;
    let mut playout = Playout::new(8000, &settings)?;
    let mut out = ActionBuffer::default();
    for bytes in tts.chunks(CHUNK_BYTES) {
        let audio = Chunk::new(bytes, Encoding::S16, 24_000, 1)?;
        line.handle(0.0, LineInput::SayBytes { speech: 1, audio, text: TEXT }, &mut out)?;
        playout.say_bytes(1, audio, "")?;
    }
    line.handle(0.0, LineInput::Finish { speech: 1 }, &mut out)?;
    for (payload, t) in caller.chunks(320).zip((20..).step_by(20).map(f64::from)) {
        if t == 10_000.0 {
            settings.has_stt = false;
            line.handle(t, LineInput::Event(Event::Configure(&settings)), &mut out)?;
        }
        let mut frame = [0; 320];
        for input in [LineInput::Hear(payload), LineInput::Play(&mut frame)] {
            line.handle(t, input, &mut out)?;
            for action in out.actions() {
                write!(story, "{:.0} {} {}", action.t, action.kind.name(), action.reason)?;
                match action.kind {
                    ActionKind::Interrupt { heard_ms, heard_text: Some(text), .. } => {
                        write!(story, " {heard_ms:.0} {text}")?;
                    }
                    ActionKind::Turn { audio: turn, .. } => audio.extend(turn),
                    _ => {}
                }
                story.push('\n');
            }
        }
        audio.extend(frame);
    }

    for (text, start_ms) in [("One", 0.0), ("two", 400.0), ("three", 1100.0)] {
        playout.word(1, text, start_ms)?;
    }
    playout.finish(1);
    let mut play = |playout: &mut Playout| {
        let (mut samples, mut frame) = ([0; 4000], [0; 4000]);
        playout.play(&mut samples);
        Encoding::MuLaw.encode(&samples, &mut frame);
        audio.extend(frame);
    };
    play(&mut playout);
    playout.pause();
    play(&mut playout);
    let back_ms = playout.resume();
    playout.duck(true);
    (0..2).for_each(|_| play(&mut playout));
    let heard = playout.heard().ok_or("nothing was heard")?;
    writeln!(story, "{back_ms:.0} {:.0} {}", heard.ms, heard.text)?;
    playout.cut();
    play(&mut playout);

    fs::write(folder.join("rust-audio"), audio)?;
    print!("{story}");
    Ok(())
}
