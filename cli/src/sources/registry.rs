//! A registry on disk: a folder that holds `schemas/` and `profiles/`.

use std::path::Path;

use contract_model::{Fault, json::syntax_fault, schema::Schemas};
use itertools::Itertools;

use super::files;

/// The schemas in a registry folder; none if it has no `schemas/`.
pub fn schemas(registry: &Path) -> Result<Schemas, Vec<Fault>> {
    let folder = registry.join("schemas");
    let paths = if folder.is_dir() { files::find(&[folder])? } else { Vec::new() };
    let read = |path: &Path| {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().parse();
        let name = name.map_err(|cause| Fault::new("", cause))?;
        Ok((name, serde_json::from_str(&files::read(path)?).map_err(|error| syntax_fault(&error))?))
    };
    let (schemas, faults): (Vec<_>, Vec<_>) = paths
        .iter()
        .map(|path| read(path).map_err(|fault: Fault| fault.in_file(path.display())))
        .partition_result();
    if faults.is_empty() { Ok(schemas.into_iter().collect()) } else { Err(faults) }
}
