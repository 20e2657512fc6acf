//! Events, audio and settings from JavaScript values.

use bargein::gateway::GatewayEvent;
use bargein::limits::MAX_PHRASES;
use bargein::{Answer, Encoding, Error, Event, Samples, SettingValue, Settings, Transcript};
use napi::ValueType;
use napi::bindgen_prelude::*;

use crate::Attempt;
use crate::fields::{Fields, Value};

/// Reads an event and lends it to `take`.
pub fn event<T>(
    kind: &str,
    mut f: Fields,
    take: impl FnOnce(Event) -> bargein::Result<T>,
) -> Attempt<T> {
    let speech = |f: &mut Fields| f.required("speech", Value::whole);
    let ago_ms = |f: &mut Fields| f.optional("agoMs", Value::number).map(Option::unwrap_or_default);
    let interruptible = |f: &mut Fields| f.optional("interruptible", Value::flag);
    let (text, language, scores);
    let event = match kind {
        "step_start" => {
            Event::StepStart { speech: speech(&mut f)?, interruptible: interruptible(&mut f)? }
        }
        "playout_start" => {
            Event::PlayoutStart { speech: speech(&mut f)?, interruptible: interruptible(&mut f)? }
        }
        "playout_end" => Event::PlayoutEnd { speech: speech(&mut f)? },
        "step_end" => Event::StepEnd { speech: speech(&mut f)? },
        "speech_end" => Event::SpeechEnd { speech: speech(&mut f)? },
        "set_interruptible" => Event::SetInterruptible {
            speech: speech(&mut f)?,
            interruptible: f.required("interruptible", Value::flag)?,
        },
        "agent_text" => {
            text = f.required("text", Value::text)?;
            Event::AgentText { speech: speech(&mut f)?, text: &text }
        }
        "user_start" => Event::UserStart { ago_ms: ago_ms(&mut f)? },
        "voice" => Event::Voice { voiced: f.required("voiced", Value::flag)? },
        "user_end" => Event::UserEnd { ago_ms: ago_ms(&mut f)? },
        "transcript" => {
            text = f.required("text", Value::text)?;
            language = f.optional("language", Value::text)?;
            let (id, is_final) =
                (f.required("id", Value::whole)?, f.required("isFinal", Value::flag)?);
            let mut transcript = Transcript::new(id, &text, is_final);
            transcript.end_ms = f.optional("endMs", Value::number)?;
            transcript.language = language.as_deref();
            Event::Transcript(transcript)
        }
        "turn_pending" => Event::TurnPending,
        "turn_commit" => Event::TurnCommit,
        "turn_decline" => Event::TurnDecline,
        "classifier_up" => Event::ClassifierUp,
        "classifier_down" => Event::ClassifierDown,
        "classifier_result" => {
            scores = f.optional("probabilities", Value::scores)?.unwrap_or_default();
            let mut answer = Answer::scored(f.required("request", Value::whole)?, &scores);
            answer.interruption = f.optional("interruption", Value::flag)?;
            answer.prediction_ms = f.optional("predictionMs", Value::number)?.unwrap_or_default();
            Event::ClassifierResult(answer)
        }
        "tick" => Event::Tick,
        "close" => Event::Close,
        _ => return Err(Error::invalid_argument("the event", "a known one", kind).into()),
    };
    f.finish()?;
    Ok(take(event)?)
}

/// Reads a gateway event and lends it to `take`.
pub fn gateway_event<T>(
    kind: &str,
    mut f: Fields,
    take: impl FnOnce(GatewayEvent) -> bargein::Result<T>,
) -> Attempt<T> {
    let connection = |f: &mut Fields| f.required("connection", Value::whole);
    let (text, window);
    let event = match kind {
        "opened" => GatewayEvent::Opened { connection: connection(&mut f)? },
        "message" => {
            text = f.required("text", Value::string)?.into_utf8()?.take();
            GatewayEvent::Message { connection: connection(&mut f)?, text: &text }
        }
        "sent" => GatewayEvent::Sent { connection: connection(&mut f)? },
        "closed" => GatewayEvent::Closed {
            connection: connection(&mut f)?,
            status: f.optional("status", Value::whole)?,
        },
        "classify" => {
            let request = f.required("request", Value::whole)?;
            // No getter may run after this one: it could detach the array.
            window = f.required("audio", Value::typed_array)?;
            let Samples::S16(audio) = samples(&window, None)? else {
                return Err(
                    Error::InvalidAudio { cause: "a window must be an Int16Array".into() }.into()
                );
            };
            return Ok(take(GatewayEvent::Classify { request, audio })?);
        }
        "tick" => GatewayEvent::Tick,
        "close" => GatewayEvent::Close,
        _ => return Err(Error::invalid_argument("the event", "a known one", kind).into()),
    };
    f.finish()?;
    Ok(take(event)?)
}

/// The samples in a typed array, with no copy. Typed items say what they are; plain bytes are as
/// `encoding` says.
#[inline]
pub fn samples<'a>(
    array: &'a TypedArray,
    encoding: Option<Encoding>,
) -> bargein::Result<Samples<'a>> {
    let encoding = match (array.typed_array_type, encoding) {
        (TypedArrayType::Int16, None | Some(Encoding::S16)) => Encoding::S16,
        (TypedArrayType::Float32, None | Some(Encoding::F32)) => Encoding::F32,
        (TypedArrayType::Uint8, named) => named.unwrap_or(Encoding::S16),
        (kind, named) => {
            let wanted = named.map_or("s16 or f32", Encoding::name);
            return Err(Error::InvalidAudio {
                cause: format!("{kind:?}Array does not hold {wanted} samples"),
            });
        }
    };
    Samples::from_bytes(&array.arraybuffer, encoding)
}

pub fn settings(object: Unknown) -> Attempt<Settings> {
    Ok(bargein_host::changed(Settings::default(), changes(object)?)?)
}

/// The settings in an object, under their core names. One that is `undefined` is left alone.
pub fn changes(object: Unknown) -> Attempt<Vec<(String, SettingValue)>> {
    let fields = Fields::of(object)?;
    let mut changes = Vec::new();
    for key in fields.keys()? {
        let info = Settings::ALL.iter().find(|info| camel_case(info.name) == key);
        let info = info.ok_or_else(|| Error::UnknownSetting { name: key.clone() })?;
        let Some(unknown) = fields.get(&key)? else { continue };
        let value = Value::new(info.name, unknown);
        let value = match unknown.get_type()? {
            ValueType::Undefined => continue,
            ValueType::Null => SettingValue::Unset,
            ValueType::Boolean => value.flag()?.into(),
            ValueType::Number => value.number()?.into(),
            ValueType::String => value.text()?.into(),
            _ if unknown.is_array()? => value.items(MAX_PHRASES, Value::text)?.into(),
            _ => return Err(info.refuse(value.describe()).into()),
        };
        changes.push((info.name.into(), value));
    }
    Ok(changes)
}

pub fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |camel, word| camel + &word[..1].to_uppercase() + &word[1..])
}
