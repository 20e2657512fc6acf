//! `export_scenarios FOLDER` writes each scenario in the flat form that the drivers in `tests/parity`
//! read, beside what Rust makes of it.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use bargein_tests::scenario::{self, Fields, Step};
use serde_json::json;

fn main() -> std::io::Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).expect("usage: export_scenarios FOLDER"));
    for scenario in scenario::all() {
        let subject = if scenario.stream { "stream" } else { "engine" };
        let (mut script, mut microphone) = (line(0.0, subject, &scenario.settings), Vec::new());
        for step in scenario.steps() {
            script += &match step {
                Step::Event(event) => line(event.t, &event.kind, &event.fields),
                Step::Audio(audio) => {
                    microphone.extend(&audio.bytes);
                    let fields = json!({
                        "bytes": audio.bytes.len(),
                        "rate": audio.rate,
                        "channels": audio.channels,
                        "encoding": audio.encoding,
                    });
                    line(audio.t, "push_audio", fields.as_object().unwrap())
                }
            };
        }
        let outcome = scenario::run(&scenario);
        let actions: Vec<_> = outcome.actions.iter().map(|action| format!("{action}\n")).collect();
        let path = folder.join(&scenario.name);
        fs::write(path.with_extension("script"), script)?;
        fs::write(path.with_extension("microphone"), microphone)?;
        fs::write(path.with_extension("rust-actions"), actions.concat())?;
        fs::write(path.with_extension("rust-windows"), bytemuck::cast_slice(&outcome.windows))?;
    }
    Ok(())
}

/// The time, the type, then each field's name and JSON value, with tabs between.
fn line(t: f64, kind: &str, fields: &Fields) -> String {
    let mut line = format!("{t}\t{kind}");
    for (name, value) in fields {
        write!(line, "\t{name}\t{value}").unwrap();
    }
    assert!(!line.contains('\\'), "the C driver reads no escapes: {line}");
    line + "\n"
}
