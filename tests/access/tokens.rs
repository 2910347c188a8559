use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use serde_json::json;

use super::closed;
use crate::support::{Project, TestBroker, pact};

#[test]
fn a_limited_token_writes_only_for_its_own() {
    let mut broker = closed(&[]);
    let admin = broker.create_token("");
    let team =
        broker.create_token("--name web-ci --role write --application web --environment test");
    broker.act_as(Some(&admin)).builds_on("main", "orders 1");
    broker.act_as(Some(&team)).publishes("web 1", "orders", "/a").deploys("web 1", "test");
    let project = broker.project().with_variable("PACT_BROKER_TOKEN", &team);
    project
        .run("record-deployment -a web -e 1 --environment production")
        .exits(3)
        .says("not in production");
    project
        .run("record-deployment -a web -e 1 -a orders -e 1 --environment test")
        .exits(3)
        .says("not for orders");
    project
        .write("pacts/a.json", pact("ios", "orders", &["/a"]))
        .run("publish -a 1")
        .exits(3)
        .says("not for ios");
    broker.get("/pacticipants/ios").is(404);

    let log = broker.act_as(Some(&admin)).get("/api/audit?caller=web-ci").ok();
    assert_eq!(log[2]["action"], "POST /contracts/publish");
    assert_eq!(log[2]["details"], "web 1 with orders");
    assert!(log[0]["details"].as_str().unwrap().ends_with("deployment of web 1 in test"));
    assert_eq!(broker.get("/api/decisions").ok()[0]["publisher"], "web-ci");
}

#[test]
fn a_revoked_token_is_refused_by_every_replica_at_once() {
    let mut broker = closed(&[]);
    let (admin, mut replica) = (broker.create_token(""), broker.replica());
    let token = broker
        .act_as(Some(&admin))
        .post("/api/tokens", json!({"caller": {"name": "ci", "role": "read"}}))
        .ok();
    replica.act_as(token["secret"].as_str()).get("/").ok();
    broker.delete(&format!("/api/tokens/{}", token["id"])).ok();
    replica.get("/").is(401);
    let listed = TestBroker::command()
        .args(["token", "list", "--database", &broker.database])
        .output()
        .unwrap();
    assert!(String::from_utf8(listed.stdout).unwrap().contains("ci\tread\trevoked"));
}

#[test]
fn a_token_must_expire_and_only_a_writer_can_be_limited() {
    let broker = TestBroker::start();
    broker
        .post("/api/tokens", json!({"caller": {"name": "a", "role": "read"}, "validDays": 0}))
        .is(400);
    broker
        .post(
            "/api/tokens",
            json!({"caller": {"name": "a", "role": "admin", "applications": ["web"]}}),
        )
        .is(400);
}

#[test]
fn a_limited_token_adds_schemas_but_does_not_deprecate_them() {
    let broker = closed(&[]);
    let token = broker.create_token("--role write --application web");
    let project = broker.project().with_variable("PACT_BROKER_TOKEN", token);
    project.write("schemas/a.v1.json", "{}").run("publish").exits(0);
    project.write("schemas/a.v1.json", json!({"x-registry": {"status": "deprecated"}}));
    project.run("publish").exits(3).says("may not change the lifecycle of a.v1");
}

#[test]
fn a_write_token_does_not_stand_in_for_the_first_admin_token() {
    let open = TestBroker::start();
    open.create_token("--role write");
    let mut closed = TestBroker::command();
    closed.args(["--port", "0", "--allow-public-read", "--database", &open.database]);
    let mut process = closed.stdout(Stdio::piped()).spawn().unwrap();
    BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    process.kill().and_then(|()| process.wait()).unwrap();
    assert_eq!(open.get("/api/tokens").ok()[1]["caller"]["role"], "admin");
}

#[test]
fn only_creating_a_token_makes_a_database_and_it_says_so() {
    let folder = Project::new();
    let run = |arguments: &str| {
        let mut command = TestBroker::command();
        let output =
            command.args(arguments.split(' ')).current_dir(folder.path("")).output().unwrap();
        (output.status.success(), String::from_utf8(output.stderr).unwrap())
    };
    for arguments in ["token list", "token revoke 1", "clean-up"] {
        let (is_done, stderr) = run(arguments);
        assert!(!is_done && stderr.contains("there is no database contract-broker.db"), "{stderr}");
        assert!(!folder.path("contract-broker.db").exists());
    }
    let (is_done, stderr) = run("token create");
    assert!(is_done && stderr.contains("Made a new database, contract-broker.db"), "{stderr}");
    for arguments in ["token create", "token list", "token revoke 1"] {
        assert_eq!(run(arguments), (true, String::new()));
    }
}
