use serde_json::json;

use crate::support::{Project, TestBroker, manual};

#[test]
fn the_manuals_examples_print_what_it_shows() {
    let (project, mut codes) = (Project::new(), Vec::new());
    project.walk(&manual::read("docs/schema-diff.md"), |arguments, shown| {
        let run = project.run(arguments);
        assert_eq!(run.stdout, shown);
        codes.push(run.code);
    });
    assert_eq!(codes, [Some(1), Some(0), Some(1)]);
}

#[test]
fn names_and_references_come_from_the_registry() {
    let project = Project::new();
    project.write("schemas/id.v1.json", json!({"type": "integer"}));
    project.write("schemas/ids.v1.json", json!({"type": "array", "items": {"$ref": "id.v1"}}));
    project.write("draft.yaml", "type: array\r\nitems: {type: boolean}\r\n");
    let run = project.run("schema diff ids.v1 draft.yaml --registry . --output json");
    assert_eq!(run.exits(1).json()["witness"], json!([true]));
    project.run("schema diff ids.v1 ids.v1 --registry .").exits(0);
    project.run("schema diff idss.v1 ids.v1 --registry .").exits(2).says("did you mean `ids.v1`?");
}

#[test]
fn undecided_does_not_pass() {
    let project = Project::new();
    project.write("old.json", json!({"type": "string", "format": "ours"}));
    project.write("new.json", json!({"type": "string", "format": "theirs"}));
    let answer = project.run("schema diff old.json new.json --output json").exits(1).json();
    assert_eq!((&answer["verdict"], answer.get("witness")), (&json!("undecided"), None));
}

#[test]
fn a_faulty_schema_is_refused_with_its_file_and_place() {
    let project = Project::new();
    project.write("good.json", "\u{feff}{}").write("torn.json", "{\n\"type\": ");
    project.write("typo.json", json!({"items": {"minimum": "1"}}));
    project.write("far.json", json!({"$ref": "./good.json"}));
    project.run("schema diff good.json torn.json").exits(2).says("torn.json: line 2");
    project.run("schema diff typo.json good.json").exits(2).says("typo.json: $.items.minimum");
    project.run("schema diff good.json far.json").exits(2).says("files and URLs are never read");
    project.run("schema diff good.json gone.json").exits(2).says("gone.json: cannot be read");
}

#[test]
fn a_document_that_is_no_schema_is_refused() {
    let (project, broker) = (Project::new(), TestBroker::start());
    for (document, why) in [
        (json!({"openapi": "3.1.0", "paths": {}}), "it is an OpenAPI document"),
        (json!({"swagger": "2.0", "definitions": {}}), "it is an OpenAPI document"),
        (json!({"quantity": 3}), "it has no keyword"),
        (json!({"id": "p-1", "title": "Oat milk"}), "it has no keyword"),
    ] {
        let cause = format!("this is not a JSON Schema: {why}");
        let run = project.write("a.json", &document).run("schema diff a.json a.json");
        run.exits(2).says(&format!("a.json: {cause}"));
        let refusal = broker.post("/api/schemas/diff", json!({"old": {}, "new": document})).is(400);
        assert!(refusal.to_string().contains(&cause), "{refusal}");
    }
    for schema in [json!({"type": "object", "javaType": "A"}), json!({"description": "anything"})] {
        project.write("a.json", schema).run("schema diff a.json a.json").exits(0);
    }
}

#[test]
fn a_number_that_would_be_rounded_is_refused_where_it_counts() {
    let compare = |keyword: &str, old: &str, new: &str| {
        let project = Project::new();
        project.write("old.json", format!(r#"{{"{keyword}": {old}}}"#));
        project.write("new.json", format!(r#"{{"{keyword}": {new}}}"#));
        project.run("schema diff old.json new.json")
    };
    for (keyword, old, new) in [
        ("const", "18446744073709551617", "18446744073709551618"),
        ("maximum", "18446744073709551617", "18446744073709551618"),
        ("multipleOf", "0.10000000000000000001", "0.1"),
    ] {
        compare(keyword, old, new).exits(2).says(&format!("old.json: {keyword}: ")).says("rounded");
    }
    compare("maximum", "18446744073709551614", "18446744073709551615").exits(1).says("breaking");
    compare("maximum", "1e308", "1e308").exits(0);
    compare("default", "3.14159265358979323846", "3").exits(0);
}
