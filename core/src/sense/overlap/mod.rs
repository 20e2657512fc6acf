//! Overlaps, their audio window, the requests about them and their verdicts.

mod health;
mod open;
mod overlaps;
mod window;

pub(crate) use self::overlaps::Overlaps;
