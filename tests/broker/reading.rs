use serde_json::json;

use super::filled;
use crate::support::TestBroker;

const PAIR: &str = "/pacts/provider/api/consumer/web";

#[test]
fn the_latest_result_of_a_tag_is_that_tag_s() {
    let broker = filled(TestBroker::start());
    broker.put("/pacticipants/web/versions/1/tags/stable", json!({})).ok();
    for (tag, success) in [("stable", true), ("beta", false)] {
        let result = broker.get(&format!("{PAIR}/latest/{tag}/verification-results/latest")).ok();
        assert_eq!(result["success"], success);
    }
    broker.get(&format!("{PAIR}/latest/none/verification-results/latest")).is(404);
}

#[test]
fn a_diff_is_with_the_version_that_it_names() {
    let broker = TestBroker::start();
    broker.publishes("web 1", "api", "/a").publishes("web 2", "api", "/b");
    broker.publishes("web 3", "api", "/c");
    let diff = |with: &str| broker.get(&format!("{PAIR}/version/3/diff/{with}")).text;
    assert!(diff("version/1").contains(r#""/a" is gone"#));
    assert!(diff("previous-distinct").contains(r#""/b" is gone"#));
}

#[test]
fn the_latest_row_of_each_pair_may_be_unverified() {
    let broker = TestBroker::start();
    broker.publishes("web 1", "api", "/a").passes("api 1", "web 1").publishes("web 2", "api", "/b");
    let answer = broker.get("/matrix?q[][pacticipant]=web&q[][pacticipant]=api&latestby=cp").ok();
    assert_eq!(super::each(&answer["matrix"], "/consumer/version/number"), ["2"]);
}
