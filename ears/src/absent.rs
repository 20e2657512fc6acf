//! What a build with no model has in place of the runtime.

use std::path::Path;

use bargein::ears::Sound;

use crate::Error;

/// There is none in this build.
pub enum Model {}

impl Model {
    /// Always fails, and says why.
    pub fn load(_file: Option<&Path>) -> Result<Self, Error> {
        Err(Error::Absent)
    }
}

/// There is none in this build.
pub struct Listener<'a>(&'a Model);

impl<'a> Listener<'a> {
    /// Cannot be called.
    pub fn new(model: &'a Model) -> Self {
        Self(model)
    }

    /// Cannot be called.
    pub fn listen(&self, _audio: &[i16]) -> Result<Sound, Error> {
        match *self.0 {}
    }
}
