//! Rewrites a schema of any draft, with all that it refers to, as one draft 2020-12 document in
//! which every reference is `#/$defs/N`. The rest of the crate reads only that form.

mod dialect;
pub mod keywords;
pub mod openapi;
mod resolver;
mod upgrade;

use std::{
    collections::{BTreeMap, HashMap},
    mem, ptr,
};

use contract_model::{Fault, schema::Schemas};
pub use dialect::Dialect;
use keywords::{APPLICATORS, ASSERTIONS, HINTS, MAPS, REFERENCES};
use resolver::{Located, Resolver};
use serde_json::{Map, Value, json};

use crate::shape::members;

/// How many distinct schemas the references in one document may lead to.
const MAX_DEFINITIONS: usize = 50_000;
/// How many references away a schema may be. Compiling takes the square of a chain's length.
const MAX_HOPS: usize = 500;

pub fn bundle(schema: &Value, registry: &Schemas) -> Result<Value, Fault> {
    let dialect = Dialect::of(schema);
    dialect.check(schema)?;
    let mut bundler = Bundler::new(schema, dialect, registry);
    let mut root = bundler.add(schema)?;
    if !bundler.definitions.is_empty() {
        root["$defs"] = bundler.definitions.into();
    }
    Ok(root)
}

/// The outermost resource that declares each dynamic anchor.
type Scope<'a> = BTreeMap<&'a str, usize>;

pub struct Bundler<'a> {
    document: &'a Value,
    is_openapi: bool,
    heirs: HashMap<*const Value, Vec<&'a String>>,
    resolver: Resolver<'a>,
    numbers: HashMap<(*const Value, Scope<'a>), usize>,
    unwritten: Vec<(usize, Located<'a>, Scope<'a>)>,
    pub definitions: Map<String, Value>,
}

impl<'a> Bundler<'a> {
    fn new(document: &'a Value, dialect: Dialect, registry: &'a Schemas) -> Self {
        let mut resolver = Resolver::new(registry);
        resolver.add_document(document, dialect, None);
        let (heirs, numbers, unwritten, definitions) = Default::default();
        Self { document, is_openapi: false, heirs, resolver, numbers, unwritten, definitions }
    }

    pub fn for_openapi(document: &'a Value, dialect: Dialect, registry: &'a Schemas) -> Self {
        let heirs = openapi::heirs(document);
        let mut bundler =
            Self { is_openapi: true, heirs, ..Self::new(document, dialect, registry) };
        for (_, schema) in members(&document["components"]["schemas"]) {
            bundler.resolver.index(schema, 0);
        }
        bundler
    }

    /// Rewrites a schema that lies in the document, and adds what it refers to to the definitions.
    pub fn add(&mut self, schema: &'a Value) -> Result<Value, Fault> {
        let rewritten = self.rewrite(self.resolver.locate(schema, 0), &Scope::new())?;
        for _ in 0..MAX_HOPS {
            if self.unwritten.is_empty() {
                return Ok(rewritten);
            }
            for (number, target, scope) in mem::take(&mut self.unwritten) {
                let definition = self.rewrite(target, &scope)?;
                self.definitions.insert(number.to_string(), definition);
            }
        }
        let cause = format!("this leads through a chain of {MAX_HOPS} references or more");
        Err(self.resolver.fault(self.resolver.locate(schema, 0), cause))
    }

    fn rewrite(&mut self, at: Located<'a>, scope: &Scope<'a>) -> Result<Value, Fault> {
        let Value::Object(keywords) = at.schema else { return Ok(at.schema.clone()) };
        let resource = &self.resolver.resources[at.resource];
        let dialect = resource.dialect;
        let mut scope = scope.clone();
        for anchor in resource.dynamic_anchors.keys() {
            scope.entry(anchor).or_insert(at.resource);
        }
        let hides_siblings = dialect <= Dialect::Draft7 && keywords.contains_key("$ref");
        let (mut rewritten, mut references) = (Map::new(), Vec::new());
        for (keyword, value) in keywords {
            let keyword = keyword.as_str();
            let mut inner =
                |schema| self.rewrite(self.resolver.locate(schema, at.resource), &scope);
            let value = match value {
                _ if !dialect.knows(keyword) || (hides_siblings && keyword != "$ref") => continue,
                _ if ["$defs", "definitions", "contentSchema"].contains(&keyword) => continue,
                Value::String(text) if REFERENCES.contains(&keyword) => {
                    references.push(self.reference(keyword, text, at, &scope)?);
                    continue;
                }
                Value::Object(named) if MAPS.contains(&keyword) => named
                    .iter()
                    .map(|(name, schema)| Ok((name.clone(), inner(schema)?)))
                    .collect::<Result<_, Fault>>()?,
                Value::Array(listed) if APPLICATORS.contains(&keyword) => {
                    listed.iter().map(inner).collect::<Result<_, _>>()?
                }
                _ if APPLICATORS.contains(&keyword) => inner(value)?,
                _ if ASSERTIONS.contains(&keyword) || HINTS.contains(&keyword) => value.clone(),
                _ => continue,
            };
            rewritten.insert(keyword.to_owned(), value);
        }
        upgrade::to_2020(&mut rewritten);
        upgrade::drop_idle_pattern(&mut rewritten);
        rewritten.extend(references.pop().map(|reference| ("$ref".to_owned(), reference.into())));
        for reference in references {
            upgrade::require_also(&mut rewritten, json!({"$ref": reference}));
        }
        Ok(if self.is_openapi { self.adapt_to_openapi(at, rewritten) } else { rewritten.into() })
    }

    fn reference(
        &mut self,
        keyword: &str,
        text: &str,
        from: Located<'a>,
        scope: &Scope<'a>,
    ) -> Result<String, Fault> {
        let mut target = match self.resolver.resolve(text, from) {
            // The validator has the metaschemas built in.
            Err(_) if text.contains("://json-schema.org/") => return Ok(text.to_owned()),
            resolved => resolved?,
        };
        let anchor = text.split_once('#').map_or("", |(_, anchor)| anchor);
        let declared =
            |resource: usize| self.resolver.resources[resource].dynamic_anchors.get(anchor);
        if keyword != "$ref"
            && declared(target.resource).is_some()
            && let Some(&resource) = scope.get(anchor)
            && let Some(schema) = declared(resource)
        {
            target = Located { schema, resource };
        }
        let next = self.numbers.len();
        let key = (ptr::from_ref(target.schema), scope.clone());
        let number = *self.numbers.entry(key).or_insert(next);
        if number == MAX_DEFINITIONS {
            let cause = format!("references lead to more than {MAX_DEFINITIONS} schemas");
            return Err(self.resolver.fault(from, cause));
        }
        if number == next {
            self.unwritten.push((number, target, scope.clone()));
        }
        Ok(format!("#/$defs/{number}"))
    }
}
