//! The commands that manage a broker's records.
