use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{
    Listening, boards,
    sequences::{all_boards, explore, project},
};

const SET: &str = "consumer: web\nprovider: boards\ninteractions:
- {description: strict, request: {path: /boards}, response: {status: 200, schema: {type: array}}}
- {description: lax, request: {path: /boards}, response: {status: 200}}";

#[test]
fn a_mock_injects_labelled_faults_by_its_seed() {
    let project = project();
    project.write("set.yaml", SET);
    let faults = |seed| {
        let flags = format!("--chaos --chaos-rate 0.7 --chaos-delay 1 --chaos-seed {seed}");
        let mock = Listening::start(&project, &format!("mock set.yaml {flags}"));
        let fault = |_| {
            let Ok(response) = mock.ask("GET /boards").header("connection", "close").send() else {
                return "drop".to_owned();
            };
            let label = response.headers().get("x-contract-chaos").cloned();
            let label = label.as_ref().map_or("none", |label| label.to_str().unwrap());
            format!("{label} {} {}", response.status().as_u16(), response.json::<Value>().is_ok())
        };
        Vec::from_iter((0..40).map(fault))
    };
    let first = faults(1);
    let kinds = ["corrupt 200 false", "delay 200 true", "drop", "error 503 true", "none 200 true"];
    assert_eq!(BTreeSet::from_iter(first.iter().map(String::as_str)), kinds.into());
    assert!(first == faults(1) && first != faults(2));
}

#[test]
fn verify_shows_which_cases_notice_and_never_publishes() {
    let project = project();
    project.write("set.yaml", SET);
    let verify =
        format!("verify set.yaml --provider-url {} --chaos=corrupt --chaos-rate 1", boards(&[]));
    project
        .run(&verify)
        .exits(1)
        .says("failed  strict")
        .says("lax\n      chaos went unnoticed: corrupt");
    project.run(&format!("{verify} --publish")).exits(2).says("cannot be used with");
    project.write("contract.toml", "provider = 'boards'\nproduction = true");
    project.run(&verify).exits(2).says("chaos runs never run");
}

#[test]
fn explore_saves_no_injected_failure_and_still_cleans_up() {
    let (project, url) = (project(), boards(&[]));
    project
        .run(&explore(&url, "--sequences 10 --chaos --chaos-delay 1"))
        .exits(1)
        .says("chaos injected");
    assert_eq!((project.path("failures").exists(), all_boards(&url)), (false, json!([])));
}
