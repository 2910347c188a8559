use std::{
    fs,
    path::{Path, PathBuf},
};

use contract_model::{Fault, text};
use itertools::Itertools;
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
        .map(|entry| entry.map(DirEntry::into_path).map_err(unreadable))
        .partition_result();
    if faults.is_empty() { Ok(found.into_iter().unique().collect()) } else { Err(faults) }
}

pub fn read(path: &Path) -> Result<String, Fault> {
    fs::read(path)
        .map_err(|error| Fault::new("", format!("cannot be read: {error}")))
        .and_then(|bytes| Ok(text::decode(&bytes)?.into_owned()))
        .map_err(|fault| fault.in_file(path.display()))
}

fn is_data(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["json", "yaml", "yml"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

fn unreadable(error: walkdir::Error) -> Fault {
    let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
    let fault = Fault::new("", format!("cannot be read: {cause}"));
    fault.in_file(error.path().unwrap_or(Path::new("")).display())
}
