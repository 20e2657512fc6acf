//! `bargein analyze`.

mod stand_in;

use std::collections::VecDeque;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use bargein::audio::Vad;
use bargein::{Event, Frame, Samples, Settings, VadSource};

use self::stand_in::StandIn;
use crate::flags::{Defaults, SettingFlags};
use crate::recording::Recording;
use crate::report::{Output, Report, Subject};
use crate::story::Story;
use crate::terminal::{Terminal, warn};

/// A silence shorter than this lies inside one turn of the agent's.
const AGENT_GAP_MS: f64 = 1000.0;
/// The agent's channel is read this far ahead, so that each of its turns ends at its last sound.
const LOOK_AHEAD_MS: f64 = AGENT_GAP_MS + 500.0;

const CAVEAT: &str = "A recording has no transcripts, so sounds are judged by their length alone.\n\
                      The recorded agent does not obey: these are the actions that it would get.";

#[derive(clap::Args)]
pub struct Analyze {
    /// A WAV, FLAC, MP3 or Ogg Vorbis file with the caller on one channel and the agent on the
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
        let mut recording = Recording::open(&self.recording)?;
        let (name, rate) = (self.recording.display().to_string(), recording.rate());
        let channels = recording.channels();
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
        let mut agent = AgentTurns::default();
        if channels == 1 {
            agent.edges.push_back((0.0, true));
        }
        let mut delayed = VecDeque::new();
        let mut channels_differ = channels == 1;
        while let Some(piece) = recording.next_until(f64::INFINITY)? {
            let channel = |index| piece.samples.iter().skip(index).step_by(channels).copied();
            let of_caller: Vec<i16> = channel(caller).collect();
            let of_agent: Option<Vec<i16>> = (channels == 2).then(|| channel(1 - caller).collect());
            let caller_frame = mono(&of_caller, rate)?;
            let agent_frame = of_agent.as_ref().map(|samples| mono(samples, rate)).transpose()?;
            if let Some(frame) = &agent_frame {
                agent.listen(piece.end_ms, frame);
                channels_differ |= *frame != caller_frame;
            }
            if let Some(page) = &mut host.report().page {
                page.add_sound(&caller_frame, agent_frame.as_ref())?;
            }
            delayed.push_back((piece.end_ms, of_caller));
            if let Some((t, samples)) =
                delayed.pop_front_if(|(t, _)| *t + LOOK_AHEAD_MS <= piece.end_ms)
            {
                agent.tell_until(t, &mut host)?;
                host.hear(t, mono(&samples, rate)?)?;
                progress.set_position(t as u64);
            }
        }
        agent.end_turn_by(f64::INFINITY);
        for (t, samples) in delayed {
            agent.tell_until(t, &mut host)?;
            host.hear(t, mono(&samples, rate)?)?;
        }
        progress.finish_and_clear();
        if channels == 2 && !agent.has_spoken {
            warn(format_args!("{name}: there is no speech on the agent's channel; see --caller"));
        } else if !channels_differ {
            warn(format_args!("{name}: both channels are the same, so the voices are not apart"));
        }
        host.finish()
    }
}

fn mono(samples: &[i16], rate: u32) -> bargein::Result<Frame<'_>> {
    Frame::new(Samples::S16(samples), rate, 1)
}

/// Finds where the recorded agent's turns begin and end.
#[derive(Default)]
struct AgentTurns {
    vad: Vad,
    is_in_turn: bool,
    quiet_since: Option<f64>,
    has_spoken: bool,
    /// When the agent starts and stops talking.
    edges: VecDeque<(f64, bool)>,
}

impl AgentTurns {
    fn listen(&mut self, t: f64, frame: &Frame) {
        self.vad.push(frame, |lag_ms, event| match event {
            Event::UserStart { ago_ms } => {
                if !self.is_in_turn {
                    self.edges.push_back(((t - lag_ms - ago_ms).max(0.0), true));
                }
                (self.is_in_turn, self.has_spoken, self.quiet_since) = (true, true, None);
            }
            Event::UserEnd { ago_ms } => self.quiet_since = Some(t - lag_ms - ago_ms),
            _ => {}
        });
        self.end_turn_by(t);
    }

    fn end_turn_by(&mut self, t: f64) {
        if let Some(last_sound) = self.quiet_since.take_if(|since| *since + AGENT_GAP_MS <= t) {
            self.edges.push_back((last_sound, false));
            self.is_in_turn = false;
        }
    }

    fn tell_until(&mut self, t: f64, host: &mut StandIn) -> Result<()> {
        while let Some((at, is_talking)) = self.edges.pop_front_if(|(at, _)| *at <= t) {
            host.agent_turn(at, is_talking)?;
        }
        Ok(())
    }
}
