use serde_json::{Value, json};

use super::href;
use crate::support::{TestBroker, pact};

fn select(broker: &TestBroker, question: &Value) -> Vec<Value> {
    let answer = broker.post("/pacts/provider/api/for-verification", question.clone()).ok();
    answer["_embedded"]["pacts"].as_array().unwrap().clone()
}

/// The path that each selected pact asks for, and how it is marked.
fn selected(broker: &TestBroker, question: &Value) -> Vec<String> {
    let describe = |item: &Value| {
        let pact = broker.get(href(item, "self")).ok();
        let mut words = vec![pact["interactions"][0]["description"].as_str().unwrap()];
        let marks = ["pending", "wip"].into_iter();
        words.extend(marks.filter(|mark| item["verificationProperties"][mark] == true));
        words.join(" ")
    };
    let mut all = Vec::from_iter(select(broker, question).iter().map(describe));
    all.sort();
    all
}

fn team() -> TestBroker {
    let broker = TestBroker::start();
    broker.publishes("web 1", "api", "/live").deploys("web 1", "production");
    broker.publishes("web 2", "api", "/main");
    broker.publishes_on("feature", "web 3", &[pact("web", "api", &["/feature"])]);
    broker.put("/pacticipants/web/versions/2/tags/stable", json!({})).ok();
    broker
}

#[test]
fn selectors_are_read_as_the_jvm_go_and_dotnet_libraries_write_them() {
    let broker = team();
    for (selectors, expected) in [
        (json!([]), &["/live", "/main"][..]),
        (json!([{"mainBranch": true, "deployed": false, "tag": null}]), &["/main"]),
        (
            json!([{"matchingBranch": true}, {"branch": "feature", "consumer": "web"}]),
            &["/feature"],
        ),
        (json!([{"branch": "gone", "fallbackBranch": "main"}]), &["/main"]),
        (json!([{"branch": "feature", "fallbackBranch": "main"}]), &["/feature"]),
        (json!([{"tag": "gone", "latest": true, "fallbackTag": "stable"}]), &["/main"]),
        (json!([{"tag": "stable", "latest": false}]), &["/main"]),
        (json!([{"latest": true}]), &["/feature"]),
        (json!([{"deployed": true, "environment": "production"}]), &["/live"]),
        (json!([{"released": true}]), &[]),
    ] {
        let question = json!({
            "consumerVersionSelectors": selectors,
            "includePendingStatus": false,
            "providerVersionBranch": "feature",
            "providerVersionTags": [""],
        });
        assert_eq!(selected(&broker, &question), expected, "{selectors}");
    }
}

#[test]
fn a_pact_is_pending_until_the_provider_s_branch_passes_it() {
    let broker = team();
    let question = json!({"providerVersionBranch": "main"});
    broker.builds_on("main", "api 1").passes("api 1", "web 1").fails("api 1", "web 2");
    broker.builds_on("spike", "api 2").passes("api 2", "web 2");
    assert_eq!(selected(&broker, &question), ["/live", "/main pending"]);
    broker.builds_on("main", "api 3").passes("api 3", "web 2").fails("api 3", "web 1");
    assert_eq!(selected(&broker, &question), ["/live", "/main"]);
}

#[test]
fn a_pact_is_pending_again_when_its_only_pass_on_the_main_branch_goes() {
    let question = json!({"providerVersionBranch": "main"});
    for path in ["versions/1", "branches/main/versions/1", "branches/main", "the result"] {
        let broker = team();
        broker.builds_on("main", "api 1");
        let result = broker.reports("api 1", "web 2", json!({"success": true}));
        assert_eq!(selected(&broker, &question), ["/live pending", "/main"]);
        match path {
            "the result" => broker.delete(href(&result, "self")).ok(),
            _ => broker.delete(&format!("/pacticipants/api/{path}")).ok(),
        };
        // A main branch that is made anew takes over the passes of no other.
        broker.builds_on("main", "api 2");
        assert_eq!(selected(&broker, &question), ["/live pending", "/main pending"], "{path}");
    }
}

#[test]
fn a_new_main_branch_does_not_take_over_the_old_one_s_later_passes() {
    let broker = team();
    broker.builds_on("next", "api 1").builds_on("main", "api 2").passes("api 2", "web 2");
    broker.send("PATCH", "/pacticipants/api", json!({"mainBranch": "next"})).ok();
    let question = json!({"providerVersionBranch": "next"});
    assert_eq!(selected(&broker, &question), ["/live pending", "/main pending"]);
}

#[test]
fn a_repeated_selection_follows_its_body_and_a_write_on_another_replica() {
    let (broker, live) = (team(), json!({"consumerVersionSelectors": [{"deployed": true}]}));
    let replica = broker.replica();
    for _ in 0..4 {
        assert_eq!(selected(&broker, &json!({})), ["/live pending", "/main pending"]);
        assert_eq!(selected(&broker, &live), ["/live pending"]);
    }
    replica.deploys("web 3", "production");
    assert_eq!(selected(&broker, &live), ["/feature pending"]);
}

#[test]
fn work_in_progress_stays_until_it_is_passed_on_purpose() {
    let broker = team();
    broker.builds_on("main", "api 1").passes("api 1", "web 1").passes("api 1", "web 2");
    let since = |date| json!({"providerVersionBranch": "main", "includeWipPactsSince": date});
    assert_eq!(selected(&broker, &since("2999-01-01")), ["/live", "/main"]);
    let question = since("2020-01-01");
    assert_eq!(selected(&broker, &question), ["/feature pending wip", "/live", "/main"]);
    for item in select(&broker, &question) {
        let pact = broker.get(href(&item, "self")).ok();
        let result = json!({"success": true, "providerApplicationVersion": "1"});
        broker.post(href(&pact, "pb:publish-verification-results"), result).is(201);
    }
    assert_eq!(selected(&broker, &question), ["/feature pending wip", "/live", "/main"]);
    broker.passes("api 1", "web 3");
    assert_eq!(selected(&broker, &question), ["/live", "/main"]);
}

#[test]
fn a_stock_verifier_is_never_handed_a_fixture_set() {
    let broker = TestBroker::start();
    let cli = broker.project();
    let interaction =
        json!({"description": "a", "request": {"path": "/a"}, "response": {"status": 200}});
    cli.write(
        "fixtures/a.json",
        json!({"consumer": "web", "provider": "api", "interactions": [interaction]}),
    );
    cli.run("publish -a 1 --branch main --tag stable").exits(0);
    broker.deploys("web 1", "test");
    let mut question =
        json!({"providerVersionBranch": "main", "includeWipPactsSince": "2020-01-01"});
    assert!(select(&broker, &question).is_empty());
    for list in ["latest", "provider/api", "provider/api/latest", "provider/api/latest/stable"] {
        assert_eq!(broker.get(&format!("/pacts/{list}")).ok()["_links"]["pb:pacts"], json!([]));
    }
    for one in ["latest", "latest/stable", "version/1", "branch/main/latest"] {
        broker.get(&format!("/pacts/provider/api/consumer/web/{one}")).is(404);
    }
    question["contractKinds"] = json!(["pact", "fixtures"]);
    assert_eq!(select(&broker, &question).len(), 1);
}
