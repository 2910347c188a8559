//! Reads a document's text into operations.

mod parameters;
mod security;
mod text;

use contract_model::{Digest, Fault, json::Limits, schema::Schemas};
use itertools::Itertools;
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::{
    Document,
    media::MediaType,
    operation::{Content, Location, Operation, Representation, Response},
    router::Router,
};
use crate::{
    bundle::{Bundler, Dialect},
    path,
    shape::{Catalog, items, members, strings},
};

const METHODS: [&str; 8] = ["get", "put", "post", "delete", "options", "head", "patch", "trace"];
/// How long a chain of references to responses, parameters and the like may be.
const MAX_HOPS: usize = 32;

impl Document {
    /// Reads Swagger 2, OpenAPI 3.0 or OpenAPI 3.1, as JSON or YAML.
    pub fn parse(text: &str) -> Result<Self, Fault> {
        let (root, limits) = text::parse(text)?;
        Self::read(&root, limits)
    }

    /// Checks a document, and gives a digest that its layout and the order of its keys do not affect.
    pub fn digest(text: &str) -> Result<Digest, Fault> {
        let (root, limits) = text::parse(text)?;
        Ok(match Self::read(&root, limits)?.limits.lost() {
            lost if lost.is_empty() => Digest::of_json(&root),
            lost => Digest::of_json(&(&root, lost)),
        })
    }

    fn read(root: &Value, limits: Limits) -> Result<Self, Fault> {
        let registry = Schemas::new();
        let is_version = |key: &str, version: &str| {
            root[key].to_string().trim_start_matches('"').starts_with(version)
        };
        let is_swagger = is_version("swagger", "2");
        let dialect = match () {
            _ if is_version("openapi", "3.1") => Dialect::Draft2020,
            _ if is_swagger || is_version("openapi", "3.0") || root["openapi"] == 3 => {
                Dialect::Draft7
            }
            _ => {
                return Err(Fault::new(
                    "openapi",
                    "this is not Swagger 2, OpenAPI 3.0 or OpenAPI 3.1",
                ));
            }
        };
        let bundler = Bundler::for_openapi(root, dialect, &registry);
        let mut reader = Reader { root, is_swagger, bundler };
        let mut operations = Vec::new();
        for (template, item) in members(&root["paths"]).filter(|(key, _)| !key.starts_with("x-")) {
            let item = reader.follow(item)?;
            for method in METHODS.into_iter().filter(|method| item[method].is_object()) {
                operations.push(reader.operation(template, item, method)?);
            }
        }
        let (router, catalog) =
            (Router::new(&operations), Catalog::new(reader.bundler.definitions));
        Ok(Self { operations, catalog, router, limits })
    }
}

struct Reader<'a> {
    root: &'a Value,
    is_swagger: bool,
    bundler: Bundler<'a>,
}

