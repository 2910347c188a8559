//! The tables of the decisions.
