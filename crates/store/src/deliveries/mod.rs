//! The tables of the deliveries.
