//! Puts each overlap on the audit's page, with five seconds of its sound.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use serde_json::json;

use super::findings::Overlap;
use super::totals::{what_bargein_does, what_happened};
use crate::page::{Chunk, Document, Sound};
use crate::recording::Source;

/// A clip begins this long before its overlap.
const LEAD_IN_MS: u64 = 1500;

pub fn add(overlaps: &[Overlap], audio: Option<&Source>, page: &Mutex<Document>) -> Result<()> {
    let add = |overlap: &Overlap, sound: Option<Chunk>| {
        let lead_ms = LEAD_IN_MS.min(overlap.start_ms);
        let item = json!({ "item": "overlap", "overlap": overlap, "happened": what_happened(overlap), "would": what_bargein_does(overlap), "lead_ms": lead_ms, "sound": sound });
        page.lock().unwrap_or_else(PoisonError::into_inner).add(&item)
    };
    let (mut waiting, mut open) = (overlaps.iter().peekable(), VecDeque::new());
    let mut sides = audio.map(|source| source.open().map(|sides| sides.quietly())).transpose()?;
    while (waiting.peek().is_some() || !open.is_empty())
        && let Some(both) = sides.as_mut().map_or(Ok(None), |sides| sides.next())?
    {
        let has_begun = |next: &&Overlap| next.start_ms < both.end_ms as u64 + LEAD_IN_MS;
        open.extend(waiting.next_if(has_begun).map(|overlap| (overlap, Sound::default())));
        let (caller, agent) = (both.caller.frame(), both.agent.as_ref().map(|sound| sound.frame()));
        let whole: Vec<_> =
            open.iter_mut().filter_map(|(_, sound)| sound.push(&caller, agent.as_ref())).collect();
        for (chunk, (overlap, _)) in whole.into_iter().zip(std::iter::from_fn(|| open.pop_front()))
        {
            add(overlap, Some(chunk))?;
        }
    }
    open.into_iter().try_for_each(|(overlap, mut sound)| add(overlap, sound.take_chunk()))?;
    waiting.try_for_each(|overlap| add(overlap, None))
}
