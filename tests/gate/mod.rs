//! Verdicts, plans and decisions.
