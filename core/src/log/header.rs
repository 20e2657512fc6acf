use serde_json::{Map, Value};

use super::FORMAT;
use super::fields::{Fields, invalid, set};
use crate::{Result, Settings};

/// The first line of a call log.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Header {
    /// The settings at the start of the call, under the key `config`.
    pub settings: Settings,
    /// An audio file beside the log, which a replay pushes to the engine from time 0.
    pub audio: Option<String>,
    /// An audio file beside the log, for listening only. It starts at the first event.
    pub playback: Option<String>,
    /// The release of bargein that recorded the call, if one did.
    pub recorded_by: Option<String>,
}

impl Header {
    /// A header with these settings and no audio.
    pub fn new(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }

    /// Reads a log's first line.
    pub fn parse(line: &[u8]) -> Result<Self> {
        let mut fields = Fields::parse(line)?;
        match fields.optional::<u64>("bargein")? {
            Some(FORMAT) => {}
            Some(newer @ FORMAT..) => {
                return Err(invalid(format_args!(
                    "the log is in format {newer} and this release reads format {FORMAT}: \
                     it needs a newer bargein"
                )));
            }
            _ => return Err(invalid(r#"a call log starts with a header such as {"bargein": 1}"#)),
        }
        let mut settings = Settings::default();
        for (name, value) in fields.optional::<Map<String, Value>>("config")?.unwrap_or_default() {
            set(&mut settings, &name, value)?;
        }
        let header = Self {
            settings,
            audio: fields.optional("audio")?,
            playback: fields.optional("playback")?,
            recorded_by: fields.optional("recorded_by")?,
        };
        fields.finish("the header")?;
        Ok(header)
    }
}
