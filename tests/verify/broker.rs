//! Contracts from the broker, and results back to it.

use super::*;
use crate::support::TestBroker;

const PUBLISH: &str = "--publish --provider-version 1 --provider-branch main";

pub fn publish(broker: &TestBroker, branch: &str, pacts: &[Value], fixtures: &[Value]) {
    let project = broker.project();
    for (index, contract) in pacts.iter().chain(fixtures).enumerate() {
        project.write(&format!("contracts/{index}.json"), contract);
    }
    project
        .run(&format!("publish contracts --consumer-app-version {branch}-1 --branch {branch}"))
        .exits(0);
}

/// `None` is unknown.
fn verdict(broker: &TestBroker) -> Option<bool> {
    let pair = "q[][pacticipant]=web&q[][version]=main-1&q[][pacticipant]=shop&q[][version]=1";
    broker.get(&format!("/matrix?{pair}&latestby=cvpv")).text.parse::<Value>().unwrap()["summary"]["deployable"].as_bool()
}

fn fixtures(requires: &str) -> Value {
    let interaction = json!({"description": "b", "requires": requires, "request": {"path": "/b"}, "response": {"status": 200}});
    json!({"consumer": "web", "provider": "shop", "interactions": [interaction]})
}

pub fn pact_for(call: &str) -> Value {
    pact("3.0.0", json!([expects_ok(call)]))
}

#[test]
fn both_kinds_are_fetched_verified_and_published() {
    let broker = TestBroker::start();
    publish(&broker, "main", &[pact_for("GET /a")], &[fixtures("true")]);
    broker
        .project()
        .run(&Provider::agreeable().verify(PUBLISH))
        .exits(0)
        .says("Published 2 results");
    assert_eq!(verdict(&broker), Some(true));
    let broken = Provider::start(|it| Answer::status(if it.line == "GET /b" { 500 } else { 200 }));
    broker.project().run(&broken.verify(PUBLISH)).exits(1);
    assert_eq!(verdict(&broker), Some(false));
}

#[test]
fn a_skipped_case_never_gives_yes() {
    let broker = TestBroker::start();
    publish(&broker, "main", &[pact_for("GET /a")], &[fixtures("false")]);
    broker.project().run(&Provider::agreeable().verify(PUBLISH)).exits(0).says("1 skipped");
    assert_eq!(verdict(&broker), None);
}

#[test]
fn a_filtered_run_publishes_a_failure_but_no_success() {
    let broker = TestBroker::start();
    publish(&broker, "main", &[pact_for("GET /a")], &[]);
    let flags = format!("{PUBLISH} --filter-description GET");
    broker
        .project()
        .run(&Provider::agreeable().verify(&flags))
        .exits(0)
        .says("never publishes a success");
    broker.get("/pacticipants/shop/versions/1").is(404);
    broker
        .project()
        .run(&Provider::start(|_| Answer::status(500)).verify(&flags))
        .exits(1)
        .says("Published 1 result");
    assert_eq!(verdict(&broker), Some(false));
}

#[test]
fn an_interrupted_run_publishes_nothing() {
    let broker = TestBroker::start();
    publish(&broker, "main", &[pact_for("POST /a")], &[fixtures("true")]);
    let (arrived, second_request) = std::sync::mpsc::channel();
    let is_second = std::sync::atomic::AtomicBool::new(false);
    let provider = Provider::start(move |_| {
        while is_second.swap(true, std::sync::atomic::Ordering::SeqCst) {
            let _ = arrived.send(());
            std::thread::park();
        }
        Answer::status(200)
    });
    let project = broker.project();
    let mut process = project.command(&provider.verify(PUBLISH)).spawn().unwrap();
    second_request.recv_timeout(std::time::Duration::from_secs(60)).unwrap();
    process.kill().unwrap();
    process.wait().unwrap();
    broker.get("/pacticipants/shop/versions/1").is(404);
}

#[test]
fn a_feature_branch_is_verified_when_it_matches_is_in_progress_or_is_named_by_a_webhook() {
    let broker = TestBroker::start();
    let provider =
        Provider::start(|it| Answer::status(if it.line == "GET /new" { 404 } else { 200 }));
    let verify = |flags: &str| broker.project().run(&provider.verify(flags));
    verify("").exits(1).says("no contracts");
    verify("--allow-no-contracts").exits(0);
    publish(&broker, "main", &[pact_for("GET /a")], &[]);
    verify(PUBLISH).exits(0);
    publish(&broker, "feature", &[pact_for("GET /new")], &[]);
    verify("--provider-branch main").exits(0).says("1 contract");
    verify("--provider-branch feature").exits(1).says("2 contracts");
    verify("--provider-branch main --include-wip-pacts-since 2020-01-01")
        .exits(0)
        .says("failed, but pending");
    verify(r#"--consumer-version-selectors {"branch":"feature"}"#).exits(1).says("1 contract");
    let url = format!("{}/pacts/provider/shop/consumer/web/version/feature-1", broker.url);
    verify(&format!("--pact-url {url} {PUBLISH}")).exits(1).says("Published 1 result");
}

#[test]
fn one_provider_cannot_answer_for_another_whose_name_differs_in_case() {
    let broker = TestBroker::start();
    publish(&broker, "main", &[pact_for("GET /a")], &[]);
    let url = format!("{}/pacts/provider/shop/consumer/web/version/main-1", broker.url);
    let verify =
        Provider::agreeable().verify(&format!("--pact-url {url} --publish --provider-version 1"));
    let run = broker.project().run(&verify.replace("--provider shop", "--provider Shop"));
    run.exits(2).says("a contract with shop, not Shop");
    broker.get("/pacticipants/shop/versions/1").is(404);
}

#[test]
fn finding_nothing_names_the_broker_and_a_similar_provider() {
    let (broker, provider) = (TestBroker::start(), Provider::agreeable());
    publish(&broker, "main", &[pact_for("GET /a")], &[]);
    for (name, lack) in [
        ("shops", "no application `shops`; did you mean `shop`?"),
        ("Shop", "no application `Shop`; did you mean `shop`?"),
        ("web", "no contracts with `web`"),
    ] {
        let verify = provider.verify("").replace("--provider shop", &format!("--provider {name}"));
        broker.project().run(&verify).exits(1).says(&format!("at {}/ has {lack}", broker.url));
    }
}
