//! `bargein replay --set`: the decisions that other settings would change.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use bargein::{Event, Settings};

use crate::flags::Override;
use crate::logged_call::{LoggedCall, Player};
use crate::rerun::{CAVEAT, Rerun};
use crate::story::{Fate, Item, Story, Summary};
use crate::terminal::{Inert, Terminal, clock, count};
use crate::timeline::{BOLD, FAINT};

/// A decision waits for its counterpart in the other run until this many later ones have come.
const WINDOW: usize = 1024;

pub fn list_changes(
    logs: &[PathBuf],
    overrides: &[Override],
    terminal: &mut Terminal,
) -> Result<()> {
    let mut totals = Totals::default();
    for path in logs {
        let mut call = LoggedCall::open(path)?;
        let changed = call.prepare_rerun(overrides)?;
        let logged = &call.log.header.settings;
        let (before, after) = (call.story(logged), call.story(&changed));
        let rerun = Rerun::new(logged, overrides, before, after)?;
        let waiting = BTreeMap::new();
        let totals = &mut totals;
        call.play(&mut Comparison { rerun, waiting, path: Some(path), totals, terminal })?;
    }
    totals.print(logs.len() as u64, overrides, terminal)
}

#[derive(Default)]
struct Totals {
    summaries: [Summary; 2],
    decisions: u64,
    changed: u64,
    changed_calls: u64,
}

impl Totals {
    fn print(&self, calls: u64, overrides: &[Override], terminal: &mut Terminal) -> Result<()> {
        let overrides: Vec<_> = overrides.iter().map(Override::to_string).collect();
        let headline = format!(
            "With {}: {} of {} changed, in {} of {}",
            Inert(overrides.join(", ")),
            self.changed,
            count(self.decisions, "decision"),
            self.changed_calls,
            count(calls, "call"),
        );
        terminal.line(terminal.paint(BOLD, headline))?;
        terminal.line(format_args!("\n{:20}{:>10}{:>10}", "", "before", "after"))?;
        let [before, after] = self.summaries.each_ref().map(Summary::figures);
        for (before, after) in before.iter().zip(after) {
            terminal
                .line(format_args!("{:20}{:>10}{:>10}", before.label, before.value, after.value))?;
        }
        Ok(terminal.line(format_args!("\n{}", terminal.paint(FAINT, CAVEAT)))?)
    }
}

/// What a decision is about. Both runs have the same utterances and transcripts.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Topic {
    microseconds: u64,
    transcript: Option<String>,
}

#[derive(Default)]
struct Decision {
    caller: String,
    /// What each run made of it.
    results: [Vec<String>; 2],
}

struct Comparison<'a> {
    rerun: Rerun<'a, Story, Story>,
    waiting: BTreeMap<Topic, Decision>,
    /// The log's path, until it has been printed above the first change.
    path: Option<&'a Path>,
    totals: &'a mut Totals,
    terminal: &'a mut Terminal,
}

impl Comparison<'_> {
    fn compare_all_but(&mut self, newest: usize) -> Result<()> {
        for (run, story) in <[_; 2]>::from(self.rerun.listeners()).into_iter().enumerate() {
            for item in story.take() {
                let (t, transcript, caller, result) = match item {
                    Item::Moment(moment) => {
                        self.totals.summaries[run].add(&moment);
                        let result = moment.result();
                        (moment.onset, None, moment.caller, result)
                    }
                    Item::Text(text) if text.is_final => {
                        let caller = format!("transcript “{}”", text.text);
                        let result = match text.fate {
                            Fate::Held => "held",
                            Fate::Released => "released",
                            Fate::Dropped => "dropped",
                        };
                        (text.from, Some(text.text), caller, result.into())
                    }
                    _ => continue,
                };
                let topic = Topic { microseconds: (t * 1000.0) as u64, transcript };
                let decision = self.waiting.entry(topic).or_default();
                decision.results[run].push(result);
                // The run that stops the agent sooner has heard less.
                let fullness = |caller: &str| (caller.starts_with('“'), caller.len());
                if fullness(&caller) > fullness(&decision.caller) {
                    decision.caller = caller;
                }
            }
        }
        while self.waiting.len() > newest
            && let Some((topic, decision)) = self.waiting.pop_first()
        {
            self.report(&topic, &decision)?;
        }
        Ok(())
    }

    fn report(&mut self, topic: &Topic, decision: &Decision) -> Result<()> {
        self.totals.decisions += 1;
        if decision.results[0] == decision.results[1] {
            return Ok(());
        }
        self.totals.changed += 1;
        let terminal = &mut *self.terminal;
        if let Some(path) = self.path.take() {
            self.totals.changed_calls += 1;
            terminal.line(terminal.paint(BOLD, Inert(path.display())))?;
        }
        let time = clock(topic.microseconds as f64 / 1000.0);
        terminal.line(format!("{time:>9}  {}", Inert(&decision.caller)).trim_end())?;
        for (label, results) in ["before", "after"].iter().zip(&decision.results) {
            let label = terminal.paint(FAINT, format_args!("{label:>9}"));
            let results = if results.is_empty() { "no action".into() } else { results.join("; ") };
            terminal.line(format_args!("{label}  {results}"))?;
        }
        Ok(())
    }
}

impl Player for Comparison<'_> {
    fn logged_settings(&self) -> &Settings {
        self.rerun.logged_settings()
    }

    fn send(&mut self, t: f64, event: Event) -> Result<()> {
        self.rerun.send(t, event)?;
        self.compare_all_but(WINDOW)
    }

    fn run_out(&mut self) -> Result<()> {
        self.rerun.run_out()?;
        <[_; 2]>::from(self.rerun.listeners()).into_iter().for_each(Story::finish);
        self.compare_all_but(0)?;
        if self.path.is_none() {
            self.terminal.line("")?;
        }
        Ok(())
    }
}
