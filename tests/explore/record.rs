use std::fs;

use example_boards::Bug;
use serde_json::json;

use super::{Listening, answer, boards};
use crate::support::{Project, TestBroker};

fn recorder(project: &Project, url: &str) -> Listening {
    Listening::start(
        project,
        &format!("record --consumer web --provider boards --provider-url {url}"),
    )
}

#[test]
fn what_is_recorded_is_published_and_verified_without_an_edit() {
    let (broker, url) = (TestBroker::start(), boards(&[]));
    let project = broker.project();
    let proxy = recorder(&project, &url);
    answer(proxy.ask("GET /boards"));
    let board = answer(proxy.ask("POST /boards").json(&json!({"name": "$a.b", "limit": 2}))).1;
    let cards = format!("/boards/{}/cards", board["id"]);
    let card = answer(proxy.ask(&format!("POST {cards}")).json(&json!({"title": "1"}))).1;
    let card = format!("{cards}/{}", card["id"]);
    for line in ["POST */finish", "POST */reopen", "GET *", "GET *", "DELETE *", "GET *"] {
        answer(proxy.ask(&line.replace('*', &card)));
    }
    assert!(proxy.stop().contains("Recorded 9 exchanges"));

    project.run("publish --consumer-app-version 1 --branch main").exits(0);
    let verify = |url: &str| project.run(&format!("verify --provider boards --provider-url {url}"));
    verify(&url).exits(0).says("2 passed");
    verify(&boards(&[Bug::NullDone])).exits(1).says("$.done");
    let again = format!("record --consumer web --provider boards --provider-url {url}");
    project.run(&again).exits(2).says("--force");
}

#[test]
fn no_credential_is_written_down() {
    let set = "consumer: web\nprovider: boards\ninteractions:
- description: signing in
  request: {method: POST, path: /login, body: {user: ann, password: SECRET-1}}
  response:
    status: 200
    headers: {set-cookie: sid=SECRET-2}
    schema: true
    example: {access_token: SECRET-3, note: use SECRET-3}
- description: reading
  request: {path: /me, query: {key: SECRET-4}, headers: {authorization: Bearer SECRET-3}}
  response: {status: 200, schema: true, example: {name: Ann, apiKeys: [SECRET-5]}}";
    let project = Project::new();
    let provider = Listening::start(project.write("provider.yaml", set), "mock provider.yaml");
    let proxy = recorder(&project, &provider.url);
    let login = proxy.ask("POST /login").json(&json!({"user": "ann", "password": "SECRET-1"}));
    assert_eq!(answer(login.header("x-api-key", "SECRET-6")).1["access_token"], "SECRET-3");
    let me = proxy.ask("GET /me?key=SECRET-4").bearer_auth("SECRET-3").header("x-odd", "SECRET-7");
    assert_eq!(answer(me.header("cookie", "sid=SECRET-2")).0, 200);
    assert_eq!(answer(proxy.ask("GET /me").header("host", "shop.example")).0, 502);
    let printed = proxy.stop();
    assert!(printed.contains("x-api-key") && printed.contains("has key, password"), "{printed}");
    let written = fs::read_to_string(project.path("fixtures/web-boards.json")).unwrap();
    assert!(!(printed + &written).contains("SECRET"), "{written}");

    project
        .write("contract.toml", "[scopes.ann.metadata]\npassword = 'SECRET-1'\nkey = 'SECRET-4'");
    let verify =
        format!("verify fixtures --provider boards --provider-url {} --scope ann", provider.url);
    project.run(&verify).exits(0);
}
