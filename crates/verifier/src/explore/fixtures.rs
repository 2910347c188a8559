//! The endpoints that fixture sets show by example.

use std::collections::HashSet;

use contract_compat::{
    infer,
    openapi::{Endpoint, Field, Location},
};
use contract_model::{
    fixture::{Fields, Interaction, PinnedFixtures, Request, Response},
    schema::Schemas,
};
use itertools::Itertools;
use serde_json::{Value, json};

use super::category::route;

/// One for each method and path with which some interaction or step expects a success.
pub fn endpoints(sets: &[PinnedFixtures]) -> Vec<Endpoint> {
    let mut examples = Vec::new();
    for PinnedFixtures { set, schemas, .. } in sets {
        let alone = set.interactions.iter().map(|it| (&it.request, Some(&it.response), Some(it)));
        let steps = set.scenarios.iter().flat_map(|scenario| &scenario.steps);
        let all = alone.chain(steps.map(|step| (&step.request, step.response.as_ref(), None)));
        let succeeds = |response: &Response| response.status.iter().any(|status| *status < 300);
        let usable = all.filter(|it| it.0.path.starts_with('/') && it.1.is_none_or(succeeds));
        examples.extend(usable.map(|example| (example, schemas)));
    }
    let posts = examples.iter().map(|((request, ..), _)| request).filter(|it| it.method == "POST");
    let mut collections = HashSet::new();
    for request in posts.sorted_by_key(|request| request.path.matches('/').count()) {
        collections.insert(route(&template(request, &collections).0));
    }
    let made = examples.into_iter().map(|((request, response, interaction), schemas)| {
        let mut endpoint = endpoint(request, response, &collections, schemas);
        endpoint.extensions.extend(interaction.into_iter().flat_map(behaviour));
        endpoint
    });
    made.unique_by(|it| (it.method.clone(), route(&it.template))).collect()
}

/// The path with a placeholder for each id, and those placeholders.
fn template(request: &Request, collections: &HashSet<String>) -> (String, Vec<Field>) {
    let (mut template, mut fields) = (String::new(), Vec::new());
    for segment in request.path.split('?').next().unwrap_or_default().split('/').skip(1) {
        let name = segment.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
        let value = name.and_then(|name| request.params.get(name)).map_or(segment, |it| &it.0);
        let is_id = segment.contains(char::is_numeric) && collections.contains(&route(&template));
        if name.is_none() && !is_id && !segment.contains('$') {
            template += &format!("/{segment}");
            continue;
        }
        let name = name.map_or_else(|| format!("id{}", fields.len() + 1), str::to_owned);
        template += &format!("/{{{name}}}");
        let is_known = !value.contains('$') || value.contains("scope.");
        let schema = if is_known { json!({"const": value}) } else { json!({"type": "integer"}) };
        fields.push(field(name, Location::Path, schema));
    }
    (template, fields)
}

fn field(name: String, location: Location, schema: Value) -> Field {
    Field { name, location, is_required: true, separator: None, schema }
}

fn endpoint(
    request: &Request,
    response: Option<&Response>,
    collections: &HashSet<String>,
    schemas: &Schemas,
) -> Endpoint {
    let (template, mut fields) = template(request, collections);
    let fixed = |given: &Fields, location| {
        let each =
            given.iter().map(|(name, it)| field(name.clone(), location, json!({"const": it})));
        each.collect_vec()
    };
    fields.extend(fixed(&request.query, Location::Query));
    fields.extend(fixed(&request.headers, Location::Header));
    let query = request.path.split_once('?').unwrap_or_default().1;
    let query = url::form_urlencoded::parse(query.as_bytes()).into_owned();
    fields.extend(query.map(|(name, it)| field(name, Location::Query, json!({"const": it}))));
    let schema = response.and_then(|it| Some(it.schema.as_ref()?.as_json().into_owned()));
    let json =
        request.body.iter().map(|it| ("application/json", like(it, schema.as_ref(), schemas)));
    let form = request.form.iter().map(|it| ("application/x-www-form-urlencoded", json!(it)));
    let text = request.text.iter().map(|it| ("text/plain", json!(it)));
    let mut bodies = json.chain(form.chain(text).map(|(kind, it)| (kind, json!({"const": it}))));
    let statuses = response.iter().flat_map(|response| response.status.iter());
    Endpoint {
        method: request.method.clone(),
        template,
        fields,
        body: bodies.next().map(|(kind, schema)| (kind.to_owned(), schema)),
        responses: statuses.map(|status| (status.to_string(), schema.clone())).collect(),
        extensions: Vec::new(),
    }
}

/// The example, or anything of its types. A member that the response has too takes its schema there.
fn like(example: &Value, response: Option<&Value>, schemas: &Schemas) -> Value {
    let (mut similar, response) = (infer(&[example]), response.unwrap_or(&Value::Null));
    let named = schemas.iter().find(|(name, _)| response["$ref"] == name.to_string());
    let members = similar.get_mut("properties").and_then(Value::as_object_mut);
    for (key, member) in members.into_iter().flatten() {
        let inline = response["properties"].get(key).filter(|it| !it.to_string().contains("\"#"));
        if let Some((name, _)) = named.filter(|(_, it)| it["properties"].get(key).is_some()) {
            *member = json!({"$ref": format!("{name}#/properties/{key}")});
        } else if let Some(inline) = inline {
            *member = inline.clone();
        }
    }
    json!({"anyOf": [{"const": example}, similar]})
}

/// Formulas are written for one request, in given states. They carry over only for that request.
fn behaviour(interaction: &Interaction) -> Vec<(String, Value)> {
    let Interaction { states, request, requires, ensures, variants, .. } = interaction;
    let mut extensions = vec![("x-variants".to_owned(), json!(variants))];
    let path = request.path.split('?').next().unwrap_or_default();
    let mut conditions = Vec::new();
    if request.params.is_empty() {
        conditions.push(format!("ends_with(request_path(this), {})", json!(path)));
    }
    let params = request.params.iter();
    conditions
        .extend(params.map(|(key, it)| format!("request_params(this).{key} == {}", json!(it))));
    conditions.extend(request.body.iter().map(|body| format!("request_body(this) == {body}")));
    let is_same = conditions.join(" && ");
    for (key, formulas) in [("x-requires", requires), ("x-ensures", ensures)] {
        let carried = formulas.iter().filter(|_| states.is_empty());
        let carried = carried.map(|formula| format!("{is_same} => ({})", formula.text()));
        extensions.push((key.to_owned(), carried.collect()));
    }
    extensions
}
