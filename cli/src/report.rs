//! Where a call's outcome goes: a timeline or JSON on the terminal, and a page.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use bargein::{Action, Event};
use serde::Serialize;

use crate::driver::Listener;
use crate::page::Page;
use crate::story::{Item, Story, Summary};
use crate::terminal::{Inert, Terminal};
use crate::timeline::{self, Timeline};

#[derive(clap::Args)]
pub struct Output {
    /// Print the engine's actions, one JSON object a line
    #[arg(long)]
    pub json: bool,
    /// Also write the call as one web page that works offline
    #[arg(long, value_name = "FILE", value_parser = page_path)]
    pub html: Option<PathBuf>,
}

/// With its value forgotten, `--html` would otherwise take a log for the file to overwrite.
fn page_path(text: &str) -> Result<PathBuf> {
    let name = text.to_lowercase();
    ensure!(name.ends_with(".html") || name.ends_with(".htm"), "the name must end in .html");
    Ok(text.into())
}

/// What a report says before the call begins.
#[derive(Serialize)]
pub struct Subject {
    pub name: String,
    pub about: String,
    /// What the reader must know to read it rightly.
    pub caveat: Option<&'static str>,
}

pub struct Report<'a> {
    pub story: Story,
    pub page: Option<Page>,
    terminal: &'a mut Terminal,
    /// None if the terminal gets JSON.
    timeline: Option<Timeline>,
    subject: Subject,
    names_log: bool,
    summary: Summary,
}

impl<'a> Report<'a> {
    pub fn new(
        terminal: &'a mut Terminal,
        output: &Output,
        subject: Subject,
        story: Story,
    ) -> Result<Self> {
        let page = output.html.as_deref().map(|path| Page::create(path, &subject)).transpose()?;
        if page.is_some() {
            terminal.outlive_reader();
        }
        if !output.json {
            timeline::heading(terminal, &subject.name, &subject.about)?;
        }
        let (timeline, summary) = ((!output.json).then(Timeline::default), Summary::default());
        Ok(Self { story, page, terminal, timeline, subject, names_log: false, summary })
    }

    /// Makes each line of JSON say which log it is from.
    pub fn name_log(&mut self) {
        self.names_log = true;
    }

    pub fn finish(mut self) -> Result<()> {
        self.story.finish();
        self.settle()?;
        let page = self.page.map(|page| page.finish(self.story.length_ms(), &self.summary));
        let page = page.transpose()?;
        if self.timeline.is_none() {
            return Ok(());
        }
        timeline::summary(self.terminal, &self.summary)?;
        if let Some(caveat) = self.subject.caveat {
            self.terminal
                .line(format_args!("\n{}", self.terminal.paint(timeline::FAINT, caveat)))?;
        }
        if let Some(path) = page {
            self.terminal.line(format_args!("\nWrote {}", Inert(path.display())))?;
        }
        Ok(())
    }
}

#[derive(Serialize)]
struct JsonLine<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    log: Option<String>,
    #[serde(flatten)]
    action: &'a Action<'a>,
}

impl Listener for Report<'_> {
    fn event(&mut self, t: f64, event: &Event) {
        self.story.event(t, event);
    }

    fn action(&mut self, action: &Action) -> Result<()> {
        if self.timeline.is_none() {
            let log = self.names_log.then(|| Inert(&self.subject.name).to_string());
            self.terminal.line(serde_json::to_string(&JsonLine { log, action })?)?;
        }
        self.story.action(action)
    }

    fn settle(&mut self) -> Result<()> {
        self.story.settle()?;
        for item in self.story.take() {
            if let Item::Moment(moment) = &item {
                self.summary.add(moment);
            }
            if let Some(timeline) = &mut self.timeline {
                timeline.add(self.terminal, &item)?;
            }
            if let Some(page) = &mut self.page {
                page.add(&item)?;
            }
        }
        Ok(())
    }
}
