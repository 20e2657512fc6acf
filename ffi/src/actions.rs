//! Actions as flat structs, in a list that the caller owns.

use std::ffi::c_char;

use bargein::{ActionBuffer, ActionKind, Result};

use crate::boundary::{Status, create, destroy, infallible, status};
use crate::commands::Command;
use crate::pointers::{required, start};

/// One of `BARGEIN_ACTION_*`.
pub type ActionType = i32;
/// One of `BARGEIN_REASON_*`.
pub type Reason = i32;
/// One of `BARGEIN_VERDICT_*`.
pub type VerdictKind = i32;

/// Stop playing, or do not start, and keep the audio.
pub const BARGEIN_ACTION_PAUSE: ActionType = 1;
/// Play on.
pub const BARGEIN_ACTION_RESUME: ActionType = 2;
/// Discard the speech's audio, and only then lift any pause.
pub const BARGEIN_ACTION_INTERRUPT: ActionType = 3;
/// Ask the external classifier about the audio.
pub const BARGEIN_ACTION_CLASSIFY: ActionType = 4;
/// An overlap is settled. For events and metrics only.
pub const BARGEIN_ACTION_VERDICT: ActionType = 5;
/// Pass the transcript on to the end-of-turn logic.
pub const BARGEIN_ACTION_RELEASE: ActionType = 6;
/// Forget the transcript.
pub const BARGEIN_ACTION_DROP: ActionType = 7;
/// The built-in classifier took over from the external one, or handed back.
pub const BARGEIN_ACTION_FALLBACK: ActionType = 8;
/// Make the agent "duck_db" quieter, or bring it back.
pub const BARGEIN_ACTION_DUCK: ActionType = 9;
/// From a line: all of the speech has been played.
pub const BARGEIN_ACTION_PLAYED: ActionType = 10;
/// From a line with no STT: the caller has taken a turn and finished it.
pub const BARGEIN_ACTION_TURN: ActionType = 11;

/// Something for the host to do or to note. Fields that are not for its type are zero.
#[repr(C)]
#[derive(Debug, Default)]
pub struct Action {
    /// What to do.
    pub r#type: ActionType,
    /// Why.
    pub reason: Reason,
    /// When it was decided. For a deadline that is the deadline's time, however late the host came.
    pub t_ms: f64,
    /// Pause, resume, interrupt, duck, played: the speech that it is about.
    pub speech: u64,
    /// Interrupt: how much of the speech the caller heard.
    pub heard_ms: f64,
    /// Release, drop: the transcript's id.
    pub transcript: u64,
    /// Resume: whether the agent is speaking again, or still has no sound.
    pub audible: bool,
    /// Fallback: whether the built-in classifier now stands in.
    pub active: bool,
    /// Verdict: what the overlap was.
    pub kind: VerdictKind,
    /// Classify, verdict: the overlap's number.
    pub overlap: u64,
    /// Classify: the number to answer under. Verdict: the request whose answer it describes, or 0.
    pub request: u64,
    /// Classify: the window, as 16 kHz mono.
    pub audio: *const i16,
    /// Classify: the number of samples in `audio`.
    pub audio_len: usize,
    /// Verdict: when the overlap began. Turn: when it began.
    pub start_ms: f64,
    /// Verdict, turn: when the caller stopped, or `t_ms` if they had not.
    pub end_ms: f64,
    /// Verdict: how many classify actions it took.
    pub requests: u32,
    /// Verdict: from the request to its answer.
    pub round_trip_ms: f64,
    /// Verdict: the model's own time, as the answer gave it.
    pub prediction_ms: f64,
    /// Verdict: from the start of the overlap to the answer.
    pub detection_delay_ms: f64,
    /// Verdict: the highest score that the answer reached for `min_interruption_ms` in all.
    pub probability: f64,
    /// Verdict: the answer's scores.
    pub probabilities: *const f64,
    /// Verdict: the number of scores.
    pub probabilities_len: usize,
    /// The utterance that it is about, counting from 1, or 0 for none.
    pub utterance: u64,
    /// Duck: whether the agent is to be quieter.
    pub ducked: bool,
    /// Interrupt, from a line: the words that the caller heard, with no zero byte after them.
    pub heard_text: *const c_char,
    /// Interrupt: the number of bytes in `heard_text`.
    pub heard_text_size: usize,
    /// Turn: all of its audio, in the wire's format. It need not be aligned.
    pub data: *const u8,
    /// Turn: the number of bytes in `data`.
    pub data_size: usize,
}

