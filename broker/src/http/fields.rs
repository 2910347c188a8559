//! Reads the fields of a body or query, and gathers every fault instead of stopping at the first:
//! clients show them all, each under its field.

use contract_model::{Fault, name};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::error::{Error, Result};

/// The most items in a list of selectors, tags or contracts.
const LONGEST_LIST: usize = 1000;

pub struct Fields {
    values: Map<String, Value>,
    faults: Vec<Fault>,
}

impl Fields {
    pub fn new(values: Map<String, Value>) -> Self {
        Self { values, faults: Vec::new() }
    }

    /// Whether the field is there, even as null.
    pub fn has(&self, key: &str) -> bool {
        self.values.contains_key(key)
    }

    pub fn fault(&mut self, key: &str, cause: impl ToString) {
        self.faults.push(Fault::new(key, cause));
    }

    /// Null and the empty string count as absent.
    pub fn optional<T: DeserializeOwned>(&mut self, key: &str) -> Option<T> {
        let value = self.values.remove(key).filter(|value| !value.is_null() && value != "")?;
        serde_json::from_value(value).map_err(|error| self.fault(key, error)).ok()
    }

    /// Reads a field that must be there. If it is not, [`Self::finish`] fails, so the stand-in
    /// that this returns is never used.
    pub fn required<T: Default>(
        &mut self,
        key: &str,
        read: impl FnOnce(&mut Self, &str) -> Option<T>,
    ) -> T {
        let known_faults = self.faults.len();
        let found = read(self, key);
        if found.is_none() && self.faults.len() == known_faults {
            self.fault(key, "is missing");
        }
        found.unwrap_or_default()
    }

    pub fn name(&mut self, key: &str) -> Option<String> {
        let text: String = self.optional(key)?;
        name::check(&text).map_err(|cause| self.fault(key, cause)).ok()?;
        Some(text)
    }

    /// One line of free text, such as a URL.
    pub fn text(&mut self, key: &str) -> Option<String> {
        let text: String = self.optional(key)?;
        name::check_line(&text).map_err(|cause| self.fault(key, cause)).ok()?;
        Some(text)
    }

    /// A boolean, which a query spells as text.
    pub fn flag(&mut self, key: &str) -> Option<bool> {
        let value: Value = self.optional(key)?;
        let flag = value.as_bool().or_else(|| value.as_str()?.parse().ok());
        if flag.is_none() {
            self.fault(key, "must be true or false");
        }
        flag
    }

    pub fn is_set(&mut self, key: &str) -> bool {
        self.flag(key) == Some(true)
    }

    /// A query's whole number from 1 to `most`.
    pub fn number(&mut self, key: &str, most: u32) -> Option<u32> {
        let text: String = self.optional(key)?;
        let number = text.parse().ok().filter(|number| (1..=most).contains(number));
        if number.is_none() {
            self.fault(key, format!("must be a whole number from 1 to {most}"));
        }
        number
    }

    /// A list's items. A single value is a list of one.
    pub fn values(&mut self, key: &str) -> Vec<Value> {
        match self.values.remove(key) {
            None | Some(Value::Null) => Vec::new(),
            Some(Value::Array(items)) if items.len() <= LONGEST_LIST => items,
            Some(Value::Array(_)) => {
                self.fault(key, format!("must not have more than {LONGEST_LIST} items"));
                Vec::new()
            }
            Some(single) => vec![single],
        }
    }

    pub fn names(&mut self, key: &str) -> Vec<String> {
        self.list(key, "name", |item| item.name("name")).into_iter().flatten().collect()
    }

    /// A list of objects. An item that is not one stands for an object with just the `short` key.
    pub fn list<T>(
        &mut self,
        key: &str,
        short: &str,
        mut read: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        let items = self.values(key).into_iter().enumerate();
        items
            .map(|(index, item)| {
                let mut fields = Self::new(match item {
                    Value::Object(members) => members,
                    other => Map::from_iter([(short.to_owned(), other)]),
                });
                let found = read(&mut fields);
                for Fault { place, cause, .. } in fields.faults {
                    self.fault(format!("{key}[{index}].{place}").trim_end_matches('.'), cause);
                }
                found
            })
            .collect()
    }

    /// What was read, if nothing was wrong.
    pub fn finish<T>(self, read: T) -> Result<T> {
        if self.faults.is_empty() { Ok(read) } else { Err(Error::Invalid(self.faults)) }
    }
}
