use serde_json::json;

use super::shop;
use crate::support::segment;

const PACT: &str = "/pacts/provider/orders/consumer/web/latest/badge.svg";
const MERGE: &str = "/pacticipants/web/main-branch/can-i-merge/badge";
const DEPLOY: &str =
    "/pacticipants/web/branches/main/latest-version/can-i-deploy/to-environment/production/badge";

#[test]
fn badges_follow_the_evidence() {
    let broker = shop();
    let say = |pact: &str, gate: &str| {
        broker.shows(PACT, &format!("web/orders pact: {pact}"));
        broker.shows(MERGE, &format!("can-i-merge: {gate}"));
        broker.shows(DEPLOY, &format!("can-i-deploy: main to production: {gate}"));
    };
    say("verified", "yes");
    broker.publishes("web 2", "orders", "/b");
    say("unknown", "unknown");
    broker.fails("orders 1", "web 2");
    say("failed", "no");
    assert_eq!(broker.browse(PACT).headers["content-type"], "image/svg+xml");
}

#[test]
fn tags_without_a_contract_are_not_verified() {
    let broker = shop();
    let badge = "/matrix/provider/orders/latest/prod/consumer/web/latest/prod/badge.svg";
    let tag =
        |version: &str| broker.put(&format!("/pacticipants/{version}/tags/prod"), json!({})).ok();
    tag("orders/versions/1");
    tag("web/versions/1");
    broker.shows(badge, ": verified");
    tag("web/versions/2");
    broker.shows(badge, ": unknown");
}

#[test]
fn labels_stay_text_and_what_is_missing_gets_a_badge_too() {
    let broker = shop();
    broker.shows(&format!("{MERGE}?label={}", segment("<a>&")), "&#60;a&#62;&#38;: yes");
    broker.shows(&format!("{PACT}?label=provider"), "orders pact: verified");
    broker.shows("/pacticipants/nobody/main-branch/can-i-merge/badge", "not found");
}

#[test]
fn an_application_may_be_called_badge() {
    let broker = shop();
    assert_eq!(
        broker.builds_on("main", "badge 1").get("/pacticipants/badge").ok()["name"],
        "badge"
    );
}

#[test]
fn a_contract_in_the_other_direction_verifies_nothing() {
    let broker = shop();
    for name in ["web", "orders"] {
        broker.put(&format!("/pacticipants/{name}/versions/1/tags/prod"), json!({})).ok();
    }
    broker.shows("/matrix/provider/web/latest/prod/consumer/orders/latest/prod/badge", ": unknown");
}