impl From<bargein::Action<'_>> for Action {
    fn from(action: bargein::Action) -> Self {
        let base = |r#type| Self {
            r#type,
            reason: action.reason as Reason,
            t_ms: action.t,
            utterance: action.utterance.unwrap_or(0),
            ..Self::default()
        };
        match action.kind {
            ActionKind::Pause { speech, .. } => Self { speech, ..base(BARGEIN_ACTION_PAUSE) },
            ActionKind::Resume { speech, audible, .. } => {
                Self { speech, audible, ..base(BARGEIN_ACTION_RESUME) }
            }
            ActionKind::Interrupt { speech, heard_ms, heard_text, .. } => {
                let text = heard_text.unwrap_or_default().as_bytes();
                let (heard_text, heard_text_size) = (start(text).cast(), text.len());
                Self {
                    speech,
                    heard_ms,
                    heard_text,
                    heard_text_size,
                    ..base(BARGEIN_ACTION_INTERRUPT)
                }
            }
            ActionKind::Classify { request, overlap, audio, .. } => Self {
                request,
                overlap,
                audio: start(audio),
                audio_len: audio.len(),
                ..base(BARGEIN_ACTION_CLASSIFY)
            },
            ActionKind::Verdict(verdict) => Self {
                kind: verdict.kind as VerdictKind,
                overlap: verdict.overlap,
                request: verdict.request,
                start_ms: verdict.start_ms,
                end_ms: verdict.end_ms,
                requests: verdict.requests,
                round_trip_ms: verdict.round_trip_ms,
                prediction_ms: verdict.prediction_ms,
                detection_delay_ms: verdict.detection_delay_ms,
                probability: verdict.probability,
                probabilities: start(verdict.probabilities),
                probabilities_len: verdict.probabilities.len(),
                ..base(BARGEIN_ACTION_VERDICT)
            },
            ActionKind::Release { transcript, .. } => {
                Self { transcript, ..base(BARGEIN_ACTION_RELEASE) }
            }
            ActionKind::Drop { transcript, .. } => Self { transcript, ..base(BARGEIN_ACTION_DROP) },
            ActionKind::Fallback { active, .. } => Self { active, ..base(BARGEIN_ACTION_FALLBACK) },
            ActionKind::Duck { speech, ducked, .. } => {
                Self { speech, ducked, ..base(BARGEIN_ACTION_DUCK) }
            }
            ActionKind::Played { speech, .. } => Self { speech, ..base(BARGEIN_ACTION_PLAYED) },
            ActionKind::Turn { start_ms, end_ms, audio, .. } => Self {
                start_ms,
                end_ms,
                data: start(audio),
                data_size: audio.len(),
                ..base(BARGEIN_ACTION_TURN)
            },
            _ => base(0),
        }
    }
}

/// The actions of the latest event that was given this list. Reuse it: once it has grown, filling
/// it allocates nothing.
#[derive(Debug, Default)]
pub struct Actions {
    /// These two point into `buffer`.
    flat: Vec<Action>,
    pub(crate) commands: Vec<Command>,
    buffer: ActionBuffer,
}

impl Actions {
    /// Runs an export that yields actions. A refusal leaves none, so that none is carried out twice.
    #[inline]
    pub(crate) fn fill(
        list: Option<&mut Self>,
        export: impl FnOnce(&mut ActionBuffer) -> Result<()>,
    ) -> Status {
        status(|| {
            let Self { flat, commands, buffer } = required("actions", list)?;
            flat.clear();
            commands.clear();
            export(buffer)?;
            flat.extend(buffer.actions().map(Action::from));
            commands.extend(buffer.commands().map(Command::from));
            Ok(())
        })
    }
}

/// Makes an empty list.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_actions_new(out: Option<&mut *mut Actions>) -> Status {
    create(out, || Ok(Actions::default()))
}

/// Frees a list and its actions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bargein_actions_free(actions: *mut Actions) {
    unsafe { destroy(actions) }
}

/// The number of actions, or 0 for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_actions_len(actions: Option<&Actions>) -> usize {
    infallible(|| actions.map_or(0, |actions| actions.flat.len()))
}

/// An action, or NULL past the end.
#[unsafe(no_mangle)]
pub extern "C" fn bargein_actions_get(actions: Option<&Actions>, index: usize) -> Option<&Action> {
    infallible(|| actions?.flat.get(index))
}
