//! Results, on their way to the broker.

use contract_model::{api::openapi::DocumentPublication, name, text::count};
use contract_verifier::{
    Outcome, Report, Status,
    report::{CaseReport, ContractReport},
};
use itertools::Itertools;
use reqwest::Method;
use serde_json::{Value, json};
use url::Url;

use super::options::{Options, Publishing};
use crate::{
    Context, build,
    commands::provider,
    failure::{Failure, Result},
};

/// The provider version that results are about.
pub struct Subject<'a> {
    provider: &'a str,
    version: String,
    branch: Option<String>,
    publishing: &'a Publishing,
}

impl<'a> Subject<'a> {
    pub fn new(options: &'a Options, publishing: &'a Publishing) -> Result<Self> {
        let version =
            build::version_to_store(publishing.provider_version.clone(), "--provider-version")?;
        name::check(&version)
            .map_err(|cause| Failure::Usage(format!("--provider-version {cause}")))?;
        Ok(Self { provider: options.provider()?, version, branch: publishing.branch(), publishing })
    }

    /// No result is sent: the broker compares the document itself, and so knows it to be static.
    pub fn publish_document(self, document: String, context: &Context) -> Result<()> {
        let publication = DocumentPublication {
            document,
            tests: None,
            branch: self.branch,
            tags: self.publishing.provider_tags.clone(),
            build_url: self.publishing.build_url.clone().or_else(build::url),
            commit: build::unmodified_commit(),
        };
        let receipt = provider::publish::send(context, self.provider, &self.version, &publication)?;
        receipt.notices.iter().for_each(|notice| context.printer.progress(&notice.text));
        Ok(())
    }

    pub fn publish(&self, report: &Report, urls: &[Url], context: &Context) -> Result<()> {
        let (broker, printer) = (context.broker.connect()?, &context.printer);
        let mut results = Vec::new();
        for (contract, url) in report.contracts.iter().zip(urls) {
            match withheld(contract, report.filtered) {
                Some(reason) => {
                    printer.warning(format!("no result for {}: {reason}", contract.title()))
                }
                None => results.push((url.clone(), self.result(contract))),
            }
        }
        if results.is_empty() {
            return Ok(());
        }
        let Self { provider, version, branch, publishing } = self;
        let branches =
            branch.iter().map(|it| ["pacticipants", provider, "branches", it, "versions", version]);
        let tags = publishing.provider_tags.iter();
        let tags = tags.map(|it| ["pacticipants", provider, "versions", version, "tags", it]);
        for path in branches.chain(tags) {
            broker.send::<Value>(Method::PUT, broker.url(&path), &json!({}))?;
        }
        for (url, result) in &results {
            broker.send::<Value>(Method::POST, url.clone(), result)?;
        }
        printer.progress(format!(
            "Published {} for {provider} {version}",
            count(results.len(), "result")
        ));
        Ok(())
    }

    fn result(&self, contract: &ContractReport) -> Value {
        let tests = contract.cases.iter().filter_map(test_result);
        let mut result = json!({
            "success": !has(contract, Status::Failed),
            "providerApplicationVersion": self.version,
            "verifiedBy": {"implementation": "contract-cli", "version": env!("CARGO_PKG_VERSION")},
            "testResults": tests.collect_vec(),
        });
        if let Some(url) = self.publishing.build_url.clone().or_else(build::url) {
            result["buildUrl"] = url.into();
        }
        let skipped = owed(contract);
        if !skipped.is_empty() {
            result["skipped"] = skipped.into();
        }
        result
    }
}

fn test_result(case: &CaseReport) -> Option<Value> {
    let Outcome { status, skipped_tier, mismatches, .. } = &case.outcome;
    let mut test = match (status, skipped_tier) {
        (Status::Passed | Status::Failed, _) => {
            json!({"success": *status == Status::Passed, "mismatches": mismatches})
        }
        (_, Some(tier)) => json!({"status": "skipped", "skippedTier": tier}),
        (_, None) => return None,
    };
    test["interactionId"] = json!(case.interaction_id.as_ref().unwrap_or(&case.id));
    test["interactionDescription"] = json!(case.name);
    Some(test)
}

/// The skipped cases that make a result partial. Those of an optional tier do not, unless nothing
/// passed: a success would then rest on no evidence.
fn owed(contract: &ContractReport) -> Vec<&str> {
    let has_evidence = has(contract, Status::Passed);
    let is_optional =
        |case: &CaseReport| case.outcome.skipped_tier.as_ref().is_some_and(|tier| !tier.required);
    let owed =
        contract.with_status(Status::Skipped).filter(|it| !(has_evidence && is_optional(it)));
    owed.map(|case| case.name.as_str()).collect()
}

fn has(contract: &ContractReport, status: Status) -> bool {
    contract.with_status(status).next().is_some()
}

/// A failure is evidence whatever else was left out; a success needs every case.
fn withheld(contract: &ContractReport, is_filtered: bool) -> Option<&'static str> {
    if has(contract, Status::Failed) {
        None
    } else if is_filtered {
        Some("a filtered run never publishes a success")
    } else if has(contract, Status::Unverified) {
        Some("some of it was not verified")
    } else {
        None
    }
}
