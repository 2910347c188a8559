//! Integrations and their pacts.

use std::collections::{BTreeMap, HashMap, HashSet};

use chrono::{TimeDelta, Utc};
use contract_model::pact::Pact;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{
    json,
    value::{RawValue, to_raw_value},
};

use super::{Source, applications::Listed, wire};
use crate::import::pact_broker::{
    Error, Result,
    history::{Integration, Moment, Pair, Publication},
    notes::{Content, Subject},
};

/// A pact that is replaced within a second keeps its time, so a download is trusted again only if
/// the pact was older than this, which leaves room for clocks that differ.
const SETTLED_AFTER: TimeDelta = TimeDelta::minutes(15);

#[derive(Serialize, Deserialize)]
struct Download {
    sha: String,
    /// Why a stand-in takes the pact's place.
    flaw: Option<String>,
}

impl Source {
    pub(super) async fn integrations(&self, listed: &[Listed]) -> Result<Vec<Integration>> {
        let versions: HashMap<&str, HashSet<&str>> = (listed.iter())
            .map(|it| (&*it.application.name, it.versions.iter().map(|it| &*it.number).collect()))
            .collect();
        let pairs = self.pairs(listed).await?;
        let lists = self.each("Listing integrations' pacts", &pairs, async |pair| {
            let path = pair.path(&["versions"]);
            let newest_first: Vec<wire::ListedPact> = self.client.list(&path, "pacts").await?;
            let all = newest_first.into_iter().rev();
            let all = all.map(|it| (it.embedded.consumer_version.number, it.created_at));
            let known = versions.get(&*pair.consumer);
            let all = all.filter(|(number, _)| known.is_some_and(|it| it.contains(&**number)));
            Ok(all.collect_vec())
        });
        let lists = lists.await?;
        let all = (pairs.iter().zip(&lists))
            .flat_map(|(pair, list)| list.iter().map(move |(number, at)| (pair, number, *at)));
        let read = self.each("Reading pacts", all, |(pair, it, at)| self.publication(pair, it, at));
        let mut publications = read.await?.into_iter();
        let mut integrations = Vec::from_iter(pairs.into_iter().zip(lists).map(|(pair, list)| {
            let publications = publications.by_ref().take(list.len()).collect();
            Integration { pair, publications, results: Vec::new() }
        }));
        self.add_results(&mut integrations, &versions).await?;
        Ok(integrations)
    }

    /// The source's list is a table of its own, so the versions' links are believed as well.
    async fn pairs(&self, listed: &[Listed]) -> Result<Vec<Pair>> {
        let all: Vec<wire::Integration> =
            self.client.list(&["integrations"], "integrations").await?;
        let all = all
            .into_iter()
            .map(|it| Pair { consumer: it.consumer.name, provider: it.provider.name });
        let linked = listed.iter().flat_map(|Listed { application, versions }| {
            let links = versions.iter().flat_map(|version| &version.links.pacts);
            links.map(|link| Pair { consumer: application.name.clone(), provider: link.segment(4) })
        });
        let names: HashSet<_> = listed.iter().map(|it| &it.application.name).collect();
        // An application that is newer than the list has no versions here yet, but a known
        // version may have published a pact with it since.
        Ok(all.chain(linked).unique().filter(|pair| names.contains(&pair.consumer)).collect())
    }

    async fn publication(&self, pair: &Pair, version: &str, at: Moment) -> Result<Publication> {
        let download = self.download(pair, version);
        let downloaded = if Utc::now() - at > SETTLED_AFTER {
            self.once(Subject::publication(pair, version, at), download).await
        } else {
            download.await
        };
        let Download { sha, flaw } = match downloaded {
            Err(Error::Withheld(cause)) => {
                self.stand_in(pair, format!("withheld-{version}"), cause).await?
            }
            downloaded => downloaded?,
        };
        if let Some(flaw) = flaw {
            let Pair { consumer, provider } = pair;
            self.omit(format!(
                "the pact of {consumer} {version} with {provider} ({flaw}): one that no \
                 verification passes stands in for it"
            ));
        }
        Ok(Publication { version: version.to_owned(), sha, created_at: at })
    }

    async fn download(&self, pair: &Pair, version: &str) -> Result<Download> {
        let text = self.client.text(&self.client.url(&pair.path(&["version", version]))).await?;
        let linked = serde_json::from_str::<wire::Linked<wire::PactLinks>>(&text).ok();
        let sha = linked.and_then(|it| it.links.content.sha().map(str::to_owned));
        let sha = sha.ok_or_else(|| Error::Withheld("it has no link to its content".to_owned()))?;
        let subject = Subject::content(pair, &sha);
        match content(&text).or_else(|_| content(&with_names(&text, pair))) {
            Ok(content) => self.once(subject, async { Ok(content) }).await?,
            Err(flaw) => return self.stand_in(pair, sha, flaw).await,
        };
        Ok(Download { sha, flaw: None })
    }

    /// Leaving a pact out would let its consumer and provider through every gate.
    async fn stand_in(&self, pair: &Pair, sha: String, flaw: String) -> Result<Download> {
        let pact = json!({
            "consumer": {"name": "consumer"},
            "provider": {"name": "provider"},
            "interactions": [{
                "description": format!("This stands in for a pact that could not be imported ({sha})"),
                "request": {"method": "GET", "path": "/pact-could-not-be-imported"},
                "response": {"status": 599},
            }],
            "metadata": {"pactSpecification": {"version": "2.0.0"}},
        });
        let pact = pact.to_string();
        let named = content(&with_names(&pact, pair)).or_else(|_| content(&pact));
        self.remember(Subject::content(pair, &sha), named.map_err(Error::Stopped)?).await?;
        Ok(Download { sha, flaw: Some(flaw) })
    }
}

impl Pair {
    pub(super) fn path<'a>(&'a self, rest: &[&'a str]) -> Vec<&'a str> {
        [&["pacts", "provider", &self.provider, "consumer", &self.consumer], rest].concat()
    }
}

fn content(text: &str) -> Result<Content, String> {
    let pact = Pact::parse(text).map_err(|faults| faults.iter().take(3).join("; "))?;
    Ok(Content { digest: pact.digest(), document: pact.into_document() })
}

/// The Pact Broker takes a pact whose parties are named only in the URL.
fn with_names(text: &str, pair: &Pair) -> String {
    let named = serde_json::from_str(text).and_then(|mut pact: BTreeMap<String, Box<RawValue>>| {
        for (role, name) in [("consumer", &pair.consumer), ("provider", &pair.provider)] {
            pact.insert(role.to_owned(), to_raw_value(&json!({"name": name}))?);
        }
        serde_json::to_string(&pact)
    });
    named.unwrap_or_else(|_| text.to_owned())
}
