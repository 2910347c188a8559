//! The files in `schemas/` and `profiles/`.

mod date;
mod fields;
mod lifecycle;
mod profile;
mod schema;

use std::{collections::BTreeMap, path::Path};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Kind, Registry, Validate, consistency};
use crate::{Fault, fixture::parse_document};

const MAX_MEGABYTES: usize = 8;

/// A registry's files as they were written. The CLI sends these, and the broker reads them again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Files {
    pub schemas: Vec<File>,
    pub profiles: Vec<File>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct File {
    pub path: String,
    pub text: String,
}

/// What files declare. Each is sound alone, but may lean on what was published before.
#[derive(Clone, Debug, Default)]
pub struct Published {
    pub registry: Registry,
    paths: BTreeMap<(Kind, String), String>,
}

impl Files {
    pub fn read<V: Validate>(&self) -> Result<Published, Vec<Fault>> {
        let (mut published, mut faults) = (Published::default(), Vec::new());
        for (kind, files) in [(Kind::Schema, &self.schemas), (Kind::Profile, &self.profiles)] {
            for file in files {
                let found = published.add::<V>(kind, file).err().unwrap_or_default();
                faults.extend(Fault::all_in(found, &file.path));
            }
        }
        if faults.is_empty() { Ok(published) } else { Err(faults) }
    }

    /// The registry that these files make by themselves, with each status as it is written.
    pub fn load<V: Validate>(&self) -> Result<Registry, Vec<Fault>> {
        let published = self.read::<V>()?;
        let faults = consistency::faults::<V>(&published.registry, &published);
        if faults.is_empty() { Ok(published.registry) } else { Err(faults) }
    }
}

impl Published {
    fn add<V: Validate>(&mut self, kind: Kind, file: &File) -> Result<(), Vec<Fault>> {
        let whole = |cause: String| vec![Fault::new("", cause)];
        // The path may come from another operating system.
        let file_name = file.path.rsplit('\\').next().unwrap_or_default();
        let name = Path::new(file_name).file_stem().unwrap_or_default().to_string_lossy();
        if let Some(other) = self.paths.insert((kind, name.to_string()), file.path.clone()) {
            return Err(whole(format!("`{name}` is also defined in {other}")));
        }
        if file.text.len() > MAX_MEGABYTES << 20 {
            return Err(whole(format!("this is larger than {MAX_MEGABYTES} MB")));
        }
        let json = parse_document(&file.text)?;
        match kind {
            Kind::Schema => {
                let name =
                    name.parse().map_err(|cause| whole(format!("{cause}; rename the file")))?;
                let schema = schema::read::<V>(&name, json)?;
                self.registry.schemas.insert(name, schema);
            }
            Kind::Profile => {
                self.registry.profiles.insert(name.to_string(), profile::read(&name, json)?);
            }
        }
        Ok(())
    }

    /// Puts a fault in the file of a schema or profile, or under its name if it has no file here.
    pub(super) fn locate(&self, kind: Kind, name: &str, fault: Fault) -> Fault {
        fault.in_file(self.paths.get(&(kind, name.to_owned())).map_or(name, String::as_str))
    }
}
