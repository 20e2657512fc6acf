//! A story as text for a terminal.

use std::fmt::Display;
use std::io;

use anstyle::{AnsiColor, Style};

use crate::story::{Fate, Figure, Item, Outcome, Step, Summary};
use crate::terminal::{Inert, Terminal, clock, seconds};

pub const BOLD: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

/// A final transcript this soon after a moment is shown with it.
const LATE_TEXT_MS: f64 = 2000.0;

pub fn heading(terminal: &mut Terminal, name: &str, about: &str) -> io::Result<()> {
    terminal.line(format_args!("{}  {}", terminal.paint(BOLD, Inert(name)), Inert(about)))
}

#[derive(Default)]
pub struct Timeline {
    /// The span of the moment just printed, under which its transcript can still go.
    last: Option<(f64, f64)>,
}

impl Timeline {
    pub fn add(&mut self, terminal: &mut Terminal, item: &Item) -> io::Result<()> {
        match item {
            Item::Moment(moment) => {
                let title = terminal.paint(style(moment.outcome), moment.title);
                entry(terminal, moment.from, format_args!("{title}  {}", Inert(&moment.caller)))?;
                for Step { t, act, why, .. } in &moment.steps {
                    step(terminal, t - moment.from, act.name(), why)?;
                    self.last = Some((moment.from, *t));
                }
            }
            Item::Text(text) if text.is_final && text.fate == Fate::Dropped => {
                let from = match self.last.filter(|&(_, to)| text.from <= to + LATE_TEXT_MS) {
                    Some((from, _)) => from,
                    None => {
                        self.last = None;
                        entry(terminal, text.from, "Transcript")?;
                        text.from
                    }
                };
                let why = format!("“{}” {}", Inert(&text.text), text.why);
                step(terminal, text.to - from, "drop", &why)?;
            }
            Item::Note { t, text } => {
                self.last = None;
                entry(terminal, *t, terminal.paint(FAINT, Inert(text)))?;
            }
            _ => {}
        }
        Ok(())
    }
}

fn entry(terminal: &mut Terminal, t: f64, text: impl Display) -> io::Result<()> {
    terminal.line(format!("\n{:>9}  {text}", clock(t)).trim_end())
}

fn step(terminal: &mut Terminal, after_ms: f64, act: &str, why: &str) -> io::Result<()> {
    let after = terminal.paint(FAINT, format_args!("{:>9}", format!("+{}", seconds(after_ms))));
    let act = terminal.paint(BOLD, format_args!("{act:<9}"));
    terminal.line(format_args!("{after}  {act}  {why}"))
}

pub fn summary(terminal: &mut Terminal, summary: &Summary) -> io::Result<()> {
    terminal.line("")?;
    for Figure { label, value, note, outcome } in summary.figures() {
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
