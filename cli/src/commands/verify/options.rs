//! The flags of `verify`. Those of [`Options`] may also stand in `contract.toml`.

use std::{num::NonZeroUsize, path::PathBuf};

use regex::Regex;
use serde::{Deserialize, Serialize};
use url::Url;

use super::{chaos::ChaosOptions, settings::required};
use crate::{build, failure::Result};

#[derive(clap::Args)]
pub struct Arguments {
    /// Pact files, fixture sets, or folders of them; with none, the broker is asked
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Check against this OpenAPI document, without running the provider
    #[arg(long, value_name = "FILE", conflicts_with_all = ["provider_url", "chaos"])]
    pub openapi: Option<PathBuf>,
    /// Replay the fixture sets' own examples, with no provider and no network [default PATH: fixtures]
    #[arg(long, conflicts_with_all = ["provider_url", "openapi", "pact_url", "publish", "chaos"])]
    pub offline: bool,
    /// The settings file [default: contract.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Use the settings under `[targets.NAME]`
    #[arg(long, value_name = "NAME")]
    pub target: Option<String>,
    /// Let scenarios and sequences run against a host that is not loopback
    #[arg(long)]
    pub allow_remote: bool,
    /// Verify the contract at this URL, as a webhook gives it
    #[arg(long, alias = "webhook-callback-url", value_name = "URL", conflicts_with = "paths")]
    pub pact_url: Vec<Url>,
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    pub filters: Filters,
    #[command(flatten)]
    pub publishing: Publishing,
    #[command(flatten)]
    pub reports: Reports,
    #[command(flatten)]
    pub chaos: ChaosOptions,
}

#[derive(Default, clap::Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// The provider's name in the contracts
    #[arg(long, alias = "provider-name", value_name = "NAME", help_heading = "Provider")]
    pub provider: Option<String>,
    /// Where the provider runs
    #[arg(long, alias = "provider-base-url", value_name = "URL", help_heading = "Provider")]
    pub provider_url: Option<String>,
    /// Goes before each request's path
    #[arg(long, value_name = "PATH", help_heading = "Provider")]
    pub base_path: Option<String>,
    /// Where messages are asked for [default: the provider's URL]
    #[arg(long, value_name = "URL", help_heading = "Provider")]
    pub message_url: Option<String>,
    /// Where provider states are set up
    #[arg(short, long, value_name = "URL", help_heading = "Provider")]
    pub state_change_url: Option<String>,
    /// Send a state in the query, not in a JSON body
    #[arg(long, help_heading = "Provider")]
    pub state_change_as_query: bool,
    /// Tear each state down afterwards
    #[arg(long, help_heading = "Provider")]
    pub state_change_teardown: bool,
    /// Replaces that header in every request
    #[arg(short = 'H', long, value_name = "NAME: VALUE", help_heading = "Provider")]
    pub header: Vec<String>,
    /// The scope of the cases that name none
    #[arg(long, value_name = "NAME", help_heading = "Provider")]
    pub scope: Option<String>,
    /// A capability that the provider has, for the tiers of sequences
    #[arg(long, value_name = "NAME", help_heading = "Provider")]
    pub capability: Vec<String>,
    /// How long a request may take [default: 30000]
    #[arg(long, value_name = "MILLISECONDS", help_heading = "Provider")]
    pub request_timeout: Option<u64>,
    /// How many safe requests without states are sent at once [default: 16]
    #[arg(long, value_name = "N", help_heading = "Provider")]
    pub concurrency: Option<NonZeroUsize>,
    /// Also trust the certificate authorities in this PEM file
    #[arg(long, value_name = "FILE", help_heading = "Provider")]
    pub ca_cert: Option<PathBuf>,
    /// Accept any certificate from the provider
    #[arg(long, help_heading = "Provider")]
    pub disable_ssl_verification: bool,

    /// The folder whose schemas and profiles local fixture sets name [default: the nearest]
    #[arg(long, value_name = "FOLDER", help_heading = "Contracts")]
    pub registry: Option<PathBuf>,
    /// Which consumer versions to verify [default: the main branch, those deployed or released, and
    /// the provider's branch]
    #[arg(long, value_name = "JSON", value_parser = json, help_heading = "Contracts")]
    pub consumer_version_selectors: Vec<serde_json::Value>,
    /// Do not fail on a contract that this branch has never passed
    #[arg(long, help_heading = "Contracts")]
    pub enable_pending: bool,
    /// Also verify, as pending, the new contracts published since this date
    #[arg(long, value_name = "DATE", help_heading = "Contracts")]
    pub include_wip_pacts_since: Option<String>,
    /// Pass if there is no contract at all
    #[arg(long, alias = "ignore-no-pacts-error", help_heading = "Contracts")]
    pub allow_no_contracts: bool,
}

impl Options {
    pub fn provider(&self) -> Result<&str> {
        required(&self.provider, "provider")
    }
}

fn json(text: &str) -> serde_json::Result<serde_json::Value> {
    serde_json::from_str(text)
}

#[derive(clap::Args)]
#[command(next_help_heading = "Filters (a filtered run never publishes a success)")]
pub struct Filters {
    /// Only this consumer's contracts
    #[arg(long, value_name = "NAME")]
    pub filter_consumer: Vec<String>,
    /// Only the cases whose name matches
    #[arg(long, value_name = "REGEX", env = "PACT_DESCRIPTION")]
    pub filter_description: Option<Regex>,
    /// Only the cases with a provider state that matches
    #[arg(long, value_name = "REGEX", env = "PACT_PROVIDER_STATE")]
    pub filter_state: Option<Regex>,
    /// Only the cases without provider states
    #[arg(long, conflicts_with = "filter_state")]
    pub filter_no_state: bool,
    /// Only the case with this id, which reports give
    #[arg(long, value_name = "ID")]
    pub case: Vec<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Publishing")]
pub struct Publishing {
    /// Send the results to the broker
    #[arg(long, conflicts_with = "chaos")]
    pub publish: bool,
    /// The provider's version [default: the commit]
    #[arg(long, alias = "provider-app-version", value_name = "VERSION")]
    pub provider_version: Option<String>,
    /// The provider's branch [default: the one that is being built]
    #[arg(long, alias = "provider-version-branch", value_name = "BRANCH")]
    pub provider_branch: Option<String>,
    /// Tags for the provider's version
    #[arg(long, value_name = "TAG", value_delimiter = ',')]
    pub provider_tags: Vec<String>,
    /// The page of this build [default: from CI]
    #[arg(long, value_name = "URL")]
    pub build_url: Option<String>,
}

impl Publishing {
    pub fn branch(&self) -> Option<String> {
        self.provider_branch.clone().or_else(build::branch)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct Reports {
    /// Write a JSON report
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Write a TAP report
    #[arg(long, value_name = "FILE")]
    pub tap: Option<PathBuf>,
    /// Add a Markdown summary to this file
    #[arg(long, value_name = "FILE", env = "GITHUB_STEP_SUMMARY")]
    pub summary: Option<PathBuf>,
}
