use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::crawl::crawl;
use crate::support::{TestBroker, pact, segment};

#[test]
fn odd_names_survive_every_link() {
    for odd in
        ["1.0.0+branch.feature/x", "100% a%2Fb%25", "注文 é", "a?b#c&d=e;[]", "../{x}\\'\".json"]
    {
        let broker = TestBroker::start();
        let [web, api, number, branch, tag, label] =
            ["web", "api", "v", "b", "t", "l"].map(|prefix| format!("{prefix}{odd}"));
        let [w, a, n, b, t, l] = [&web, &api, &number, &branch, &tag, &label].map(|it| segment(it));
        for path in [
            format!("{w}/branches/{b}/versions/{n}"),
            format!("{w}/versions/{n}/tags/{t}"),
            format!("{w}/labels/{l}"),
        ] {
            broker.put(&format!("/pacticipants/{path}"), json!({})).is(201);
        }
        let path = format!("/pacts/provider/{a}/consumer/{w}/version/{n}");
        let published = broker.put(&path, pact(&web, &api, &["/a"])).is(201);
        let result = json!({"success": true, "providerApplicationVersion": number});
        broker.post(super::href(&published, "pb:publish-verification-results"), result).is(201);
        let deploy = format!("/pacticipants/{w}/versions/{n}/deployed-versions/environment/test");
        broker.post(&deploy, json!({})).is(201);

        let seeds = ["/", &format!("/pacts/provider/{a}/for-verification")];
        let mut seen = BTreeSet::new();
        for resource in crawl(&broker, &broker.url, &[], &seeds).values() {
            seen.extend(["name", "number"].map(|key| resource[key].as_str().map(str::to_owned)));
        }
        seen.retain(|name| !matches!(name.as_deref(), None | Some("test" | "production")));
        assert_eq!(seen, [web, api, number, branch, tag, label].map(Some).into());
    }
}

fn names(broker: &TestBroker) -> Value {
    super::each(&broker.get("/pacticipants").ok()["pacticipants"], "/name").into()
}

#[test]
fn a_look_alike_name_is_caught_wherever_it_would_be_created() {
    let broker = TestBroker::start();
    broker.builds_on("main", "Order-Service 1");
    for path in ["versions/1", "versions/1/tags/a", "branches/a/versions/1", "labels/a"] {
        let refusal = broker.put(&format!("/pacticipants/order_service/{path}"), json!({}));
        assert!(refusal.is(409)["error"].as_str().unwrap().contains("`Order-Service`"));
    }
    for (consumer, provider) in [("orderservice", "api"), ("web", "ORDER.SERVICE")] {
        let path = TestBroker::pact_path(&format!("{consumer} 1"), provider);
        broker.put(&path, pact(consumer, provider, &["/a"])).is(409);
    }
    assert_eq!(names(&broker), json!(["Order-Service"]));
}

#[test]
fn the_refusal_of_a_look_alike_name_gives_the_way_through() {
    let broker = TestBroker::start();
    broker.builds_on("main", "Order-Service 1");
    let cli = broker.project();
    cli.write("pacts/a.json", pact("web", "order_service", &["/a"]));
    cli.run("publish -a 1").exits(1).says("create-or-update-pacticipant --name 'order_service'");
    cli.run("create-or-update-pacticipant --name order_service").exits(0);
    cli.run("publish -a 1").exits(0);
    let quoted = broker.put("/pacticipants/order'service/versions/1", json!({})).is(409);
    assert!(quoted["error"].as_str().unwrap().ends_with(r"--name 'order'\''service'"));
}
