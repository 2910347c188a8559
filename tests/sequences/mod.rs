//! Event sequences, offline runs and the drift lock.
