//! What would turn a pair into a yes.

use contract_model::{
    api::gate::{Advice, Explained},
    gate::{Assessment, Outcome, State, Verdict},
    text::shell_word,
};
use contract_store::{Db, Verification, Window};
use itertools::Itertools;

use super::{
    evidence::{Evidence, Item},
    failures,
};
use crate::{
    app::deliveries::{self, Build},
    error::Result,
    http::Links,
};

/// How many of a contract's latest results are searched for a provider version that passes it.
const RECENT: Window = Window::first(8);

/// Without links there is no advice, only the state of the evidence.
pub(super) fn explain(
    db: &mut Db,
    links: Option<&Links>,
    evidence: &Evidence,
    item: Item,
) -> Result<Explained> {
    let (mut pair, mut advice) = (item.to_pair(), Vec::new());
    if pair.evidence.verdict != Verdict::Yes {
        let nearby = Nearby::find(db, evidence, item)?;
        if pair.evidence.state == State::Missing && nearby.is_any() {
            pair.evidence.state = State::RevisionMismatch;
        }
        if let Some(links) = links.filter(|_| !item.is_ignored) {
            advice = remedies(db, links, item)?;
            advice.extend(nearby.way_around(db, evidence, item)?.map(says));
        }
    }
    Ok(Explained { reason: pair.reason(&evidence.meeting.target), pair, advice })
}

fn says(text: String) -> Advice {
    Advice { text, command: None }
}

fn remedies(db: &mut Db, links: &Links, item: Item) -> Result<Vec<Advice>> {
    let (Item { pair, check, .. }, content) = (item, item.publication.content);
    let Some((_, version)) = &check.provider_version else { return Ok(Vec::new()) };
    let Assessment { verdict, run, contradicts, .. } = check.assessment;
    if verdict == Verdict::No {
        let failure = run.into_iter().chain(contradicts).find(|run| run.outcome == Outcome::Failed);
        let Some(failure) = failure else { return Ok(Vec::new()) };
        let mut advice = failures::of(db, content, failure.id)?.into_iter().map(says).collect_vec();
        if Some(failure) != run {
            let command = format!(
                "curl -X DELETE {}",
                shell_word(&links.result(pair, content.digest, failure.id).href)
            );
            advice.push(Advice {
                text: "If that failure was not the provider's fault, delete it:".into(),
                command: Some(command),
            });
        }
        return Ok(advice);
    }
    let build = match deliveries::build_for(db, pair, content, version)? {
        Build::Triggered { at } => format!(
            "A build was triggered at {}. Wait for it, or run",
            at.utc().format("%F %R UTC")
        ),
        Build::TriggerFailed => {
            "The webhook that triggers its build failed. Redeliver it, or run".to_owned()
        }
        Build::NotTriggered => "No build was triggered for this version. Run".to_owned(),
        Build::NoWebhook => {
            "No webhook triggers a build, so nobody is going to verify this. Run".to_owned()
        }
    };
    let link = links.content(pair, content.digest).href;
    let [provider, url, number] = [&pair.provider, &link, version].map(|word| shell_word(word));
    let partial = run.filter(|run| run.outcome == Outcome::Partial);
    let left_out = partial.map(|run| failures::of(db, content, run.id)).transpose()?;
    let mut advice = left_out.into_iter().flatten().map(says).collect_vec();
    advice.push(Advice {
        text: format!("{build} this against {} {version}:", pair.provider),
        command: Some(format!(
            "contract-cli verify --provider {provider} --provider-url \"$PROVIDER_URL\" --pact-url {url} --publish --provider-version {number}"
        )),
    });
    Ok(advice)
}

/// Results that are nearly the ones required.
struct Nearby {
    /// Of the same content, by any provider version.
    same_content: Vec<Verification>,
    /// Of the same provider version, for any of the consumer's content.
    same_version: Vec<Verification>,
}

impl Nearby {
    fn find(db: &mut Db, evidence: &Evidence, item: Item) -> Result<Self> {
        let same_content = db.results_of(item.publication.content.id, RECENT)?;
        let is_needed =
            same_content.is_empty() || evidence.meeting.subjects.contains(&item.pair.provider_id);
        let version = item.provider_version_id().filter(|_| is_needed);
        let same_version =
            version.map(|id| db.results_by(id, item.pair.id)).transpose()?.unwrap_or_default();
        Ok(Self { same_content, same_version })
    }

    fn is_any(&self) -> bool {
        !(self.same_content.is_empty() && self.same_version.is_empty())
    }

    /// The version of the other application to deploy first.
    fn way_around(&self, db: &mut Db, evidence: &Evidence, item: Item) -> Result<Option<String>> {
        let Item { pair, publication, .. } = item;
        let now = db.now.utc();
        let passing = |results: &'_ [Verification]| {
            let runs = results.iter().into_group_map_by(|it| (it.version_id, it.content_id));
            let is_pass = |all: &Vec<&Verification>| {
                Assessment::of(all.iter().map(|it| it.run()), &evidence.policy, now).verdict
                    == Verdict::Yes
            };
            runs.into_iter()
                .filter(|(_, all)| is_pass(all))
                .max_by_key(|(key, _)| *key)
                .map(|(_, all)| all[0].clone())
        };
        if !evidence.meeting.subjects.contains(&pair.provider_id) {
            let other = passing(&self.same_content)
                .filter(|it| Some(it.version_id) != item.provider_version_id());
            return Ok(other.map(|it| {
                format!("{} {} passes it, and could be deployed first.", pair.provider, it.version)
            }));
        }
        let Some(passed) = passing(&self.same_version)
            .filter(|_| !evidence.meeting.subjects.contains(&pair.consumer_id))
        else {
            return Ok(None);
        };
        let newest = db.publications_with(passed.content_id, Window::first(1))?.pop();
        let newer = newest.filter(|it| {
            it.version_id > publication.version_id && it.content.kind == publication.content.kind
        });
        Ok(newer.map(|it| {
            format!("It passes {} {}, which could be deployed first.", pair.consumer, it.version)
        }))
    }
}
