//! `verify --openapi`: the provider's document stands in for the provider.

use std::path::Path;

use contract_compat::openapi::{self, Checked, Contract, Document, Problem};
use contract_model::{
    ContractKind, Digest, api::openapi::DocumentPublication, fixture::PinnedFixtures, pact::Pact,
};
use contract_verifier::{
    Filter, Mismatch, Outcome, Report, Status,
    report::{CaseReport, ContractReport, Summary},
};
use itertools::Itertools;
use serde_json::Value;

use super::{
    Found, fetch,
    options::{Arguments, Options},
    output, settings,
};
use crate::{
    Context, build,
    commands::provider::publish,
    failure::{Failure, Result},
    sources::{contracts, registry},
};

pub fn run(file: &Path, arguments: &Arguments, options: &Options, context: &Context) -> Result {
    let (provider, publishing) =
        (settings::required(&options.provider, "provider")?, &arguments.publishing);
    let branch = || publishing.provider_branch.clone().or_else(build::branch);
    let version = publishing.publish.then(|| {
        let version = publishing.provider_version.clone().or_else(build::version);
        version.ok_or_else(|| Failure::Usage("--publish needs --provider-version".to_owned()))
    });
    let (version, (text, document)) = (version.transpose()?, publish::read(file)?);
    let checker = Checker { document, file, filter: settings::filter(&arguments.filters) };

    let contracts = if arguments.paths.is_empty() {
        let broker = context.broker.connect()?;
        let found = match arguments.pact_url.as_slice() {
            [] => fetch::selected(
                &broker,
                provider,
                branch().as_deref(),
                &publishing.provider_tags,
                options,
                &context.printer,
            )?,
            urls => fetch::at_urls(&broker, provider, urls)?,
        };
        let check = |found: &Found| {
            let url = found.arguments.last().and_then(|url| url.parse().ok());
            checker.fetched(found, broker.get(url.expect("it was fetched from a URL"))?)
        };
        found.iter().map(check).try_collect()?
    } else {
        checker.files(arguments, options, provider, context)?
    };
    let mut report = checker.report(contracts);
    report.success |= report.contracts.is_empty() && options.allow_no_contracts;
    context.printer.answer(&report, || output::terminal(&report));
    let written = output::write_files(&report, &arguments.reports);

    // No result is sent: the broker compares the document itself, and so knows it to be static.
    if let Some(version) = version {
        let publication = DocumentPublication {
            document: text,
            tests: None,
            branch: branch(),
            tags: publishing.provider_tags.clone(),
            build_url: publishing.build_url.clone().or_else(build::url),
            commit: build::version(),
        };
        let receipt = publish::send(context, provider, &version, &publication)?;
        receipt.notices.iter().for_each(|notice| context.printer.progress(&notice.text));
    }
    written.map(|()| report.success.into())
}

struct Checker<'a> {
    document: Document,
    file: &'a Path,
    filter: Filter,
}

