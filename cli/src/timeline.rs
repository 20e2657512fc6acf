//! A story as text for a terminal.

use std::io;

use anstyle::{AnsiColor, Style};

use crate::story::{Act, Figure, Item, Moment, Outcome, Summary};
use crate::terminal::{Inert, Terminal, clock};

pub const BOLD: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

pub fn heading(terminal: &mut Terminal, name: &str, about: &str) -> io::Result<()> {
    terminal.line(format_args!("{}  {}", terminal.paint(BOLD, Inert(name)), Inert(about)))
}

pub fn item(terminal: &mut Terminal, item: &Item) -> io::Result<()> {
    match item {
        Item::Moment(found) => moment(terminal, found),
        Item::Note { t, text } => terminal.line(format_args!(
            "\n{:>9}  {}",
            clock(*t),
            terminal.paint(FAINT, Inert(text))
        )),
        _ => Ok(()),
    }
}

fn moment(terminal: &mut Terminal, moment: &Moment) -> io::Result<()> {
    let title = terminal.paint(style(moment.outcome), moment.title);
    let head = format!("\n{:>9}  {title}  {}", clock(moment.from), Inert(&moment.caller));
    terminal.line(head.trim_end())?;
    for step in &moment.steps {
        let after = format!("+{:.2} s", (step.t - moment.from) / 1000.0);
        let act_style = if step.act == Act::PlayOn { Style::new() } else { BOLD };
        terminal.line(format_args!(
            "{}  {}  {}",
            terminal.paint(FAINT, format_args!("{after:>9}")),
            terminal.paint(act_style, format_args!("{:<9}", step.act.name())),
            step.why
        ))?;
    }
    Ok(())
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
