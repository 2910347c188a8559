//! Tokens and sessions, and the limits that a token puts on a write.

pub mod limits;
pub mod sessions;
pub mod tokens;

use base64::prelude::*;

/// 256 random bits, which need no slow hash to be safe in the database.
pub fn new_secret() -> String {
    BASE64_URL_SAFE_NO_PAD.encode(rand::random::<[u8; 32]>())
}
