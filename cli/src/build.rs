//! What CI and git know about the build that runs this command.

use std::{env, fs, process::Command};

use crate::failure::{Failure, Result};

const COMMIT_VARIABLES: &[&str] = &[
    "GITHUB_SHA",
    "CI_COMMIT_SHA",
    "BUILDKITE_COMMIT",
    "CIRCLE_SHA1",
    "BITBUCKET_COMMIT",
    "BUILD_SOURCEVERSION",
    "TRAVIS_COMMIT",
    "GIT_COMMIT",
];

/// A pull request's own branch comes before the merge ref that it is built on.
const BRANCH_VARIABLES: &[&str] = &[
    "GITHUB_HEAD_REF",
    "GITHUB_REF_NAME",
    "CI_COMMIT_REF_NAME",
    "BUILDKITE_BRANCH",
    "CIRCLE_BRANCH",
    "BITBUCKET_BRANCH",
    "SYSTEM_PULLREQUEST_SOURCEBRANCH",
    "BUILD_SOURCEBRANCH",
    "TRAVIS_PULL_REQUEST_BRANCH",
    "TRAVIS_BRANCH",
    "CHANGE_BRANCH",
    "BRANCH_NAME",
    "GIT_LOCAL_BRANCH",
    "GIT_BRANCH",
];

const URL_VARIABLES: &[&str] =
    &["CI_JOB_URL", "BUILDKITE_BUILD_URL", "CIRCLE_BUILD_URL", "TRAVIS_BUILD_WEB_URL", "BUILD_URL"];

/// The commit that is being built.
pub struct Commit {
    pub id: String,
    is_from_git: bool,
}

impl Commit {
    pub fn find() -> Option<Self> {
        let of_ci = pull_request_head().or_else(|| first_set(COMMIT_VARIABLES));
        let is_from_git = of_ci.is_none();
        Some(Self { id: of_ci.or_else(|| git(&["rev-parse", "HEAD"]))?, is_from_git })
    }

    pub fn origin(&self) -> &'static str {
        if self.is_from_git { "git's HEAD" } else { "the commit that CI is building" }
    }

    /// Whether the files may differ from it, as they may when git cannot tell. CI is believed.
    fn is_modified(&self) -> bool {
        let status = ["--no-optional-locks", "status", "--porcelain", "--untracked-files=no"];
        self.is_from_git && git(&status).is_none_or(|changes| !changes.is_empty())
    }
}

/// The commit that what is stored is true of.
pub fn unmodified_commit() -> Option<String> {
    Commit::find().filter(|commit| !commit.is_modified()).map(|commit| commit.id)
}

/// The version to store evidence under. What changed files show says nothing of their commit.
pub fn version_to_store(given: Option<String>, flag: &str) -> Result<String> {
    given.map(Ok).unwrap_or_else(|| match Commit::find() {
        Some(commit) if commit.is_modified() => Err(Failure::Usage(format!(
            "tracked files have uncommitted changes, so this is not version {}\n\
             hint: commit them, or give the version with {flag}",
            commit.id
        ))),
        Some(commit) => Ok(commit.id),
        None => {
            Err(Failure::Usage(format!("there is no commit to take a version from; pass {flag}")))
        }
    })
}

/// For a pull request `GITHUB_SHA` is a trial merge, and a status there is never seen.
fn pull_request_head() -> Option<String> {
    let event = fs::read(first_set(&["GITHUB_EVENT_PATH"])?).ok()?;
    let event: serde_json::Value = serde_json::from_slice(&event).ok()?;
    event["pull_request"]["head"]["sha"].as_str().map(str::to_owned)
}

pub fn branch() -> Option<String> {
    let checked_out = || git(&["branch", "--show-current"]).filter(|name| !name.is_empty());
    let branch = first_set(BRANCH_VARIABLES).or_else(checked_out)?;
    Some(branch.trim_start_matches("refs/heads/").trim_start_matches("origin/").to_owned())
}

pub fn url() -> Option<String> {
    first_set(URL_VARIABLES).or_else(|| {
        let [server, repository, run] = ["GITHUB_SERVER_URL", "GITHUB_REPOSITORY", "GITHUB_RUN_ID"]
            .map(|name| first_set(&[name]));
        Some(format!("{}/{}/actions/runs/{}", server?, repository?, run?))
    })
}

fn first_set(names: &[&str]) -> Option<String> {
    names.iter().filter_map(|name| env::var(name).ok()).find(|value| !value.is_empty())
}

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").args(arguments).output().ok()?;
    let answer = String::from_utf8(output.stdout).ok()?.trim().to_owned();
    output.status.success().then_some(answer)
}
