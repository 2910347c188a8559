//! Finds what a `$ref` points at: a part of the same document, or a registry schema.

use std::{
    collections::{BTreeMap, HashMap},
    ptr,
};

use contract_model::{
    Fault,
    schema::{Reference, SchemaName, Schemas, unknown},
};
use percent_encoding::percent_decode_str;
use serde_json::Value;
use url::Url;

use super::{Dialect, keywords::subschemas};
use crate::path;

/// A schema, and the resource that it lies in.
#[derive(Clone, Copy)]
pub struct Located<'a> {
    pub schema: &'a Value,
    pub resource: usize,
}

/// A document, or a part of one that has an `$id` of its own.
pub struct Resource<'a> {
    root: &'a Value,
    address: Url,
    /// The resource that is the whole document.
    document: usize,
    name: Option<&'a SchemaName>,
    anchors: HashMap<&'a str, &'a Value>,
    pub dialect: Dialect,
    /// A `$recursiveAnchor` is the one with the empty name.
    pub dynamic_anchors: BTreeMap<&'a str, &'a Value>,
}

pub struct Resolver<'a> {
    registry: &'a Schemas,
    pub resources: Vec<Resource<'a>>,
    by_name: HashMap<&'a SchemaName, usize>,
    by_address: HashMap<(usize, Url), usize>,
    /// The resource of each schema that was indexed.
    owners: HashMap<*const Value, usize>,
}

impl<'a> Resolver<'a> {
    pub fn new(registry: &'a Schemas) -> Self {
        let (by_name, by_address, owners) = Default::default();
        Self { registry, resources: Vec::new(), by_name, by_address, owners }
    }

    pub fn add_document(
        &mut self,
        root: &'a Value,
        dialect: Dialect,
        name: Option<&'a SchemaName>,
    ) -> Located<'a> {
        let document = self.resources.len();
        let address = Url::parse("schema://registry/").expect("the base is a URL");
        let (anchors, dynamic_anchors) = Default::default();
        let whole = Resource { root, address, document, name, anchors, dialect, dynamic_anchors };
        self.by_address.insert((document, whole.address.clone()), document);
        self.resources.push(whole);
        self.index(root, document);
        Located { schema: root, resource: document }
    }

    pub fn index(&mut self, schema: &'a Value, mut resource: usize) {
        let Resource { dialect, document, name, root, .. } = self.resources[resource];
        let hides_siblings = dialect <= Dialect::Draft7 && schema["$ref"].is_string();
        let id = schema[dialect.id_keyword()].as_str();
        let id = id.filter(|_| !hides_siblings || ptr::eq(schema, root)).unwrap_or_default();
        let (id, anchor) = id.split_once('#').unwrap_or((id, ""));
        if !id.is_empty()
            && let Ok(address) = self.resources[resource].address.join(id)
        {
            if ptr::eq(schema, root) {
                self.resources[resource].address = address.clone();
            } else {
                resource = self.resources.len();
                self.resources.push(Resource {
                    root: schema,
                    address: address.clone(),
                    document,
                    name,
                    anchors: HashMap::new(),
                    dialect: if schema["$schema"].is_null() {
                        dialect
                    } else {
                        Dialect::of(schema)
                    },
                    dynamic_anchors: BTreeMap::new(),
                });
            }
            self.by_address.entry((document, address)).or_insert(resource);
        }
        let owner = &mut self.resources[resource];
        let dynamic = schema["$dynamicAnchor"].as_str();
        let anchors = [Some(anchor), schema["$anchor"].as_str(), dynamic].into_iter().flatten();
        owner.anchors.extend(anchors.map(|anchor| (anchor, schema)));
        let recursive = (schema["$recursiveAnchor"] == true).then_some("");
        owner.dynamic_anchors.extend(dynamic.or(recursive).map(|anchor| (anchor, schema)));
        self.owners.insert(schema, resource);
        subschemas(schema).into_iter().for_each(|inner| self.index(inner, resource));
    }

    /// A schema that was reached from a resource, which it need not belong to.
    pub fn locate(&self, schema: &'a Value, from: usize) -> Located<'a> {
        Located { schema, resource: *self.owners.get(&ptr::from_ref(schema)).unwrap_or(&from) }
    }

    pub fn resolve(&mut self, reference: &str, from: Located<'a>) -> Result<Located<'a>, Fault> {
        let (target, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let resource = self.resource(target, from)?;
        let Resource { root, document, ref anchors, .. } = self.resources[resource];
        let fragment = percent_decode_str(fragment).decode_utf8_lossy();
        let found = match fragment.chars().next() {
            // Hand-written schemas often give a part an `$id`, and still point from the top.
            None | Some('/') => {
                root.pointer(&fragment).or_else(|| self.resources[document].root.pointer(&fragment))
            }
            Some(_) => anchors.get(&*fragment).copied(),
        };
        found
            .filter(|schema| schema.is_object() || schema.is_boolean())
            .map(|schema| self.locate(schema, resource))
            .ok_or_else(|| self.fault(from, format!("`{reference}` points at no schema")))
    }

    fn resource(&mut self, target: &str, from: Located<'a>) -> Result<usize, Fault> {
        if target.is_empty() {
            return Ok(from.resource);
        }
        let Resource { ref address, document, .. } = self.resources[from.resource];
        let address = address.join(target).ok();
        let own = address.and_then(|address| self.by_address.get(&(document, address)));
        if let Some(&resource) = own {
            return Ok(resource);
        }
        let Some(Reference { name, .. }) = Reference::parse(target) else {
            let cause = format!(
                "`{target}` is neither in this document nor a registry name; \
                 files and URLs are never read"
            );
            return Err(self.fault(from, cause));
        };
        if let Some(&resource) = self.by_name.get(&name) {
            return Ok(resource);
        }
        let Some((name, schema)) = self.registry.get_key_value(&name) else {
            return Err(self.fault(from, unknown(&name, self.registry.keys())));
        };
        let dialect = Dialect::of(schema);
        dialect.check(schema).map_err(|fault| fault.in_file(name))?;
        let resource = self.add_document(schema, dialect, Some(name)).resource;
        self.by_name.insert(name, resource);
        Ok(resource)
    }

    pub fn fault(&self, at: Located<'a>, cause: String) -> Fault {
        let document = &self.resources[self.resources[at.resource].document];
        let place = path::find(document.root, |value| ptr::eq(value, at.schema));
        let file = document.name.map(ToString::to_string);
        Fault { file, place: place.unwrap_or_default(), cause }
    }
}
