use std::collections::BTreeSet;

use serde_json::json;

use super::{each, filled, href};
use crate::support::{Reply, TestBroker};

/// What the broker holds, in a line for each thing.
fn inventory(broker: &TestBroker) -> BTreeSet<String> {
    let mut all = BTreeSet::new();
    for application in broker.get("/pacticipants").ok()["pacticipants"].as_array().unwrap() {
        let name = application["name"].as_str().unwrap();
        all.insert(format!("application {name}"));
        let labels = each(&application["_embedded"]["labels"], "/name");
        all.extend(labels.iter().map(|label| format!("label {name} {label}")));
        let versions = broker.get(href(application, "pb:versions")).ok();
        for version in versions["_embedded"]["versions"].as_array().unwrap() {
            let own = format!("{name} {}", version["number"].as_str().unwrap());
            all.insert(format!("version {own}"));
            for (word, list) in [
                ("branch", "/_embedded/branchVersions"),
                ("tag", "/_embedded/tags"),
                ("deployment", "/_links/pb:deployed-environments"),
                ("release", "/_links/pb:released-environments"),
            ] {
                let names = each(version.pointer(list).unwrap(), "/name");
                all.extend(names.iter().map(|it| format!("{word} {own} {it}")));
            }
            for pact in each(&version["_links"]["pb:pact-versions"], "/href") {
                let pact = broker.get(&pact).ok();
                let pair = format!("{own} {}", pact["provider"]["name"].as_str().unwrap());
                all.insert(format!("pact {pair}"));
                if broker.get(href(&pact, "pb:latest-verification-results")).status == 200 {
                    all.insert(format!("result {pair}"));
                }
            }
        }
    }
    all
}

/// Each path, and all that goes with it.
#[rustfmt::skip]
const DELETES: [(&str, &str); 15] = [
    ("/pacticipants/web/labels/shop", "label web shop"),
    ("/pacticipants/web/versions/2/tags/beta", "tag web 2 beta"),
    ("/pacticipants/web/branches/main/versions/1", "branch web 1 main"),
    ("/pacticipants/web/branches/main", "branch web 1 main"),
    ("/pacticipants/web/branches", "branch web 2 feature"),
    ("/pacticipants/api/versions/1", "version api 1, branch api 1 main, deployment api 1 Production, result web 1 api, result web 2 api"),
    ("/pacticipants/web/versions/2", "version web 2, branch web 2 feature, tag web 2 beta, pact web 2 api, pact web 2 auth, result web 2 api"),
    ("/pacticipants/auth", "application auth, version auth 1, pact web 1 auth, pact web 2 auth, pact ios 1 auth, result web 1 auth"),
    ("/pacticipants/ios", "application ios, version ios 1, branch ios 1 main, tag ios 1 beta, release ios 1 Production, pact ios 1 api, pact ios 1 auth, result ios 1 api"),
    ("/environments/production", "deployment api 1 Production, release ios 1 Production"),
    ("/pacts/provider/api/consumer/web/version/1", "pact web 1 api, result web 1 api"),
    ("/pacts/provider/api/consumer/web/tag/beta", "pact web 2 api, result web 2 api"),
    ("/pacts/provider/auth/consumer/web/branch/feature", "pact web 2 auth"),
    ("/pacts/provider/auth/consumer/web/versions", "pact web 1 auth, pact web 2 auth, result web 1 auth"),
    ("/integrations/provider/api/consumer/ios", "pact ios 1 api, result ios 1 api"),
];

#[track_caller]
fn assert_removes(broker: &TestBroker, path: &str, gone: &str) {
    let mut expected = inventory(broker);
    gone.split(", ").for_each(|thing| assert!(expected.remove(thing), "there is no {thing}"));
    Reply::from(broker.request("DELETE", path).header("Accept", "application/json")).ok();
    assert_eq!(inventory(broker), expected, "{path}");
}

#[test]
fn a_delete_removes_exactly_what_it_names() {
    for (path, gone) in DELETES {
        assert_removes(&filled(TestBroker::start()), path, gone);
    }
    let broker = filled(TestBroker::start());
    let result = "/pacts/provider/api/consumer/web/version/2/verification-results/latest";
    assert_removes(&broker, href(&broker.get(result).ok(), "self"), "result web 2 api");
}

#[test]
fn no_order_of_deletes_gives_a_server_error() {
    let forwards =
        Vec::from_iter(DELETES.map(|(path, _)| path).into_iter().chain(["/integrations"]));
    for paths in [forwards.clone(), forwards.into_iter().rev().collect()] {
        let broker = filled(TestBroker::start());
        for path in paths.iter().flat_map(|path| [path, path]) {
            let reply = broker.delete(path);
            assert!(matches!(reply.status, 200..=204 | 404), "{path}: {reply:?}");
        }
        assert!(inventory(&broker).iter().all(|thing| !thing.starts_with("pact")));
    }
}

#[test]
fn deleting_a_head_makes_the_version_before_it_the_head() {
    let broker = TestBroker::start();
    broker.builds_on("main", "web 1").builds_on("main", "web 2").builds_on("main", "web 3");
    let head =
        || broker.get("/pacticipants/web/branches/main/latest-version").ok()["number"].take();
    broker.delete("/pacticipants/web/versions/3").is(204);
    assert_eq!(head(), json!("2"));
    broker.delete("/pacticipants/web/branches/main/versions/2").is(204);
    assert_eq!(head(), json!("1"));
}

#[test]
fn an_empty_name_does_not_name_the_whole_collection() {
    let broker = filled(TestBroker::start());
    let before = inventory(&broker);
    for path in ["/pacticipants/web/branches/", "/pacts/provider/api/consumer/web/versions/"] {
        broker.delete(path).is(400);
    }
    assert_eq!(inventory(&broker), before);
}
