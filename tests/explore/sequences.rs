use std::{fs, thread, time::Duration};

use example_boards::{Bug, DOCUMENT};
use serde_json::{Value, json};

use super::{Listening, answer, boards, client, interrupt};
use crate::support::Project;

pub fn project() -> Project {
    let project = Project::new();
    project.write("api.yaml", DOCUMENT).write("contract.toml", "provider = 'boards'");
    project
}

pub fn explore(url: &str, more: &str) -> String {
    format!("explore --openapi api.yaml --provider-url {url} {more}")
}

pub fn all_boards(url: &str) -> Value {
    answer(client().get(format!("{url}/boards"))).1
}

fn saved(project: &Project) -> Vec<Value> {
    let files = fs::read_dir(project.path("failures")).unwrap().map(|file| file.unwrap().path());
    files.map(|file| fs::read_to_string(file).unwrap().parse().unwrap()).collect()
}

/// The saved failure has this many changes, fails while the bug is there, and passes without it.
fn finds(bug: Bug, rule: &str, changes: usize) {
    let (project, url) = (project(), boards(&[bug]));
    project.run(&explore(&url, "--max-failures 1")).exits(1).says(rule);
    assert_eq!(all_boards(&url), json!([]));
    let steps = saved(&project)[0]["scenarios"][0]["steps"].as_array().unwrap().clone();
    assert_eq!(steps.iter().filter(|it| it["request"]["method"] != "GET").count(), changes);
    project.run(&format!("verify failures --provider-url {url}")).exits(1).says("1 failed");
    project.run(&format!("verify failures --provider-url {}", boards(&[]))).exits(0);
}

macro_rules! finds {
    ($($name:ident: $bug:ident, $rule:literal, $changes:literal;)*) => {$(
        #[test]
        fn $name() {
            finds(Bug::$bug, $rule, $changes);
        }
    )*};
}

finds! {
    finds_a_deleted_card_that_can_be_read: Undead, "deleted is gone", 4;
    finds_a_stale_read: StaleRead, "written is read back", 3;
    finds_a_reused_id: ReusedId, "a new id is not in use", 5;
    finds_orphans: Orphans, "deleted is gone", 3;
    finds_a_crash_on_the_second_delete: SecondDelete, "no server error", 4;
    finds_a_count_that_drifts: CountDrift, "invariant 1", 4;
    finds_a_rename_that_reopens: RenameReopens, "postcondition 1", 4;
    finds_a_board_over_its_limit: OverLimit, "invariant 1", 4;
    finds_a_null_in_a_reopened_card: NullDone, "fits its schema", 4;
    finds_a_delete_that_takes_a_neighbour: Neighbour, "created is readable", 4;
}

#[test]
fn a_sound_service_passes_and_a_seed_repeats_its_run() {
    let (project, url) = (project(), boards(&[]));
    let calls = |seed| {
        let run = project.run(&explore(&url, &format!("--sequences 8 --seed {seed} -o json")));
        let report = run.exits(0).json();
        assert_eq!(report["leftBehind"], json!({}));
        report["calls"].clone()
    };
    assert_eq!(calls(1), calls(1));
    assert_ne!(calls(1), calls(2));
    assert_eq!(all_boards(&url), json!([]));
}

#[test]
fn it_cleans_up_when_it_is_interrupted() {
    let (project, url) = (project(), boards(&[]));
    let child = project.command(&explore(&url, "--sequences 100000")).spawn().unwrap();
    while all_boards(&url) == json!([]) {
        thread::sleep(Duration::from_millis(5));
    }
    interrupt(&child);
    let output = child.wait_with_output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("interrupted"));
    assert_eq!((output.status.code(), all_boards(&url)), (Some(1), json!([])));
}

