//! The operations to explore, ready to make values and to judge responses.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::Arc,
};

use contract_compat::{
    Generator, Validator,
    openapi::{Endpoint, Field},
};
use contract_model::{
    Fault,
    fixture::{Known, List, Variant, read_document},
    formula::{Formula, Moment},
    schema::Schemas,
};
use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::category::{Category, Routes, is_within, outwards, route};

pub struct Api {
    pub(super) operations: Vec<Operation>,
    pub(super) invariants: Vec<Formula>,
}

pub struct Operation {
    pub method: String,
    pub template: String,
    pub route: String,
    pub category: Category,
    /// The route of what it creates.
    pub makes: Option<String>,
    /// The route of the created thing that its path starts with.
    pub needs: Option<String>,
    pub fields: Vec<(Field, Generator)>,
    /// With its media type.
    pub body: Option<(String, Generator)>,
    responses: BTreeMap<String, Option<Checker>>,
    pub requires: Vec<Formula>,
    pub ensures: Vec<Formula>,
    pub variants: Vec<Variant>,
}

/// A response's schema, as written and compiled.
type Checker = (Arc<Value>, Arc<Validator>);

/// The operations of one resource mostly answer with one schema.
struct Compiled<'a> {
    schemas: &'a Schemas,
    done: HashMap<Arc<Value>, Arc<Validator>>,
}

impl Compiled<'_> {
    fn checker(&mut self, schema: &Value) -> Result<Checker, Vec<Fault>> {
        if let Some((schema, validator)) = self.done.get_key_value(schema) {
            return Ok((schema.clone(), validator.clone()));
        }
        let validator = Validator::new(schema, self.schemas).map_err(|fault| vec![fault])?;
        let (schema, validator) = (Arc::new(schema.clone()), Arc::new(validator));
        self.done.insert(schema.clone(), validator.clone());
        Ok((schema, validator))
    }
}

impl Api {
    pub fn new(endpoints: &[Endpoint], schemas: &Schemas) -> Result<Self, Vec<Fault>> {
        let all = endpoints.iter().map(|it| (it.method.clone(), route(&it.template))).collect_vec();
        let (all, mut compiled) = (Routes::new(&all), Compiled { schemas, done: HashMap::new() });
        let (mut api, mut faults) = (Self { operations: vec![], invariants: vec![] }, Vec::new());
        for endpoint in endpoints {
            let name = format!("{} {}", endpoint.method, endpoint.template);
            let found = api.add(endpoint, &all, &mut compiled).err().into_iter().flatten();
            faults.extend(found.map(|it| Fault::new(format!("{name}: {}", it.place), it.cause)));
        }
        let made: HashSet<_> = api.operations.iter().filter_map(|it| it.makes.clone()).collect();
        for Operation { route, makes, needs, .. } in &mut api.operations {
            let is_outer = |it: &&str| made.contains(*it) && makes.as_deref() != Some(it);
            *needs = outwards(route).find(is_outer).map(str::to_owned);
        }
        if faults.is_empty() { Ok(api) } else { Err(faults) }
    }

    fn add(
        &mut self,
        endpoint: &Endpoint,
        all: &Routes,
        compiled: &mut Compiled,
    ) -> Result<(), Vec<Fault>> {
        let Endpoint { method, template, fields, body, responses, .. } = endpoint;
        let route = route(template);
        let category = extension(endpoint, "x-category")?.pop();
        let category = category.unwrap_or_else(|| Category::of(method, &route, all));
        let makes = (category == Category::Constructor).then(|| match route.ends_with("{}") {
            true => route.clone(),
            false => all.member(&route).unwrap_or_else(|| format!("{route}/{{}}")),
        });
        let mut ensures = formulas(endpoint, "x-ensures", Moment::AfterResponse)?;
        for invariant in formulas(endpoint, "x-invariants", Moment::AfterResponse)? {
            if invariant.text().contains("(this)") || is_about_a_call(&invariant) {
                ensures.push(invariant);
            } else if !self.invariants.contains(&invariant) {
                self.invariants.push(invariant);
            }
        }
        let variants = extension(endpoint, "x-variants")?;
        let faults = Variant::faults(&variants);
        if !faults.is_empty() {
            return Err(faults);
        }
        let schemas = compiled.schemas;
        let generator = |schema| Generator::new(schema, schemas).map_err(|fault| vec![fault]);
        let responses = responses.iter().map(|(status, schema)| {
            schema
                .as_ref()
                .map(|it| compiled.checker(it))
                .transpose()
                .map(|it| (status.clone(), it))
        });
        let fields = fields.iter().map(|it| generator(&it.schema).map(|made| (it.clone(), made)));
        let body = body.as_ref().map(|(kind, it)| generator(it).map(|made| (kind.clone(), made)));
        self.operations.push(Operation {
            method: method.clone(),
            template: template.clone(),
            route,
            category,
            makes,
            needs: None,
            fields: fields.try_collect()?,
            body: body.transpose()?,
            responses: responses.try_collect()?,
            requires: formulas(endpoint, "x-requires", Moment::BeforeRequest)?,
            ensures,
            variants,
        });
        Ok(())
    }

    pub(super) fn reader(&self, kind: &str) -> Option<usize> {
        self.operations.iter().position(|it| it.reads(kind))
    }

    pub(super) fn destructor(&self, kind: &str) -> Option<usize> {
        self.operations.iter().position(|it| it.destroys(kind))
    }
}

impl Operation {
    pub fn name(&self) -> String {
        format!("{} {}", self.method, self.template)
    }

    pub fn placeholders(&self) -> Vec<&str> {
        self.template.split('{').filter_map(|piece| Some(piece.split_once('}')?.0)).collect()
    }

    pub fn reads(&self, kind: &str) -> bool {
        self.category == Category::Observer && self.method == "GET" && self.route == kind
    }

    pub fn destroys(&self, kind: &str) -> bool {
        self.category == Category::Destructor && is_within(&self.route, kind) && {
            self.needs.as_deref() == Some(kind) && !self.route[kind.len()..].contains('{')
        }
    }

    pub fn schema(&self, status: u16) -> Option<&Checker> {
        let default = (status >= 400).then(|| "DEFAULT".to_owned());
        let mut keys =
            [status.to_string(), format!("{}XX", status / 100)].into_iter().chain(default);
        keys.find_map(|key| self.responses.get(&key))?.as_ref().filter(|_| self.method != "HEAD")
    }
}

fn is_about_a_call(formula: &Formula) -> bool {
    formula.check(Moment::BeforeRequest, &Known::in_interaction()).is_err()
}

fn extension<T: DeserializeOwned>(endpoint: &Endpoint, key: &str) -> Result<Vec<T>, Vec<Fault>> {
    let written = endpoint.extensions.iter().filter(|(name, _)| name == key);
    let lists = written.map(|(_, value)| read_document::<List<T>>(value.clone()).map(|it| it.0));
    let at_key = |fault: Fault| Fault::new(format!("{key}{}", fault.place), fault.cause);
    let all: Result<Vec<T>, Vec<Fault>> = lists.flatten_ok().collect();
    all.map_err(|faults| faults.into_iter().map(at_key).collect())
}

fn formulas(endpoint: &Endpoint, key: &str, moment: Moment) -> Result<Vec<Formula>, Vec<Fault>> {
    let (formulas, known) = (extension::<Formula>(endpoint, key)?, Known::in_interaction());
    let errors = formulas.iter().filter_map(|formula| formula.check(moment, &known).err());
    let faults = errors.map(|error| Fault::new(key, error)).collect_vec();
    if faults.is_empty() { Ok(formulas) } else { Err(faults) }
}
