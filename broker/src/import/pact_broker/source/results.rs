//! Verification results, which only the matrix lists.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use serde_json::{Map, Value};

use super::{
    Source,
    client::strange,
    wire::{self, Matrix},
};
use crate::import::pact_broker::{
    Error, Result,
    history::{Integration, Pair, Publication, Verification},
    notes::Subject,
};

/// The matrix has no pages, and stops at its limit without saying so.
const LIMITS: [usize; 4] = [1_000, 10_000, 100_000, 1_000_000];

impl Source {
    pub async fn matrix(&self, query: &[(&str, &str)]) -> Result<Matrix> {
        let mut url = self.client.url(&["matrix"]);
        url.query_pairs_mut().extend_pairs(query);
        self.client.get(&url).await
    }

    /// Raises the limit until fewer rows than that come back.
    pub async fn whole_matrix(&self, query: &[(&str, &str)]) -> Result<Matrix> {
        // Rows are thinned after they are cut, so then their number does not show the cut.
        let is_thinned = query.iter().any(|(key, _)| *key == "latestby");
        for limit in &LIMITS[if is_thinned { LIMITS.len() - 1 } else { 0 }..] {
            let answer = self.matrix(&[query, &[("limit", &limit.to_string())]].concat()).await?;
            if answer.matrix.len() < *limit {
                return Ok(answer);
            }
        }
        Err(Error::Stopped("one pact has a million results or more".to_owned()))
    }

    /// Results belong to content, so one version is asked about for each.
    pub(super) async fn add_results(
        &self,
        integrations: &mut [Integration],
        versions: &HashMap<&str, HashSet<&str>>,
    ) -> Result<()> {
        let contents = integrations.iter().enumerate().flat_map(|(index, it)| {
            let distinct = it.publications.iter().rev().unique_by(|it| &it.sha);
            distinct.map(move |publication| (index, &it.pair, publication))
        });
        let lists = self.each("Listing pacts' results", contents, async |(index, pair, it)| {
            Ok((index, self.results(pair, it).await?))
        });
        for (index, mut results) in lists.await? {
            let known = versions.get(&*integrations[index].pair.provider);
            results.retain(|it| known.is_some_and(|known| known.contains(&*it.provider_version)));
            integrations[index].results.append(&mut results);
        }
        integrations.iter_mut().for_each(|it| it.results.sort_by_key(|result| result.number));
        let all =
            integrations.iter().flat_map(|it| it.results.iter().map(|result| (&it.pair, result)));
        self.each("Reading results", all, |(pair, result)| self.report(pair, result))
            .await
            .map(drop)
    }

    async fn results(&self, pair: &Pair, pact: &Publication) -> Result<Vec<Verification>> {
        let Pair { consumer, provider } = pair;
        let query = [
            ("q[][pacticipant]", consumer.as_str()),
            ("q[][version]", &pact.version),
            ("q[][pacticipant]", provider),
        ];
        let what = || format!("the results for {consumer} {} with {provider}", pact.version);
        let answer = self.or_omit(self.whole_matrix(&query).await, what)?;
        let mut results = Vec::new();
        for row in answer.into_iter().flat_map(|answer| answer.matrix) {
            let Some(wire::Verification { success, verified_at, links }) = &row.verification_result
            else {
                continue;
            };
            let parts = (links.own.sha(), links.own.segment(0).parse(), row.provider.number());
            let (Some(sha), Ok(number), Some(version)) = parts else {
                return Err(strange(&self.client.url(&["matrix"]), &links.own.href));
            };
            // Other rows are for content that a merge replaced, or have the parties the other way.
            if sha == pact.sha && (&row.consumer.name, &row.provider.name) == (consumer, provider) {
                results.push(Verification {
                    number,
                    sha: sha.to_owned(),
                    provider_version: version.to_owned(),
                    success: *success,
                    created_at: *verified_at,
                });
            }
        }
        Ok(results.into_iter().unique_by(|result| result.number).collect())
    }

    /// Keeps what the verifier said besides the outcome.
    async fn report(&self, pair: &Pair, result: &Verification) -> Result<()> {
        let download = async {
            let number = result.number.to_string();
            let path = pair.path(&["pact-version", &result.sha, "verification-results", &number]);
            let text = self.client.text(&self.client.url(&path)).await?;
            let mut fields: Map<_, _> =
                serde_json::from_str(&text).map_err(|error| Error::Withheld(error.to_string()))?;
            fields.retain(|key, value| {
                let is_empty = value.is_null() || value.as_object().is_some_and(Map::is_empty);
                ["buildUrl", "testResults", "verifiedBy"].contains(&key.as_str()) && !is_empty
            });
            Ok((!fields.is_empty()).then(|| Value::from(fields).to_string()))
        };
        let report = self.once(Subject::report(result), download).await;
        self.or_omit(report, || format!("the details of result {}", result.number)).map(drop)
    }
}
