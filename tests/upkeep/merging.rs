use serde_json::json;

use crate::support::TestBroker;

fn export(broker: &TestBroker) -> String {
    let mut export = TestBroker::command();
    let export = export.args(["export", "-", "--database", &broker.database]).output().unwrap();
    assert!(export.status.success());
    String::from_utf8(export.stdout).unwrap()
}

fn tables_that_spell(broker: &TestBroker, name: &str) -> Vec<String> {
    let text = export(broker);
    let tables = text.split(r#"{"table":{"name":""#).filter(|table| table.contains(name));
    let mut names = Vec::from_iter(tables.map(|it| it.split('"').next().unwrap().to_owned()));
    names.sort();
    names
}

#[test]
fn a_rename_reaches_contracts_labels_tokens_webhooks_and_profiles() {
    let mut broker = TestBroker::start();
    broker.publishes("web 1", "carts", "/a").publishes("carts 1", "stock", "/b");
    broker.passes("carts 1", "web 1").describes("carts", "2", "/a").profiles("carts", 1);
    broker.put("/pacticipants/carts/labels/shop", json!({})).ok();
    let hook = json!({
        "provider": {"name": "carts"}, "enabled": false, "events": [{"name": "contract_published"}],
        "request": {"method": "POST", "url": "https://ci.invalid/build"},
    });
    let hook = broker.post("/webhooks", hook).ok()["_links"]["self"]["href"].take();
    let token = broker.create_token("--name ci --role write --application carts");

    let run = broker.project().run("rename-pacticipant --name carts --to baskets");
    run.exits(0).says("Moved 2 versions").says("token ci").says("profile chat.ios.v1");
    assert_eq!(tables_that_spell(&broker, "carts"), ["audit_entries", "former_names"]);
    let served = |version, provider| broker.get(&TestBroker::pact_path(version, provider)).ok();
    assert_eq!(served("web 1", "baskets")["provider"]["name"], "baskets");
    assert_eq!(served("baskets 1", "stock")["consumer"]["name"], "baskets");
    broker.get("/pacticipants/baskets/labels/shop").ok();
    assert_eq!(broker.get(hook.as_str().unwrap()).ok()["provider"]["name"], "baskets");
    // The same fixtures under the new name are the same content, which the profile still requires.
    broker.profiles("baskets", 1);
    assert!(broker.delete("/pacticipants/app").is(409).to_string().contains("chat.ios.v1"));
    broker.deploys("baskets 1", "test");
    assert_eq!(broker.can_deploy("web 1", "test"), Some(true));
    assert!(broker.moves("rename", "carts", "x").is(409).to_string().contains("`baskets`"));
    broker.moves("rename", "baskets", "web").is(409);
    broker.moves("rename", "baskets", " ").is(400);
    broker.act_as(Some(&token)).builds_on("main", "baskets 3");
}

#[test]
fn a_merge_joins_the_evidence_of_both_names() {
    let broker = TestBroker::start();
    broker.publishes("web 1", "api", "/a").publishes("web 2", "service", "/a");
    broker.publishes("web 3", "api", "/a").publishes("web 3", "service", "/a");
    broker.builds_on("main", "service 1").passes("api 1", "web 1").deploys("api 1", "test");
    broker
        .describes("api", "2", "/b")
        .describes("service", "2", "/b")
        .builds_on("main", "service 3");
    assert_eq!(broker.can_deploy("web 2", "test"), None);
    broker.moves("merge", "service", "api").ok();
    assert_eq!(broker.can_deploy("web 2", "test"), Some(true));
    broker.get("/pacticipants/service").is(404);
    let head = broker.get("/pacticipants/api/branches/main/latest-version").ok();
    assert_eq!(head["number"], "3");
    broker.deploys("api 2", "test");
    assert_eq!(broker.can_deploy("web 3", "test"), Some(false));
}

#[track_caller]
fn is_refused(broker: &TestBroker, from: &str, into: &str, reason: &str) {
    let before = export(broker);
    let refusal = broker.moves("merge", from, into).is(409).to_string();
    assert!(refusal.contains(reason), "{refusal}");
    assert!(export(broker) == before);
}

#[test]
fn versions_that_differ_under_the_two_names_are_refused() {
    let broker = TestBroker::start();
    broker.publishes("web 1", "api", "/a").publishes("site 1", "api", "/b");
    is_refused(&broker, "site", "web", "1 would have two different pacts with api");
    is_refused(&broker, "web", "api", "contracts with each other");
    broker.describes("stock", "1", "/a").describes("depot", "1", "/b");
    is_refused(&broker, "depot", "stock", "version 1 has two OpenAPI documents");
    broker.moves("merge", "web", "web").is(400);
    broker.moves("merge", "web", "nobody").is(400);
    broker.moves("merge", "nobody", "web").is(404);
}

#[test]
fn a_later_pass_under_the_other_name_does_not_overrule_a_failure() {
    let broker = TestBroker::start();
    broker.publishes("web 1", "api", "/a").publishes("site 2", "api", "/a");
    broker.fails("api 1", "web 1").passes("api 1", "site 2");
    is_refused(&broker, "site", "web", "api 1 failed");
    broker.passes("api 1", "web 1").moves("merge", "site", "web").ok();
}

#[test]
fn a_newer_head_does_not_hide_a_failure() {
    let broker = TestBroker::start();
    broker.publishes("web 1", "api", "/a").publishes("site 2", "api", "/b");
    broker.fails("api 1", "web 1").passes("api 1", "site 2");
    is_refused(&broker, "site", "web", "turn a no into a yes for:\\n  - api 1");
}

#[test]
fn deployments_of_both_names_stay_until_the_next() {
    let broker = TestBroker::start();
    broker.publishes("web 1", "api", "/a").publishes("site 2", "api", "/b");
    broker.deploys("web 1", "test").deploys("site 2", "test").publishes("web 3", "api", "/b");
    broker.fails("api 1", "web 1").passes("api 1", "site 2").passes("api 1", "web 3");
    broker.moves("merge", "site", "web").ok();
    assert_eq!(broker.can_deploy("api 1", "test"), Some(false));
    assert_eq!(broker.deploys("web 3", "test").can_deploy("api 1", "test"), Some(true));
}

#[test]
fn the_manual_is_right() {
    let broker = TestBroker::start();
    broker.publishes("web 1", "orders", "/a").builds_on("main", "order-api 1");
    broker.builds_on("main", "orders 2").project().follow("docs/clean-up.md");
}

#[test]
fn an_old_name_does_not_come_back_as_an_empty_application() {
    let broker = TestBroker::start();
    broker.publishes("web 1", "carts", "/a").moves("rename", "carts", "baskets").ok();
    assert!(
        broker.put("/pacticipants/carts/versions/2", json!({})).is(409)["error"]
            .as_str()
            .unwrap()
            .contains("baskets")
    );
}
