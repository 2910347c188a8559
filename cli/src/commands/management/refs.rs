//! Tags and branches.

use reqwest::Method;
use serde_json::{Value, json};

use super::{Application, Outcome, Version, name};
use crate::{
    build,
    client::Broker,
    failure::{Failure, Result},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Tag a version
    CreateVersionTag {
        #[command(flatten)]
        version: Version,
        /// The tag; may be repeated
        #[arg(short, long = "tag", value_name = "TAG", num_args = 1.., value_parser = name)]
        #[arg(required_unless_present = "tag_with_git_branch")]
        tags: Vec<String>,
        /// Tag it with the name of the branch that is being built
        #[arg(short = 'g', long)]
        tag_with_git_branch: bool,
        /// Create the version if the broker does not know it
        #[arg(long)]
        auto_create_version: bool,
    },
    /// Take a tag off a version
    DeleteVersionTag {
        #[command(flatten)]
        version: Version,
        /// The tag
        #[arg(short, long, value_parser = name)]
        tag: String,
    },
    /// Delete a branch. Its versions and their contracts stay
    DeleteBranch {
        #[command(flatten)]
        application: Application,
        /// The branch
        #[arg(long, value_parser = name)]
        branch: String,
        /// Fail if there is no such branch
        #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
        error_when_not_found: Option<bool>,
        #[arg(long, hide = true, overrides_with = "error_when_not_found")]
        no_error_when_not_found: bool,
    },
}

impl Command {
    pub(super) fn run(self, broker: &Broker) -> Result<Outcome> {
        match self {
            Self::CreateVersionTag {
                version,
                mut tags,
                tag_with_git_branch,
                auto_create_version,
            } => {
                if tag_with_git_branch {
                    let missing = || Failure::Usage("neither CI nor git names a branch".into());
                    tags.push(build::branch().ok_or_else(missing)?);
                }
                let url = broker.url(&version.path(&[]));
                if !auto_create_version && broker.find::<Value>(url)?.is_none() {
                    return Err(Failure::Usage(format!(
                        "the broker does not know {version}\nhint: --auto-create-version creates it"
                    )));
                }
                let text = format!("Tagged {version} as {}.", tags.join(", "));
                Outcome::of(text, tag(broker, &version, &tags)?)
            }
            Self::DeleteVersionTag { version, tag } => {
                broker.delete(broker.url(&version.path(&["tags", &tag])))?;
                Outcome::of(format!("Took the tag {tag} off {version}."), json!({"deleted": true}))
            }
            Self::DeleteBranch { application, branch, error_when_not_found, .. } => {
                let url = broker.url(&["pacticipants", &application.name, "branches", &branch]);
                let what = format!("branch {branch} of {}", application.name);
                let must_exist = error_when_not_found == Some(true);
                if !must_exist && broker.find::<Value>(url.clone())?.is_none() {
                    return Outcome::of(format!("There is no {what}."), json!({"deleted": false}));
                }
                broker.delete(url)?;
                Outcome::of(format!("Deleted the {what}."), json!({"deleted": true}))
            }
        }
    }
}

/// Gives the version as it is afterwards.
pub(super) fn tag(broker: &Broker, version: &Version, tags: &[String]) -> Result<Value> {
    for tag in tags {
        broker.send::<Value>(Method::PUT, broker.url(&version.path(&["tags", tag])), &json!({}))?;
    }
    broker.get(broker.url(&version.path(&[])))
}
