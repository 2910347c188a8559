//! What a successful call has done to the things of its sequence.

use contract_model::formula::{Formula, Operation::ResponsePayload, World};
use serde_json::{Value, json};

use super::{
    call::Call,
    category::{Category, is_within},
    rules::{self, Rule},
    things::{Life, Thing},
    trial::Trial,
};
use crate::names::member;

impl Trial<'_> {
    /// Takes note of the last step, and gives the read that must bear it out.
    pub(super) fn absorb(&mut self, call: &Call, status: u16) -> Option<(Call, Vec<Rule>)> {
        let (api, mut more) = (self.api, Vec::new());
        let operation = &api.operations[call.operation];
        let kind = operation.needs.as_deref().unwrap_or_default();
        let is_update = operation.route == kind && ["PUT", "PATCH"].contains(&&*operation.method);
        // A 202 promises nothing yet.
        let settled = |life| if status == 202 { Life::Unknown } else { life };
        let number = match operation.category {
            Category::Observer | Category::Utility => return None,
            Category::Constructor => {
                let made = operation.makes.as_deref()?;
                let Some(thing) = self.created(call, made, settled(Life::Alive)) else {
                    self.lost.push(made.to_owned());
                    return None;
                };
                if let Some(twin) = self.things.twin(&thing) {
                    let was_sent = call.body.iter().filter_map(Value::as_object).flatten();
                    let was_sent =
                        was_sent.map(|(_, it)| it).any(|it| it.is_string() && *it == thing.id);
                    let is_clash = twin.life == Life::Alive && status == 201 && !was_sent;
                    more.extend(rules::is_new(&thing, twin).filter(|_| is_clash));
                    self.things.mark(twin.number, Life::Replaced);
                }
                self.things.0.push(thing);
                call.number
            }
            Category::Destructor if operation.destroys(kind) => {
                self.things.mark(call.target?, settled(Life::Gone));
                call.target?
            }
            Category::Mutator if is_update => {
                if self.things.get(call.target?)?.life == Life::Gone {
                    self.things.mark(call.target?, Life::Unknown);
                }
                call.target.filter(|_| status != 202)?
            }
            // An action, such as a checkout or a restoring, may remove its target or bring it back.
            Category::Mutator | Category::Destructor => {
                let all = self.things.0.iter().map(|thing| thing.number);
                for number in call.target.map_or_else(|| all.collect(), |target| vec![target]) {
                    self.things.mark(number, Life::Unknown);
                }
                return None;
            }
        };
        let thing =
            self.things.get(number).filter(|thing| thing.life != Life::Unknown || is_update)?;
        let reader = api.reader(&thing.kind)?;
        let mut rules = vec![rules::no_server_error()];
        rules.extend(more.into_iter().chain(rules::of_life(&api.operations[reader], thing)));
        let answered = self.session.observe(ResponsePayload, None).ok().flatten();
        rules.extend(answered.iter().flat_map(|answered| rules::of_write(call, answered)));
        Some((Call::plain(api, reader, Some(number)), rules))
    }

    /// Finds the new thing's id: in the path that was sent, the body, or else `Location`.
    fn created(&mut self, call: &Call, kind: &str, life: Life) -> Option<Thing> {
        let operation = &self.api.operations[call.operation];
        let (mut path, mut ids) = call.place(operation, &self.things)?;
        let users = self.api.operations.iter().filter(|it| is_within(&it.route, kind));
        let names = users.map(|it| it.placeholders()[kind.matches("{}").count() - 1]).take(1);
        let names = Vec::from_iter(names.chain(["id", "uuid"]));
        let mut sources =
            names.iter().map(|name| format!("response_payload(this){}", member(name)));
        let id = if kind == operation.route {
            json!(ids.last())
        } else if let Some((reference, id)) = sources.find_map(|it| self.capture("id", it)) {
            if !is_within(kind, &operation.route) {
                (path, ids) = (kind.trim_end_matches("/{}").to_owned(), Vec::new());
            }
            path += "/{}";
            ids.push(reference);
            id
        } else {
            let (reference, link) =
                self.capture("link", "response_headers(this).location".into())?;
            (path, ids) = (reference, Vec::new());
            link
        };
        let (number, parent, uses) =
            (call.number, call.target, call.links.values().copied().collect());
        Some(Thing { number, kind: kind.to_owned(), path, ids, id, parent, uses, life })
    }

    /// Makes the last step keep a value, and gives the reference to it.
    fn capture(&mut self, key: &str, source: String) -> Option<(String, Value)> {
        let formula = Formula::from(source);
        let value = formula.value(&mut self.session).result.ok();
        let value =
            value.filter(|it| it.is_number() || it.as_str().is_some_and(|it| !it.is_empty()))?;
        let step = self.steps.last_mut()?;
        step.capture.insert(key.to_owned(), formula);
        self.session.context.values.insert(step.name.clone(), json!({key: value}));
        Some((format!("${}.{key}", step.name), value))
    }
}
