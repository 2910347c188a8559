use crate::{Digest, Fault, json::Json};

/// One HTTP exchange or message of a pact.
#[derive(Clone, Debug)]
pub struct Interaction<'a> {
    pub(super) list: &'static str,
    pub digest: Digest,
    pub json: Json<'a>,
}

impl<'a> Interaction<'a> {
    pub(super) fn new(list: &'static str, mut json: Json<'a>) -> Self {
        json.remove("_id");
        Self { list, digest: Digest::of(json.canonical()), json }
    }

    pub fn description(&self) -> &str {
        self.json.get("description").and_then(Json::as_str).unwrap_or_default()
    }

    /// The provider states, each with its parameters if it has any.
    pub fn states(&self) -> Vec<(&str, Option<&Json<'a>>)> {
        let keys = ["providerStates", "providerState", "provider_state"];
        match keys.iter().find_map(|key| self.json.get(key)) {
            Some(Json::String(name)) => vec![(name, None)],
            Some(Json::Array(states)) => states
                .iter()
                .filter_map(|state| {
                    Some((state.get("name").unwrap_or(state).as_str()?, state.get("params")))
                })
                .collect(),
            _ => Vec::new(),
        }
    }

    /// What Pact libraries tell interactions apart by: the description and the provider states.
    pub(super) fn identity(&self) -> (&str, Vec<(&str, Option<String>)>) {
        let states = self.states().into_iter();
        (
            self.description(),
            states.map(|(name, params)| (name, params.map(Json::canonical))).collect(),
        )
    }

    pub(super) fn faults(&self, index: usize) -> Vec<Fault> {
        let place = || format!("{}[{index}]", self.list);
        if !self.json.is_object() {
            return vec![Fault::new(place(), "must be an object")];
        }
        let kind = self.json.get("type").and_then(Json::as_str);
        let is_message = self.list == "messages" || self.json.get("contents").is_some();
        if !kind.map_or(!is_message, |kind| kind == "Synchronous/HTTP") {
            return Vec::new();
        }
        ["request", "response"]
            .into_iter()
            .filter(|part| !self.json.get(part).is_some_and(Json::is_object))
            .map(|part| Fault::new(format!("{}.{part}", place()), "is missing, or not an object"))
            .collect()
    }

    pub(super) fn into_json(mut self) -> Json<'a> {
        if let Json::Object(members) = &mut self.json {
            members.insert(0, ("_id".into(), Json::String(self.digest.to_string().into())));
        }
        self.json
    }
}
