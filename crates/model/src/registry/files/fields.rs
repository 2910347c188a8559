use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::{Fault, text::did_you_mean};

/// Reads an object key by key, and goes on after a fault so that one run reports them all.
pub(super) struct Fields {
    unread: Map<String, Value>,
    place: String,
    known: Vec<&'static str>,
    faults: Vec<Fault>,
}

impl Fields {
    /// Any key that `build` does not ask for is a fault. It gives `None` only after a fault.
    pub fn read<T>(
        value: Value,
        place: &str,
        build: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Result<T, Vec<Fault>> {
        let Value::Object(unread) = value else {
            return Err(vec![Fault::new(place, "this must be an object")]);
        };
        let mut fields = Self { unread, place: place.into(), known: vec![], faults: vec![] };
        let built = build(&mut fields);
        for key in std::mem::take(&mut fields.unread).keys() {
            let hint = did_you_mean(key, fields.known.iter().copied());
            fields.fault(key, format!("unknown key{hint}"));
        }
        built.filter(|_| fields.faults.is_empty()).ok_or(fields.faults)
    }

    pub fn fault(&mut self, key: &str, cause: impl ToString) {
        self.faults.push(Fault::new(self.place_of(key), cause));
    }

    pub fn has(&self, key: &str) -> bool {
        self.unread.get(key).is_some_and(|value| !is_blank(value))
    }

    /// Gives up on the remaining keys, when a fault leaves their meaning open.
    pub fn skip_rest(&mut self) {
        self.unread.clear();
    }

    /// A value in which `null` and `""` mean themselves.
    pub fn exact<T: DeserializeOwned>(&mut self, key: &'static str) -> Option<T> {
        self.known.push(key);
        match self.unread.remove(key) {
            Some(value) => self.convert(key, value),
            None => self.accept(key, Err("this is required")),
        }
    }

    /// `null` and blank text count as absent.
    pub fn optional<T: DeserializeOwned>(&mut self, key: &'static str) -> Option<T> {
        self.known.push(key);
        let value = self.unread.remove(key).filter(|value| !is_blank(value))?;
        self.convert(key, value)
    }

    /// Trimmed text, made into a value.
    pub fn text<T, E: ToString>(
        &mut self,
        key: &'static str,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Option<T> {
        let text: String = self.optional(key)?;
        self.accept(key, parse(text.trim()))
    }

    pub fn require(&mut self, key: &str) -> &mut Self {
        if !self.has(key) {
            self.fault(key, "this is required");
        }
        self
    }

    /// The sound items of a list. `read` is given each item and its place.
    pub fn list<T>(
        &mut self,
        key: &'static str,
        mut read: impl FnMut(Value, &str) -> Result<T, Vec<Fault>>,
    ) -> Vec<T> {
        let items: Vec<Value> = self.optional(key).unwrap_or_default();
        let place = self.place_of(key);
        let results = items
            .into_iter()
            .enumerate()
            .map(|(index, item)| read(item, &format!("{place}[{index}]")));
        results.filter_map(|item| item.map_err(|faults| self.faults.extend(faults)).ok()).collect()
    }

    fn convert<T: DeserializeOwned>(&mut self, key: &str, value: Value) -> Option<T> {
        let converted = serde_json::from_value(value);
        self.accept(
            key,
            converted.map_err(|error| error.to_string().replace("a sequence", "a list")),
        )
    }

    fn accept<T>(&mut self, key: &str, result: Result<T, impl ToString>) -> Option<T> {
        result.map_err(|cause| self.fault(key, cause)).ok()
    }

    fn place_of(&self, key: &str) -> String {
        if self.place.is_empty() { key.to_owned() } else { format!("{}.{key}", self.place) }
    }
}

fn is_blank(value: &Value) -> bool {
    value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty())
}
