//! Verdicts, plans and decisions.

mod commands;
mod decisions;
mod explanations;
mod model;
mod properties;
mod verdicts;
