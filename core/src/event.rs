use crate::limits::{
    MAX_PHRASE_BYTES, MAX_PROBABILITIES, MAX_TEXT_BYTES, check_id, check_size, check_time,
};
use crate::{Error, Frame, Result, Settings};

/// Something that happened on the call.
///
/// A *speech* is one agent turn, numbered by the host in rising order. It has one or more *steps*
/// (a reply, a tool call, the tool's reply), each audible or silent. A start with a higher number
/// ends the current speech; any other event that is not about the current speech is ignored.
///
/// An *utterance* is one stretch of the caller's speech, as a voice activity detector reports it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Event<'a> {
    /// A step is being prepared; nothing of it is audible yet. With no `interruptible`, a new
    /// speech is interruptible and a current one stays as it was.
    StepStart { speech: u64, interruptible: Option<bool> },
    /// The caller hears the agent. It lifts no pause, and is not needed after an audible resume.
    PlayoutStart { speech: u64, interruptible: Option<bool> },
    /// This stretch of sound is over. Not sent for a pause.
    PlayoutEnd { speech: u64 },
    /// Nothing more of this step will play. Another step may follow.
    StepEnd { speech: u64 },
    /// The turn is over, however it ended.
    SpeechEnd { speech: u64 },
    /// The speech may, or may no longer, be interrupted.
    SetInterruptible { speech: u64, interruptible: bool },
    /// More of what the agent is saying, for the echo guard. A piece may end in mid-word.
    AgentText { speech: u64, text: &'a str },
    /// An utterance began, `ago_ms` before now.
    UserStart { ago_ms: f64 },
    /// The detector's raw state inside an utterance. Optional.
    Voice { voiced: bool },
    /// The utterance ended, `ago_ms` before now.
    UserEnd { ago_ms: f64 },
    /// The caller's words.
    Transcript(Transcript<'a>),
    /// The host's end-of-turn decision opens.
    TurnPending,
    /// The host accepts the caller's turn.
    TurnCommit,
    /// The host declines the caller's turn.
    TurnDecline,
    /// The caller's audio, up to now.
    PushAudio(Frame<'a>),
    /// The external classifier can take requests. Its link starts down.
    ClassifierUp,
    /// The external classifier cannot take requests.
    ClassifierDown,
    /// The answer to a classify action.
    ClassifierResult(Answer<'a>),
    /// New settings. `classifier` and `vad` must stay as they are.
    Configure(&'a Settings),
    /// Time has passed. Send it at the next deadline; a spare one changes nothing.
    Tick,
    /// The call is over. Later events do nothing.
    Close,
}

/// Text from the speech-to-text service.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Transcript<'a> {
    /// The host's number for it, which comes back in one release or drop.
    pub id: u64,
    /// The text. The engine keeps no copy.
    pub text: &'a str,
    /// False for an interim, which the next transcript replaces.
    pub is_final: bool,
    /// When its last word ended, on the host's clock. Now, if unset.
    pub end_ms: Option<f64>,
    /// A tag such as `en-US` that picks the word lists. The `language` setting, if unset.
    pub language: Option<&'a str>,
}

impl<'a> Transcript<'a> {
    /// A transcript with no end time and no language.
    pub fn new(id: u64, text: &'a str, is_final: bool) -> Self {
        Self { id, text, is_final, end_ms: None, language: None }
    }
}

/// What the external classifier made of one window of audio.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Answer<'a> {
    /// The number of the classify action.
    pub request: u64,
    /// Whether the caller is interrupting. If unset, `probabilities` and the `threshold` setting
    /// decide.
    pub interruption: Option<bool>,
    /// One score for each 25 ms of the window, or one for all of it.
    pub probabilities: &'a [f64],
    /// How long the model took, for metrics.
    pub prediction_ms: f64,
}

impl<'a> Answer<'a> {
    /// A yes or a no, with no scores.
    pub fn new(request: u64, interruption: bool) -> Self {
        Self { interruption: Some(interruption), ..Self::scored(request, &[]) }
    }

    /// Scores for the engine to hold against its `threshold` setting.
    pub fn scored(request: u64, probabilities: &'a [f64]) -> Self {
        Self { request, interruption: None, probabilities, prediction_ms: 0.0 }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        check_id("request", self.request)?;
        check_time("prediction_ms", self.prediction_ms)?;
        check_size("probabilities", self.probabilities.len(), "scores", MAX_PROBABILITIES)?;
        if let Some(score) = self.probabilities.iter().find(|p| !(0.0..=1.0).contains(*p)) {
            return Err(Error::invalid_argument("probabilities", "from 0 to 1", score));
        }
        if self.interruption.is_none() && self.probabilities.is_empty() {
            let expected = "given when there are no probabilities";
            return Err(Error::invalid_argument("interruption", expected, "unset"));
        }
        Ok(())
    }
}

impl Event<'_> {
    /// Checks everything that could refuse the event, so that handling it cannot fail half-way.
    pub(crate) fn validate(&self, current: &Settings) -> Result<()> {
        match *self {
            Self::StepStart { speech, .. }
            | Self::PlayoutStart { speech, .. }
            | Self::PlayoutEnd { speech }
            | Self::StepEnd { speech }
            | Self::SpeechEnd { speech }
            | Self::SetInterruptible { speech, .. } => check_id("speech", speech),
            Self::AgentText { speech, text } => {
                check_id("speech", speech)?;
                check_size("text", text.len(), "bytes", MAX_TEXT_BYTES)
            }
            Self::UserStart { ago_ms } | Self::UserEnd { ago_ms } => check_time("ago_ms", ago_ms),
            Self::Transcript(Transcript { id, text, end_ms, language, .. }) => {
                check_id("id", id)?;
                check_size("text", text.len(), "bytes", MAX_TEXT_BYTES)?;
                check_size("language", language.map_or(0, str::len), "bytes", MAX_PHRASE_BYTES)?;
                end_ms.map_or(Ok(()), |end_ms| check_time("end_ms", end_ms))
            }
            Self::ClassifierResult(answer) => answer.validate(),
            Self::Configure(settings) => current.validate_change(settings),
            Self::Voice { .. }
            | Self::TurnPending
            | Self::TurnCommit
            | Self::TurnDecline
            | Self::PushAudio(_)
            | Self::ClassifierUp
            | Self::ClassifierDown
            | Self::Tick
            | Self::Close => Ok(()),
        }
    }
}
