//! Encryption at rest, with a key that is never in the database.

use std::{
    fs,
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

use base64::prelude::*;
use chacha20poly1305::{
    KeyInit, XChaCha20Poly1305, XNonce,
    aead::{Aead, Payload},
};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

const SHORTEST_KEY: usize = 32;
const ADVICE: &str = "give every replica the same CONTRACT_BROKER_SECRET_KEY";

pub enum Vault {
    /// The first encrypts; any decrypts.
    Keys(Vec<String>),
    /// A file of the broker's own making, written when there is first something to encrypt.
    OwnFile {
        path: PathBuf,
        /// Whether whoever has the database can be expected to have the file too.
        is_beside_database: bool,
    },
}

impl Vault {
    pub fn with_keys(text: &str) -> Result<Self, String> {
        parse_keys(text).map(Self::Keys)
    }

    /// Refuses if the key could be lost with a container, or be unknown to another replica.
    pub fn check_lasting(&self) -> Result<(), String> {
        match self {
            Self::OwnFile { is_beside_database: false, .. } => {
                Err(format!("on PostgreSQL the broker needs a key for secrets; {ADVICE}"))
            }
            _ => Ok(()),
        }
    }

    /// The text opens only for the same purpose, so rows cannot be swapped or re-bound.
    pub fn seal(&self, purpose: &str, text: &str) -> Result<String, String> {
        if let Self::OwnFile { path, .. } = self
            && !path.exists()
        {
            create(path).map_err(|error| format!("no key file can be made ({error}); {ADVICE}"))?;
            tracing::warn!(file = %path.display(), "made a key for secrets: keep it, or {ADVICE}");
        }
        let nonce: [u8; 24] = rand::random();
        let payload = Payload { msg: text.as_bytes(), aad: purpose.as_bytes() };
        let sealed = cipher(&self.keys()?[0]).encrypt(&XNonce::from(nonce), payload);
        let sealed = sealed.map_err(|_| "it is too long to encrypt")?;
        Ok(BASE64_STANDARD.encode([&nonce[..], &sealed].concat()))
    }

    pub fn open(&self, purpose: &str, sealed: &str) -> Result<String, String> {
        let bytes = BASE64_STANDARD.decode(sealed).unwrap_or_default();
        let opened = self.keys()?.iter().find_map(|key| {
            let (nonce, msg) = bytes.split_first_chunk::<24>()?;
            let payload = Payload { msg, aad: purpose.as_bytes() };
            String::from_utf8(cipher(key).decrypt(&XNonce::from(*nonce), payload).ok()?).ok()
        });
        opened
            .ok_or_else(|| format!("it was encrypted with another key; save it again, or {ADVICE}"))
    }

    fn keys(&self) -> Result<Vec<String>, String> {
        match self {
            Self::Keys(keys) => Ok(keys.clone()),
            Self::OwnFile { path, .. } => {
                parse_keys(&fs::read_to_string(path).map_err(|error| {
                    format!("the key file cannot be read ({error}); restore it, or {ADVICE}")
                })?)
            }
        }
    }
}

fn parse_keys(text: &str) -> Result<Vec<String>, String> {
    let keys = text.trim_start_matches('\u{feff}').split_whitespace().map(str::to_owned);
    let keys = Vec::from_iter(keys);
    if keys.is_empty() || keys.iter().any(|key| key.len() < SHORTEST_KEY) {
        return Err(format!(
            "a key for secrets needs {SHORTEST_KEY} characters or more; try `openssl rand -hex 32`"
        ));
    }
    Ok(keys)
}

fn cipher(key: &str) -> XChaCha20Poly1305 {
    XChaCha20Poly1305::new(&<[u8; 32]>::from(Sha256::digest(key)).into())
}

/// Only its owner can read the file. It appears whole, and the first of two writers wins.
fn create(path: &Path) -> io::Result<()> {
    let mut file = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    writeln!(file, "{}", const_hex::encode(rand::random::<[u8; 32]>()))?;
    file.as_file().sync_all()?;
    match file.persist_noclobber(path) {
        Err(lost) if lost.error.kind() != ErrorKind::AlreadyExists => Err(lost.error),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_opens_only_with_its_key_and_for_its_purpose() {
        let (old, new) = ("o".repeat(32), "n".repeat(32));
        let sealed = Vault::with_keys(&old).unwrap().seal("a", "text").unwrap();
        let both = Vault::with_keys(&format!("\u{feff}{new}\r\n{old}\r\n")).unwrap();
        assert_eq!(both.open("a", &sealed).unwrap(), "text");
        assert!(both.open("b", &sealed).is_err());
        assert!(Vault::with_keys(&new).unwrap().open("a", &sealed).is_err());
        assert!(Vault::with_keys("short").is_err());
    }

    #[test]
    fn the_brokers_own_key_is_made_once_and_is_private() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("broker.db.key");
        let vault = || Vault::OwnFile { path: path.clone(), is_beside_database: true };
        let sealed = vault().seal("a", "text").unwrap();
        assert_ne!(vault().seal("a", "text").unwrap(), sealed);
        assert_eq!(vault().open("a", &sealed).unwrap(), "text");
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o077, 0);
    }
}
