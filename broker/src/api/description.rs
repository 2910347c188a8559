//! The OpenAPI document of this API.

use actix_web::http::Method;
use schemars::{SchemaGenerator, generate::SchemaSettings};
use serde_json::{Value, json};

use super::{Endpoint, endpoint::Describe};
use crate::http::{Context, Reply};

pub fn endpoints() -> Vec<Endpoint> {
    vec![Endpoint::new(Method::GET, "/api/openapi.json", "This document", show).answer::<Value>()]
}

async fn show(cx: Context) -> Reply {
    cx.json(&document(&cx.links.root().href))
}

pub fn document(server: &str) -> Value {
    let settings = SchemaSettings::draft2020_12()
        .with(|it| it.definitions_path = "/components/schemas".into());
    let mut schemas = settings.into_generator();
    let mut paths = json!({});
    for endpoint in super::endpoints() {
        paths[endpoint.path][endpoint.method.as_str().to_lowercase()] =
            operation(&endpoint, &mut schemas);
    }
    json!({
        "openapi": "3.1.0",
        "info": {"title": "Contract Broker", "version": env!("CARGO_PKG_VERSION")},
        "servers": [{"url": server}],
        "paths": paths,
        "components": {"schemas": schemas.take_definitions(true)},
    })
}

fn operation(endpoint: &Endpoint, schemas: &mut SchemaGenerator) -> Value {
    let in_path =
        endpoint.path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
    let mut parameters = Vec::from_iter(in_path.map(
        |name| json!({"name": name, "in": "path", "required": true, "schema": {"type": "string"}}),
    ));
    let query = endpoint.query.map(|describe| describe(schemas).to_value()).unwrap_or_default();
    for (name, schema) in query["properties"].as_object().into_iter().flatten() {
        let required =
            query["required"].as_array().is_some_and(|names| names.contains(&json!(name)));
        parameters
            .push(json!({"name": name, "in": "query", "required": required, "schema": schema}));
    }
    let mut content =
        |describe: Describe| json!({"application/json": {"schema": describe(schemas)}});
    let mut operation = json!({
        "summary": endpoint.summary,
        "parameters": parameters,
        "responses": {"4XX": {"description": "Refused; `error` or `faults` says why"}},
    });
    match endpoint.answer {
        Some(answer) => {
            operation["responses"]["200"] =
                json!({"description": "Done", "content": content(answer)})
        }
        None => operation["responses"]["204"] = json!({"description": "Done"}),
    }
    if let Some(body) = endpoint.body {
        operation["requestBody"] = json!({"required": true, "content": content(body)});
    }
    operation
}
