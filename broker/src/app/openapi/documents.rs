//! Publishing a provider version's document.

use contract_compat::openapi::Document;
use contract_model::{
    Digest, Fault,
    api::openapi::{Compared, DocumentPublication, DocumentReceipt, OwnTests, PublishedDocument},
    gate::Outcome,
    text::count,
};
use contract_store::{Db, Store, openapi::ProviderContract};
use itertools::Itertools;
use serde_json::json;

use super::{
    backlog,
    comparison::{Comparison, doubt_about},
    relevance, results, stored,
};
use crate::{
    app::{
        Level, Notice,
        publishing::{self, Build},
        versions,
    },
    error::{Error, OrNotFound, Result},
};

const LARGEST_OUTPUT_MIB: usize = 16;

/// A document that has been checked, on its way in.
pub struct Upload {
    pub provider: String,
    pub build: Build,
    text: String,
    digest: Digest,
    tests: Option<OwnTests>,
}

impl Upload {
    /// Slow for a large document. `field` is what the client calls it.
    pub fn read(
        (provider, version): (String, String),
        publication: DocumentPublication,
        field: &str,
    ) -> Result<Self> {
        let DocumentPublication { document, tests, branch, tags, build_url, commit } = publication;
        let output = tests.as_ref().and_then(|tests| tests.output.as_ref());
        if output.is_some_and(|output| output.len() > LARGEST_OUTPUT_MIB << 20) {
            let cause = format!("their output is larger than {LARGEST_OUTPUT_MIB} MiB");
            return Err(Error::invalid("tests", cause));
        }
        let digest = Document::digest(&document).map_err(|fault| vec![Fault::new(field, fault)])?;
        let build = Build { version, branch, tags, url: build_url, commit };
        Ok(Self { provider, build, text: document, digest, tests })
    }

    /// Returns once the document is compared, so that the gate can be asked at once.
    pub async fn publish(self, store: &Store) -> Result<DocumentReceipt> {
        let (contract, notice) = store.write(|db| self.store(db)).await?;
        backlog::clear(store, contract.version_id).await?;
        store.scan(move |db| receipt(db, &contract, notice)).await
    }

    fn store(self, db: &mut Db) -> Result<(ProviderContract, Notice)> {
        let Self { provider, build, text, digest, tests } = self;
        publishing::publish(db, &provider, &build, Vec::new())?;
        let version = versions::find(db, &provider, &build.version)?;
        let title = format!("OpenAPI document of {provider} {}", version.number);
        let (mut contract, verb) = match db.provider_contracts(&[version.id])?.pop() {
            None => (db.create_provider_contract(&version, digest, &text)?, "Published"),
            Some(known) if known.digest == digest => (known, "Already had"),
            Some(_) => {
                return Err(Error::Conflict(format!(
                    "The {title} is already published with other content. A published version \
                     does not change: publish this under a new version."
                )));
            }
        };
        if let Some(tests) = tests {
            db.set_own_tests(&mut contract, tests.success, &json!(tests).to_string())?;
            results::renew(db, &contract)?;
        }
        let relevant = relevance::contracts(db, version.application_id)?;
        let contents = relevant.iter().map(|it| it.content).collect_vec();
        for content in results::missing(db, &contract, &contents)? {
            db.add_due_comparison(version.id, content.id)?;
        }
        Ok((contract, Level::Success.says(format!("{verb} the {title}."))))
    }
}

fn receipt(db: &mut Db, of: &ProviderContract, published: Notice) -> Result<DocumentReceipt> {
    let (pairs, mut comparisons) = (db.integrations_of_provider(of.application_id)?, Vec::new());
    for contract in relevance::contracts(db, of.application_id)? {
        let pair = pairs.iter().find(|pair| pair.id == contract.content.integration_id);
        if let Some((pair, kept)) = pair.zip(Comparison::kept(db, of, contract.content.id)?) {
            comparisons.push(Compared {
                consumer: pair.consumer.clone(),
                version: contract.version,
                kind: contract.content.kind,
                outcome: kept.outcome,
            });
        }
    }
    let (passed, others): (Vec<_>, Vec<_>) =
        comparisons.iter().partition(|it| it.outcome == Outcome::Passed);
    let all = count(comparisons.len(), "consumer contract");
    let mut notices = vec![published];
    notices.push(Level::Info.says(format!("It satisfies {} of {all}.", passed.len())));
    notices.extend(others.into_iter().map(|Compared { consumer, version, kind, outcome }| {
        let what =
            if *outcome == Outcome::Failed { "It fails" } else { "Only a live run can check" };
        Level::Warning.says(format!("{what} the {} of {consumer} {version}.", kind.noun()))
    }));
    notices.extend(doubt_about(of).map(|doubt| Level::Warning.says(doubt)));
    Ok(DocumentReceipt { digest: of.digest, comparisons, notices })
}

pub fn show(db: &mut Db, provider: &str, number: &str) -> Result<PublishedDocument> {
    let version = versions::find(db, provider, number)?;
    let contract = db.provider_contracts(&[version.id])?.pop();
    let contract =
        contract.or_not_found(|| format!("An OpenAPI document of {provider} {number}"))?;
    Ok(PublishedDocument {
        digest: contract.digest,
        document: db.openapi_document(contract.document_id)?,
        tests: db.own_tests(version.id)?.map(|text| stored::json(&text)).transpose()?,
    })
}
