//! `lock`: a committed record of fixtures and schemas, so that none changes by accident.

mod file;

use std::{
    env,
    path::{self, Path, PathBuf},
};

use contract_model::{Fault, text::count};
use itertools::Itertools;
use serde_json::json;

use self::file::{Lock, NAME};
use crate::{
    Context,
    failure::{Failure, Result},
    printer::Plain,
    sources::files,
};

const USUAL_FOLDERS: [&str; 4] = ["fixtures", "packs", "profiles", "schemas"];

#[derive(clap::Subcommand)]
pub enum Command {
    /// Record the digests of fixtures and schemas in contract.lock, which `verify` and `publish` obey
    Lock {
        /// Files or folders [default: those of the lock, or fixtures/, packs/, profiles/ and schemas/]
        #[arg(value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// Write nothing, and exit with 1 if the files have drifted
        #[arg(long, conflicts_with = "paths")]
        check: bool,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result {
        let (Self::Lock { paths, check }, here) = (self, Path::new(""));
        let old = match (check || Path::new(NAME).exists()).then(|| Lock::read(here)) {
            // Naming the paths replaces a lock that a merge has broken.
            Some(Err(_)) if !paths.is_empty() => Lock::default(),
            old => old.transpose()?.unwrap_or_default(),
        };
        let roots = match (&paths[..], &old.paths[..]) {
            ([], []) => USUAL_FOLDERS.map(String::from).to_vec(),
            ([], locked) => locked.to_vec(),
            (paths, _) => paths.iter().map(|path| relative(path)).try_collect()?,
        };
        let new = Lock::of(here, roots)?;
        let changes = old.changes(&new);
        if !check && new.files.is_empty() {
            return Err(Failure::Usage(format!(
                "found nothing to lock in {}",
                new.paths.join(", ")
            )));
        } else if !check {
            new.write()?;
        }
        let files = count(new.files.len(), "file");
        let conclusion = match (check, changes.is_empty()) {
            (false, _) => format!("Locked {files} in {NAME}"),
            (true, true) => format!("No drift in {files}"),
            (true, false) => "Run `contract-cli lock` if these changes are meant".to_owned(),
        };
        context.printer.answer(&json!({"files": new.files.len(), "changes": changes}), || {
            Plain(changes.iter().map(ToString::to_string).chain([conclusion]).join("\n"))
        });
        Ok((!check || changes.is_empty()).into())
    }
}

/// A path as the lock holds it, which is the same in every checkout.
fn relative(path: &Path) -> std::result::Result<String, Fault> {
    path.metadata().map_err(files::unreadable(path))?;
    let within = path.strip_prefix(env::current_dir().unwrap_or_default()).unwrap_or(path);
    if within.is_absolute() {
        let cause = "is not in the current folder, where the lock is written";
        return Err(Fault::new("", cause).in_file(path.display()));
    }
    Ok(file::portable(within))
}

/// Refuses drift from the locks that govern the current folder and these paths.
pub fn check<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    let starts = paths.into_iter().map(PathBuf::as_path).chain([Path::new(".")]);
    for folder in starts.filter_map(nearest).unique() {
        let lock = Lock::read(&folder)?;
        let changes = lock.changes(&Lock::of(&folder, lock.paths.clone())?);
        if !changes.is_empty() {
            return Err(Failure::Refused(format!(
                "files have drifted from {}\n{}\n\
                 hint: if that is meant, run `contract-cli lock` in its folder, and commit the lock",
                folder.join(NAME).display(),
                changes.iter().join("\n")
            )));
        }
    }
    Ok(())
}

/// The search ends at the root of the repository.
fn nearest(path: &Path) -> Option<PathBuf> {
    let path = path.canonicalize().or_else(|_| path::absolute(path)).ok()?;
    let mut above = path.ancestors().take_while_inclusive(|folder| !folder.join(".git").exists());
    above.find(|folder| folder.join(NAME).exists()).map(Path::to_owned)
}
