//! A call as one web page. Its data is JSON Lines inside the page, written as the call goes by.

mod sound;

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bargein::Frame;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use self::sound::Sound;
use crate::recording::Recording;
use crate::report::Subject;
use crate::story::{Item, Summary};

const TEMPLATE: &str = include_str!("../../page/page.html");
const STYLE_LINK: &str = r#"<link rel="stylesheet" href="page.css">"#;
const STYLE: &str = include_str!("../../page/page.css");
const DATA_TAG: &str = r#"<script id="call" type="application/jsonl">"#;
const IMPORT_MAP_TAG: &str = r#"<script type="importmap">"#;

macro_rules! modules {
    ($($name:literal),+) => {
        &[$((concat!("page/", $name), include_str!(concat!("../../page/", $name)))),+]
    };
}

/// The name that each module is imported by, and its source.
const MODULES: &[(&str, &str)] =
    modules!["call.mjs", "lanes.mjs", "list.mjs", "main.mjs", "pen.mjs", "player.mjs", "view.mjs"];

pub struct Page {
    /// Only its owner can read it, and it takes the page's place once it is whole.
    draft: BufWriter<NamedTempFile>,
    path: PathBuf,
    sound: Sound,
}

impl Page {
    pub fn create(path: &Path, subject: &Subject) -> Result<Self> {
        let folder = path.parent().unwrap_or(Path::new(""));
        let draft =
            NamedTempFile::new_in(folder).map_err(|error| std::io::Error::from(error.kind()));
        let draft = BufWriter::new(draft.with_context(|| cannot_write(path))?);
        let mut page = Self { draft, path: path.into(), sound: Sound::default() };
        page.write(&halves().0.replace(STYLE_LINK, &format!("<style>\n{STYLE}</style>")))?;
        page.data(&json!({ "item": "subject", "subject": subject }))?;
        Ok(page)
    }

    pub fn add(&mut self, item: &Item) -> Result<()> {
        self.data(item)
    }

    /// Adds the next stretch of audio. The two frames are of one length.
    pub fn add_sound(&mut self, caller: &Frame, agent: Option<&Frame>) -> Result<()> {
        self.sound.push(caller, agent).map_or(Ok(()), |chunk| self.data(&chunk))
    }

    /// Adds all of a recording of the caller.
    pub fn add_recording(&mut self, recording: &mut Recording) -> Result<()> {
        while let Some(piece) = recording.next_until(f64::INFINITY)? {
            self.add_sound(&piece.frame, None)?;
        }
        Ok(())
    }

    pub fn finish(mut self, length_ms: f64, summary: &Summary) -> Result<PathBuf> {
        if let Some(chunk) = self.sound.take_chunk() {
            self.data(&chunk)?;
        }
        self.data(
            &json!({ "item": "summary", "length": length_ms, "figures": summary.figures() }),
        )?;
        let filled = format!("{IMPORT_MAP_TAG}{}", import_map());
        self.write(&halves().1.replace(IMPORT_MAP_TAG, &filled))?;
        let draft = self.draft.into_inner().map_err(|error| error.into_error());
        let saved = draft.and_then(|draft| Ok(draft.persist(&self.path)?));
        saved.with_context(|| cannot_write(&self.path))?;
        Ok(self.path)
    }

    fn data(&mut self, value: &impl Serialize) -> Result<()> {
        // In JSON a `<` can only be inside a string. With none left, no text can end the element.
        self.write(&(serde_json::to_string(value)?.replace('<', r"\u003c") + "\n"))
    }

    fn write(&mut self, text: &str) -> Result<()> {
        self.draft.write_all(text.as_bytes()).with_context(|| cannot_write(&self.path))
    }
}

/// The template before and after the place of the data.
fn halves() -> (&'static str, &'static str) {
    let at = TEMPLATE.find(DATA_TAG).expect("the template has a place for the data");
    TEMPLATE.split_at(at + DATA_TAG.len())
}

/// Holds each module in a `data:` URL, so that the page is one file and the browser does the linking.
fn import_map() -> Value {
    let url = |source| format!("data:text/javascript;base64,{}", BASE64_STANDARD.encode(source));
    let imports = MODULES.iter().map(|&(name, source)| (name, url(source)));
    json!({ "imports": Value::from_iter(imports) })
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
