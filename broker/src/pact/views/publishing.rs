use contract_store::RefKind;
use itertools::Itertools;
use serde_json::{Value, json};

use super::{application_stub, pacts, version_stub};
use crate::{
    app::publishing::{Build, Published},
    http::Links,
};

pub fn published(links: &Links, consumer: &str, build: &Build, all: &[Published]) -> Value {
    let number = &build.version;
    let notices = all.iter().map(Published::notice).chain(build.advice()).collect_vec();
    let tag = |name: &String| links.membership(consumer, number, RefKind::Tag, name).named(name);
    json!({
        "notices": notices,
        // What older clients print.
        "logs": notices.iter().map(|notice| json!({"level": "info", "message": notice.text})).collect_vec(),
        "_embedded": {
            "pacticipant": application_stub(links, consumer),
            "version": version_stub(links, consumer, number),
        },
        "_links": {
            "pb:pacticipant": links.application(consumer).named(consumer),
            "pb:pacticipant-version": links.version(consumer, number).named(number),
            "pb:pacticipant-version-tags": build.tags.iter().map(tag).collect_vec(),
            "pb:contracts": all.iter().map(|it| pacts::link(links, &it.pair, number)).collect_vec(),
        },
    })
}
