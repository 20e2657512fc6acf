//! The files in `tests/scenarios`, whose README has the format.

mod microphone;
mod run;

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Map, Value};

pub use self::microphone::Audio;
use self::microphone::Microphone;
pub use self::run::{Outcome, run};

pub type Fields = Map<String, Value>;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    pub name: String,
    pub about: String,
    pub rules: Vec<String>,
    #[serde(default)]
    pub settings: Fields,
    /// For a bare `InterruptionStream`.
    #[serde(default)]
    pub stream: bool,
    script: String,
}

/// `TIME [>] TYPE [word ...] [field=JSON ...]`
#[derive(Debug, Clone)]
pub struct Line {
    pub t: f64,
    pub is_expected: bool,
    pub kind: String,
    pub words: Vec<String>,
    pub fields: Fields,
}

pub enum Step {
    Event(Line),
    Audio(Audio),
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub fn all() -> Vec<Scenario> {
    #[derive(Deserialize)]
    struct File {
        scenario: Vec<Scenario>,
    }
    let folder = fs::read_dir(repository().join("tests/scenarios")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
    paths.sort();
    let read = |path: &PathBuf| {
        let file = toml::from_str::<File>(&fs::read_to_string(path).unwrap());
        file.unwrap_or_else(|error| panic!("{}: {error}", path.display())).scenario
    };
    paths.iter().flat_map(read).collect()
}

impl Scenario {
    /// The events, with the microphone's frames among them.
    pub fn steps(&self) -> Vec<Step> {
        let events: Vec<_> = self.lines().filter(|line| !line.is_expected).collect();
        let (mut steps, mut microphone, mut transcripts) = (Vec::new(), Microphone::default(), 0);
        for mut line in events {
            steps.extend(microphone.frames_until(line.t).map(Step::Audio));
            if line.kind == "microphone" {
                microphone.change(&line);
                continue;
            }
            if line.kind == "transcript" {
                transcripts += 1;
                line.fields.insert("id".into(), transcripts.into());
            }
            steps.push(Step::Event(line));
        }
        steps.extend(microphone.remaining_frames().map(Step::Audio));
        steps
    }

    pub fn expected(&self) -> Vec<Line> {
        self.lines().filter(|line| line.is_expected).collect()
    }

    fn lines(&self) -> impl Iterator<Item = Line> {
        self.script.lines().map(|text| {
            Line::parse(text).unwrap_or_else(|| panic!("{}: cannot read {text:?}", self.name))
        })
    }
}

impl Line {
    fn parse(text: &str) -> Option<Self> {
        let (t, rest) = text.trim().split_once(' ')?;
        let is_expected = rest.starts_with("> ");
        let (mut rest, mut words, mut fields) =
            (rest.trim_start_matches("> "), Vec::new(), Fields::new());
        while !rest.is_empty() {
            let (name, after) = rest.split_at(rest.find([' ', '=']).unwrap_or(rest.len()));
            rest = match after.strip_prefix('=') {
                Some(json) => {
                    let mut values = serde_json::Deserializer::from_str(json).into_iter();
                    fields.insert(name.into(), values.next()?.ok()?);
                    &json[values.byte_offset()..]
                }
                None => {
                    words.push(name.to_owned());
                    after
                }
            }
            .trim_start();
        }
        let kind = (!words.is_empty()).then(|| words.remove(0))?;
        Some(Self { t: t.parse().ok()?, is_expected, kind, words, fields })
    }

    /// Whether an action, as JSON, has everything that this line says.
    pub fn describes(&self, action: &Value) -> bool {
        let same = |a: &Value, b: &Value| a == b || (a.is_number() && a.as_f64() == b.as_f64());
        action["t"] == self.t
            && action["type"] == self.kind
            && self.words.iter().all(|word| action["reason"] == **word || action["kind"] == **word)
            && self.fields.iter().all(|(name, value)| same(value, &action[name]))
    }
}
