use chrono::{DateTime, Utc};
use serde_json::{Value, json};

use super::{
    broker, broker_with,
    code_hosts::{CodeHost, TOKEN},
};
use crate::support::{TestBroker, pact};

const REPOSITORY: &str = "/api/applications/web/repository";

/// A commit's SHA, and the version of `web` that is named after it.
fn commit(number: u32) -> (String, String) {
    let sha = format!("{number:040x}");
    (sha.clone(), format!("web {sha}"))
}

/// `web` has its repository on the host, and one commit whose pact `api 1` has yet to verify.
fn story(kind: &'static str, settings: Value) -> (TestBroker, CodeHost, String, String) {
    let (broker, host, (sha, web)) = (broker(), CodeHost::start(kind), commit(1));
    host.hosts(&broker, "web", settings);
    broker.builds_on("main", "api 1").publishes(&web, "api", "/a");
    (broker, host, sha, web)
}

#[test]
fn two_commits_share_one_pact_and_both_get_their_status() {
    let (broker, mut host, first, web) = story("github", json!({}));
    let ((second, branch), (third, later)) = (commit(2), commit(3));
    broker.publishes_on("feature", &branch, &[pact("web", "api", &["/a"])]);
    host.shows(&first, "pending");
    host.shows(&second, "pending");
    broker.passes("api 1", &web);
    host.shows(&first, "success");
    host.shows(&second, "success");

    broker.publishes(&later, "api", "/a");
    let inherited = host.shows(&third, "success");
    assert_eq!(inherited["context"], "contract-broker/web");
    let page = format!("{}/ui/can-i-deploy?application=web&version={third}", broker.url);
    assert_eq!(inherited["target_url"], page);
    assert_eq!(host.history[&first], ["pending", "success"]);
    assert_eq!(host.history[&third], ["success"]);
}

#[test]
fn each_host_gets_each_state_within_its_rules() {
    let bitbucket = ["INPROGRESS", "FAILED", "SUCCESSFUL"];
    for (kind, states) in [
        ("github", ["pending", "failure", "success"]),
        ("gitlab", ["pending", "failed", "success"]),
        ("bitbucket", bitbucket),
        ("bitbucket-data-center", bitbucket),
    ] {
        let (broker, mut host, (sha, _)) = (broker(), CodeHost::start(kind), commit(1));
        let web = format!("web {}+{sha}", "🛒xxxxxxxxx".repeat(20));
        host.hosts(&broker, "web", json!({"statusName": format!("🚀 {}", "contracts ".repeat(9))}));
        broker.builds_on("main", "api 1").publishes(&web, "api", "/a");
        host.shows(&sha, states[0]);
        broker.fails("api 1", &web);
        host.shows(&sha, states[1]);
        broker.passes("api 1", &web);
        host.shows(&sha, states[2]);
        assert_eq!(host.history[&sha], states);
    }
}

#[test]
fn a_deployment_changes_the_answer_for_chosen_environments() {
    let (broker, mut host, sha, web) =
        story("github", json!({"environments": ["test", "production"]}));
    broker.passes("api 1", &web).fails("api 2", &web).deploys("api 1", "test");
    host.shows(&sha, "pending");
    broker.deploys("api 1", "production");
    assert_eq!(host.shows(&sha, "success")["description"], "Safe to deploy to test, production.");
    broker.deploys("api 2", "production");
    let link = host.shows(&sha, "failure")["target_url"].as_str().unwrap();
    assert!(link.ends_with("&environment=production"), "{link}");
}

#[test]
fn a_provider_turns_pending_when_a_consumers_main_branch_needs_more() {
    let (broker, mut host, (sha, _)) = (broker(), CodeHost::start("github"), commit(1));
    let api = format!("api {sha}");
    broker.publishes("web 1", "api", "/a").builds_on("main", &api).passes(&api, "web 1");
    host.hosts(&broker, "api", json!({}));
    host.shows(&sha, "success");
    broker.publishes("web 2", "api", "/b");
    host.shows(&sha, "pending");
}

#[test]
fn a_provider_turns_pending_when_the_fixtures_that_a_profile_requires_grow() {
    let (broker, mut host, (sha, _)) = (broker(), CodeHost::start("github"), commit(1));
    broker.profiles("api", 1).builds_on("main", "app 2");
    let entry = broker.get("/api/registry/entries/chat.ios.v1").ok();
    let digest = entry["required"][0]["digest"].as_str().unwrap();
    let results =
        format!("/pacts/provider/api/consumer/app/pact-version/{digest}/verification-results");
    broker.post(&results, json!({"success": true, "providerApplicationVersion": sha})).ok();
    host.hosts(&broker, "api", json!({}));
    host.shows(&sha, "success");
    let more =
        json!({"description": "more", "request": {"path": "/"}, "response": {"status": 200}});
    let shard = json!({"consumer": "app", "provider": "api", "interactions": [more]});
    broker.project().write("shard.json", shard).run("publish shard.json -a 1 --merge").exits(0);
    host.shows(&sha, "pending");
}

#[test]
fn a_version_does_not_pass_before_its_contracts_have_arrived() {
    // Only the main branch's contracts are waited for when they are no longer recent.
    for (branch, builds_between) in [("idea", 0), ("main", 10)] {
        let (broker, mut host, (sha, next)) = (broker(), CodeHost::start("github"), commit(2));
        let pacts = [pact("web", "api", &["/a"])];
        host.hosts(&broker, "web", json!({}));
        broker.builds_on("main", "api 1").publishes_on(branch, "web 0", &pacts);
        broker.passes("api 1", "web 0");
        for number in 1..=builds_between {
            broker.builds_on("feature", &format!("web {number}"));
        }
        broker.builds_on("feature", &next);
        host.shows(&sha, "pending");
        broker.publishes_on("feature", &next, &pacts);
        host.shows(&sha, "success");
        assert_eq!(host.history[&sha], ["pending", "success"]);
    }
}

