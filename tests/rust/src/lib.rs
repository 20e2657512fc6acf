//! The scenario runner and the deterministic simulator.

pub mod scenario;
pub mod sim;
