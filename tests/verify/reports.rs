use std::fs;

use super::*;

const FILES: &str = "--json r.json --junit out/r.xml --tap r.tap --summary r.md";

fn written(project: &Project) -> [String; 4] {
    ["r.json", "out/r.xml", "r.tap", "r.md"]
        .map(|file| fs::read_to_string(project.path(file)).unwrap())
}

#[test]
fn a_failure_shows_a_diff_and_a_command_that_reruns_only_that_case() {
    let mut wrong = expects_ok("GET /b given x");
    wrong["response"]["body"] = json!({"items": [{"name": "milk"}]});
    let project = Project::new();
    project.write("pact.json", pact("3.0.0", json!([expects_ok("GET /a"), wrong])));
    let provider = Provider::start(|_| Answer::json(json!({"items": [{"name": "silk"}]})));
    let run = project.run(&provider.verify("+states pact.json"));
    insta::assert_snapshot!(run.exits(1).stdout.replace(&provider.url, "PROVIDER"));
    let (_, command) =
        run.stdout.lines().find_map(|it| it.split_once("rerun: contract-cli ")).unwrap();
    project.run(command).exits(1).says("0 passed, 1 failed");
}

#[test]
fn a_name_stays_text_in_every_report() {
    let name = "<b>a</b> | # SKIP\nok 2 \u{1b}[2J";
    let project = Project::new();
    let interaction = json!({"description": name, "request": {}, "response": {"status": 404}});
    project.write("pact.json", pact("3.0.0", json!([interaction])));
    let run = project.run(&Provider::agreeable().verify(&format!("{FILES} pact.json")));
    assert!(!run.exits(1).stdout.contains('\u{1b}'));
    let [json, junit, tap, markdown] = written(&project);
    assert_eq!(json.parse::<Value>().unwrap()["contracts"][0]["cases"][0]["name"], name);
    assert!(junit.contains(r#"failures="1""#) && junit.contains("&lt;b&gt;"), "{junit}");
    assert!(tap.contains("1..1\nnot ok 1 - web: <b>a</b> | \\# SKIP ok 2"), "{tap}");
    assert!(markdown.contains(r"\<b\>a\<\/b\> \| \# SKIP ok 2"), "{markdown}");
}

#[test]
fn credentials_are_masked_everywhere_even_when_the_provider_quotes_them() {
    let project = with_fixtures("
interactions:
  - description: a
    scope: acme
    request: {method: POST, path: /, query: {api_key: SECRET1}, form: {password: SECRET/2, t: $scope.tenant}}
    response: {status: 200, schema: {type: array}}
    ensures: response_body(this).access_token == cookies(this).sid
");
    project.write(
        "contract.toml",
        "scopes.acme = {headers.x-tenant = '${TENANT}', metadata.tenant = 'SECRET3'}",
    );
    let project = project.with_variable("TENANT", "SECRET4");
    let provider = Provider::start(|it| {
        let body = json!({"access_token": "SECRET5", "echo": [it.line, it.body, it.header("x-tenant"), it.header("x-pass")]});
        Answer::json(body).with("set-cookie", "sid=SECRET6; Path=/")
    });
    let arguments = provider.verify(&format!("{FILES} -H x-pass=SECRET7 set.yaml"));
    let run = project.run(&arguments.replace("http://", "http://user:SECRET8@"));
    run.exits(1).says(r#"response_body(this).access_token = "***""#);
    for text in written(&project).iter().chain([&run.stdout, &run.stderr]) {
        assert!(!text.contains("SECRET"), "{text}");
    }
}
