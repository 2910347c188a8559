//! A publication through our own API: contracts of both kinds, for any number of consumers.

use contract_model::{
    Fault,
    api::publish::{PactText, Publication, PublishedContract, Receipt},
    fixture::FixtureSet,
    pact::Pact,
    schema::Schemas,
};
use contract_store::Db;
use itertools::Itertools;

use super::{Build, Contract, OnConflict, Published};
use crate::error::{Error, Result};

/// A publication that has been checked as far as it can be without the database.
pub struct Batch {
    build: Build,
    on_conflict: OnConflict,
    contracts: Vec<Contract>,
}

impl Batch {
    pub fn read(publication: Publication) -> Result<Self> {
        let Publication { version, branch, tags, build_url, merge, pacts, fixtures, schemas } =
            publication;
        let (pacts, mut faults): (Vec<_>, Vec<_>) = pacts.iter().map(parse).partition_result();
        let (fixtures, more): (Vec<_>, Vec<_>) =
            fixtures.into_iter().map(|set| pin(set, &schemas)).partition_result();
        faults.extend(more);
        if !faults.is_empty() {
            return Err(faults.concat().into());
        }
        if !fixtures.iter().map(|set| (&set.consumer, &set.provider)).all_unique() {
            return Err(Error::invalid(
                "fixtures",
                "must hold one set for each consumer and provider",
            ));
        }
        let mut contracts = Contract::from_pacts(pacts)?;
        contracts.extend(fixtures);
        let version = version.ok_or_else(|| Error::invalid("version", "is missing"))?;
        let on_conflict = if merge { OnConflict::Merge } else { OnConflict::Refuse };
        Ok(Self { build: Build { version, branch, tags, url: build_url }, on_conflict, contracts })
    }

    pub fn publish(mut self, db: &mut Db) -> Result<Receipt> {
        let mut receipt = Receipt::default();
        self.contracts.sort_by(|a, b| a.consumer.cmp(&b.consumer));
        for (consumer, contracts) in &self.contracts.into_iter().chunk_by(|it| it.consumer.clone())
        {
            let contracts = contracts.map(|contract| (contract, self.on_conflict)).collect();
            for published in super::publish(db, &consumer, &self.build, contracts)? {
                receipt.notices.push(published.notice());
                receipt.contracts.push(published.into());
            }
        }
        receipt.notices.extend(self.build.advice());
        Ok(receipt)
    }
}

fn parse(PactText { file, text }: &PactText) -> Result<Pact<'_>, Vec<Fault>> {
    Pact::parse(text).map_err(|faults| in_file(faults, file))
}

fn pin(set: FixtureSet, schemas: &Schemas) -> Result<Contract, Vec<Fault>> {
    let title = format!("the fixtures of {} with {}", set.consumer, set.provider);
    let pinned = set.pin(schemas).map_err(|faults| in_file(faults, &title))?;
    let faults = contract_compat::check_fixtures(&pinned);
    if faults.is_empty() { Ok(pinned.into()) } else { Err(in_file(faults, &title)) }
}

fn in_file(faults: Vec<Fault>, file: &str) -> Vec<Fault> {
    faults.into_iter().map(|fault| fault.in_file(file)).collect()
}

impl From<Published> for PublishedContract {
    fn from(Published { pair, publication, change }: Published) -> Self {
        Self {
            consumer: pair.consumer,
            version: publication.version,
            provider: pair.provider,
            kind: publication.content.kind,
            digest: publication.content.digest,
            change,
        }
    }
}
