//! A story as text for a terminal.

use std::fmt::Display;
use std::io;
use std::ops::RangeInclusive;

use anstyle::{AnsiColor, Style};
use bargein::Reason;

use crate::story::{Fate, Figure, Item, Outcome, Step, Text, quote};
use crate::terminal::{Inert, Terminal, clock, seconds};

pub const BOLD: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

pub fn heading(terminal: &mut Terminal, name: &str, about: &str) -> io::Result<()> {
    terminal.line(format_args!("{}  {}", terminal.paint(BOLD, Inert(name)), Inert(about)))
}

#[derive(Default)]
pub struct Timeline {
    /// The time and the utterances of the entry just printed, under which their text can still go.
    last: Option<(f64, RangeInclusive<u64>)>,
}

impl Timeline {
    pub fn add(&mut self, terminal: &mut Terminal, item: &Item) -> io::Result<()> {
        match item {
            Item::Moment(moment) => {
                let title = terminal.paint(style(moment.outcome), moment.title);
                entry(terminal, moment.from, format_args!("{title}  {}", Inert(&moment.caller)))?;
                let mut steps: Vec<_> = moment.ducks.iter().chain(&moment.steps).collect();
                steps.sort_by(|a, b| a.t.total_cmp(&b.t));
                for Step { t, act, why, .. } in steps {
                    step(terminal, t - moment.from, act.name(), why)?;
                }
                self.last = moment.utterances.clone().map(|utterances| (moment.from, utterances));
            }
            Item::Text(text) if is_noteworthy(text) => self.add_text(terminal, text)?,
            Item::Rewind { t, utterance, why, .. } => {
                let from = self.entry_for(terminal, *utterance, *t, "Rewind")?;
                step(terminal, t - from, "rewind", why)?;
            }
            Item::Note { t, text } => {
                self.last = None;
                entry(terminal, *t, terminal.paint(FAINT, Inert(text)))?;
            }
            _ => {}
        }
        Ok(())
    }

    /// When the entry just printed began, if it is this utterance's. Otherwise it prints a new one.
    fn entry_for(
        &mut self,
        terminal: &mut Terminal,
        utterance: Option<u64>,
        t: f64,
        title: &str,
    ) -> io::Result<f64> {
        match (&self.last, utterance) {
            (Some((from, utterances)), Some(number)) if utterances.contains(&number) => Ok(*from),
            _ => {
                self.last = utterance.map(|number| (t, number..=number));
                entry(terminal, t, title).map(|()| t)
            }
        }
    }

    fn add_text(&mut self, terminal: &mut Terminal, text: &Text) -> io::Result<()> {
        let from = self.entry_for(terminal, text.utterance, text.from, "Transcript")?;
        let act = if text.fate == Fate::Dropped { "drop" } else { "release" };
        let why = format!("{} {}", quote(&text.text, &text.details), text.why);
        step(terminal, text.to - from, act, &why)
    }
}

/// Words that were not passed on, or that waited while the agent played on.
fn is_noteworthy(text: &Text) -> bool {
    text.is_final && !matches!(text.reason, None | Some(Reason::NoSpeech | Reason::Interrupted))
}

fn entry(terminal: &mut Terminal, t: f64, text: impl Display) -> io::Result<()> {
    terminal.line(format!("\n{:>9}  {text}", clock(t)).trim_end())
}

fn step(terminal: &mut Terminal, after_ms: f64, act: &str, why: &str) -> io::Result<()> {
    let after = terminal.paint(FAINT, format_args!("{:>9}", format!("+{}", seconds(after_ms))));
    let act = terminal.paint(BOLD, format_args!("{act:<9}"));
    terminal.line(format_args!("{after}  {act}  {}", Inert(why)))
}

pub fn figures(
    terminal: &mut Terminal,
    figures: impl IntoIterator<Item = Figure>,
) -> io::Result<()> {
    terminal.line("")?;
    for Figure { label, value, note, outcome } in figures {
        let label = terminal.paint(outcome.map_or(BOLD, style), format_args!("{label:<20}"));
        let note = if note.is_empty() { note } else { terminal.paint(FAINT, note) };
        terminal.line(format!("{label}{value:>8}  {note}").trim_end())?;
    }
    Ok(())
}

fn style(outcome: Outcome) -> Style {
    match outcome {
        Outcome::Interruption => AnsiColor::Red.on_default().bold(),
        Outcome::FalseInterruption => AnsiColor::Yellow.on_default().bold(),
        Outcome::Backchannel => AnsiColor::Green.on_default().bold(),
        _ => BOLD,
    }
}
