use std::path::{Path, PathBuf};

use contract_model::{
    api::publish::{PactText, Publication, Receipt},
    schema::Schemas,
};
use itertools::Itertools;
use reqwest::Method;

use crate::{
    Context, build,
    failure::{Answer, Failure, Result},
    printer::Plain,
    sources::{
        contracts::{self, FixturesFile},
        registry,
    },
};

const USUAL_FOLDERS: [&str; 2] = ["fixtures", "pacts"];

#[derive(clap::Args)]
pub struct Arguments {
    /// Files or folders [default: fixtures/ and pacts/]
    paths: Vec<PathBuf>,
    /// The consumer's version [default: the commit]
    #[arg(short = 'a', long, visible_alias = "version", value_name = "VERSION")]
    consumer_app_version: Option<String>,
    /// The version's branch [default: from CI or git]
    #[arg(long)]
    branch: Option<String>,
    /// A tag for the version; may be repeated
    #[arg(short, long = "tag", value_name = "TAG")]
    tags: Vec<String>,
    /// Also tag the version with its branch's name
    #[arg(short = 'g', long)]
    tag_with_git_branch: bool,
    /// The build that made the contracts [default: from CI]
    #[arg(long, value_name = "URL")]
    build_url: Option<String>,
    /// Add to what this version has published, for a build in shards
    #[arg(long)]
    merge: bool,
    /// The folder that holds schemas/
    #[arg(long, value_name = "FOLDER", default_value = ".")]
    registry: PathBuf,
    /// Accepted for the official CLI's sake: detection is always on
    #[arg(short = 'r', long, hide = true)]
    auto_detect_version_properties: bool,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result {
        let publication = self.read()?;
        let broker = context.broker.connect()?;
        let receipt: Receipt =
            broker.send(Method::POST, broker.url(&["api", "publications"]), &publication)?;
        context
            .printer
            .answer(&receipt, || receipt.notices.iter().map(|it| Plain(&it.text)).join("\n"));
        Ok(Answer::Yes)
    }

    fn read(mut self) -> Result<Publication> {
        if self.paths.is_empty() {
            self.paths.extend(
                USUAL_FOLDERS.iter().map(Path::new).filter(|it| it.is_dir()).map(PathBuf::from),
            );
        }
        let found = contracts::load(&self.paths)?;
        if found.pacts.is_empty() && found.fixtures.is_empty() {
            return Err(Failure::Usage("found no contracts; name their files or folders".into()));
        }
        let known = if found.fixtures.is_empty() {
            Schemas::new()
        } else {
            registry::schemas(&self.registry)?
        };
        let (pinned, faults): (Vec<_>, Vec<_>) =
            found.fixtures.iter().map(|file| file.pin(&known)).partition_result();
        if !faults.is_empty() {
            return Err(faults.concat().into());
        }
        let version = self.consumer_app_version.or_else(build::version).ok_or_else(|| {
            Failure::Usage(
                "there is no commit to take a version from; pass --consumer-app-version".into(),
            )
        })?;
        let branch = self.branch.or_else(build::branch);
        self.tags.extend(branch.clone().filter(|_| self.tag_with_git_branch));
        Ok(Publication {
            version: Some(version),
            branch,
            tags: self.tags,
            build_url: self.build_url.or_else(build::url),
            merge: self.merge,
            pacts: found
                .pacts
                .into_iter()
                .map(|it| PactText { file: it.file, text: it.text })
                .collect(),
            fixtures: FixturesFile::merged(found.fixtures)?.into_iter().map(|it| it.set).collect(),
            schemas: pinned.into_iter().flat_map(|it| it.schemas).collect(),
        })
    }
}
