//! Answers for one client, each counted.

use contract_model::registry::{
    Client, EmissionReport, Event, FilteredHistory, Observation, Problem, Reason, Resolution,
};
use itertools::Itertools;

use super::{snapshot::Snapshot, traffic::Traffic};
use crate::error::{Error, Result};

const FINDINGS_LOGGED: usize = 20;

pub struct Visit<'a> {
    pub snapshot: &'a Snapshot,
    pub traffic: &'a Traffic,
    pub client: Client<'a>,
}

impl<'a> Visit<'a> {
    pub fn resolve(&self) -> Resolution<'a> {
        let resolution = self.snapshot.resolver.resolve(&self.client);
        self.count(&resolution, None);
        resolution
    }

    pub fn filter_history(&self, resolution: &Resolution, events: Vec<Event>) -> FilteredHistory {
        let history = self.snapshot.catalog.filter_history(resolution, events);
        history.changes.iter().for_each(|change| self.count(resolution, Some(&change.contract)));
        history
    }

    /// Against a named profile, or else the client's.
    pub fn check_emission(
        &self,
        profile: Option<&str>,
        events: &[Event],
    ) -> Result<EmissionReport> {
        let resolution = match profile {
            None => self.resolve(),
            Some(name) => {
                let capabilities = self.snapshot.registry.capabilities_of(name);
                let capabilities =
                    capabilities.map_err(|cause| Error::invalid("profile", cause))?;
                Resolution::new(name, capabilities, Reason::Exact)
            }
        };
        let Resolution { profile, capabilities, .. } = resolution;
        let report = self.snapshot.catalog.check_emission(profile, capabilities, events);
        let (unsupported, others): (Vec<_>, Vec<_>) = (report.findings.iter())
            .partition(|it| matches!(it.problem, Problem::Unknown | Problem::OutsideProfile));
        unsupported.iter().for_each(|finding| self.count(&resolution, Some(&finding.contract)));
        // A finding's message may quote what users wrote, so it stays out of the log.
        let others = others.into_iter().unique_by(|it| (&it.contract, it.problem as u8));
        for finding in others.take(FINDINGS_LOGGED) {
            let (contract, problem) = (&finding.contract, finding.problem);
            tracing::warn!(event = "emission", resolved_profile = profile, contract, ?problem);
        }
        Ok(report)
    }

    fn count(&self, resolution: &Resolution, unsupported_contract: Option<&str>) {
        let mut seen = Observation::new(&self.client, resolution, unsupported_contract);
        // A verifier names the profile that it stands in for, and must not keep that one alive.
        if !self.client.candidate.is_empty() && self.client.candidate == resolution.profile {
            seen.reason = Reason::Candidate;
        }
        self.traffic.count(seen);
    }
}
