//! Capability tiers, up to the gate's answer.

use serde_json::{Value, json};

use super::*;
use crate::support::TestBroker;

fn without(capability: &str) -> Options {
    Options { without: vec![capability.to_owned()], fault: None }
}

/// The gate's answer, where `None` is unknown, and the tests of the result that gave it.
fn publish_and_verify(edits: &[(&str, &str)], options: Options) -> (Option<bool>, Value) {
    let broker = TestBroker::start();
    let project = with_sample(broker.project(), edits);
    project.run("publish --consumer-app-version 1 --branch main").exits(0);
    project
        .run(&verify(options, "--publish --provider-version 1 --provider-branch main"))
        .says("Published 1 result");
    let pair =
        "q[][pacticipant]=job-console&q[][version]=1&q[][pacticipant]=job-runner&q[][version]=1";
    let matrix: Value = broker.get(&format!("/matrix?{pair}&latestby=cvpv")).text.parse().unwrap();
    let link = &matrix["matrix"][0]["verificationResult"]["_links"]["self"]["href"];
    let result: Value =
        link.as_str().map(|it| broker.get(it).text.parse().unwrap()).unwrap_or_default();
    (matrix["summary"]["deployable"].as_bool(), result["testResults"].clone())
}

fn skipped_tiers(tests: &Value) -> Value {
    tests.as_array().unwrap().iter().filter_map(|test| test.get("skippedTier").cloned()).collect()
}

#[test]
fn a_skipped_tier_is_recorded_and_satisfies_only_a_consumer_that_can_do_without() {
    let (verdict, tests) = publish_and_verify(&[], without("approval"));
    let approval = json!([{"name": "approval", "required": false, "lacks": ["approval"]}]);
    assert_eq!((verdict, skipped_tiers(&tests)), (Some(true), approval));
    assert_eq!(publish_and_verify(&[], without("cancel")).0, None);
}

#[test]
fn optional_tiers_that_were_all_skipped_give_no_yes() {
    let edits = [
        ("    tier: control\n", ""),
        ("    tier: approval\n", ""),
        ("protocol: jobs", "protocol: jobs\n    tier: approval"),
    ];
    assert_eq!(publish_and_verify(&edits, without("approval")).0, None);
}

#[test]
fn a_skipped_tier_is_shown_and_a_declared_one_runs() {
    let project = with_sample(Project::new(), &[]);
    project
        .run(&verify(without("cancel"), "fixtures"))
        .exits(0)
        .says("the required tier `control` needs `cancel`")
        .says("4 passed, 1 skipped");
    let declared = verify(without("cancel"), "fixtures --capability cancel");
    project.run(&declared).exits(1).says("expected 202 but was 404");
}

#[test]
fn capabilities_that_cannot_be_read_fail() {
    for (edit, cause) in [
        (("path: /capabilities", "path: /abilities"), "was answered with 401"),
        (("(this).capabilities", "(this)"), "is not a list of strings"),
    ] {
        let project = with_sample(Project::new(), &[edit]);
        project.run(&verify(Options::default(), "fixtures")).exits(1).says(cause);
    }
}
