use serde_json::json;

use super::document;
use crate::support::TestBroker;

#[test]
fn only_live_versions_count_and_the_others_are_named() {
    let broker = TestBroker::start();
    broker.publishes("web 1", "carts", "/a").deploys("web 1", "production");
    broker.publishes("web 2", "carts", "/b").deploys("web 2", "test");
    broker.publishes("web 3", "carts", "/c").publishes("ios 1", "carts", "/c");
    broker.releases("ios 0", "test");
    let project = broker.project();
    let paths = |flags: &str| {
        let answer =
            project.run(&format!("usage --provider carts --output json {flags}")).exits(0).json();
        let operations = answer["operations"].as_array().unwrap().iter();
        json!(Vec::from_iter(
            operations.map(|it| json!([it["path"], it["consumers"][0]["version"]]))
        ))
    };
    assert_eq!(paths(""), json!([["/a", "1"], ["/b", "2"]]));
    assert_eq!(paths("--environment test"), json!([["/b", "2"]]));
    project.run("usage --provider carts -e production").says("ios is not counted");
    project
        .run("usage --provider carts -e test")
        .says("ios 0 is live in test, but has no contract");

    broker.documents("1", document(&["/a", "/d"]), None).ok();
    broker.deploys("carts 1", "production").documents("2", document(&["/e"]), None).ok();
    assert_eq!(paths("-e production"), json!([["/a", "1"], ["/d", null]]));
    assert_eq!(paths("-e test"), json!([["/b", "2"], ["/e", null]]));

    project.run("usage --provider cart").exits(2).says("`carts`");
    project.run("usage --provider carts -e prod").exits(2);
}
