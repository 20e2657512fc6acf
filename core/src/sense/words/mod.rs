//! The built-in classifier's knowledge of words.

mod cues;
mod hash;
mod languages;
mod lexicon;
pub(crate) mod numbers;
mod occasion;
mod phrases;
mod reading;
mod tags;
pub(crate) mod text;
mod wording;

pub(crate) use self::hash::hash;
pub(crate) use self::lexicon::{Lexicon, Lexicons};
pub(crate) use self::occasion::Occasion;
pub(crate) use self::reading::{Evidence, Reading};
pub(crate) use self::wording::Wording;
