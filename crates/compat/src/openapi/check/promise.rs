//! Whether all that the provider may send meets a fixture's schema.

use std::{collections::HashMap, ptr};

use contract_model::schema::Schemas;
use serde_json::{Value, json};

use super::reliance::Reliance;
use crate::{
    bundle::bundle,
    diff::{
        compare::gaps,
        gap::{Gap, Step},
    },
    generate::{Draw, Style},
    openapi::{Problem, Rule},
    shape::{Catalog, Kind, Shape, assertions, items},
    usage::field::{self, Field, fields_of_schema},
};

const PLACE: &str = "response.body";
const PROVIDER: &str = "the provider's schema";
const CONSUMER: &str = "the consumer's schema";
const MAX_GAPS: usize = 2_000;
/// What a provider's state settles, as it does the example in a pact, or its document leaves out.
const TOLERATED: [&str; 5] = ["const", "minItems", "minLength", "pattern", "format"];

/// The answers so far, since many interactions share their schemas.
#[derive(Default)]
pub struct Promises(HashMap<(*const Value, Value), Vec<Problem>>);

impl Promises {
    pub fn check(
        &mut self,
        catalog: &Catalog,
        promised: &Value,
        expected: &Value,
        registry: &Schemas,
    ) -> Vec<Problem> {
        let known = self.0.entry((ptr::from_ref(promised), expected.clone()));
        known
            .or_insert_with(|| compare(&Shape::new(catalog, [promised]), expected, registry))
            .clone()
    }
}

fn compare(provider: &Shape, expected: &Value, registry: &Schemas) -> Vec<Problem> {
    let (expected, catalog) = match bundle(expected, registry) {
        Ok(bundle) => Catalog::split(bundle),
        Err(fault) => return vec![Rule::Uncheckable.at("response.schema", fault.to_string())],
    };
    let gaps = gaps(provider, (&expected, &catalog), false, MAX_GAPS);
    let mut problems = Vec::from_iter(gaps.iter().filter_map(|gap| judge(gap, &catalog)));
    if gaps.len() >= MAX_GAPS {
        problems.push(Rule::Uncheckable.at(PLACE, "the schemas differ in too many places"));
    }
    for field in fields_of_schema(&catalog, &expected).into_iter().chain([Field::default()]) {
        let promised = field.0.iter().fold(provider.clone(), |shape, step| match step {
            field::Step::Member(name) => shape.member(name),
            _ => shape.item(0),
        });
        if promised.is_marked("writeOnly") {
            problems.push(Rule::FieldUndeclared.at(field.under(PLACE), Reliance::WRITE_ONLY));
        }
        if let Some(void) = void_at(provider, &field) {
            let message = format!("the provider's schema allows no value: {}", assertions(void));
            problems.push(Rule::Uncheckable.at(field.under(PLACE), message));
        }
    }
    problems
}

/// A schema of the field or its items that has a slip such as `type: int`, or `type: string` with
/// `enum: [1]`. It allows nothing, so all that it allows would meet any expectation.
fn void_at<'a>(provider: &Shape<'a>, field: &Field) -> Option<&'a Value> {
    let catalog = provider.catalog;
    let descend = |schemas: &[&'a Value], step: &field::Step| {
        catalog.possible(schemas.iter().flat_map(|schema| match step {
            field::Step::Member(name) => catalog.member(schema, name),
            field::Step::Item => items(&schema["prefixItems"]).chain(schema.get("items")).collect(),
            field::Step::Entry => Vec::from_iter(schema.get("additionalProperties")),
        }))
    };
    let root = catalog.possible(provider.parts.iter().copied());
    let own = field.0.iter().fold(root, |schemas, step| descend(&schemas, step));
    let of_items = descend(&own, &field::Step::Item);
    let is_void = |it: &&Value| it.is_object() && !Kind::ALL.iter().any(|k| k.is_allowed_by(it));
    own.into_iter().chain(of_items).find(is_void)
}

fn judge(gap: &Gap, expected: &Catalog) -> Option<Problem> {
    let (place, provider) = (gap.path(PLACE), &*gap.writer);
    let doubt = || Rule::Uncheckable.at(&place, gap.doubt(PROVIDER, CONSUMER));
    if gap.keyword == Gap::LIMIT {
        return Some(doubt());
    }
    if let ("required", Some(name)) = (gap.keyword, gap.demand["required"][0].as_str()) {
        let is_declared =
            provider.parts.iter().any(|part| !provider.catalog.named(part, name).is_empty());
        let member = provider.member(name);
        return Some(match () {
            _ if member.kinds().is_empty()
                || (member.parts.is_empty() && !provider.properties().is_empty()) =>
            {
                Rule::FieldUndeclared.at(place, "the provider declares no such field")
            }
            _ if is_declared => Rule::FieldOptional.at(place, Reliance::OPTIONAL),
            _ => Rule::FieldFreeForm.at(place, Reliance::FREE_FORM),
        });
    }
    // The provider is taken to send only the fields that it declares.
    if matches!(gap.way.first(), Some((_, Step::Undeclared(_)))) && provider.parts.is_empty() {
        return None;
    }
    let non_null = json!({"type": ["string", "number", "boolean", "object", "array"]});
    let fits_unless_null = |shape: &Shape| {
        gaps(&shape.clone().and(&non_null), (&gap.demand, expected), false, 1).is_empty()
    };
    if provider.allows(Kind::Null) && is_sometimes_not_null(gap) && fits_unless_null(provider) {
        return Some(Rule::FieldNullable.at(place, Reliance::NULLABLE));
    }
    let change = gap.change(PROVIDER, CONSUMER);
    let is_single =
        gap.keyword == "enum" && gap.demand["enum"].as_array().is_some_and(|all| all.len() == 1);
    let has_type = |shape: &Shape| shape.keyword("type").next().is_some();
    let mut unsure = provider.unsure.iter().map(|it| Shape::new(provider.catalog, [*it]));
    let is_untyped = gap.keyword == "type"
        && !has_type(provider)
        && unsure.all(|it| !has_type(&it) || fits_unless_null(&it));
    if TOLERATED.contains(&gap.keyword) || is_single || is_untyped {
        let both = provider.clone().and(&gap.demand);
        let suggested = Kind::ALL
            .into_iter()
            .find(|kind| provider.parts.iter().any(|it| kind.is_suggested_by(it)));
        let both =
            suggested.filter(|_| is_untyped).map(Kind::schema).into_iter().fold(both, Shape::and);
        if Draw::new(0).value(&both, Style::Smallest, 0).is_some() {
            return Some(Rule::ExpectationNarrower.at(place, change));
        }
    }
    Some(match gap.example(expected) {
        Some(_) => Rule::ResponseBodyInvalid.at(place, change),
        None => doubt(),
    })
}

/// A gap may be about just the `null` branch of a union whose other branches fit.
fn is_sometimes_not_null(gap: &Gap) -> bool {
    gap.writer.kinds().len() > 1
        || gap.writer.keyword("anyOf").chain(gap.writer.keyword("oneOf")).next().is_some()
}
