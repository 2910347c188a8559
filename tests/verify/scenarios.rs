use super::*;

const ONE_STEP: &str =
    "scenarios: [{name: s, steps: [{name: a, request: {path: /}, expect: status:200}]}]";

#[test]
fn captures_are_substituted_once_and_keep_their_type_when_alone() {
    let project = with_fixtures(
        "
scenarios:
  - name: s
    steps:
      - name: make
        request: {method: POST, path: /things}
        capture: {id: response_body(this).id, name: response_body(this).name}
      - name: use
        request:
          method: PUT
          path: /things/$make.name
          query: {id: $make.id}
          headers: {x-id: no-$make.id}
          body: {id: $make.id, label: '${make.id}x $make.name $$make.id'}
        expect: status:200
",
    );
    let provider = Provider::start(|_| Answer::json(json!({"id": 7, "name": "$make.id/"})));
    project.run(&provider.verify("set.yaml")).exits(0);
    let sent = &provider.asked()[1];
    assert_eq!((&*sent.line, sent.header("x-id")), ("PUT /things/%24make.id%2F?id=7", "no-7"));
    assert_eq!(sent.json(), json!({"id": 7, "label": "7x $make.id/ $make.id"}));
}

#[test]
fn unknown_and_forward_references_are_refused_at_load() {
    let project = with_fixtures(
        "
scenarios:
  - name: s
    steps:
      - {name: a, request: {path: /$b.id}, capture: {token: response_body(this)}}
      - {name: b, request: {path: /, query: {t: $a.tokn}}, capture: {id: response_body(this)}}
",
    );
    (project.run(&Provider::agreeable().verify("set.yaml")).exits(2))
        .says("steps[0].request.path: `$b.id` is unknown: no earlier step")
        .says("did you mean `token`?");
}

#[test]
fn each_run_has_its_own_cookies_and_follows_redirects_only_when_asked() {
    let project = with_fixtures("
scenarios:
  - name: s
    variants: [{name: one}, {name: two}]
    steps:
      - name: recorded
        request: {method: POST, path: /login}
        expect: [status:303, redirect_query(this).to == 'me', cookies(this).sid == 'abc']
      - {name: followed, request: {method: POST, path: /login}, followRedirects: true, expect: status:200}
      - {name: explicit, request: {path: /own, headers: {Cookie: own=1}}, expect: status:200}
");
    let provider = Provider::start(|it| match &*it.line {
        "POST /login" => {
            Answer::status(303).with("location", "/home?to=me").with("set-cookie", "sid=abc")
        }
        _ => Answer::status(200),
    });
    project.run(&provider.verify("set.yaml")).exits(0);
    let sent =
        provider.asked().into_iter().map(|it| format!("{} {}", it.line, it.header("cookie")));
    let run = ["POST /login ", "POST /login sid=abc", "GET /home?to=me sid=abc", "GET /own own=1"];
    assert_eq!(Vec::from_iter(sent), run.repeat(2));
}

#[test]
fn the_first_failing_step_ends_the_scenario() {
    let project = with_fixtures(
        "
scenarios:
  - name: s
    steps:
      - {name: first, request: {path: /1}, expect: status:201}
      - {name: second, request: {path: /2}, expect: status:200}
",
    );
    let provider = Provider::agreeable();
    (project.run(&provider.verify("set.yaml")).exits(1))
        .says("formula expect[0] in step `first`: status:201")
        .says(&format!("> GET {}/1", provider.url))
        .says("< 200");
    assert_eq!(provider.lines(), ["GET /1"]);
}

#[test]
fn a_production_target_refuses_scenarios_but_not_plain_contracts() {
    let (project, provider) = (with_fixtures(ONE_STEP), Provider::agreeable());
    project.write("pact.json", pact("3.0.0", json!([expects_ok("GET /a")])));
    let target = format!("[targets.live]\nproduction = true\nprovider-url = '{}'", provider.url);
    for (settings, flags) in [("production = true", ""), (&target, "--target live"), (&target, "")]
    {
        project.write("contract.toml", settings);
        let run =
            project.run(&provider.verify(&format!("{flags} --allow-remote pact.json set.yaml")));
        run.exits(2).says("production = true");
    }
    assert!(provider.asked().is_empty());
    project.run(&provider.verify("pact.json")).exits(0);
}

#[test]
fn a_pack_of_ones_own_is_chosen_by_name_and_version() {
    let pack = |version| {
        format!("
pack: health
version: {version}
parameters: {{path: null}}
scenarios: [{{name: up, steps: [{{name: a, request: {{path: $with.path/{version}}}, expect: status:200}}]}}]
")
    };
    let provider = Provider::agreeable();
    for (choice, code, said) in [
        ("{name: health, with: {path: /up}}", 0, "health v2: up"),
        ("{name: health, version: 1, with: {path: /up}}", 0, "health v1: up"),
        ("health", 2, "the pack needs `path`"),
        ("helth", 2, "there are: oauth21 v1, health v1, health v2"),
    ] {
        let project = with_fixtures(&format!("packs: [{choice}]"));
        project.write("packs/1.yaml", pack(1)).write("packs/2.yaml", pack(2));
        project.run(&provider.verify(".")).exits(code).says(said);
    }
    assert_eq!(provider.lines(), ["GET /up/2", "GET /up/1"]);
}

#[test]
fn no_oauth21_scenario_passes_on_a_server_that_says_the_same_to_everything() {
    let metadata =
        json!({"client_id": "a", "client_secret": "b", "redirect_uri": "app:/c", "scope": "d"});
    let project = with_fixtures("packs: [oauth21]")
        .with_variable("CONTRACT_SCOPE_APP", json!({"metadata": metadata}));
    for status in [404, 500] {
        let provider = Provider::start(move |_| Answer::status(status));
        project.run(&provider.verify("--scope app set.yaml")).exits(1).says("0 passed, 11 failed");
        assert_eq!(provider.asked().len(), 11);
    }
}
