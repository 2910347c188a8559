//! A publication through our own API: schemas, profiles, and contracts of both kinds for any
//! number of consumers.

use std::mem;

use contract_compat::Validator;
use contract_model::{
    Fault,
    api::publish::{PactText, Publication, PublishedContract, Receipt},
    fixture::FixtureSet,
    name,
    pact::Pact,
    registry::{Files, Library, Plan},
};
use contract_store::Db;
use itertools::{Either, Itertools};

use super::{Build, Contract, OnConflict, Published};
use crate::{
    app::{
        Level,
        access::limits,
        registry::{self, Overrides, Proposal, snapshot},
    },
    error::{Error, Result},
};

/// It is [read](Self::read), [prepared](Self::prepare) if it needs the registry, and published.
pub struct Batch {
    build: Build,
    on_conflict: OnConflict,
    contracts: Vec<Contract>,
    /// Those that name more than the publication brought, which is `library`.
    unpinned: Vec<FixtureSet>,
    library: Library,
    proposal: Option<Proposal>,
    overrides: Overrides,
    faults: Vec<Fault>,
    pub is_dry_run: bool,
}

const MOST_TAGS: usize = 1000;

impl Batch {
    /// Checks all that can be checked without the database.
    pub fn read(publication: Publication) -> Result<Self> {
        let Publication { version, branch, tags, build_url, commit, merge, .. } = publication;
        let Publication { pacts, fixtures, schemas, profiles, registry, .. } = publication;
        let (pacts, faults): (Vec<_>, Vec<_>) = pacts.iter().map(parse).partition_result();
        let mut faults = faults.concat();
        if !fixtures.iter().map(|set| (&set.consumer, &set.provider)).all_unique() {
            faults.push(Fault::new("fixtures", "must hold one set for each consumer and provider"));
        }
        if version.is_none() && pacts.len() + fixtures.len() > 0 {
            faults.push(Fault::new("version", "is missing"));
        }
        let url_fault = build_url.as_deref().and_then(|url| name::check_line(url).err());
        faults.extend(url_fault.map(|cause| Fault::new("buildUrl", cause)));
        faults.extend(
            (tags.len() > MOST_TAGS)
                .then(|| Fault::new("tags", format!("must not be more than {MOST_TAGS}"))),
        );
        let proposal =
            (registry != Files::default()).then(|| registry.read::<Validator>().map(Proposal::new));
        let proposal = proposal.transpose().map_err(|more| [faults.clone(), more].concat())?;
        let published = proposal.as_ref().map(Proposal::library).unwrap_or_default();
        let library = Library { schemas, profiles }.with(published);
        let (mut contracts, unpinned): (Vec<_>, Vec<_>) =
            fixtures.into_iter().partition_map(|set| {
                pin(set.clone(), &library).map_or(Either::Right(set), Either::Left)
            });
        if unpinned.is_empty() && !faults.is_empty() {
            return Err(faults.into());
        }
        contracts.splice(..0, Contract::from_pacts(pacts)?);
        let version = version.unwrap_or_default();
        Ok(Self {
            build: Build { version, branch, tags, url: build_url, commit },
            on_conflict: if merge { OnConflict::Merge } else { OnConflict::Refuse },
            contracts,
            unpinned,
            library,
            proposal,
            overrides: publication.overrides,
            faults,
            is_dry_run: publication.dry_run,
        })
    }

    pub fn needs_registry(&self) -> bool {
        self.proposal.is_some() || !self.unpinned.is_empty()
    }

    /// The slow work that needs the database, and so must not be left to the write.
    pub fn prepare(mut self, db: &mut Db) -> Result<Self> {
        let library = snapshot::current(db)?.registry.library().with(mem::take(&mut self.library));
        for set in mem::take(&mut self.unpinned) {
            match pin(set, &library) {
                Ok(contract) => self.contracts.push(contract),
                Err(faults) => self.faults.extend(faults),
            }
        }
        if !self.faults.is_empty() {
            return Err(self.faults.into());
        }
        if let Some(proposal) = &mut self.proposal {
            proposal.rehearse(db, &self.overrides)?;
        }
        Ok(self)
    }

