//! `verify --offline`.

use super::*;

const SHOP: &str = "
consumer: web
provider: shop
interactions:
  - description: adding
    states: a cart exists
    scope: acme
    request: {method: POST, path: /lines, body: {quantity: 2}}
    response:
      status: 201
      headers: {etag: {matches: '^W/'}}
      schema: {required: [quantity]}
      example: {quantity: 2}
    ensures:
      - response_body(this).quantity == request_body(this).quantity
      - response_code(GET /lines/1) == 200
      - response_body(this).quantity < $state.stock
  - description: health
    request: {path: /health}
    response: {status: 200}
scenarios:
  - name: reading back
    steps:
      - name: add
        request: {method: POST, path: /lines}
        response: {status: 201, schema: true, example: {id: 7}}
        capture: {id: response_body(this).id}
      - name: read
        request: {path: /lines/$add.id}
        response: {status: 200, schema: true, example: {id: 7, name: Oats}}
        expect: response_body(this).id == $add.id
";

fn shop(old: &str, new: &str) -> Project {
    let project = Project::new();
    project.write("fixtures/shop.yaml", SHOP.replace(old, new));
    project
}

#[test]
fn the_sample_agrees_with_itself_the_same_way_each_time() {
    let project = with_sample(Project::new(), &[]);
    let [first, second] = [(); 2].map(|()| project.run("verify --offline -o json"));
    assert_eq!(first.exits(0).json()["summary"]["passed"], 5);
    assert_eq!((&first.json()["offline"], &first.stdout), (&true.into(), &second.stdout));
}

#[test]
fn a_sequence_that_contradicts_its_protocol_fails() {
    for (edit, cause) in [
        (("queued: [running, cancelled]", "queued: cancelled"), "no allowed transition"),
        (("waiting: [running, cancelled]", "waiting: cancelled"), "from `waiting` to `running`"),
        (("data: {output: ok}", "data: {reason: ok}"), "\"output\" is a required property"),
        (("2026-03-01T09:00:01Z", "2026-02-30T09:00:01Z"), "$.at of `job.started`"),
        (("receive: job.started", "receive: job.failed"), "is not what the example is"),
        (("data: {task: build}", "data: {task: test}"), "is false"),
        (("{id: j-1, state: succeeded}", "{id: j-1, state: failed}"), "formula until"),
    ] {
        let run = with_sample(Project::new(), &[edit]).run("verify --offline");
        run.exits(1).says(cause).says("rerun: contract-cli verify --offline");
    }
}

#[test]
fn interactions_and_scenarios_are_replayed_as_far_as_their_examples_go() {
    let project = shop("", "");
    project.write("contract.toml", "header = ['Authorization: ${UNSET}']");
    project
        .run("verify --offline")
        .exits(0)
        .says("needs a provider: ensures[1], ensures[2]")
        .says("1 contract offline: 2 passed, 1 skipped");
    let wrong = [("example: {quantity: 2}", "example: {quantity: 3}"), ("7, name", "8, name")];
    for (old, new) in wrong {
        shop(old, new).run("verify --offline").exits(1).says("is false");
    }
    shop("(this).id ==", "(this).ID ==").run("verify --offline").exits(1).says("is missing");
}

#[test]
fn a_run_without_any_example_is_no_pass() {
    shop("", "").run("verify --offline --filter-description health").exits(1).says("no example");
}

#[test]
fn it_asks_no_broker_and_cannot_be_published() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let broker = format!("http://{}", listener.local_addr().unwrap());
    let project =
        shop("schema: true", "schema: line.v1").with_variable("PACT_BROKER_BASE_URL", broker);
    project.run("verify --offline").exits(2).says("the registry has no schema `line.v1`");
    project.run("verify --offline --publish --provider-version 1").exits(2).says("cannot be used");
    assert!(listener.accept().is_err());
}