impl<'a> Reader<'a> {
    fn follow(&self, start: &'a Value) -> Result<&'a Value, Fault> {
        let mut value = start;
        for _ in 0..MAX_HOPS {
            let Some(reference) = value["$ref"].as_str() else { return Ok(value) };
            let pointer =
                reference.strip_prefix('#').map(|to| percent_decode_str(to).decode_utf8_lossy());
            value = pointer.and_then(|pointer| self.root.pointer(&pointer)).ok_or_else(|| {
                self.fault(
                    value,
                    format!("`{reference}` is not in this document; files and URLs are never read"),
                )
            })?;
        }
        Err(self.fault(start, "this reference never ends"))
    }

    fn fault(&self, at: &Value, cause: impl ToString) -> Fault {
        Fault::new(
            path::find(self.root, |value| std::ptr::eq(value, at)).unwrap_or_default(),
            cause,
        )
    }

    /// YAML's `yes` is text, and would otherwise make a required thing optional.
    fn is_required(&self, written: &Value) -> Result<bool, Fault> {
        match &written["required"] {
            text @ Value::String(_) => {
                Err(self.fault(text, "this must be true or false, without quotes"))
            }
            flag => Ok(*flag == true),
        }
    }

    fn operation(
        &mut self,
        template: &str,
        item: &'a Value,
        method: &str,
    ) -> Result<Operation, Fault> {
        let (root, written) = (self.root, &item[method]);
        let inherited =
            |key: &str| [written, item, root].into_iter().find_map(|level| level.get(key));
        let listed = items(&written["parameters"]).chain(items(&item["parameters"]));
        let listed: Vec<_> = listed.map(|parameter| self.follow(parameter)).try_collect()?;
        let listed =
            listed.into_iter().unique_by(|each| (&each["name"], &each["in"])).collect_vec();
        let (body, needs_body) = if self.is_swagger {
            self.swagger_body(&listed, inherited("consumes"))?
        } else {
            let body = self.follow(&written["requestBody"])?;
            (self.content(&body["content"])?, self.is_required(body)?)
        };
        let mut responses = std::collections::BTreeMap::new();
        for (status, response) in
            members(&written["responses"]).filter(|(key, _)| !key.starts_with("x-"))
        {
            responses
                .insert(status.to_uppercase(), self.response(response, inherited("produces"))?);
        }
        let bases = inherited("servers").into_iter().flat_map(items).flat_map(server_paths);
        let bases = bases.chain(root["basePath"].as_str().map(str::to_owned));
        Ok(Operation {
            method: method.to_uppercase(),
            template: template.to_owned(),
            prefixes: bases.map(|base| base.trim_end_matches('/').to_owned()).collect(),
            parameters: self.parameters(&listed)?,
            body,
            needs_body,
            responses,
            security: self.security(inherited("security"))?,
            extensions: super::endpoint::extensions([root, item, written]),
        })
    }

    fn response(
        &mut self,
        response: &'a Value,
        produces: Option<&Value>,
    ) -> Result<Response, Fault> {
        let response = self.follow(response)?;
        let headers = members(&response["headers"])
            .map(|(name, header)| self.parameter(name, Location::Header, self.follow(header)?))
            .try_collect()?;
        let content = match self.schema(response)? {
            _ if !self.is_swagger => self.content(&response["content"])?,
            None if produces.is_none() => Vec::new(),
            schema => alike(produces, schema),
        };
        Ok(Response { headers, content })
    }

    fn content(&mut self, content: &'a Value) -> Result<Content, Fault> {
        members(content)
            .map(|(name, media)| {
                Ok(Representation { media_type: MediaType::new(name), schema: self.schema(media)? })
            })
            .collect()
    }

    fn schema(&mut self, holder: &'a Value) -> Result<Option<Value>, Fault> {
        holder
            .get("schema")
            .filter(|schema| !schema.is_null())
            .map(|schema| self.bundler.add(schema))
            .transpose()
    }
}

/// Swagger gives one schema for all media types, and any type if it lists none.
fn alike(media_types: Option<&Value>, schema: Option<Value>) -> Content {
    let mut names = media_types.into_iter().flat_map(strings).collect_vec();
    names.extend(names.is_empty().then_some("*/*"));
    let represent =
        |name| Representation { media_type: MediaType::new(name), schema: schema.clone() };
    names.into_iter().map(represent).collect()
}

/// The paths that a server's URL can have, given the values of its variables.
fn server_paths(server: &Value) -> Vec<String> {
    const MAX_URLS: usize = 64;
    let mut urls = Vec::from_iter(server["url"].as_str().map(str::to_owned));
    for (name, variable) in members(&server["variables"]) {
        let values = variable["default"].as_str().into_iter().chain(strings(&variable["enum"]));
        let filled = urls.iter().cartesian_product(values.collect_vec()).take(MAX_URLS);
        urls = filled.map(|(url, value)| url.replace(&format!("{{{name}}}"), value)).collect();
    }
    let path = |url: &String| match url.split_once("//") {
        Some((_, rest)) => rest.find('/').map_or("", |start| &rest[start..]).to_owned(),
        None => format!("/{}", url.trim_start_matches(['.', '/'])),
    };
    urls.iter().map(path).unique().collect()
}
