use super::fields::{Fields, excerpt, in_log, invalid};
use crate::limits::check_time;
use crate::{Answer, Event, Frame, Result, Samples, Settings, Transcript};

/// A line of a call log after the header: a time, and an event that an engine will take.
#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    t: f64,
    event: Owned,
}

/// An [`Event`] with what it borrows.
#[derive(Debug, Clone, PartialEq)]
enum Owned {
    Plain(Event<'static>),
    AgentText { speech: u64, text: String },
    Transcript { rest: Transcript<'static>, text: String, language: Option<String> },
    Answer { rest: Answer<'static>, probabilities: Vec<f64> },
    Configure(Box<Settings>),
}

impl Entry {
    /// Reads a line. `settings` are those in force before it, which a `configure` line changes.
    pub fn parse(line: &[u8], settings: &Settings) -> Result<Self> {
        let mut fields = Fields::parse(line)?;
        let kind: String = fields.required("type")?;
        let t = fields.required("t")?;
        let entry = Self { t, event: Owned::take(&kind, &mut fields, settings)? };
        fields.finish(&kind)?;
        check_time("t", t).and_then(|()| entry.event().validate(settings)).map_err(in_log)?;
        Ok(entry)
    }

    /// When it happened, on the host's clock.
    pub fn t(&self) -> f64 {
        self.t
    }

    /// What happened. An audio frame comes back as [`Samples::Silence`] of its size.
    pub fn event(&self) -> Event<'_> {
        match &self.event {
            Owned::Plain(event) => *event,
            Owned::AgentText { speech, text } => Event::AgentText { speech: *speech, text },
            Owned::Transcript { rest, text, language } => {
                Event::Transcript(Transcript { text, language: language.as_deref(), ..*rest })
            }
            Owned::Answer { rest, probabilities } => {
                Event::ClassifierResult(Answer { probabilities, ..*rest })
            }
            Owned::Configure(settings) => Event::Configure(settings),
        }
    }
}

impl Owned {
    fn take(kind: &str, fields: &mut Fields, settings: &Settings) -> Result<Self> {
        Ok(match kind {
            "agent_text" => Self::AgentText {
                speech: fields.required("speech")?,
                text: fields.required("text")?,
            },
            "transcript" => Self::Transcript {
                rest: Transcript {
                    end_ms: fields.optional("end_ms")?,
                    ..Transcript::new(fields.required("id")?, "", fields.required("is_final")?)
                },
                text: fields.required("text")?,
                language: fields.optional("language")?,
            },
            "classifier_result" => Self::Answer {
                rest: Answer {
                    request: fields.required("request")?,
                    interruption: fields.optional("interruption")?,
                    probabilities: &[],
                    prediction_ms: fields.optional("prediction_ms")?.unwrap_or(0.0),
                },
                probabilities: fields.optional("probabilities")?.unwrap_or_default(),
            },
            "configure" => {
                let mut settings = Box::new(settings.clone());
                fields.change(&mut settings)?;
                Self::Configure(settings)
            }
            _ => Self::Plain(take_plain(kind, fields)?),
        })
    }
}

fn take_plain(kind: &str, fields: &mut Fields) -> Result<Event<'static>> {
    Ok(match kind {
        "push_audio" => {
            let samples = Samples::Silence(fields.required::<u32>("samples")? as usize);
            let (rate, channels) = (fields.required("rate")?, fields.optional("channels")?);
            Event::PushAudio(Frame::new(samples, rate, channels.unwrap_or(1)).map_err(in_log)?)
        }
        "step_start" => Event::StepStart {
            speech: fields.required("speech")?,
            interruptible: fields.optional("interruptible")?,
        },
        "playout_start" => Event::PlayoutStart {
            speech: fields.required("speech")?,
            interruptible: fields.optional("interruptible")?,
        },
        "playout_end" => Event::PlayoutEnd { speech: fields.required("speech")? },
        "step_end" => Event::StepEnd { speech: fields.required("speech")? },
        "speech_end" => Event::SpeechEnd { speech: fields.required("speech")? },
        "set_interruptible" => Event::SetInterruptible {
            speech: fields.required("speech")?,
            interruptible: fields.required("interruptible")?,
        },
        "user_start" => Event::UserStart { ago_ms: fields.optional("ago_ms")?.unwrap_or(0.0) },
        "voice" => Event::Voice { voiced: fields.required("voiced")? },
        "user_end" => Event::UserEnd { ago_ms: fields.optional("ago_ms")?.unwrap_or(0.0) },
        "turn_pending" => Event::TurnPending,
        "turn_commit" => Event::TurnCommit,
        "turn_decline" => Event::TurnDecline,
        "classifier_up" => Event::ClassifierUp,
        "classifier_down" => Event::ClassifierDown,
        "tick" => Event::Tick,
        "close" => Event::Close,
        _ => return Err(invalid(format_args!("there is no event of type {}", excerpt(kind)))),
    })
}
