use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use super::*;

#[test]
fn each_kind_of_body_is_sent_with_its_content_type() {
    let project = with_fixtures(
        r#"
interactions:
  - description: json
    states: a cart
    request:
      method: post
      path: /carts/$state.id/{name}?a=1
      params: {name: a/b}
      query: {tag: [x y, 2]}
      body: {id: $state.id, price: $total.net}
    response: &ok {status: 200}
  - {description: text, request: {method: PUT, path: /, text: hi}, response: *ok}
  - {description: form, request: {method: PUT, path: /, form: {a: é&, b: true}}, response: *ok}
  - description: multipart
    request: {method: PUT, path: /, multipart: [{name: f, filename: a"b, base64: aGk=}]}
    response: *ok
"#,
    );
    let provider = Provider::start(|_| Answer::json(json!({"id": 7})));
    project.run(&provider.verify("+states set.yaml")).exits(0);
    let sent = provider.asked().into_iter().filter(|it| it.line != "POST /state");
    let sent = sent.map(|it| format!("{} {}\n{}", it.line, it.header("content-type"), it.body));
    insta::assert_snapshot!(Vec::from_iter(sent).join("\n").replace('\r', ""));
}

#[test]
fn a_response_is_held_to_its_headers_schema_and_formats() {
    let project = with_fixtures(
        "
interactions:
  - description: a
    request: {path: /}
    response:
      status: [200, 203]
      headers: {Content-Type: application/json, etag: {matches: '^v[0-9]+$'}}
      schema: day.v1
",
    );
    project.write(
        "schemas/day.v1.json",
        json!({"type": "object", "properties": {"on": {"format": "date"}}}),
    );
    for (etag, body, said) in [
        ("v1", r#"{"on": "2024-02-29"}"#, "Passed"),
        ("v1", r#"{"on": "2023-02-29"}"#, "body $.on"),
        ("w1", "{}", "header etag: does not match"),
        ("v1", "{", "not the JSON that its type says"),
        ("v1", "", "there is no body"),
    ] {
        let answer = move |_: &_| {
            Answer::of_type("application/json; charset=UTF-8", body).with("etag", etag)
        };
        project
            .run(&Provider::start(answer).verify("."))
            .exits((said != "Passed").into())
            .says(said);
    }
}

#[test]
fn every_fault_of_every_file_is_reported_before_anything_is_sent() {
    let project = with_fixtures(
        "
interactions:
  - description: a
    request: {method: POST, path: /users}
    response: {status: 201}
    ensures: [status:201, status:201, respons_body(this).id > 0]
",
    );
    project.write("pact.json", json!({"consumer": {"name": "web"}, "interactions": []}));
    let provider = Provider::agreeable();
    let run = project.run(&provider.verify("pact.json set.yaml"));
    insta::assert_snapshot!(run.exits(2).stderr);
    assert!(provider.asked().is_empty());
}

#[test]
fn probes_are_read_once_on_each_side_of_the_request() {
    let project = with_fixtures(
        "
interactions:
  - description: a
    requires: response_body(GET /cart).rev >= 0
    request: {method: POST, path: /cart, headers: {x-user: ann}, body: {}}
    response: {status: 200}
    ensures:
      - response_body(GET /cart).rev > previous(response_body(GET /cart).rev)
      - response_code(GET /cart) == 200
      - status:409 => response_code(GET /never) == 200
",
    );
    let rev = AtomicUsize::new(0);
    let counting = Provider::start(move |it| {
        Answer::json(json!({"rev": rev.fetch_add((it.line == "POST /cart").into(), SeqCst)}))
    });
    project
        .run(&counting.verify("set.yaml"))
        .exits(0)
        .says("`status:409` in ensures[2] of \"a\" was never true");
    assert_eq!(counting.lines(), ["GET /cart", "POST /cart", "GET /cart"]);
    assert_eq!(counting.asked()[2].header("x-user"), "ann");

    let stuck = Provider::start(|_| Answer::json(json!({"rev": 3})));
    (project.run(&stuck.verify("set.yaml")).exits(1))
        .says("  response_body(GET /cart).rev = 3")
        .says("  previous(response_body(GET /cart).rev) = 3");
}

#[test]
fn a_probe_never_leaves_the_providers_origin() {
    let project = with_fixtures("
interactions:
  - description: a
    request: {path: /}
    response: {status: 200}
    ensures: ['!route_exists(response_body(this))', 'response_code(GET {response_body(this)}) == 200']
");
    let other = Provider::agreeable();
    for link in [other.url.clone(), other.url.replace("http:", "")] {
        let provider = Provider::start(move |_| Answer::json(json!(link)));
        let report = project.run(&provider.verify("-o json set.yaml"));
        assert_eq!(report.exits(1).stdout.matches("not on the provider's origin").count(), 2);
    }
    assert!(other.asked().is_empty());
}

#[test]
fn a_false_precondition_skips_but_an_undecidable_one_fails() {
    let project = with_fixtures(
        "
interactions:
  - description: a
    requires: response_body(GET /features).beta
    request: {path: /beta}
    response: {status: 200}
",
    );
    let off = Provider::start(|_| Answer::json(json!({"beta": false})));
    project.run(&off.verify("set.yaml")).exits(1).says("0 passed, 1 skipped");
    assert_eq!(off.lines(), ["GET /features"]);
    let silent = Provider::start(|_| Answer::json(json!({})));
    project.run(&silent.verify("set.yaml")).exits(1).says("0 passed, 1 failed");
}

#[test]
fn a_case_runs_once_for_each_variant_that_applies_with_headers_in_layers() {
    let project = with_fixtures(
        "
interactions:
  - description: a
    scope: acme
    variants:
      - {name: wrapped, headers: {b: variant, c: variant, wrap: 'yes'}}
      - {name: writes, when: request_method(this) == 'POST'}
    request: {path: /$scope.tenant/$case.seed, headers: {C: step}}
    response: {status: 200}
    ensures:
      - response_payload(this).id == 1
      - (representation(this) == 'wrapped') == ($case.variant == 'wrapped')
",
    );
    project.write(
        "contract.toml",
        r#"
variants = [{name = "plain"}]
scopes.acme = {headers = {a = "scope", b = "scope", c = "scope"}, metadata = {tenant = "t1"}}
"#,
    );
    let provider = Provider::start(|it| match it.header("wrap") {
        "yes" => Answer::json(json!({"data": {"id": 1}})),
        _ => Answer::json(json!({"id": 1})),
    });
    let run = project.run(&provider.verify("--concurrency 1 set.yaml"));
    run.exits(0).says("[variant:plain] a").says("[variant:wrapped] a").says("2 passed");
    let [plain, wrapped] = provider.asked().try_into().unwrap();
    assert_eq!(["a", "b", "c"].map(|name| wrapped.header(name)), ["scope", "variant", "step"]);
    assert!(plain.line.starts_with("GET /t1/") && plain.line != wrapped.line);

    project.write("contract.toml", "");
    project.run(&provider.verify("set.yaml")).exits(1).says("not verified").says("no scope `acme`");
}