#[test]
fn a_branch_does_not_keep_its_success_however_many_newer_ones_there_are() {
    let (broker, mut host, (sha, web)) = (broker(), CodeHost::start("github"), commit(1));
    broker.builds_on("main", "api 1").publishes_on("idle", &web, &[pact("web", "api", &["/a"])]);
    host.hosts(broker.passes("api 1", &web), "web", json!({}));
    host.shows(&sha, "success");
    for number in 0..200 {
        broker.builds_on(&format!("b{number}"), &format!("web {number}"));
    }
    broker.fails("api 1", &web);
    host.shows(&sha, "failure");
}

#[test]
fn the_commit_is_kept_apart_from_the_version() {
    let (broker, mut host, (sha, _)) = (broker(), CodeHost::start("github"), commit(0xabc));
    host.hosts(&broker, "web", json!({}));
    broker.builds_on("main", "api 1").publishes("web 1.0", "api", "/a").passes("api 1", "web 1.0");
    let set = |version, sha: &str| {
        broker.project().run(&format!("set-commit -a web --version {version} --commit {sha}"))
    };
    set("1.0", "abc1234").exits(2).says("full SHA");
    set("1.0", &sha.to_uppercase()).exits(0);
    host.shows(&sha, "success");

    // Of two builds of a commit, the later speaks for it.
    broker.publishes("web 1.1", "api", "/b");
    set("1.1", &sha).exits(0);
    assert!(host.shows(&sha, "pending")["target_url"].as_str().unwrap().ends_with("=1.1"));
}

#[test]
fn an_old_pending_never_overwrites_a_result() {
    let (broker, mut host, sha, web) = story("github", json!({}));
    let _replica = broker.replica();
    let pending = host.listener.holds();
    broker.passes("api 1", &web);
    broker.gets_when(REPOSITORY, |it| it["statuses"][0]["wanted"] == "success");
    assert!(host.listener.was_not_called());
    pending.answer(502, &[], "");
    host.shows(&sha, "success");
    broker.gets_when(REPOSITORY, |it| it["statuses"][0]["sent"] == "success");
    assert_eq!(host.history[&sha], ["success"]);
}

#[test]
fn a_state_that_may_have_landed_before_a_crash_is_corrected() {
    let (mut broker, mut host) =
        (broker_with(&["--webhook-timeout", "2"]), CodeHost::start("github"));
    let (sha, web) = commit(1);
    broker.builds_on("main", "api 1").publishes(&web, "api", "/a").fails("api 1", &web);
    host.hosts(&broker, "web", json!({}));
    host.shows(&sha, "failure");
    broker.passes("api 1", &web);
    let success = host.listener.holds();
    broker.crash_and_restart();
    assert_eq!(success.json()["state"], "success");
    broker.fails("api 1", &web);
    let mut states = std::iter::repeat_with(|| host.listener.answers(201).json()["state"].take());
    assert!(states.any(|state| state == "failure"));
}

#[test]
fn a_rate_limit_is_waited_out_and_costs_no_attempt() {
    let (broker, mut host, sha, _) = story("github", json!({}));
    for status in [403, 429, 403] {
        let request = host.listener.holds();
        let limited_at = Utc::now();
        request.answer(status, &["retry-after: 1"], "");
        let paused = broker.gets_when(REPOSITORY, |it| it["pausedUntil"].is_string());
        let until: DateTime<Utc> = paused["pausedUntil"].as_str().unwrap().parse().unwrap();
        assert!((until - limited_at).num_seconds() >= 1);
    }
    host.shows(&sha, "pending");
}

#[test]
fn gitlab_is_asked_again_after_a_conflict_and_a_repeated_pending_counts_as_sent() {
    let (broker, mut host, sha, _) = story("gitlab", json!({}));
    host.history.insert(sha, vec!["pending".to_owned()]);
    host.listener.answers(409);
    assert_eq!(host.serve(host.listener.holds()), 400);
    broker.gets_when(REPOSITORY, |it| it["statuses"][0]["sent"] == "pending");
}

#[test]
fn a_refused_token_is_reported_and_a_new_one_sends_what_failed() {
    let (broker, mut host, sha, _) = story("github", json!({}));
    for _ in 0..3 {
        host.listener.holds().answer(401, &[], &format!("{TOKEN} has expired"));
    }
    let described = broker.project().run("describe-repository --app web");
    described.exits(0).says("no: the host answered 401: ********** has expired");
    broker.stores_secret("token", TOKEN);
    host.shows(&sha, "pending");
}

#[test]
fn two_applications_cannot_share_one_status() {
    let (broker, host, ..) = story("github", json!({"statusName": "contracts"}));
    for (path, name) in [("shop/site", "contracts"), ("Shop/Site", "Contracts")] {
        let url = format!("{}/{path}", host.listener.url);
        let same = json!({"url": url, "kind": "github", "secret": "token", "statusName": name});
        let refusal = broker.put("/api/applications/api/repository", same).text;
        assert!(refusal.contains("web already uses"), "{refusal}");
    }
}

#[test]
#[ignore = "it makes a thousand changes, one after another"]
fn the_last_status_that_github_takes_is_no_success() {
    let (broker, mut host, sha, web) = story("github", json!({}));
    for _ in 0..495 {
        broker.passes("api 1", &web);
        host.shows(&sha, "success");
        broker.fails("api 1", &web);
        host.shows(&sha, "failure");
    }
    broker.passes("api 1", &web);
    assert!(host.shows(&sha, "pending")["description"].as_str().unwrap().contains("no more"));
}
