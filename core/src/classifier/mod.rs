//! The built-in classifier's knowledge of words.

mod languages;
mod lexicon;
mod phrases;
mod reading;

pub(crate) use self::lexicon::{Lexicon, Lexicons};
pub(crate) use self::reading::{Evidence, Reading};
