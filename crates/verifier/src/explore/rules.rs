//! What must hold after a call, written as formulas so that a saved scenario checks the same.

use contract_model::formula::Formula;
use serde_json::Value;

use super::{
    api::{Api, Operation},
    call::Call,
    category::Category,
    things::{Life, Thing},
};
use crate::names::member;

pub const ANSWERS: &str = "it answers";
pub const FITS_SCHEMA: &str = "the response fits its schema";
pub const DECIDABLE: &str = "its precondition can be decided";
const READABLE: &str = "created is readable";
const GONE: &str = "deleted is gone";

pub struct Rule {
    pub name: String,
    pub formula: Formula,
}

fn rule(name: impl ToString, formula: impl ToString) -> Rule {
    Rule { name: name.to_string(), formula: formula.to_string().into() }
}

pub fn no_server_error() -> Rule {
    rule("no server error", "response_code(this) < 500")
}

pub fn of_call(api: &Api, operation: &Operation, target: Option<&Thing>) -> Vec<Rule> {
    let mut rules = vec![no_server_error()];
    rules.extend(target.and_then(|thing| of_life(operation, thing)));
    let is_sure = target.is_none_or(|thing| thing.life == Life::Alive);
    for (index, formula) in operation.ensures.iter().enumerate() {
        let (name, text) = (format!("postcondition {}", index + 1), formula.text());
        // A generated request may be refused with good reason, unless the formula says otherwise.
        let minds_status = text.contains("status:") || text.contains("response_code(this)");
        rules.push(match minds_status && is_sure {
            true => rule(name, text),
            false => rule(name, format!("response_code(this) < 300 => ({text})")),
        });
    }
    for (index, text) in api.invariants.iter().map(Formula::text).enumerate() {
        // Only the call that breaks it is to blame.
        rules.push(rule(
            format!("invariant {}", index + 1),
            format!("previous({text}) => ({text})"),
        ));
    }
    rules
}

pub fn of_life(operation: &Operation, thing: &Thing) -> Option<Rule> {
    let reads = operation.reads(&thing.kind);
    // A `PUT` may create it again, a `DELETE` be repeated, and a list below it be empty.
    let needs_it = operation.category != Category::Observer
        && !["PUT", "DELETE"].contains(&operation.method.as_str())
        && (operation.method == "PATCH" || operation.makes.is_some());
    match thing.life {
        Life::Alive if reads => Some(rule(READABLE, "!status:404 && !status:410")),
        Life::Gone if reads || needs_it => Some(rule(GONE, "response_code(this) >= 300")),
        _ => None,
    }
}

/// What a provider said that it stored, by answering with it unchanged, must be read back.
pub fn of_write(call: &Call, answered: &Value) -> Vec<Rule> {
    let sent = call.body.iter().filter_map(Value::as_object).flatten();
    let stored = sent.filter(|(name, value)| answered.get(name) == Some(value));
    let read_back = |(name, value): (&String, &Value)| {
        let read = format!("response_payload(this){}", member(name));
        rule("written is read back", format!("status:200 && has({read}) => {read} == {value}"))
    };
    stored.map(read_back).collect()
}

pub fn is_new(new: &Thing, old: &Thing) -> Option<Rule> {
    let (new, old) = new.ids.last().zip(old.ids.last()).filter(|(it, _)| it.starts_with('$'))?;
    Some(rule("a new id is not in use", format!("{new} != {old}")))
}

/// Fails where the precondition is an error, and passes where it is true or false.
pub fn is_decidable(precondition: &Formula) -> Formula {
    format!("type_of(previous({})) == \"boolean\"", precondition.text()).into()
}
