//! Finding, reading and writing users' files, with faults that name them.

use std::{
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use contract_model::{Fault, text};
use itertools::Itertools;
use reqwest::Certificate;
use walkdir::{DirEntry, WalkDir};

/// The files that paths stand for: each file itself, and the JSON and YAML files under each folder.
pub fn find(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Vec<Fault>> {
    let is_named = |entry: &DirEntry| entry.depth() == 0;
    let is_hidden = |entry: &DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
    let (found, faults): (Vec<_>, Vec<_>) = paths
        .iter()
        .flat_map(|path| {
            let walk = WalkDir::new(path).follow_links(true).sort_by_file_name();
            walk.into_iter().filter_entry(|entry| is_named(entry) || !is_hidden(entry))
        })
        .filter_ok(|entry| {
            !entry.file_type().is_dir() && (is_named(entry) || is_data(entry.path()))
        })
        .map(|entry| entry.map(DirEntry::into_path).map_err(unwalkable))
        .partition_result();
    if faults.is_empty() { Ok(found.into_iter().unique().collect()) } else { Err(faults) }
}

pub fn bytes(path: &Path) -> Result<Vec<u8>, Fault> {
    fs::read(path).map_err(unreadable(path))
}

pub fn read(path: &Path) -> Result<String, Fault> {
    decode(&bytes(path)?, path)
}

pub const STDIN: &str = "standard input";

pub fn read_stdin() -> Result<String, Fault> {
    let (mut bytes, name) = (Vec::new(), Path::new(STDIN));
    io::stdin().read_to_end(&mut bytes).map_err(unreadable(name))?;
    decode(&bytes, name)
}

pub fn certificates(path: &Path) -> Result<Vec<Certificate>, Fault> {
    let found = Certificate::from_pem_bundle(&bytes(path)?).ok().filter(|all| !all.is_empty());
    found
        .ok_or_else(|| Fault::new("", "holds no certificate in PEM format").in_file(path.display()))
}

/// Writes a file whole, or not at all.
pub fn write(path: &Path, text: &str) -> Result<(), Fault> {
    let draft = path.with_file_name(format!(".{}.part", uuid::Uuid::new_v4()));
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    let written =
        folder.and_then(|()| fs::write(&draft, text)).and_then(|()| fs::rename(&draft, path));
    written.inspect_err(|_| drop(fs::remove_file(&draft))).map_err(unwritable(path))
}

pub fn unreadable<E: ToString>(path: &Path) -> impl Fn(E) -> Fault {
    move |error| {
        Fault::new("", format!("cannot be read: {}", error.to_string())).in_file(path.display())
    }
}

pub fn unwritable(path: &Path) -> impl Fn(io::Error) -> Fault {
    move |error| Fault::new("", format!("cannot be written: {error}")).in_file(path.display())
}

fn decode(bytes: &[u8], path: &Path) -> Result<String, Fault> {
    Ok(text::decode(bytes).map_err(|fault| fault.in_file(path.display()))?.into_owned())
}

fn is_data(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["json", "yaml", "yml"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

fn unwalkable(error: walkdir::Error) -> Fault {
    let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
    unreadable(error.path().unwrap_or(Path::new("")))(cause)
}
