//! The interactions, messages, scenarios, sequences and protocols of a contract. A key that is not
//! known here is shown under its own name, so that no expectation is hidden.

use contract_model::{json::Json, name::display_name};
use itertools::Itertools;

use super::json::{items, members, plain, pretty, unwrapped};

const LISTS: [(&str, &str); 5] = [
    ("interactions", "HTTP"),
    ("messages", "Message"),
    ("scenarios", "Scenario"),
    ("sequences", "Sequence"),
    ("protocols", "Protocol"),
];
const TITLES: [&str; 2] = ["description", "name"];
const STATES: [&str; 4] = ["providerStates", "providerState", "provider_state", "states"];
const UNSHOWN: [&str; 7] =
    ["_id", "key", "type", "interactionMarkup", "preconditions", "steps", "phases"];
const FOLDED: [&str; 5] =
    ["matchingRules", "generators", "comments", "pluginConfiguration", "variants"];

/// A case as it is written.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub kind: &'static str,
    pub json: &'a Json<'a>,
}

pub fn sources<'a>(contract: &'a Json<'a>) -> Vec<Source<'a>> {
    let all = LISTS.into_iter().flat_map(|(list, kind)| {
        items(contract.get(list)).iter().map(move |json| {
            let named = json.get("type").and_then(Json::as_str).unwrap_or_default();
            let is_message = named.ends_with("Messages") || json.get("contents").is_some();
            Source { kind: if is_message { "Message" } else { kind }, json }
        })
    });
    all.collect()
}

impl Source<'_> {
    pub fn title(&self) -> String {
        first(self.json, &TITLES).map(plain).unwrap_or_default()
    }

    pub fn states(&self) -> Vec<String> {
        let said = |state: &Json| {
            let name = plain(state.get("name").unwrap_or(state));
            let params = state.get("params").filter(|it| members(it).next().is_some());
            params.map_or(name.clone(), |params| format!("{name} {}", plain(params)))
        };
        let states = items(first(self.json, &STATES)).iter();
        states.filter(|it| **it != Json::Literal("null")).map(said).collect()
    }
}

fn first<'a>(json: &'a Json<'a>, keys: &[&str]) -> Option<&'a Json<'a>> {
    keys.iter().find_map(|key| json.get(key))
}

pub struct Case {
    pub kind: &'static str,
    pub title: String,
    pub states: Vec<String>,
    /// `GET /orders → 200`.
    pub gist: String,
    /// The case itself, and then its steps.
    pub steps: Vec<Step>,
}

pub struct Step {
    pub name: String,
    /// Requests and responses, side by side.
    pub parts: Vec<Part>,
    pub entries: Vec<Entry>,
}

pub struct Part {
    pub heading: &'static str,
    pub line: String,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub label: String,
    pub text: String,
    pub is_folded: bool,
}

impl Case {
    pub fn of(source: Source) -> Self {
        let own = Step::of(String::new(), source.json);
        let listed = steps(source.json);
        let gist = match listed.len() {
            0 => own.parts.iter().map(|part| &part.line).filter(|it| !it.is_empty()).join(" → "),
            steps => contract_model::text::count(steps, "step"),
        };
        let steps = [own].into_iter().chain(listed).collect();
        Self { kind: source.kind, title: source.title(), states: source.states(), gist, steps }
    }
}

/// A sequence may have preconditions before its steps, and phases after them.
fn steps(case: &Json) -> Vec<Step> {
    let phases = items(case.get("phases")).iter().map(|phase| {
        let name = first(phase, &TITLES).map(plain).unwrap_or_default();
        (format!("{name}, step"), phase.get("steps"))
    });
    let own = [("Precondition", "preconditions"), ("Step", "steps")];
    let own = own.map(|(word, key)| (word.to_owned(), case.get(key)));
    let mut all = Vec::new();
    for (word, list) in own.into_iter().chain(phases) {
        for (number, step) in (1..).zip(items(list)) {
            let name = first(step, &TITLES).map(|name| format!(": {}", plain(name)));
            all.push(Step::of(format!("{word} {number}{}", name.unwrap_or_default()), step));
        }
    }
    all
}

impl Step {
    fn of(name: String, json: &Json) -> Self {
        let requests = items(json.get("request")).iter().map(|it| Part::of("Request", it));
        let responses = items(json.get("response")).iter().map(|it| Part::of("Response", it));
        let told = [&TITLES[..], &STATES, &UNSHOWN, &["request", "response"]].concat();
        Self { name, parts: requests.chain(responses).collect(), entries: entries(json, &told) }
    }
}

impl Part {
    fn of(heading: &'static str, json: &Json) -> Self {
        let keys = ["method", "path", "status"];
        let words = keys.iter().filter_map(|key| json.get(key));
        let line = words.map(|it| items(Some(it)).iter().map(plain).join(" or ")).join(" ");
        Self { heading, line, entries: entries(json, &keys) }
    }
}

fn entries(json: &Json, told: &[&str]) -> Vec<Entry> {
    let is_said = |key: &str, value: &Json| {
        !told.contains(&key) && (key, value) != ("pending", &Json::Literal("false"))
    };
    let all = members(json).filter(|(key, value)| is_said(key, value)).map(|(key, value)| Entry {
        label: display_name(key),
        is_folded: FOLDED.contains(&key),
        text: match (key, value) {
            ("headers" | "query" | "params" | "form" | "capture", Json::Object(_)) => {
                let values = |value| items(Some(value)).iter().map(plain).join(", ");
                members(value).map(|(name, value)| format!("{name}: {}", values(value))).join("\n")
            }
            ("requires" | "ensures" | "expect", Json::Array(all)) => {
                all.iter().map(plain).join("\n")
            }
            _ => match unwrapped(value) {
                text @ Json::String(_) => plain(text),
                other => pretty(other),
            },
        },
    });
    all.sorted_by_key(|entry| (entry.is_folded, entry.text.starts_with(['{', '[']))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sequence_is_told_step_by_step() {
        let text = r#"{"sequences": [{"name": "a job", "preconditions": [{"open": "/events"}],
            "phases": [{"name": "Work", "steps": [{"name": "start", "send": 1}, {"receive": "done"}]}]}]}"#;
        let json = Json::parse(text).unwrap();
        let case = Case::of(sources(&json)[0]);
        let told = case.steps[1..].iter().map(|it| format!("{} {}", it.name, it.entries[0].label));
        assert_eq!(
            told.collect_vec(),
            ["Precondition 1 Open", "Work, step 1: start Send", "Work, step 2 Receive"]
        );
        assert_eq!((case.kind, case.gist.as_str()), ("Sequence", "3 steps"));
    }
}
