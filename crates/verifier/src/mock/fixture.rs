//! Stubs from the interactions and steps of a fixture set.

use contract_compat::{Generator, Style};
use contract_model::{
    Fault,
    fixture::{self, Events, ExpectedHeader, Known, PinnedFixtures, Scalar},
    schema::Schemas,
};
use serde_json::{Value, json};

use super::{Mock, Stub, template::Template};
use crate::{fixture::example, http::Response};

impl Mock {
    /// A step is left out if it has no `response`, or if its path is a link.
    pub(super) fn add_fixtures(&mut self, pinned: &PinnedFixtures) -> Result<(), Fault> {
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
                let cause = format!("no response could be made up for {description:?}");
                Fault::new("", cause + "; give it an `example`")
            })?;
            let template = Template { request: request.clone(), known };
            self.stubs.push(Stub {
                description,
                states: states.to_vec(),
                events: events.clone(),
                method: request.method.clone(),
                literalness: template.literalness(),
                pattern: Box::new(template),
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
    let mut filled = fixture::Response { example: body, ..written.clone() };
    for header in filled.headers.values_mut() {
        if let ExpectedHeader::Pattern { matches } = header {
            let made = make(&json!({"type": "string", "pattern": matches}))?;
            *header = ExpectedHeader::Exactly(Scalar(made.as_str()?.to_owned()));
        }
    }
    Some(example(&filled))
}
