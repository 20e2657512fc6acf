//! The `bargein` command.

mod analyze;
mod compare;
mod driver;
mod flags;
mod json_lines;
mod log_file;
mod logged_call;
mod page;
mod recording;
mod replay;
mod report;
mod rerun;
mod score;
mod story;
mod terminal;
mod timeline;

use std::io;
use std::process::ExitCode;

use anstyle::AnsiColor;
use clap::Parser;

use crate::terminal::{Terminal, complain};

/// Shows when a caller is interrupting a voice agent, what the agent does about it, and why.
#[derive(Parser)]
#[command(name = "bargein", version, max_term_width = 100)]
enum Command {
    /// Find the overlaps in a call recording, and what the engine would do about each
    Analyze(analyze::Analyze),
    /// Replay call logs, as they were or under other settings
    Replay(replay::Replay),
    /// Measure the engine on labelled overlaps, beside the rules of other frameworks
    Score(score::Score),
}

fn main() -> ExitCode {
    let command = Command::parse();
    let mut terminal = Terminal::new();
    let outcome = match command {
        Command::Analyze(analyze) => analyze.run(&mut terminal),
        Command::Replay(replay) => replay.run(&mut terminal),
        Command::Score(score) => score.run(&mut terminal),
    };
    let flushed = terminal.finish();
    match outcome.and_then(|()| Ok(flushed?)) {
        Err(error) if !is_closed_pipe(&error) => {
            complain(AnsiColor::Red, "error", format_args!("{error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
