use serde::{Serialize, Serializer};

use super::{FORMAT, Header};
use crate::limits::MAX_EXACT;
use crate::{Answer, Event, SettingValue, Settings, Transcript};

/// Writes one call's log into the caller's buffer, a line at a time.
///
/// Numbers read back exactly. A field that has its default is left out.
#[derive(Debug)]
pub struct Writer {
    /// The settings in force, so that a `configure` line holds only what changes.
    settings: Settings,
}

impl Writer {
    /// Starts a log by appending its header. That names every setting, so that the log does not
    /// depend on one release's defaults.
    pub fn new(header: &Header, out: &mut Vec<u8>) -> Self {
        let Header { settings, audio, playback, recorded_by } = header;
        let mut line = Line::start(out, "bargein", FORMAT);
        line.some("recorded_by", recorded_by.as_ref())
            .some("audio", audio.as_ref())
            .some("playback", playback.as_ref())
            .field("config", Config(settings));
        line.end();
        Self { settings: settings.clone() }
    }

    /// Appends an event that an engine has taken. Of an audio frame it keeps only the size, which
    /// is all that a decision depends on.
    pub fn write(&mut self, t: f64, event: &Event, out: &mut Vec<u8>) {
        let mut line = Line::start(out, "t", Number(t));
        let nonzero = |ms: f64| (ms.to_bits() != 0).then_some(Number(ms));
        match *event {
            Event::PushAudio(frame) => line
                .kind("push_audio")
                .field("samples", frame.len() * frame.channels() as usize)
                .field("rate", frame.rate())
                .some("channels", Some(frame.channels()).filter(|&channels| channels != 1)),
            Event::StepStart { speech, interruptible } => {
                line.kind("step_start").field("speech", speech).some("interruptible", interruptible)
            }
            Event::PlayoutStart { speech, interruptible } => line
                .kind("playout_start")
                .field("speech", speech)
                .some("interruptible", interruptible),
            Event::PlayoutEnd { speech } => line.kind("playout_end").field("speech", speech),
            Event::StepEnd { speech } => line.kind("step_end").field("speech", speech),
            Event::SpeechEnd { speech } => line.kind("speech_end").field("speech", speech),
            Event::SetInterruptible { speech, interruptible } => line
                .kind("set_interruptible")
                .field("speech", speech)
                .field("interruptible", interruptible),
            Event::AgentText { speech, text } => {
                line.kind("agent_text").field("speech", speech).field("text", text)
            }
            Event::UserStart { ago_ms } => line.kind("user_start").some("ago_ms", nonzero(ago_ms)),
            Event::Voice { voiced } => line.kind("voice").field("voiced", voiced),
            Event::UserEnd { ago_ms } => line.kind("user_end").some("ago_ms", nonzero(ago_ms)),
            Event::Transcript(Transcript { id, text, is_final, end_ms, language }) => line
                .kind("transcript")
                .field("id", id)
                .field("text", text)
                .field("is_final", is_final)
                .some("end_ms", end_ms.map(Number))
                .some("language", language),
            Event::TurnPending => line.kind("turn_pending"),
            Event::TurnCommit => line.kind("turn_commit"),
            Event::TurnDecline => line.kind("turn_decline"),
            Event::ClassifierUp => line.kind("classifier_up"),
            Event::ClassifierDown => line.kind("classifier_down"),
            Event::ClassifierResult(answer) => {
                let Answer { request, interruption, probabilities, prediction_ms } = answer;
                line.kind("classifier_result")
                    .field("request", request)
                    .some("interruption", interruption)
                    .some("probabilities", Some(probabilities).filter(|all| !all.is_empty()))
                    .some("prediction_ms", nonzero(prediction_ms))
            }
            Event::Configure(settings) => {
                let before = std::mem::replace(&mut self.settings, settings.clone());
                let add = |line, (name, value)| Line::field(line, name, Setting(value));
                settings.changes_from(&before).fold(line.kind("configure"), add)
            }
            Event::Tick => line.kind("tick"),
            Event::Close => line.kind("close"),
        };
        line.end();
    }
}

/// A JSON object on one line. Names are the format's own, and need no escapes.
struct Line<'a>(&'a mut Vec<u8>);

impl<'a> Line<'a> {
    fn start(out: &'a mut Vec<u8>, name: &str, value: impl Serialize) -> Self {
        let mut line = Self(out);
        line.put(b'{', name, value);
        line
    }

    fn kind(&mut self, kind: &str) -> &mut Self {
        self.field("type", kind)
    }

    fn field(&mut self, name: &str, value: impl Serialize) -> &mut Self {
        self.put(b',', name, value);
        self
    }

    fn some(&mut self, name: &str, value: Option<impl Serialize>) -> &mut Self {
        match value {
            Some(value) => self.field(name, value),
            None => self,
        }
    }

    fn end(self) {
        self.0.extend_from_slice(b"}\n");
    }

    fn put(&mut self, opener: u8, name: &str, value: impl Serialize) {
        for part in [&[opener, b'"'], name.as_bytes(), b"\":"] {
            self.0.extend_from_slice(part);
        }
        serde_json::to_writer(&mut *self.0, &value).expect("plain values always serialise");
    }
}

/// Written with no `.0` if it is whole.
struct Number(f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 as u64 {
            whole @ ..MAX_EXACT if (whole as f64).to_bits() == self.0.to_bits() => {
                serializer.serialize_u64(whole)
            }
            _ => serializer.serialize_f64(self.0),
        }
    }
}

struct Setting(SettingValue);

impl Serialize for Setting {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            SettingValue::Number(number) => Number(number).serialize(serializer),
            ref other => other.serialize(serializer),
        }
    }
}

struct Config<'a>(&'a Settings);

impl Serialize for Config<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let named = |name| Some((name, Setting(self.0.get(name).ok()?)));
        serializer.collect_map(Settings::ALL.iter().filter_map(|info| named(info.name)))
    }
}
