//! The lock file, and what has changed since it was written.

use std::{
    collections::BTreeMap,
    fmt,
    path::{Component, Path, PathBuf},
};

use contract_model::{
    Digest, Fault,
    fixture::{parse_document, read_document},
};
use itertools::{EitherOrBoth, Itertools};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::sources::files;

pub const NAME: &str = "contract.lock";

/// Its paths start at its own folder.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lock {
    /// Where to look, so that an added file is found too.
    pub paths: Vec<String>,
    pub files: BTreeMap<String, Digest>,
}

#[derive(Serialize)]
pub struct Change {
    file: String,
    change: &'static str,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:7} {}", self.change, self.file)
    }
}

impl Lock {
    /// The files as they are now. A digest is of a file's value, so its layout does not count.
    pub fn of(folder: &Path, paths: Vec<String>) -> Result<Self, Vec<Fault>> {
        let roots = paths.iter().map(|path| folder.join(path)).filter(|path| path.exists());
        let entry = |file: PathBuf| {
            let digest = read(&file, |document| Ok(Digest::of_json(&document)))?;
            Ok((portable(file.strip_prefix(folder).unwrap_or(&file)), digest))
        };
        let (files, faults): (_, Vec<Vec<Fault>>) =
            files::find(&roots.collect_vec())?.into_iter().map(entry).partition_result();
        if faults.is_empty() { Ok(Self { paths, files }) } else { Err(faults.concat()) }
    }

    pub fn read(folder: &Path) -> Result<Self, Vec<Fault>> {
        read(&folder.join(NAME), read_document)
    }

    /// Replaces the current folder's lock in one step.
    pub fn write(&self) -> Result<(), Fault> {
        let text = serde_json::to_string_pretty(self).expect("it has a JSON form") + "\n";
        files::write(Path::new(NAME), &text)
    }

    pub fn changes(&self, now: &Self) -> Vec<Change> {
        let pairs = self.files.iter().merge_join_by(&now.files, |old, new| old.0.cmp(new.0));
        let changes = pairs.filter_map(|pair| match pair {
            EitherOrBoth::Both((file, old), (_, new)) => (old != new).then_some((file, "changed")),
            EitherOrBoth::Left((file, _)) => Some((file, "missing")),
            EitherOrBoth::Right((file, _)) => Some((file, "added")),
        });
        changes.map(|(file, change)| Change { file: file.clone(), change }).collect()
    }
}

fn read<T>(file: &Path, make: fn(Value) -> Result<T, Vec<Fault>>) -> Result<T, Vec<Fault>> {
    let text = files::read(file).map_err(|fault| vec![fault])?;
    let made = parse_document(&text).and_then(make);
    made.map_err(|faults| Fault::all_in(faults, file.display()))
}

/// With `/` on every system.
pub fn portable(path: &Path) -> String {
    let parts = path.components().filter(|part| *part != Component::CurDir);
    let text = parts.map(|part| part.as_os_str().to_string_lossy()).join("/");
    if text.is_empty() { ".".to_owned() } else { text }
}
