//! A registry on disk: a folder that holds `schemas/` and `profiles/`, or a saved bundle.

use std::path::{Path, PathBuf};

use contract_compat::Validator;
use contract_model::{
    Fault,
    registry::{File, Files, Registry, Validate},
    schema::Schemas,
};
use itertools::Itertools;
use serde_json::Value;

use super::files;

/// The content of the schemas in a registry; none for a folder without `schemas/`.
pub fn schemas(registry: &Path) -> Result<Schemas, Vec<Fault>> {
    if registry.is_file() {
        return Ok(load(registry)?.contents());
    }
    let files = Files { schemas: read_folder(registry.join("schemas"))?, profiles: Vec::new() };
    Ok(files.read()?.registry.contents())
}

/// A folder's schema and profile files, as they are written.
pub fn files(registry: &Path) -> Result<Files, Vec<Fault>> {
    match ["schemas", "profiles"].map(|name| read_folder(registry.join(name))) {
        [Ok(schemas), Ok(profiles)] => Ok(Files { schemas, profiles }),
        results => Err(results.into_iter().filter_map(Result::err).concat()),
    }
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
    files.load::<JsonSchema>()
}

fn read_folder(folder: PathBuf) -> Result<Vec<File>, Vec<Fault>> {
    let paths = if folder.is_dir() { files::find(&[folder])? } else { Vec::new() };
    let read =
        |path: &PathBuf| Ok(File { path: path.display().to_string(), text: files::read(path)? });
    let (files, faults): (Vec<_>, Vec<Fault>) = paths.iter().map(read).partition_result();
    if faults.is_empty() { Ok(files) } else { Err(faults) }
}

/// The validator that the model asks its callers for.
pub struct JsonSchema(Validator);

impl Validate for JsonSchema {
    fn compile(schema: &Value, registry: &Schemas) -> Result<Self, Fault> {
        Validator::new(schema, registry).map(Self)
    }

    fn complaints(&self, data: &Value) -> Vec<String> {
        let violations = self.0.violations(data);
        violations.iter().map(|found| format!("{}: {}", found.path, found.message)).collect()
    }
}
