use std::path::{Path, PathBuf};

use contract_compat::Validator;
use contract_model::{
    Fault,
    api::{
        Level, Notice,
        publish::{PactText, Publication, Receipt},
    },
    registry::{Files, Library},
};
use itertools::Itertools;
use reqwest::Method;
use serde::Serialize;

use crate::{
    Context, build,
    failure::{Failure, Result},
    printer::Plain,
    sources::{
        contracts::{self, FixturesFile},
        registry,
    },
};

const USUAL_FOLDERS: [&str; 4] = ["schemas", "profiles", "fixtures", "pacts"];

#[derive(clap::Args)]
pub struct Arguments {
    /// Files, folders or patterns [default: schemas/, profiles/, fixtures/ and pacts/]
    paths: Vec<PathBuf>,
    /// The consumer's version [default: the commit]
    #[arg(short = 'a', long, visible_alias = "version", value_name = "VERSION")]
    consumer_app_version: Option<String>,
    /// The version's branch [default: from CI or git]
    #[arg(long)]
    branch: Option<String>,
    /// Tags for the version
    #[arg(short, long = "tag", value_name = "TAG", num_args = 0..)]
    tags: Vec<String>,
    /// Also tag the version with its branch's name
    #[arg(short = 'g', long)]
    tag_with_git_branch: bool,
    /// The build that made the contracts [default: from CI]
    #[arg(long, value_name = "URL")]
    build_url: Option<String>,
    /// The commit that gets the version's statuses [default: from CI or git]
    #[arg(long, value_name = "SHA")]
    commit: Option<String>,
    /// Add to what this version has published, for a build in shards
    #[arg(long)]
    merge: bool,
    /// Print what would happen, publish nothing, and exit with 1 if it would be refused
    #[arg(long)]
    dry_run: bool,
    /// The folder that holds schemas/ and profiles/ [default: the nearest above the files]
    #[arg(long, value_name = "FOLDER")]
    registry: Option<PathBuf>,
    /// Enable or retire this schema or profile in spite of the rules; may be repeated
    #[arg(long = "override", value_name = "NAME", requires = "reason")]
    overrides: Vec<String>,
    /// Why, for the record
    #[arg(long, requires = "overrides")]
    reason: Option<String>,
    #[command(flatten)]
    _always_on: AlwaysOn,
}

/// Flags of the official CLI that ask for what ours always does.
#[derive(clap::Args)]
struct AlwaysOn {
    #[arg(short = 'r', long, hide = true)]
    auto_detect_version_properties: bool,
    #[arg(long, hide = true)]
    validate: bool,
    #[arg(long, hide = true)]
    strict: bool,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result {
        let is_dry_run = self.dry_run;
        let publication = self.read(context)?;
        let broker = context.broker.connect()?;
        let receipt: Receipt =
            broker.send(Method::POST, broker.url(&["api", "publications"]), &publication)?;
        print(context, &receipt, &receipt.notices, &receipt.refusals);
        if is_dry_run {
            context.printer.progress("This was a dry run: nothing was published.");
        }
        Ok(receipt.refusals.is_empty().into())
    }

    fn read(mut self, context: &Context) -> Result<Publication> {
        let paths = self.paths()?;
        super::lock::check(paths.iter().chain(&self.registry))?;
        let mut publication = read_files(context, &paths, self.registry.as_deref())?;
        if publication.pacts.len() + publication.fixtures.len() > 0 {
            publication.commit = self.commit.or_else(build::unmodified_commit);
            // A dry run stores nothing, and is most useful before a commit.
            let rehearsed = || self.dry_run.then(build::Commit::find).flatten().map(|it| it.id);
            let version = self.consumer_app_version.or(publication.commit.clone());
            publication.version = Some(build::version_to_store(
                version.or_else(rehearsed),
                "--consumer-app-version",
            )?);
            publication.branch = self.branch.or_else(build::branch);
            self.tags.extend(publication.branch.clone().filter(|_| self.tag_with_git_branch));
        } else if publication.registry == Files::default() {
            let cause = "found no contracts, schemas or profiles; name their files or folders";
            return Err(Failure::Usage(cause.into()));
        }
        let reason = self.reason.unwrap_or_default();
        Ok(Publication {
            tags: self.tags,
            build_url: self.build_url.or_else(build::url),
            merge: self.merge,
            overrides: self.overrides.into_iter().map(|name| (name, reason.clone())).collect(),
            dry_run: self.dry_run,
            ..publication
        })
    }

    fn paths(&self) -> Result<Vec<PathBuf>> {
        if self.paths.is_empty() {
            let root = self.registry.clone().filter(|it| it.is_dir()).unwrap_or_default();
            let (own, contracts) = USUAL_FOLDERS.split_at(2);
            let usual = own.iter().map(|it| root.join(it)).chain(contracts.iter().map(Into::into));
            return Ok(usual.filter(|it| it.is_dir()).collect());
        }
        Ok(self.paths.iter().flat_map(|path| matching(path)).collect())
    }
}

/// What a pattern that no shell has expanded stands for. One without a match is reported as missing.
fn matching(path: &Path) -> Vec<PathBuf> {
    let pattern = path.to_str().filter(|_| !path.exists()).and_then(|it| glob::glob(it).ok());
    let found = pattern.into_iter().flatten().flatten().collect_vec();
    if found.is_empty() { vec![path.to_owned()] } else { found }
}

/// The files, or else every fault that is found in any of them.
fn read_files(context: &Context, paths: &[PathBuf], folder: Option<&Path>) -> Result<Publication> {
    let mut faults = Vec::<Fault>::new();
    let (files, others) = registry::among(paths, &mut faults);
    let published = files.read::<Validator>().map_err(|found| faults.extend(found)).ok();
    let found = contracts::load_sound(&others, &mut faults);
    let mut used = Library::default();
    // While a schema's file is at fault, fixtures would seem to name what does not exist.
    if let Some(published) = published {
        let own = published.registry.library();
        match registry::pin(Some(&context.broker), &found.fixtures, folder, own) {
            Ok(pinned) => used = registry::library_of(pinned),
            Err(Failure::Input(found)) => faults.extend(found),
            Err(failure) if faults.is_empty() => return Err(failure),
            Err(_) => {}
        }
    }
    let merged = FixturesFile::merged(found.fixtures).map_err(|found| faults.extend(found));
    if !faults.is_empty() {
        return Err(faults.into_iter().unique_by(ToString::to_string).collect_vec().into());
    }
    let pacts = found.pacts.into_iter().map(|it| PactText { file: it.file, text: it.text });
    Ok(Publication {
        pacts: pacts.collect(),
        fixtures: merged.into_iter().flatten().map(|it| it.set).collect(),
        schemas: used.schemas,
        profiles: used.profiles,
        registry: files,
        ..Publication::default()
    })
}

/// A receipt, whose warnings go to stderr.
pub fn print(context: &Context, receipt: &impl Serialize, notices: &[Notice], refusals: &[Fault]) {
    let (warnings, others): (Vec<_>, Vec<_>) =
        notices.iter().partition(|notice| notice.level == Level::Warning);
    context.printer.answer(receipt, || {
        let refusals = refusals.iter().map(|fault| format!("refused: {fault}"));
        Plain(others.iter().map(|notice| notice.text.clone()).chain(refusals).join("\n"))
    });
    warnings.iter().for_each(|warning| context.printer.warning(&warning.text));
}
