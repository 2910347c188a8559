//! Crashes, races and outages.
