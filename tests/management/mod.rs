//! The commands that look after what the broker holds, and how the CLI reaches the broker.

mod commands;
mod connection;
