//! A registry on disk (a folder that holds `schemas/` and `profiles/`, or a saved bundle), or the
//! broker's.

use std::{
    collections::HashMap,
    ffi::OsStr,
    mem,
    path::{self, Path, PathBuf},
};

use contract_compat::Validator;
use contract_model::{
    Fault,
    fixture::PinnedFixtures,
    registry::{File, Files, Library, Registry},
    schema::Schemas,
};
use itertools::Itertools;

use super::{contracts::FixturesFile, files};
use crate::{
    client::BrokerOptions,
    failure::{self, Failure},
};

const FOLDERS: [&str; 2] = ["schemas", "profiles"];

pub fn of_broker(options: &BrokerOptions) -> failure::Result<Registry> {
    let broker = options.connect()?;
    broker.get(broker.url(&["api", "registry"]))
}

/// The content of the schemas in a registry; none for a folder without `schemas/`.
pub fn schemas(registry: &Path) -> Result<Schemas, Vec<Fault>> {
    if registry.is_file() {
        return Ok(load(registry)?.contents());
    }
    let files = Files { schemas: read_folder(registry.join("schemas"))?, profiles: Vec::new() };
    Ok(files.read::<Validator>()?.registry.contents())
}

/// A whole registry, checked.
pub fn load(registry: &Path) -> Result<Registry, Vec<Fault>> {
    let fault = |fault: Fault| vec![fault.in_file(registry.display())];
    if !registry.is_dir() {
        return files::read(registry).and_then(|text| Registry::parse(&text)).map_err(fault);
    }
    let files = files(registry)?;
    if files == Files::default() {
        return Err(fault(Fault::new("", "this folder has no files in `schemas/` or `profiles/`")));
    }
    files.load::<Validator>()
}

/// Sorts paths into the registry's files, and the paths that may hold contracts. The first are
/// `schemas/` and `profiles/`, a file in one of them, and those folders in a folder that is named.
pub fn among(paths: &[PathBuf], faults: &mut Vec<Fault>) -> (Files, Vec<PathBuf>) {
    let is_in = |path: &Path, folder: &str| {
        let named = if path.is_dir() { Some(path) } else { path.parent() };
        named.and_then(Path::file_name) == Some(OsStr::new(folder))
    };
    let [schemas, profiles] = FOLDERS.map(|folder| {
        let places = paths.iter().filter_map(|path| match is_in(path, folder) {
            true => Some(path.clone()),
            false => Some(path.join(folder)).filter(|it| it.is_dir()),
        });
        read_all(&places.collect_vec()).map_err(|found| faults.extend(found)).unwrap_or_default()
    });
    let others = paths.iter().filter(|path| !FOLDERS.iter().any(|folder| is_in(path, folder)));
    (Files { schemas, profiles }, others.cloned().collect())
}

/// Pins each file. What it names is looked for in `own`, then in the folder or else the nearest
/// registry above the file, and last in the broker's, if that may be asked.
pub fn pin(
    broker: Option<&BrokerOptions>,
    fixtures: &[FixturesFile],
    folder: Option<&Path>,
    own: Library,
) -> failure::Result<Vec<PinnedFixtures>> {
    let (mut pinned, mut faults) = (Vec::new(), Vec::new());
    // For each place: what is known so far, and the sources that have not been read.
    let mut searches = HashMap::new();
    for file in fixtures {
        let place = folder.map(Path::to_owned).or_else(|| nearest(&file.file));
        let (known, place, broker) =
            searches.entry(place.clone()).or_insert_with(|| (own.clone(), place, broker));
        let mut result = file.pin(known);
        while let Some(fault) = lacking(&result) {
            let more = if let Some(place) = place.take() {
                library(&place)?
            } else if let Some(broker) = broker.take() {
                // The name may just be mistyped, so that is told too.
                let told = |failure| Failure::Broker(format!("{fault}\n{failure}"));
                of_broker(broker).map_err(told)?.library()
            } else {
                break;
            };
            *known = more.with(mem::take(known));
            result = file.pin(known);
        }
        result.map_or_else(|found| faults.extend(found), |set| pinned.push(set));
    }
    if faults.is_empty() { Ok(pinned) } else { Err(faults.into()) }
}

/// All that some sets have pinned.
pub fn library_of(pinned: Vec<PinnedFixtures>) -> Library {
    let copies =
        pinned.into_iter().map(|it| Library { schemas: it.schemas, profiles: it.profiles });
    copies.fold(Library::default(), Library::with)
}

fn lacking(result: &Result<PinnedFixtures, Vec<Fault>>) -> Option<&Fault> {
    result.as_ref().err()?.iter().find(|fault| fault.cause.starts_with("the registry has no "))
}

/// The search ends at the root of the file's repository, or at the current folder.
pub fn nearest(file: &str) -> Option<PathBuf> {
    let (file, here) = (path::absolute(file).ok()?, path::absolute(".").ok()?);
    let above = (file.ancestors().skip(1))
        .take_while_inclusive(|folder| *folder != here && !folder.join(".git").exists());
    let found =
        above.chain([here.as_path()]).find(|it| FOLDERS.iter().any(|f| it.join(f).is_dir()))?;
    Some(found.strip_prefix(&here).unwrap_or(found).to_owned())
}

/// What a folder's files declare, each checked alone, as they may lean on the broker's registry.
fn library(registry: &Path) -> Result<Library, Vec<Fault>> {
    if registry.as_os_str().is_empty() || registry.is_dir() {
        return Ok(files(registry)?.read::<Validator>()?.registry.library());
    }
    Ok(load(registry)?.library())
}

fn files(registry: &Path) -> Result<Files, Vec<Fault>> {
    match FOLDERS.map(|name| read_folder(registry.join(name))) {
        [Ok(schemas), Ok(profiles)] => Ok(Files { schemas, profiles }),
        results => Err(results.into_iter().filter_map(Result::err).concat()),
    }
}

fn read_folder(folder: PathBuf) -> Result<Vec<File>, Vec<Fault>> {
    if folder.is_dir() { read_all(&[folder]) } else { Ok(Vec::new()) }
}

fn read_all(paths: &[PathBuf]) -> Result<Vec<File>, Vec<Fault>> {
    let read =
        |path: &PathBuf| Ok(File { path: path.display().to_string(), text: files::read(path)? });
    let (files, faults): (Vec<_>, Vec<Fault>) =
        files::find(paths)?.iter().map(read).partition_result();
    if faults.is_empty() { Ok(files) } else { Err(faults) }
}
