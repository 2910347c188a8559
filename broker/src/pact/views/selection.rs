use contract_model::ContractKind;
use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use super::{SelfLink, pacts, without_nulls};
use crate::{
    app::selection::{Selected, states::States},
    http::{Link, Links},
    pact::metadata::Metadata,
};

/// How many of the consumer versions that share a contract are named.
const MOST_REASONS: usize = 10;

#[derive(Serialize)]
pub struct Selection {
    _embedded: Pacts,
    _links: SelfLink,
}

#[derive(Serialize)]
struct Pacts {
    pacts: Vec<Item>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Item {
    kind: ContractKind,
    short_description: String,
    verification_properties: Properties,
    #[serde(rename = "_links")]
    links: SelfLink,
}

#[derive(Serialize)]
struct Properties {
    #[serde(skip_serializing_if = "Option::is_none")]
    pending: Option<bool>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    wip: bool,
    notices: Vec<TimedNotice>,
}

#[derive(Serialize)]
struct TimedNotice {
    when: &'static str,
    text: String,
}

pub fn selection(links: &Links, here: Link, all: &[Selected]) -> Selection {
    Selection {
        _embedded: Pacts { pacts: all.iter().map(|it| item(links, it)).collect() },
        _links: here.into(),
    }
}

fn item(links: &Links, selected: &Selected) -> Item {
    let Selected { pair, content, reasons, is_pending, is_work_in_progress, .. } = selected;
    let versions = reasons.iter().map(|(publication, _)| publication.version_id).dedup().collect();
    let metadata = Metadata { versions, is_work_in_progress: *is_work_in_progress };
    let newest = reasons.last().map_or("", |(publication, _)| &publication.version);
    Item {
        kind: content.kind,
        short_description: reasons.iter().map(|(_, reason)| reason).unique().join(", "),
        verification_properties: Properties {
            pending: *is_pending,
            wip: *is_work_in_progress,
            notices: notices(selected),
        },
        links: pacts::selected_link(links.content(pair, content.digest), &metadata)
            .named(pacts::title(pair, newest))
            .into(),
    }
}

fn notices(
    Selected { pair, content, reasons, is_pending, is_work_in_progress, warnings }: &Selected,
) -> Vec<TimedNotice> {
    let (noun, provider) = (content.kind.noun(), &pair.provider);
    let versions =
        reasons.iter().tail(MOST_REASONS).format_with("", |(publication, reason), write| {
            write(&format_args!(
                "\n  * {} {}, a version {reason}",
                pair.consumer, publication.version
            ))
        });
    let mut all = vec![("before_verification", format!("This {noun} is verified for:{versions}"))];
    if *is_pending == Some(true) {
        let state = if *is_work_in_progress { "work in progress" } else { "pending" };
        let text = format!(
            "It is {state}: {provider} has not taken it on yet, so a failure does not fail this build."
        );
        all.push(("before_verification", text));
        if !is_work_in_progress {
            let text =
                format!("This {noun} is no longer pending: from now on a failure fails the build.");
            all.push(("after_verification:success_true_published_true", text));
        }
    }
    all.extend(warnings.iter().map(|it| ("before_verification", format!("Warning: {it}"))));
    all.into_iter().map(|(when, text)| TimedNotice { when, text }).collect()
}

pub fn states(states: &States) -> Value {
    let items = states.iter().map(|((name, parameters), consumers)| {
        let parameters = parameters.as_ref().and_then(|json| json.parse::<Value>().ok());
        without_nulls(json!({"name": name, "params": parameters, "consumers": consumers}))
    });
    json!({"providerStates": items.collect_vec()})
}
