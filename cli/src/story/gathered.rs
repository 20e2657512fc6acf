//! A story that is kept and not shown: only its moments, and when each side was heard.

use anyhow::Result;
use bargein::{Action, Actions, Engine, Event};

use super::{Item, Moment, Story};
use crate::driver::Listener;

pub struct Moments {
    story: Story,
    gathered: Gathered,
}

#[derive(Default)]
pub struct Gathered {
    pub moments: Vec<Moment>,
    /// The agent's stretches and the caller's utterances.
    pub voices: Vec<Item>,
}

impl Moments {
    pub fn new(story: Story) -> Self {
        Self { story, gathered: Gathered::default() }
    }

    pub fn finish(mut self) -> Gathered {
        self.story.finish();
        self.gather();
        self.gathered
    }

    fn gather(&mut self) {
        for item in self.story.take() {
            match item {
                Item::Moment(moment) => self.gathered.moments.push(moment),
                Item::Agent { .. } | Item::Caller { .. } => self.gathered.voices.push(item),
                _ => {}
            }
        }
    }
}

impl Listener for Moments {
    fn event(&mut self, t: f64, event: &Event) {
        self.story.event(t, event);
    }

    fn preview(&mut self, engine: &Engine, actions: Actions) {
        self.story.preview(engine, actions);
    }

    fn action(&mut self, action: &Action) -> Result<()> {
        self.story.action(action)
    }

    fn settle(&mut self) -> Result<()> {
        self.story.settle().map(|()| self.gather())
    }
}
