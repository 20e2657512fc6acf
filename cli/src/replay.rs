//! `bargein replay`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use bargein::{SettingValue, Settings};

use crate::compare;
use crate::driver::Driver;
use crate::flags::Override;
use crate::logged_call::LoggedCall;
use crate::report::{Output, Report, Subject};
use crate::rerun::{self, Rerun};
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub struct Replay {
    /// Call logs
    #[arg(value_name = "LOG", required = true)]
    logs: Vec<PathBuf>,
    /// Rerun with this setting, and list the decisions that change. Give it once for each setting
    #[arg(long = "set", value_name = "NAME=VALUE")]
    overrides: Vec<Override>,
    #[command(flatten)]
    output: Output,
}

impl Replay {
    pub fn run(self, terminal: &mut Terminal) -> Result<()> {
        let has_page = self.output.html.is_some();
        ensure!(!has_page || self.logs.len() == 1, "--html shows one call: give it one log");
        if !(self.overrides.is_empty() || self.output.json || has_page) {
            return compare::list_changes(&self.logs, &self.overrides, terminal);
        }
        for (index, path) in self.logs.iter().enumerate() {
            if index > 0 && !self.output.json {
                terminal.line("")?;
            }
            self.show(path, terminal)?;
        }
        Ok(())
    }

    fn show(&self, path: &Path, terminal: &mut Terminal) -> Result<()> {
        let mut call = LoggedCall::open(path)?;
        let logged = call.log.header.settings.clone();
        let settings = call.settings_with(&self.overrides)?;
        let is_rerun = !self.overrides.is_empty();
        let subject = Subject {
            name: path.display().to_string(),
            about: describe(&settings),
            caveat: is_rerun.then_some(rerun::CAVEAT),
        };
        let mut report = Report::new(terminal, &self.output, subject, call.story(&settings))?;
        if self.logs.len() > 1 {
            report.name_log();
        }
        if let Some(page) = &mut report.page
            && let Some(mut recording) = call.open_for_listening()
        {
            page.add_recording(&mut recording)?;
        }
        if is_rerun {
            let mut rerun = Rerun::new(&logged, &self.overrides, (), report)?;
            call.play(&mut rerun)?;
            return rerun.into_listeners().1.finish();
        }
        let mut driver = Driver::new(settings, report)?;
        call.play(&mut driver)?;
        driver.listener.finish()
    }
}

/// The settings that are not the defaults.
fn describe(settings: &Settings) -> String {
    let show = |(name, value)| match value {
        SettingValue::List(list) => format!("{name}=({} listed)", list.len()),
        SettingValue::Text(text) => format!("{name}={text}"),
        value => format!("{name}={value}"),
    };
    let changes: Vec<_> = settings.changes_from(&Settings::default()).map(show).collect();
    if changes.is_empty() { "default settings".into() } else { changes.join(", ") }
}
