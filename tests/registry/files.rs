use serde_json::{Value, json};

use super::sample;
use crate::support::{Project, TestBroker};

const RESOLVE: &str =
    "profile resolve --registry . --surface smart-cart-agent --platform ios --version 9";

fn profile(keys: Value) -> Value {
    let mut profile = json!({
        "provider": "smart-cart-agent", "surface": "smart-cart-agent", "platform": "ios",
        "min_version": "9", "capabilities": [],
    });
    profile.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    profile
}

#[track_caller]
fn assert_faults(file: &str, content: impl ToString, faults: &[&str]) {
    let run = sample().write(file, content).run(RESOLVE);
    for fault in faults {
        run.exits(2).says(&format!("{file}: {fault}"));
    }
    assert_eq!(run.stderr.lines().count(), faults.len(), "{}", run.stderr);
}

#[test]
fn a_profile_as_people_type_it_is_read() {
    let typed = profile(json!({
        "platform": " iOS", "min_version": "v9.0", "status": "Deprecated", "sunset": "1 April 2027", "successor": null,
    }));
    let text = format!("\u{feff}{typed:#}").replace('\n', "\r\n");
    let run = sample().write("profiles/typed.JSON", text).run(RESOLVE);
    run.exits(0).says("typed (exact)").says("sunset on 2027-04-01");
}

#[test]
fn a_profile_may_be_yaml() {
    let yaml = "provider: agent\nsurface: smart-cart-agent\nplatform: ios\nmin_version: 9.0.0\ncapabilities: []";
    sample().write("profiles/short.yaml", yaml).run(RESOLVE).exits(0).says("short (exact)");
}

#[test]
fn every_fault_in_a_profile_is_reported() {
    let keys = json!({
        "name": "other", "provider": "", "min_version": 5.1, "capabilities": ["action.add"],
        "introduced_at": "03/04/2027", "sunset": "2027-04-01", "sucessor": "x",
    });
    let faults = [
        "name: this is `other`, but the file is named `new`",
        "provider: this is required",
        "min_version: write this in quotes",
        "capabilities[0]: `action.add` is not a schema name",
        "introduced_at: `03/04/2027` may be 2027-04-03 or 2027-03-04",
        r#"sunset: this needs `"status": "deprecated"`"#,
        "sucessor: unknown key; did you mean `successor`?",
    ];
    assert_faults("profiles/new.json", profile(keys), &faults);
}

#[test]
fn a_repeated_key_is_not_passed_over() {
    let text = r#"{"x-registry": {"status": "deprecated", "status": "active"}}"#;
    assert_faults("schemas/a.v1.json", text, &["x-registry.status: is given twice"]);
}

#[test]
fn profiles_are_checked_against_the_other_files() {
    for (keys, fault) in [
        (
            json!({"min_version": "5.3"}),
            "min_version: `smart-cart-agent.ios.v2` is live with the same",
        ),
        (json!({"min_version": "9.0.0.1"}), "min_version: `9.0.0.1` has a build number"),
        (json!({"platform": "web"}), "min_version: a web profile has no minimum"),
        (
            json!({"platform": "web", "min_version": null}),
            "name: `smart-cart-agent.web.v3` is live",
        ),
        (
            json!({"capabilities": ["action.ad.v1"]}),
            "capabilities: the registry has no schema `action.ad.v1`; did",
        ),
        (json!({"platform": "ios."}), "platform: `ios.` must be"),
        (json!({"successor": "nothing"}), "successor: the registry has no `nothing`"),
    ] {
        assert_faults("profiles/z.v3.json", profile(keys), &[fault]);
    }
}

#[test]
fn every_fault_in_a_schemas_extension_is_reported() {
    let steps = json!([{"op": "mve", "path": "/a"}, {"op": "remove", "path": "a.b"}]);
    let schema = json!({"sunset": "2027-04-01", "x-regsitry": {}, "x-registry": {
        "status": "pending", "fallback_text": "{name}", "downgrades": [{"to": "a.v2", "steps": steps}],
    }});
    let faults = [
        "sunset: this belongs under `x-registry`",
        "x-regsitry: unknown key; did you mean `x-registry`?",
        "x-registry.status: `pending` is not one of active, deprecated, retired",
        "x-registry.fallback_text: `name` is not a JSON Pointer; did you mean `/name`?",
        "x-registry.downgrades[0].to: `a.v2` is not an older version of `a.v1`",
        "x-registry.downgrades[0].steps[0].op: `mve` is not one of",
        "x-registry.downgrades[0].steps[1].path: `a.b` is not a JSON Pointer; did you mean `/a/b`?",
        "x-registry.downgrades[0].examples: a downgrade needs at least one example",
    ];
    assert_faults("schemas/a.v1.json", schema, &faults);
}

#[test]
fn a_downgrade_is_checked_on_its_examples() {
    let money = json!({"amount": 1, "currency": "USD"});
    let examples = json!([{"before": money, "after": {}}, {"before": {"amount": 1}}]);
    let downgrades = json!([{"to": "common.money.v1", "examples": examples}]);
    let schema = json!({"minProperties": 2, "x-registry": {"downgrades": downgrades}});
    let faults = [
        "x-registry.downgrades[0].examples[0].after: the steps give",
        "x-registry.downgrades[0].examples[1].before: this is not a valid `common.money.v2`",
        "x-registry.downgrades[0].examples[1].before: once downgraded, it is not a valid `common.money.v1`",
    ];
    assert_faults("schemas/common.money.v2.json", schema, &faults);
}

#[test]
fn a_schema_must_be_one_and_refer_only_to_the_registry() {
    for schema in
        [json!({"type": "strnig"}), json!({"$ref": "absent.v1"}), json!({"$ref": "../other.json"})]
    {
        assert_faults("schemas/a.v1.json", schema, &[""]);
    }
    assert_faults("schemas/a.json", json!({}), &["`a` is not a schema name"]);
    assert_faults(
        "schemas/more/action.add.v1.json",
        json!({}),
        &["`action.add.v1` is also defined in"],
    );
}

#[test]
fn a_wrong_path_is_not_an_empty_registry() {
    let project = Project::new();
    project.run(RESOLVE).exits(2).says("no files in `schemas/` or `profiles/`");
    project.write("other.json", "{}");
    project
        .run("profile resolve --surface a --registry other.json")
        .exits(2)
        .says("not a registry bundle");
    project.run("profile resolve --surface a --registry absent").exits(2).says("cannot be read");
}

#[test]
fn a_misspelt_keyword_is_refused_in_a_registry_but_not_in_a_loose_file() {
    let (path, schema) =
        ("schemas/note.v1.json", json!({"items": {"requird": ["id"]}, "x-typ": 1}));
    let fault = "$.items.requird: unknown keyword; did you mean `required`?";
    assert_faults(path, &schema, &[fault]);
    let files = json!({"registry": {"schemas": [{"path": path, "text": schema.to_string()}]}});
    let refusal = TestBroker::start().post("/api/publications", files).is(400);
    assert_eq!(refusal["faults"][0]["place"], "$.items.requird");
    Project::new().write("note.json", schema).run("schema diff note.json note.json").exits(0);
}
