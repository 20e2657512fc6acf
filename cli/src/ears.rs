//! The audio model, for an engine on a virtual clock: each verdict comes with the next frame.

use anyhow::Result;
use bargein::ears::Ears;
use bargein_ears::{Listener, Model};

pub struct Listening(Listener<'static>);

impl Listening {
    /// Fails if this build has no model, or cannot load it.
    pub fn start() -> Result<Self> {
        Ok(Self(Listener::new(Model::shared()?)))
    }

    /// Call it after each event.
    pub fn serve(&self, ears: Option<&mut Ears>) -> Result<()> {
        if let Some(ears) = ears
            && let Some(look) = ears.take_look()
        {
            ears.answer(look.t, self.0.listen(&look.audio)?);
        }
        Ok(())
    }
}
