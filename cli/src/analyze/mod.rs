//! `bargein analyze`.

mod agent_turns;
mod stand_in;

use std::collections::VecDeque;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use bargein::{Frame, Samples, Settings, VadSource};
use indicatif::ProgressBar;

use self::agent_turns::{AgentTurns, LOOK_AHEAD_MS};
use self::stand_in::StandIn;
use crate::flags::{Defaults, SettingFlags};
use crate::recording::Recording;
use crate::report::{Output, Report, Subject};
use crate::story::Story;
use crate::terminal::{Terminal, warn};

const CAVEAT: &str = "A recording has no transcripts, so sounds are judged by their length alone.\n\
                      The recorded agent does not obey: these are the actions that it would get.";

#[derive(clap::Args)]
pub struct Analyze {
    /// A WAV, FLAC, MP3 or Ogg file with the caller on one channel and the agent on the
    /// other. A mono file is a caller over an agent that never stops
    recording: PathBuf,
    /// The caller's channel
    #[arg(long, value_name = "CHANNEL", default_value = "left")]
    caller: Channel,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    flags: SettingFlags<Self>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Channel {
    Left,
    Right,
}

impl Defaults for Analyze {
    fn settings() -> Settings {
        let mut settings = Settings::default();
        (settings.vad, settings.has_stt) = (VadSource::Builtin, false);
        settings
    }
}

impl Analyze {
    pub fn run(self, terminal: &mut Terminal) -> Result<()> {
        let settings = self.flags.settings()?;
        ensure!(
            settings.vad == VadSource::Builtin,
            "a recording has no host, so --vad must be builtin"
        );
        for (name, _) in settings.changes_from(&Self::settings()) {
            if matches!(
                name,
                "language"
                    | "languages"
                    | "echo_guard"
                    | "has_interims"
                    | "stop_words_only"
                    | "min_confidence"
                    | "other_speakers"
            ) || name.ends_with("words")
                || name.ends_with("acknowledgements")
            {
                warn(format_args!("{name} is about words, and a recording has no transcripts"));
            }
        }
        let mut recording = Recording::open(&self.recording)?;
        let (name, channels) = (self.recording.display().to_string(), recording.channels());
        ensure!(
            channels <= 2,
            "{name}: it has {channels} channels; keep the caller's and the agent's"
        );
        let (caller, about) = match (channels, self.caller) {
            (1, _) => (0, "one channel: a caller over an agent that never stops"),
            (_, Channel::Left) => (0, "caller on the left, agent on the right"),
            (_, Channel::Right) => (1, "caller on the right, agent on the left"),
        };

        let progress = terminal.start_progress(recording.stated_ms().map(|ms| ms as u64));
        let subject = Subject { name: name.clone(), about: about.into(), caveat: Some(CAVEAT) };
        let story = Story::new(settings.clone(), Some(0.0));
        let mut host =
            StandIn::new(settings, Report::new(terminal, &self.output, subject, story)?)?;
        let doubt = play(&mut recording, caller, &mut host, &progress)?;
        progress.finish_and_clear();
        ensure!(doubt != Some(Doubt::Empty), "{name}: it holds no audio, or its header says so");
        host.finish()?;
        match doubt {
            Some(Doubt::SilentAgent) => {
                warn(format_args!(
                    "{name}: there is no speech on the agent's channel; see --caller"
                ));
            }
            Some(Doubt::SameChannels) => {
                warn(format_args!(
                    "{name}: both channels hold the same sound, so all of it overlaps"
                ));
            }
            _ => {}
        }
        Ok(())
    }
}

/// A sign that the recording is not what the user takes it for.
#[derive(PartialEq)]
enum Doubt {
    Empty,
    SilentAgent,
    SameChannels,
}

fn play(
    recording: &mut Recording,
    caller: usize,
    host: &mut StandIn,
    progress: &ProgressBar,
) -> Result<Option<Doubt>> {
    let (rate, channels) = (recording.rate(), recording.channels());
    let mut agent = if channels == 1 { AgentTurns::endless() } else { AgentTurns::default() };
    let mut delayed = VecDeque::new();
    let (mut level, mut difference) = (0_u64, 0_u64);
    while let Some(piece) = recording.next_until(f64::INFINITY)? {
        let channel = |index| piece.samples.iter().skip(index).step_by(channels).copied();
        let of_caller: Vec<i16> = channel(caller).collect();
        let of_agent: Option<Vec<i16>> = (channels == 2).then(|| channel(1 - caller).collect());
        let agent_frame = of_agent.as_ref().map(|samples| mono(samples, rate)).transpose()?;
        if let Some(frame) = &agent_frame {
            agent.listen(piece.end_ms, frame);
        }
        for (one, other) in of_caller.iter().zip(of_agent.iter().flatten()) {
            level += u64::from(one.unsigned_abs());
            difference += u64::from(one.abs_diff(*other));
        }
        if let Some(page) = &mut host.report.page {
            page.add_sound(&mono(&of_caller, rate)?, agent_frame.as_ref())?;
        }
        delayed.push_back((piece.end_ms, of_caller));
        if let Some((t, samples)) =
            delayed.pop_front_if(|(t, _)| *t + LOOK_AHEAD_MS <= piece.end_ms)
        {
            agent.tell_until(t, host)?;
            host.hear(t, mono(&samples, rate)?)?;
            progress.set_position(t as u64);
        }
    }
    agent.end_turn_by(f64::INFINITY);
    for (t, samples) in &delayed {
        agent.tell_until(*t, host)?;
        host.hear(*t, mono(samples, rate)?)?;
    }
    let doubts = [
        (delayed.is_empty(), Doubt::Empty),
        (!agent.has_spoken, Doubt::SilentAgent),
        (difference < level / 10, Doubt::SameChannels),
    ];
    Ok(doubts.into_iter().find_map(|(applies, doubt)| applies.then_some(doubt)))
}

fn mono(samples: &[i16], rate: u32) -> bargein::Result<Frame<'_>> {
    Frame::new(Samples::S16(samples), rate, 1)
}
