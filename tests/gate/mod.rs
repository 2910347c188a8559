//! Verdicts, plans and decisions.

mod commands;
mod decisions;
mod explanations;
pub mod model;
mod properties;
mod verdicts;
