use serde_json::json;

use super::shop;

const PAIR: &str = "/pacts/provider/orders/consumer/web";

#[test]
fn the_pact_brokers_urls_lead_a_browser_to_our_pages() {
    let broker = shop();
    broker.publishes("web 1+a/b", "orders", "/b");
    let result = broker.reports("orders 1", "web 1", json!({"success": true}));
    let result = result["_links"]["self"]["href"].as_str().unwrap().replace(&broker.url, "");
    let (pair, question) = ("consumer=web&provider=orders", "application=web&version=1");
    for (from, to) in [
        ("/".to_owned(), String::new()),
        ("/ui/relationships".into(), String::new()),
        ("/pacticipants/web".into(), "/application?name=web".into()),
        ("/pacticipants/web/network".into(), "/network?focus=web".into()),
        ("/pacticipants/web/versions/1".into(), format!("/can-i-deploy?{question}")),
        (
            "/pacticipants/web/branches/main/latest-version/can-i-deploy/to-environment/test"
                .into(),
            "/can-i-deploy?application=web&branch=main&environment=test".into(),
        ),
        (
            "/matrix?q[][pacticipant]=web&q[][version]=1&environment=test".into(),
            format!("/can-i-deploy?{question}&environment=test"),
        ),
        ("/matrix?q[][pacticipant]=orders&q[][pacticipant]=web".into(), format!("/matrix?{pair}")),
        ("/dashboard/provider/orders/consumer/web".into(), format!("/matrix?{pair}")),
        (format!("{PAIR}/latest"), format!("/contract?{pair}&version=1%2Ba%2Fb")),
        (format!("{PAIR}/version/1%2Ba%2Fb"), format!("/contract?{pair}&version=1%2Ba%2Fb")),
        (
            format!("{PAIR}/version/1/diff/previous-distinct"),
            format!("/contract/diff?{pair}&version=1"),
        ),
        (result, "/verification?id=2".into()),
    ] {
        let answer = broker.browse(&from);
        answer.is(303);
        assert_eq!(answer.headers["location"], format!("/ui{to}"), "{from}");
        broker.browse(&format!("/ui{to}")).is(200);
    }
}

#[test]
fn everything_else_stays_json() {
    let broker = shop();
    assert!(broker.get("/").ok()["_links"].is_object());
    for path in
        ["/pacts/latest", "/pacticipants/web/versions", &format!("{PAIR}/latest?format=json")]
    {
        assert!(broker.browse(path).is(200).is_object(), "{path}");
    }
}
