use contract_model::Fault;
use serde_json::{Map, Value, json};

use super::{Reader, alike};
use crate::{
    openapi::{
        media::MediaType,
        operation::{Content, Location, Parameter, Style},
    },
    shape::members,
};

impl<'a> Reader<'a> {
    pub(super) fn parameters(&mut self, listed: &[&'a Value]) -> Result<Vec<Parameter>, Fault> {
        let mut parameters = Vec::new();
        for written in listed {
            let location = written["in"].as_str().unwrap_or_default();
            if self.is_swagger && ["body", "formData"].contains(&location) {
                continue;
            }
            let (Some(name), Ok(location)) =
                (written["name"].as_str(), location.to_lowercase().parse())
            else {
                let cause =
                    "a parameter needs a `name`, and an `in` of path, query, header or cookie";
                return Err(self.fault(written, cause));
            };
            parameters.push(self.parameter(name, location, written)?);
        }
        Ok(parameters)
    }

    pub(super) fn parameter(
        &mut self,
        name: &str,
        location: Location,
        written: &'a Value,
    ) -> Result<Parameter, Fault> {
        let content = members(&written["content"]).next();
        let schema = match self.schema(content.map_or(written, |(_, media)| media))? {
            Some(schema) => schema,
            None => self.bundler.add(written)?,
        };
        let named = written["style"].as_str().or(written["collectionFormat"].as_str());
        let style = match named.unwrap_or_default() {
            _ if content.is_some_and(|(name, _)| MediaType::new(name).is_json()) => Style::Json,
            "label" => Style::Label,
            "matrix" => Style::Matrix,
            "deepObject" => Style::DeepObject,
            "spaceDelimited" | "ssv" => Style::Delimited(' '),
            "pipeDelimited" | "pipes" => Style::Delimited('|'),
            "tsv" => Style::Delimited('\t'),
            _ => Style::Delimited(','),
        };
        let is_form = !self.is_swagger
            && location == Location::Query
            && named.is_none_or(|style| style == "form");
        Ok(Parameter {
            name: name.to_owned(),
            location,
            is_required: self.is_required(written)?,
            may_be_empty: written["allowEmptyValue"] == true,
            style,
            explodes: written["explode"].as_bool().unwrap_or(is_form || named == Some("multi")),
            schema,
        })
    }

    /// Swagger lists a body, or the fields of a form, among the parameters.
    pub(super) fn swagger_body(
        &mut self,
        listed: &[&'a Value],
        consumes: Option<&Value>,
    ) -> Result<(Content, bool), Fault> {
        if let Some(body) = listed.iter().find(|parameter| parameter["in"] == "body") {
            return Ok((alike(consumes, self.schema(body)?), self.is_required(body)?));
        }
        let (mut properties, mut required) = (Map::new(), Vec::new());
        for field in listed.iter().filter(|parameter| parameter["in"] == "formData") {
            let name = field["name"].as_str().unwrap_or_default();
            properties.insert(name.to_owned(), self.bundler.add(field)?);
            required.extend(self.is_required(field)?.then_some(name));
        }
        if properties.is_empty() {
            return Ok((Vec::new(), false));
        }
        let forms = json!([MediaType::FORM, MediaType::MULTIPART]);
        let schema = json!({"type": "object", "properties": properties, "required": required});
        Ok((alike(consumes.or(Some(&forms)), Some(schema)), !required.is_empty()))
    }
}