#[test]
fn a_run_that_shows_nothing_does_not_pass() {
    let (project, url) = (project(), boards(&[]));
    let only = |operation: &str| {
        project.write("api.yaml", format!("openapi: 3.1.0\npaths:\n  {operation}"));
        project.run(&explore(&url, "--sequences 3"))
    };
    only("/boards: {get: {x-requires: 1 == 2}}").exits(1).says("requires[0]");
    only("/absent: {get: {}}").exits(1).says("every call was refused, with 404");
    only("/boards/{id}: {delete: {}}").exits(1).says("no operation creates");
    only("/boards: {get: {x-invariants: 1 == 2}}").exits(1).says("false before any call");
    only("/health: {get: {}}").exits(1).says("utility");
    only("/health: {get: {x-category: observer}}").exits(0);
    only("/health: {get: {x-category: observr}}").exits(2).says("GET /health: x-category");
    only("/boards: {get: {x-ensures: respons}}").exits(2).says("x-ensures");
}

#[test]
fn variants_are_sent_and_read_only_members_are_not() {
    let project = project();
    let set = "consumer: a\nprovider: b\ninteractions:\n- description: c\n  response: {status: 204}
  request: {method: POST, path: /notes, headers: {x-v: two}, body: {text: hi}}";
    let api = "openapi: 3.1.0\npaths:\n  /notes:\n    post:
      x-variants: {name: two, headers: {x-v: two}}
      requestBody: {content: {application/json: {schema: {type: object, required: [id, text],
        properties: {id: {readOnly: true}, text: {const: hi}}}}}}";
    let mock = Listening::start(project.write("set.yaml", set), "mock set.yaml");
    project.write("api.yaml", api).run(&explore(&mock.url, "--sequences 4 --length 3")).exits(0);
}

#[test]
fn fixtures_can_stand_in_for_a_document() {
    let set = "consumer: web\nprovider: boards\ninteractions:
- {description: a, request: {method: POST, path: /boards, body: {name: A, limit: 2}}, response: {status: 201}}
- {description: b, request: {method: POST, path: /boards/7/cards, body: {title: B}}, response: {status: 201}}
- {description: c, request: {path: /boards/$state.board/cards/8}, response: {status: 200}}
- {description: d, request: {method: DELETE, path: /boards/7}, response: {status: 204}}";
    let project = project();
    project.write("set.yaml", set);
    let run = |bugs| {
        project.run(&format!("explore set.yaml --sequences 10 --provider-url {}", boards(bugs)))
    };
    run(&[]).exits(0).says("4 passed");
    run(&[Bug::Orphans]).exits(1).says("deleted is gone");
}

#[test]
fn production_is_refused() {
    let (project, url) = (project(), boards(&[]));
    project.write("contract.toml", "provider = 'boards'\nproduction = true");
    project.run(&explore(&url, "--allow-remote")).exits(2).says("production = true");
    let board = client().post(format!("{url}/boards")).json(&json!({"name": "a", "limit": 2}));
    assert_eq!(answer(board).1["id"], 1);
}

#[test]
fn the_manual_is_true() {
    let page = crate::support::manual::read("docs/explore.md");
    let project = Project::new();
    let page = page.replace("http://127.0.0.1:8081", &boards(&[Bug::Orphans]));
    project.write("examples/boards/openapi.yaml", DOCUMENT).write("page.md", page);
    project.follow(project.path("page.md").to_str().unwrap());
}

#[test]
fn a_bug_is_found_among_many_other_resources() {
    let mut document = contract_model::fixture::parse_document(DOCUMENT).unwrap();
    let refused = json!({"responses": {"404": {"description": "The service has none."}}});
    let id = json!([{"name": "id", "in": "path", "required": true, "schema": {"type": "integer"}}]);
    for number in 0..100 {
        document["paths"][format!("/others{number}")] = json!({"post": refused});
        document["paths"][format!("/others{number}/{{id}}")] =
            json!({"parameters": id, "delete": refused});
    }
    let (project, url) = (project(), boards(&[Bug::Orphans]));
    let arguments = explore(&url, "--max-failures 1 --sequences 300 --length 100");
    project.write("api.yaml", document).run(&arguments).exits(1).says("deleted is gone");
}
