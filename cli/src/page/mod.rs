//! A call as one web page. Its data is JSON Lines inside the page, written as the call goes by.

mod sound;

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bargein::Frame;
use serde::Serialize;
use serde_json::json;
use tempfile::NamedTempFile;

use self::sound::Sound;
use crate::recording::Recording;
use crate::report::Subject;
use crate::story::{Item, Summary};

const TEMPLATE: &str = include_str!("../../page/page.html");
const STYLE_LINK: &str = r#"<link rel="stylesheet" href="page.css">"#;
const STYLE: &str = include_str!("../../page/page.css");
const DATA_TAG: &str = r#"<script id="call" type="application/jsonl">"#;
const SCRIPT_TAG: &str = r#"<script type="module" src="main.mjs"></script>"#;
/// In the order in which they need each other. See `inline`.
const MODULES: [&str; 7] = [
    include_str!("../../page/call.mjs"),
    include_str!("../../page/view.mjs"),
    include_str!("../../page/player.mjs"),
    include_str!("../../page/pen.mjs"),
    include_str!("../../page/lanes.mjs"),
    include_str!("../../page/list.mjs"),
    include_str!("../../page/main.mjs"),
];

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
        let script = format!("<script type=\"module\">\n{}</script>", MODULES.map(inline).concat());
        self.write(&halves().1.replace(SCRIPT_TAG, &script))?;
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

/// The modules become one, in which their imports are already in scope.
fn inline(module: &str) -> String {
    module.split_inclusive('\n').filter(|line| !line.starts_with("import ")).collect()
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
