use std::path::{Path, PathBuf};

use contract_compat::openapi::Document;
use contract_model::{
    api::openapi::{DocumentPublication, DocumentReceipt, OwnTests},
    name,
};
use reqwest::Method;

use crate::{
    Context, build,
    commands::publish::print,
    failure::{Answer, Failure, Result},
    sources::files,
};

#[derive(clap::Args)]
pub struct Arguments {
    /// Swagger 2, OpenAPI 3.0 or OpenAPI 3.1, as JSON or YAML
    contract_file: PathBuf,
    /// The provider's name in the contracts
    #[arg(long, value_name = "NAME")]
    provider: String,
    /// The provider's version [default: the commit]
    #[arg(short = 'a', long, visible_alias = "version", value_name = "VERSION")]
    provider_app_version: Option<String>,
    /// The version's branch [default: from CI or git]
    #[arg(long)]
    branch: Option<String>,
    /// Tags for the version
    #[arg(short, long = "tag", value_name = "TAG", num_args = 0.., value_delimiter = ',')]
    tags: Vec<String>,
    /// Also tag the version with its branch's name
    #[arg(long)]
    tag_with_git_branch: bool,
    /// The build that made the document [default: from CI]
    #[arg(long, value_name = "URL")]
    build_url: Option<String>,
    /// The commit that gets the version's statuses [default: from CI or git]
    #[arg(long, value_name = "SHA")]
    commit: Option<String>,
    #[command(flatten)]
    tests: Tests,
    #[command(flatten)]
    _needless: Needless,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The provider's own tests (without a pass, the gate never says yes)")]
struct Tests {
    /// They passed
    #[arg(long, group = "outcome")]
    verification_success: bool,
    /// They failed
    #[arg(long, group = "outcome")]
    no_verification_success: bool,
    /// Their exit code, of which only 0 is a pass
    #[arg(long, group = "outcome", value_name = "N", allow_negative_numbers = true)]
    verification_exit_code: Option<i64>,
    /// Their output
    #[arg(long, value_name = "FILE", requires = "outcome")]
    verification_results: Option<PathBuf>,
    /// Such as text/plain
    #[arg(long, value_name = "TYPE")]
    verification_results_content_type: Option<String>,
    /// Such as junit
    #[arg(long, value_name = "FORMAT")]
    verification_results_format: Option<String>,
    /// The tool that ran them
    #[arg(long, value_name = "NAME", requires = "outcome")]
    verifier: Option<String>,
    /// That tool's version
    #[arg(long, value_name = "VERSION")]
    verifier_version: Option<String>,
}

/// Flags of the official CLI that say what ours finds out by itself.
#[derive(clap::Args)]
struct Needless {
    #[arg(short = 'r', long, hide = true)]
    auto_detect_version_properties: bool,
    #[arg(long, hide = true, value_parser = ["oas"], ignore_case = true)]
    specification: Option<String>,
    #[arg(long, hide = true)]
    content_type: Option<String>,
}

impl Arguments {
    pub fn run(mut self, context: &Context) -> Result {
        let (document, _) = read(&self.contract_file)?;
        let (commit, branch) =
            (self.commit.or_else(build::unmodified_commit), self.branch.or_else(build::branch));
        let version = self.provider_app_version.or_else(|| commit.clone());
        let version = build::version_to_store(version, "--provider-app-version")?;
        self.tags.extend(branch.clone().filter(|_| self.tag_with_git_branch));
        let (tests, build_url) = (self.tests.read()?, self.build_url.or_else(build::url));
        let publication =
            DocumentPublication { document, tests, branch, tags: self.tags, build_url, commit };
        let receipt = send(context, &self.provider, &version, &publication)?;
        print(context, &receipt, &receipt.notices, &[]);
        Ok(Answer::Yes)
    }
}

impl Tests {
    fn read(self) -> Result<Option<OwnTests>> {
        let success = match self.verification_exit_code {
            Some(code) => code == 0,
            None if self.verification_success => true,
            None if self.no_verification_success => false,
            None => return Ok(None),
        };
        // A tool may print anything, and that is no reason to lose its verdict.
        let output = self.verification_results.as_deref().map(files::bytes).transpose()?;
        Ok(Some(OwnTests {
            success,
            verifier: self.verifier,
            verifier_version: self.verifier_version,
            output: output.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()),
            content_type: self.verification_results_content_type,
            format: self.verification_results_format,
        }))
    }
}

pub fn read(path: &Path) -> Result<(String, Document)> {
    let text = files::read(path)?;
    let document = Document::parse(&text).map_err(|fault| fault.in_file(path.display()))?;
    Ok((text, document))
}

pub fn send(
    context: &Context,
    provider: &str,
    version: &str,
    publication: &DocumentPublication,
) -> Result<DocumentReceipt> {
    for (what, text) in [("name", provider), ("version", version)] {
        name::check(text)
            .map_err(|cause| Failure::Usage(format!("the provider's {what} {cause}")))?;
    }
    let broker = context.broker.connect()?;
    let url = broker.url(&["api", "providers", provider, "versions", version, "openapi"]);
    broker.send(Method::PUT, url, publication)
}