    /// The caller undoes a dry run.
    pub fn publish(mut self, db: &mut Db) -> Result<Receipt> {
        if !self.overrides.is_empty() {
            limits::admin(db, "override the registry")?;
        }
        let plan = self.proposal.as_mut().map(|proposal| proposal.apply(db, &self.overrides));
        let mut plan = plan.transpose()?.unwrap_or_default();
        if !plan.refusals.is_empty() {
            let lines = plan.refusals.iter().map(|fault| format!("\n  - {fault}")).join("");
            return match self.is_dry_run {
                true => Ok(receipt(plan, Vec::new())),
                false => Err(Error::Conflict(format!("Nothing was published:{lines}"))),
            };
        }
        let mut published = Vec::new();
        let mut contracts = mem::take(&mut self.contracts);
        contracts.sort_by(|a, b| a.consumer.cmp(&b.consumer));
        for (consumer, contracts) in &contracts.into_iter().chunk_by(|it| it.consumer.clone()) {
            let contracts = contracts.map(|contract| (contract, self.on_conflict)).collect();
            published.extend(super::publish(db, &consumer, &self.build, contracts)?);
        }
        self.review(db, &published, &mut plan)?;
        let advice = self.build.advice().filter(|_| !published.is_empty());
        let mut receipt = receipt(plan, published);
        receipt.notices.extend(advice);
        if receipt.notices.is_empty() {
            receipt.notices.push(Level::Success.says("The registry already has all of this."));
        }
        Ok(receipt)
    }

    /// Adds what follows in the registry, and what the publisher should know of it.
    fn review(&self, db: &mut Db, published: &[Published], plan: &mut Plan) -> Result<()> {
        let sets = published.iter().filter(|it| registry::is_fixtures(&it.publication.content));
        let (providers, contents): (Vec<_>, Vec<_>) =
            sets.map(|it| (it.pair.provider.as_str(), it.publication.content)).unzip();
        if self.proposal.is_none() && contents.is_empty() && self.overrides.is_empty() {
            return Ok(());
        }
        let is_due = |provider: &str| self.proposal.is_some() || providers.contains(&provider);
        let Plan { changes, mut pending, .. } = registry::review(db, is_due, &self.overrides)?;
        if !pending.is_empty() {
            let pins = db.pins(&contents.iter().map(|content| content.id).collect_vec())?;
            pending.retain(|waiting| {
                self.proposal.as_ref().is_some_and(|it| it.has_profile(&waiting.profile))
                    || pins.iter().any(|(_, pin)| pin.name == waiting.profile)
            });
        }
        plan.changes.extend(changes);
        plan.pending = pending;
        let warnings = registry::warnings(db, &contents)?.into_iter().map(|(_, warning)| warning);
        let warnings = mem::take(&mut plan.warnings).into_iter().chain(warnings);
        plan.warnings = warnings.unique_by(|warning| warning.name.clone()).collect();
        Ok(())
    }
}

fn receipt(plan: Plan, published: Vec<Published>) -> Receipt {
    Receipt {
        notices: published.iter().map(Published::notice).chain(registry::notices(&plan)).collect(),
        contracts: published.into_iter().map(Into::into).collect(),
        changes: plan.changes,
        pending: plan.pending,
        refusals: plan.refusals,
    }
}

fn parse(PactText { file, text }: &PactText) -> Result<Pact<'_>, Vec<Fault>> {
    Pact::parse(text).map_err(|faults| Fault::all_in(faults, file))
}

fn pin(set: FixtureSet, library: &Library) -> Result<Contract, Vec<Fault>> {
    let title = format!("the fixtures of {} with {}", set.consumer, set.provider);
    let pinned = set.pin_from(library).map_err(|faults| Fault::all_in(faults, &title))?;
    let faults = contract_compat::check_fixtures(&pinned);
    if faults.is_empty() { Ok(pinned.into()) } else { Err(Fault::all_in(faults, &title)) }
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