impl Checker<'_> {
    fn files(
        &self,
        arguments: &Arguments,
        options: &Options,
        provider: &str,
        context: &Context,
    ) -> Result<Vec<ContractReport>> {
        let contracts::Contracts { pacts, mut fixtures } = contracts::load(&arguments.paths)?;
        fixtures.retain(|file| file.set.provider == provider);
        let pinned =
            registry::pin(context, &fixtures, options.registry.as_deref(), Default::default())?;
        let mut reports = Vec::new();
        for pact in pacts.iter().filter(|pact| pact.provider == provider) {
            reports.push(self.check(Contract::Pact(&Pact::parse(&pact.text)?), &pact.file, false));
        }
        let sets = pinned.iter().zip(&fixtures);
        reports.extend(sets.map(|(set, it)| self.check(Contract::Fixtures(set), &it.file, false)));
        Ok(reports)
    }

    fn fetched(&self, found: &Found, written: Value) -> Result<ContractReport> {
        let check =
            |it: Contract| self.check(it, &found.contract.source, found.contract.is_pending);
        Ok(match found.contract.kind {
            ContractKind::Pact => check(Contract::Pact(&Pact::parse(&written.to_string())?)),
            ContractKind::Fixtures => {
                let set = serde_json::from_value::<PinnedFixtures>(written);
                check(Contract::Fixtures(&set.map_err(|error| Failure::Broker(error.to_string()))?))
            }
        })
    }

    fn check(&self, contract: Contract, source: &str, pending: bool) -> ContractReport {
        let (consumer, kind, states): (_, _, Vec<Vec<String>>) = match contract {
            Contract::Pact(pact) => {
                let each = pact.interactions.iter().map(|it| it.states());
                let names = each.map(|states| states.iter().map(|it| it.0.to_owned()).collect());
                (&pact.consumer, ContractKind::Pact, names.collect())
            }
            Contract::Fixtures(PinnedFixtures { set, .. }) => {
                let each = set.interactions.iter().map(|it| &it.states);
                let names = each.map(|states| states.iter().map(|it| it.name.clone()).collect());
                (&set.consumer, ContractKind::Fixtures, names.collect())
            }
        };
        let mut states = states.into_iter();
        let cases = self.document.check(contract).interactions.into_iter().map(|checked| {
            let states = states.next().unwrap_or_default();
            CaseReport {
                id: format!("{:.10}", Digest::of_json(&(consumer, &checked.description, &states))),
                outcome: outcome(&checked),
                name: checked.description,
                interaction_id: None,
                states,
                pending,
                rerun: None,
            }
        });
        ContractReport {
            consumer: consumer.clone(),
            kind,
            source: format!("{source}, against {}", self.file.display()),
            pending,
            cases: cases.filter(|case| self.selects(consumer, case)).collect(),
            guards_never_true: Vec::new(),
        }
    }

    fn selects(&self, consumer: &String, case: &CaseReport) -> bool {
        let Filter { consumers, description, state, without_states, ids } = &self.filter;
        (consumers.is_empty() || consumers.contains(consumer))
            && (ids.is_empty() || ids.contains(&case.id))
            && description.iter().all(|pattern| pattern.is_match(&case.name))
            && state.iter().all(|pattern| case.states.iter().any(|it| pattern.is_match(it)))
            && (!without_states || case.states.is_empty())
    }

    fn report(&self, contracts: Vec<ContractReport>) -> Report {
        let Filter { consumers, description, state, without_states, ids } = &self.filter;
        let has_pattern = description.is_some() || state.is_some();
        let filtered = has_pattern || *without_states || consumers.len() + ids.len() > 0;
        let cases = contracts.iter().flat_map(|contract| &contract.cases).collect_vec();
        let with = |status| cases.iter().filter(|case| case.outcome.status == status).count();
        let summary = Summary {
            passed: with(Status::Passed),
            failed: with(Status::Failed),
            skipped: 0,
            unverified: with(Status::Unverified),
            pending: cases.iter().filter(|case| case.pending && case.is_unmet()).count(),
        };
        let found_nothing = contracts.is_empty() || (filtered && cases.is_empty());
        let success = !found_nothing && !cases.iter().any(|case| case.blocks());
        Report { success, filtered, offline: false, summary, contracts }
    }
}

fn outcome(checked: &Checked) -> Outcome {
    let mismatch = |Problem { rule, place, message }: &Problem| {
        let attribute = ["request", "response"].into_iter().find(|part| place.starts_with(part));
        let identifier = place[attribute.map_or(0, str::len)..].trim_start_matches('.');
        Mismatch {
            attribute: attribute.unwrap_or("contract"),
            identifier: identifier.to_owned(),
            description: format!("{message} [{rule}]"),
            ..Mismatch::default()
        }
    };
    let warning = |Problem { rule, place, message }: &Problem| {
        format!("warning: {place}: {message} [{rule}]")
    };
    Outcome {
        status: match checked.outcome {
            openapi::Outcome::Passed => Status::Passed,
            openapi::Outcome::Unknown => Status::Unverified,
            openapi::Outcome::Failed => Status::Failed,
        },
        reason: Some(checked.warnings.iter().map(warning).join("\n")).filter(|it| !it.is_empty()),
        mismatches: checked.errors.iter().map(mismatch).collect(),
        exchange: None,
        skipped_tier: None,
        guards: Vec::new(),
        time: Default::default(),
    }
}
