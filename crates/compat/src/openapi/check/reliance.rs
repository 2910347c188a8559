//! Warnings for a consumer that counts on more than the provider promises.

use std::{collections::HashMap, ptr};

use serde_json::{Value, json};

use crate::{
    generate::{Draw, Style},
    openapi::{Problem, Rule, exchange::Matcher},
    shape::{Kind, Shape},
};

/// How many of the provider's values are tried against a matcher.
const SAMPLES: usize = 24;

/// For the schemas of a value and a matcher, a value that the first allow and the second refuses.
pub type Samples = HashMap<(Vec<*const Value>, Value), Option<Value>>;

pub struct Reliance<'a> {
    pub matchers: &'a [Matcher],
    pub samples: &'a mut Samples,
}

impl Reliance<'_> {
    pub const OPTIONAL: &'static str =
        "the consumer relies on it, but the provider may leave it out";
    pub const NULLABLE: &'static str =
        "the consumer relies on a value, but the provider may send null";
    pub const FREE_FORM: &'static str =
        "the consumer relies on it, but the provider does not say what this object holds";
    pub const WRITE_ONLY: &'static str = "the provider declares it write-only, and never sends it";

    pub fn warnings(
        &mut self,
        shape: &Shape,
        value: &Value,
        way: &[String],
        place: &str,
    ) -> Vec<Problem> {
        let mut warnings = Vec::new();
        if !value.is_null() && is_nullable(shape) {
            warnings.push(Rule::FieldNullable.at(place, Self::NULLABLE));
        }
        let applies = |matcher: &&Matcher| {
            matcher.path.len() == way.len()
                && matcher.path.iter().zip(way).all(|(a, b)| a == "*" || a == b)
        };
        for Matcher { demand, .. } in self.matchers.iter().filter(applies) {
            let key =
                (shape.parts.iter().map(|part| ptr::from_ref(*part)).collect(), demand.clone());
            if let Some(other) =
                self.samples.entry(key).or_insert_with(|| refused(shape, value, demand))
            {
                let wanted = demand["pattern"].as_str().unwrap_or("an integer");
                let message =
                    format!("the consumer expects {wanted}, but the provider may send {other}");
                warnings.push(Rule::ExpectationNarrower.at(place, message));
            }
        }
        warnings
    }
}

fn is_nullable(shape: &Shape) -> bool {
    let says_null = |schema: &&Value| Kind::Null.is_named_by(schema);
    shape.allows(Kind::Null)
        && shape.catalog.possible(shape.parts.iter().copied()).iter().any(says_null)
}

fn refused(shape: &Shape, value: &Value, demand: &Value) -> Option<Value> {
    if shape.keyword("pattern").any(|pattern| *pattern == demand["pattern"]) {
        return None;
    }
    // A pact's pattern is for the whole text.
    let whole = demand["pattern"].as_str().map(|it| json!({"pattern": format!("^(?:{it})$")}));
    let validator = shape.catalog.validator(whole.as_ref().unwrap_or(demand))?;
    let (shape, mut draw) = (shape.clone().and(Kind::of(value).schema()), Draw::new(0));
    let listed = shape.values().into_iter().flatten().cloned();
    let drawn = [Style::Smallest].into_iter().chain([Style::Varied; SAMPLES]);
    listed
        .chain(drawn.filter_map(|style| draw.value(&shape, style, 0)))
        .find(|it| !validator.is_valid(it))
}
