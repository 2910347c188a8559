//! Stubs from the interactions and steps of a fixture set.

use contract_compat::{Generator, Style};
use contract_model::{
    fixture::{self, Events, ExpectedHeader, Known, PinnedFixtures},
    schema::Schemas,
};
use serde_json::{Value, json};
use url::form_urlencoded;

use super::{Mock, Stub, template::Template};
use crate::http::Response;

impl Mock {
    /// A step is left out if it has no `response`, or if its path is a link.
    pub fn add_fixtures(&mut self, pinned: &PinnedFixtures) -> Result<(), String> {
        let alone = pinned.set.interactions.iter().map(|it| {
            let parts = (&it.request, Some(&it.response), &it.events, &it.states);
            (it.description.clone(), Known::in_interaction(), parts)
        });
        let steps = pinned.set.scenarios.iter().flat_map(|scenario| {
            scenario.steps.iter().map(move |it| {
                let parts = (&it.request, it.response.as_ref(), &it.events, &scenario.states);
                (format!("{}: {}", scenario.name, it.name), Known::in_scenario([]), parts)
            })
        });
        for (description, known, (request, response, events, states)) in alone.chain(steps) {
            let Some(response) = response.filter(|_| request.path.starts_with('/')) else {
                continue;
            };
            let response = answer(response, events.as_ref(), &pinned.schemas).ok_or_else(|| {
                format!("no response could be made up for {description:?}; give it an `example`")
            })?;
            self.stubs.push(Stub {
                description,
                states: states.to_vec(),
                events: events.clone(),
                method: request.method.clone(),
                pattern: Box::new(Template { request: request.clone(), known }),
                response,
            });
        }
        Ok(())
    }
}

/// The example, or else a value that the schema accepts.
fn answer(
    written: &fixture::Response,
    events: Option<&Events>,
    schemas: &Schemas,
) -> Option<Response> {
    let make = |schema: &Value| Generator::new(schema, schemas).ok()?.value(Style::Example, 0);
    let mut body = match (&written.example, &written.schema) {
        (None, Some(schema)) => Some(make(&schema.as_json())?),
        (example, _) => example.clone(),
    };
    if let Some(Events { at, shows, profile }) = events.filter(|_| written.example.is_none()) {
        let event = |name: &String| {
            let (kind, data) = (name.split('.').next(), make(&json!({"$ref": name}))?);
            Some(
                json!({"eventType": kind, "contract": name, "createdForProfile": profile, "data": data}),
            )
        };
        let mut place = body.get_or_insert_default();
        for key in at.split('/').skip(1) {
            place =
                if place.is_object() || place.is_null() { &mut place[key] } else { return None };
        }
        *place = shows.iter().map(event).collect::<Option<_>>()?;
    }
    let status = *written.status.first()?;
    let mut response =
        body.as_ref().map_or(Response::empty(status), |it| Response::json(status, it));
    for (name, header) in &written.headers {
        let value = match header {
            ExpectedHeader::Exactly(value) => value.0.clone(),
            ExpectedHeader::Pattern { matches } => {
                make(&json!({"type": "string", "pattern": matches}))?.as_str()?.to_owned()
            }
        };
        response.content.headers.insert(name.to_lowercase(), vec![value]);
    }
    match (response.content.media_type().filter(|kind| !kind.ends_with("json")), body) {
        (Some(_), Some(Value::String(text))) => response.content.body = text.into(),
        (Some(kind), Some(Value::Object(members))) if kind.ends_with("urlencoded") => {
            let texts =
                members.iter().filter_map(|(key, it)| Some((key, fixture::scalar_text(it)?)));
            let form = form_urlencoded::Serializer::new(String::new()).extend_pairs(texts).finish();
            response.content.body = form.into();
        }
        _ => {}
    }
    Some(response)
}
