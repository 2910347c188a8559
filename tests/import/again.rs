//! Imports that are cut off, or run again.

use std::{thread, time::Duration};

use serde_json::json;

use super::{Proxy, Target, items, shop, texts, verdicts};
use crate::support::{TestBroker, pact};

fn is_download(target: &str) -> bool {
    let words = ["/version/", "/verification-results/", "/tags/", "/branches/", "/labels/"];
    words.iter().any(|word| target.contains(word)) || target.starts_with("/deployed-versions/")
}

fn link(resource: &serde_json::Value) -> &str {
    resource["_links"]["self"]["href"].as_str().unwrap()
}

#[test]
fn a_run_that_is_cut_off_shows_nothing_and_is_resumed() {
    let source = shop();
    let (proxy, expected) = (Proxy::start(&source.url, 400), verdicts(&source));
    Target::new().import(&proxy).exits(0);
    let whole = std::mem::take(&mut proxy.state().requests);
    let read = whole.iter().position(|target| target.contains("environment=")).unwrap();
    for cut in [0, read / 4, read / 2, read * 3 / 4, read - 1, read + 1] {
        let target = Target::new();
        let import = target.command(&format!("import --concurrency 1 --from {}", proxy.url));
        proxy.cut_off(import, cut);
        let copy = target.serve();
        assert_eq!(verdicts(&copy), if cut < read { &[][..] } else { &expected }, "{cut}");
        target.import(&proxy).exits(0);
        assert_eq!(verdicts(&copy), expected, "{cut}");
        let downloads = |all: &[String]| all.iter().filter(|it| is_download(it)).count();
        assert_eq!(downloads(&std::mem::take(&mut proxy.state().requests)), downloads(&whole));
    }
}

#[test]
fn a_second_run_changes_nothing() {
    let (source, target) = (shop(), Target::new());
    let proxy = Proxy::start(&source.url, 400);
    target.import(&proxy).exits(0);
    let copy = target.serve();
    let matrix = copy.get("/matrix?q[][pacticipant]=api").ok();
    target.import(&proxy).exits(0);
    assert_eq!(copy.get("/matrix?q[][pacticipant]=api").ok(), matrix);
}

#[test]
fn a_later_run_follows_all_that_the_source_has_done_since() {
    let (source, target) = (shop(), Target::new());
    let overruling = source.reports("api 1", "web 10", json!({"success": true}));
    source.publishes("cron 1", "api", "/d").passes("api 1", "cron 1");
    source.publishes("tool 1", "api", "/e");
    let proxy = Proxy::start(&source.url, 400);
    target.import(&proxy).exits(0);
    let (copy, before) = (target.serve(), verdicts(&source));
    assert_eq!(copy.can_deploy("cron 1", "production"), Some(true));

    // The source's times are whole seconds, and this history claims to be old.
    thread::sleep(Duration::from_secs(1));
    let merged = pact("cron", "api", &["/more"]);
    source.send("PATCH", &TestBroker::pact_path("cron 1", "api"), merged).ok();
    source.fails("api 1", "web 9").delete(link(&overruling)).ok();
    let staged = items(
        &source,
        "/environments/staging/deployed-versions/currently-deployed",
        "deployedVersions",
    );
    source.send("PATCH", link(&staged[0]), json!({"currentlyDeployed": false})).ok();
    source.delete("/pacticipants/api/versions/2").ok();
    source
        .builds_on("main", "api 2")
        .publishes("web 11", "api", "/f")
        .deploys("web 11", "production");
    source.delete("/pacticipants/web/versions/10/tags/production").ok();
    source.delete("/pacticipants/web/branches/feat%2F%C3%BC%2Bx").ok();
    source.delete("/integrations/provider/api/consumer/tool").ok();
    source.delete("/environments/test").ok();

    proxy.cut_off(target.command(&format!("import --from {}", proxy.url)), 30);
    assert_eq!(verdicts(&copy), before);
    target.import(&proxy).exits(0);
    assert_eq!(verdicts(&copy), verdicts(&source));
    assert_eq!(copy.can_deploy("cron 1", "production"), None);
    assert_eq!(copy.can_deploy("web 9", "production"), Some(false));
    assert_eq!(texts(&items(&copy, "/pacticipants/web/branches", "branches"), "name"), ["main"]);
    copy.get("/pacticipants/web/versions/10/tags/production").is(404);
}

#[test]
fn a_fresh_pact_is_read_again_since_it_may_change_within_its_second() {
    let (source, target) = (shop(), Target::new());
    let proxy = Proxy::start(&source.url, 0);
    target.import(&proxy).exits(0);
    target.import(&proxy).exits(0);
    let reads = proxy.state().requests.iter().filter(|it| it.ends_with("/web/version/9")).count();
    assert_eq!(reads, 2);
}

#[test]
fn a_deployment_during_the_run_does_not_hide_the_one_that_it_replaced() {
    let (source, target) = (shop(), Target::new());
    let (proxy, writer) = (Proxy::start(&source.url, 400), source.replica());
    proxy.state().instead = Some(Box::new(move |path| {
        if path == "/integrations" {
            writer.publishes("web 11", "api", "/b").deploys("web 11", "production");
        }
        None
    }));
    target.import(&proxy).exits(1).says("If the source changed meanwhile");
    let live = "/environments/production/deployed-versions/currently-deployed?pacticipant=web";
    let live = items(&target.serve(), live, "deployedVersions");
    assert_eq!(live[0]["_embedded"]["version"]["number"], "9");
}

#[test]
fn what_was_recorded_here_is_not_undone_unasked() {
    let (source, target) = (shop(), Target::new());
    let proxy = Proxy::start(&source.url, 400);
    target.import(&proxy).exits(0);
    let copy = target.serve();
    copy.fails("api 1", "web 9").deploys("api 3", "staging");
    target.import(&proxy).exits(1).says("a history of its own for api, web").says("--overwrite");
    assert_eq!(copy.can_deploy("web 9", "production"), Some(false));
    target.run(&format!("import --from {} --overwrite --last", proxy.url)).exits(0);
    assert_eq!(verdicts(&copy), verdicts(&source));
    target.import(&proxy).exits(1).says("a history of its own");
}

#[test]
fn a_renamed_provider_does_not_lose_its_consumers() {
    let (source, target) = (TestBroker::start(), Target::new());
    source.publishes("web 1", "api", "/a").fails("api 1", "web 1").deploys("web 1", "test");
    let proxy = Proxy::start(&source.url, 400);
    target.import(&proxy).exits(0);
    let copy = target.serve();
    copy.post("/api/applications/api/rename", json!({"name": "orders"})).ok();
    for flag in ["", "--overwrite"] {
        let run = target.run(&format!("import --from {} {flag}", proxy.url));
        assert_eq!(copy.can_deploy("orders 1", "test"), Some(false));
        run.exits(1).says("api is called orders here");
    }
}

#[test]
fn fixtures_that_a_profile_requires_are_not_overwritten() {
    let (source, target) = (TestBroker::start(), Target::new());
    source.publishes("app 1", "api", "/a").builds_on("main", "api 1");
    let proxy = Proxy::start(&source.url, 400);
    target.import(&proxy).exits(0);
    let copy = target.serve();
    copy.profiles("api", 2);
    let run = target.run(&format!("import --from {} --overwrite", proxy.url));
    assert_eq!(copy.can_deploy("api 1", "test"), None);
    run.exits(1).says("the profile `chat.ios.v1` requires");
}
