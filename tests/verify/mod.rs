//! `contract-cli verify` against providers.
