use contract_store::RefKind;
use itertools::Itertools;
use serde_json::{Value, json};

use super::{application_stub, pacts};
use crate::{
    app::{
        Notice,
        publishing::{Build, Published},
    },
    http::Links,
};

pub fn published(links: &Links, consumer: &str, build: &Build, all: &[Published]) -> Value {
    let number = &build.version;
    let notices = all.iter().map(Published::notice).chain(build.advice()).collect_vec();
    let tag = |name: &String| links.membership(consumer, number, RefKind::Tag, name).named(name);
    let log = |notice: &Notice| json!({"level": "info", "message": notice.text, "deprecationWarning": "Read `notices`."});
    // The Rust client shows no notice unless these links have titles.
    let version = links.version(consumer, number).named(number).titled("Version");
    let contract = |it: &Published| pacts::link(links, &it.pair, number).titled("Pact");
    json!({
        "notices": notices,
        // What older clients print.
        "logs": notices.iter().map(log).collect_vec(),
        "_embedded": {
            "pacticipant": application_stub(links, consumer),
            "version": {"number": number, "_links": {"self": version}},
        },
        "_links": {
            "pb:pacticipant": links.application(consumer).named(consumer).titled("Application"),
            "pb:pacticipant-version": version,
            "pb:pacticipant-version-tags": build.tags.iter().map(tag).collect_vec(),
            "pb:contracts": all.iter().map(contract).collect_vec(),
        },
    })
}
