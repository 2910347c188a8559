use std::{
    collections::{HashMap, HashSet},
    ptr,
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use serde_json::{Map, Value, json};

use crate::{
    Validator,
    bundle::keywords::{ASSERTIONS, subschemas},
};

/// How many schemas may be compiled on behalf of one catalog before checks that can be left out are.
const MAX_COMPILED: usize = 300_000;

/// The definitions that the references of bundled schemas point at, and the validators that were
/// compiled for parts of them.
#[derive(Debug, Default)]
pub struct Catalog {
    definitions: Map<String, Value>,
    validators: Mutex<HashMap<Value, Option<Arc<Validator>>>>,
    compiled: AtomicUsize,
}

impl Catalog {
    pub fn new(definitions: Map<String, Value>) -> Self {
        Self { definitions, ..Self::default() }
    }

    /// Parts a bundle into its root and its definitions.
    pub fn split(mut bundle: Value) -> (Value, Self) {
        match bundle.as_object_mut().and_then(|root| root.remove("$defs")) {
            Some(Value::Object(definitions)) => (bundle, Self::new(definitions)),
            _ => (bundle, Self::default()),
        }
    }

    pub fn has_definitions(&self) -> bool {
        !self.definitions.is_empty()
    }

    fn definition(&self, schema: &Value) -> Option<(&String, &Value)> {
        self.definitions.get_key_value(schema["$ref"].as_str()?.strip_prefix("#/$defs/")?)
    }

    /// What the schema's `$ref` points at, unless that is a metaschema.
    pub fn target(&self, schema: &Value) -> Option<&Value> {
        self.definition(schema).map(|(_, target)| target)
    }

    /// The schema with the definitions that it needs, and how many schemas that is in all.
    pub fn extract(&self, schema: &Value) -> (Value, usize) {
        let (mut needed, mut unvisited, mut size) = (Map::new(), vec![schema], 0);
        while let Some(inner) = unvisited.pop() {
            size += 1;
            unvisited.extend(subschemas(inner));
            if let Some((name, target)) = self.definition(inner)
                && !needed.contains_key(name)
            {
                needed.insert(name.clone(), target.clone());
                unvisited.push(target);
            }
        }
        let mut whole = schema.clone();
        if !needed.is_empty() {
            whole["$defs"] = needed.into();
        }
        (whole, size)
    }

    /// None if the schema does not compile.
    pub fn validator(&self, schema: &Value) -> Option<Arc<Validator>> {
        let mut validators = self.validators.lock().expect("compiling does not panic");
        if let Some(known) = validators.get(schema) {
            return known.clone();
        }
        let (whole, size) = self.extract(schema);
        self.compiled.fetch_add(size, Relaxed);
        let validator = Validator::of_bundle(&whole, true).ok().map(Arc::new);
        validators.insert(schema.clone(), validator.clone());
        validator
    }

    pub fn is_overworked(&self) -> bool {
        self.compiled.load(Relaxed) > MAX_COMPILED
    }

    pub fn accepts(&self, schema: &Value, value: &Value) -> bool {
        self.validator(schema).is_some_and(|validator| validator.is_valid(value))
    }

    pub fn matches(&self, pattern: &str, name: &str) -> bool {
        self.accepts(&json!({"pattern": pattern}), &name.into())
    }

    /// The schemas that one schema has for a member of an object.
    pub fn member<'a>(&self, schema: &'a Value, name: &str) -> Vec<&'a Value> {
        let mut found = self.named(schema, name);
        if found.is_empty() {
            found.extend(schema.get("additionalProperties"));
        }
        found
    }

    /// The same, without the schema for undeclared members.
    pub fn named<'a>(&self, schema: &'a Value, name: &str) -> Vec<&'a Value> {
        let patterns = members(&schema["patternProperties"]);
        let matching = patterns.filter(|(pattern, _)| self.matches(pattern, name));
        schema["properties"].get(name).into_iter().chain(matching.map(|(_, s)| s)).collect()
    }

    /// Every schema that may describe the same value as these, whichever alternative it takes.
    pub fn possible<'a>(&'a self, schemas: impl IntoIterator<Item = &'a Value>) -> Vec<&'a Value> {
        let (mut unvisited, mut seen) = (Vec::from_iter(schemas), HashSet::new());
        let mut found = Vec::new();
        while let Some(schema) = unvisited.pop() {
            if seen.insert(ptr::from_ref(schema)) {
                found.push(schema);
                unvisited.extend(self.target(schema));
                unvisited
                    .extend(["allOf", "anyOf", "oneOf"].iter().flat_map(|k| items(&schema[k])));
                unvisited.extend(["if", "then", "else"].iter().filter_map(|k| schema.get(k)));
                unvisited.extend(members(&schema["dependentSchemas"]).map(|(_, inner)| inner));
            }
        }
        found
    }
}

/// The schema that one schema has for an item of an array.
pub fn item(schema: &Value, index: usize) -> Option<&Value> {
    schema["prefixItems"].get(index).or(schema.get("items"))
}

/// A schema with only those of its keywords that are listed.
pub fn only(schema: &Value, keywords: &[&str]) -> Value {
    let kept = members(schema).filter(|(keyword, _)| keywords.contains(&keyword.as_str()));
    kept.map(|(keyword, value)| (keyword.clone(), value.clone())).collect()
}

/// What a schema says of a value itself, leaving aside its parts and alternatives.
pub fn assertions(schema: &Value) -> Value {
    if schema.is_boolean() { schema.clone() } else { only(schema, &ASSERTIONS) }
}

/// Whether a schema, if there is one, rules anything out.
pub fn constrains(schema: &Value) -> bool {
    *schema == false || schema.as_object().is_some_and(|keywords| !keywords.is_empty())
}

pub fn items(list: &Value) -> impl DoubleEndedIterator<Item = &Value> + Clone {
    list.as_array().into_iter().flatten()
}

pub fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

pub fn strings(list: &Value) -> impl Iterator<Item = &str> {
    items(list).filter_map(Value::as_str)
}
