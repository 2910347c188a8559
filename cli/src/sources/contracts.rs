//! Pacts and fixture sets on disk.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use contract_model::{
    Fault,
    fixture::{self, FixtureSet, Pack, PinnedFixtures},
    json::Json,
    pact::Pact,
    registry::Library,
    text::did_you_mean,
};
use contract_verifier::Original;
use itertools::Itertools;

use super::{files, registry};
use crate::{client::BrokerOptions, failure, printer::Printer};

/// Folders that mostly hold other things than contracts.
const OTHER_FOLDERS: [&str; 3] = ["schemas", "profiles", "packs"];

#[derive(Default)]
pub struct Contracts {
    pub pacts: Vec<PactFile>,
    /// One for each file; [`FixturesFile::merged`] makes one for each consumer and provider.
    pub fixtures: Vec<FixturesFile>,
}

/// A file that [`Pact::parse`] has accepted.
pub struct PactFile {
    pub file: String,
    pub provider: String,
    pub text: String,
}

pub struct FixturesFile {
    /// The file's name, or after merging the names of all the files.
    pub file: String,
    pub set: FixtureSet,
}

/// Reads the contracts in files and folders, or else reports every fault of every file.
pub fn load(paths: &[PathBuf]) -> Result<Contracts, Vec<Fault>> {
    let mut faults = Vec::new();
    let contracts = load_sound(paths, &mut faults);
    if faults.is_empty() { Ok(contracts) } else { Err(faults) }
}

/// As [`load`], for a caller that goes on to find more faults in the files that could be read.
pub fn load_sound(paths: &[PathBuf], faults: &mut Vec<Fault>) -> Contracts {
    let mut contracts = Contracts::default();
    let files = files::find(paths).map_err(|found| faults.extend(found)).unwrap_or_default();
    let named = paths.iter().map(PathBuf::as_path).collect();
    for file in files.iter().filter(|file| is_contract(file, &named)) {
        if let Err(found) = contracts.read(file) {
            faults.extend(Fault::all_in(found, file.display()));
        }
    }
    contracts
}

/// A team may well call an application `profiles`, so a file that names a consumer counts anywhere.
fn is_contract(file: &Path, named: &HashSet<&Path>) -> bool {
    let mut walk = file.ancestors().take_while(|above| !named.contains(above));
    let names_consumer = |text: String| {
        text.contains("consumer")
            && fixture::parse_document(&text).map_or(true, |it| it.get("consumer").is_some())
    };
    !walk.any(|above| OTHER_FOLDERS.iter().any(|other| above.ends_with(other)))
        || files::read(file).map_or(true, names_consumer)
}

pub fn is_alike(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}

impl Contracts {
    pub fn providers(&self) -> impl Iterator<Item = &str> {
        let of_fixtures = self.fixtures.iter().map(|file| file.set.provider.as_str());
        self.pacts.iter().map(|pact| pact.provider.as_str()).chain(of_fixtures).unique()
    }

    /// Keeps those with this provider, if one is named, and says which are left out.
    pub fn with(mut self, provider: Option<&str>, printer: &Printer) -> Self {
        let Some(provider) = provider else { return self };
        let others = self.providers().filter(|name| !is_alike(name, provider)).collect_vec();
        if !others.is_empty() {
            let hint = did_you_mean(provider, others.iter().copied());
            printer.progress(format!("Leaving out the contracts with {}{hint}", others.join(", ")));
        }
        self.pacts.retain(|pact| is_alike(&pact.provider, provider));
        self.fixtures.retain(|file| is_alike(&file.set.provider, provider));
        self
    }

    /// Each with its file, and the fixture sets as [`registry::pin`] makes them.
    pub fn pinned(
        self,
        folder: Option<&Path>,
        broker: Option<&BrokerOptions>,
    ) -> failure::Result<Vec<(String, Original)>> {
        let sets = registry::pin(broker, &self.fixtures, folder, Library::default())?;
        let sets = sets.into_iter().map(|set| Original::Fixtures(set.into()));
        let pacts = self.pacts.into_iter().map(|pact| (pact.file, Original::Pact(pact.text)));
        Ok(pacts.chain(self.fixtures.into_iter().map(|it| it.file).zip(sets)).collect())
    }

    fn read(&mut self, path: &Path) -> Result<(), Vec<Fault>> {
        let file = path.display().to_string();
        let text = files::read(path).map_err(|fault| vec![fault])?;
        match Pact::parse(&text) {
            Ok(Pact { provider, .. }) => {
                self.pacts.push(PactFile { file, provider, text });
            }
            Err(faults) if is_meant_as_pact(&text) => return Err(faults),
            Err(_) => {
                let mut set = FixtureSet::from_document(fixture::parse_document(&text)?)?;
                if !set.packs.is_empty() {
                    set.unpack(&packs_near(path)?)?;
                }
                self.fixtures.push(FixturesFile { file, set });
            }
        }
        Ok(())
    }
}

/// The packs in the nearest `packs/` folder beside or above a file.
fn packs_near(file: &Path) -> Result<Vec<Pack>, Vec<Fault>> {
    let folder = file.ancestors().map(|above| above.join("packs")).find(|it| it.is_dir());
    let read = |path: &PathBuf| {
        let text = files::read(path).map_err(|fault| vec![fault])?;
        Pack::parse(&text).map_err(|faults| Fault::all_in(faults, path.display()))
    };
    files::find(folder.as_slice())?.iter().map(read).collect()
}

/// A pact gives its parties as objects, and a fixture set as strings.
fn is_meant_as_pact(text: &str) -> bool {
    Json::parse(text).is_ok_and(|json| {
        let keys = ["consumer", "provider", "metadata"];
        keys.iter().any(|key| json.get(key).is_some_and(Json::is_object))
    })
}

impl FixturesFile {
    /// Pins the set, and checks that its schemas compile and its examples satisfy them. Do this
    /// before merging, while places are those of one file.
    pub fn pin(&self, library: &Library) -> Result<PinnedFixtures, Vec<Fault>> {
        let pinned = self
            .set
            .clone()
            .pin_from(library)
            .map_err(|faults| Fault::all_in(faults, &self.file))?;
        let faults = contract_compat::check_fixtures(&pinned);
        if faults.is_empty() { Ok(pinned) } else { Err(Fault::all_in(faults, &self.file)) }
    }

    /// Combines the files that share a consumer and a provider.
    pub fn merged(files: Vec<Self>) -> Result<Vec<Self>, Vec<Fault>> {
        let (mut merged, mut faults) = (Vec::<Self>::new(), Vec::new());
        for Self { file, set } in files {
            let same_parties = |first: &&mut Self| {
                (&first.set.consumer, &first.set.provider) == (&set.consumer, &set.provider)
            };
            let Some(first) = merged.iter_mut().find(same_parties) else {
                merged.push(Self { file, set });
                continue;
            };
            for conflict in first.set.merge(set).err().into_iter().flatten() {
                let cause = format!("conflicts with {}: {conflict}", first.file);
                faults.push(Fault::new("", cause).in_file(&file));
            }
            first.file = [&first.file, &file].iter().join(", ");
        }
        if faults.is_empty() { Ok(merged) } else { Err(faults) }
    }
}
