use std::sync::LazyLock;

use askama::Template;
use contract_model::schema::Schemas;
use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::{
    api::description,
    http::Reply,
    ui::{
        Ui,
        views::fields::{self, Field},
        visit::render,
    },
};

static OPERATIONS: LazyLock<Vec<Operation>> = LazyLock::new(operations);

struct Operation {
    method: String,
    path: String,
    summary: String,
    /// Parameters, body and answer: those that it has.
    tables: Vec<(&'static str, Vec<Field>)>,
}

#[derive(Template)]
#[template(path = "api.html")]
struct Reference<'a> {
    ui: &'a Ui,
    operations: Vec<&'a Operation>,
}

pub async fn show(ui: Ui) -> Reply {
    let found = OPERATIONS.iter().filter(|it| ui.finds(&it.path) || ui.finds(&it.summary));
    render(&Reference { operations: found.collect(), ui: &ui })
}

fn operations() -> Vec<Operation> {
    let document = description::document("");
    let members = |value: &Value| value.as_object().cloned().unwrap_or_default();
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let mut all = Vec::new();
    for (path, methods) in members(&document["paths"]) {
        for (method, operation) in members(&methods) {
            let parameters = operation["parameters"].as_array().into_iter().flatten();
            let required =
                parameters.clone().filter(|it| it["required"] == true).map(|it| &it["name"]);
            let properties: Map<_, _> =
                parameters.map(|it| (text(&it["name"]), it["schema"].clone())).collect();
            let body = |holder: &Value| holder["content"]["application/json"]["schema"].clone();
            let schemas = [
                (
                    "Parameters",
                    json!({"properties": properties, "required": required.collect_vec()}),
                ),
                ("Body", body(&operation["requestBody"])),
                ("Answer", body(&operation["responses"]["200"])),
            ];
            let tables = schemas
                .map(|(title, schema)| (title, fields::of(&schema, &document, &Schemas::new())));
            all.push(Operation {
                method: method.to_uppercase(),
                path: path.clone(),
                summary: text(&operation["summary"]),
                tables: tables.into_iter().filter(|(_, fields)| !fields.is_empty()).collect(),
            });
        }
    }
    all
}
