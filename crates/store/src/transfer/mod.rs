//! Copying data in and out.
