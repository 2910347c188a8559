//! What a verifier reported, case by case.

use contract_model::json::Json;
use itertools::Itertools;

use super::{
    cases::{self, Source},
    json::{at, items, members, plain, pretty, unwrapped},
};

const MOST_MISMATCHES: usize = 50;

#[derive(Default)]
pub struct Report {
    pub verifier: String,
    /// Why a static comparison could not decide.
    pub note: Option<String>,
    pub build_url: Option<String>,
    pub failures: Vec<Failure>,
    pub passes: Vec<String>,
    pub skipped: Vec<String>,
    pub text: String,
}

pub struct Failure {
    pub name: String,
    pub mismatches: Vec<Mismatch>,
    pub untold: usize,
}

pub struct Mismatch {
    /// `body`, `header`, `status`.
    pub attribute: String,
    pub path: String,
    pub description: String,
    pub expected: Option<String>,
    pub actual: Option<String>,
}

impl Report {
    pub fn of(report: &Json, contract: &Json) -> Self {
        let verifier =
            ["implementation", "version"].map(|key| at(report, &format!("verifiedBy.{key}")));
        let mut read = Self {
            verifier: verifier.into_iter().flatten().map(plain).join(" "),
            build_url: text(report, &["buildUrl"]),
            note: text(report, &["note"]),
            skipped: items(report.get("skipped")).iter().map(plain).collect(),
            text: pretty(report),
            ..Self::default()
        };
        let sources = cases::sources(contract);
        let by_id =
            sources.iter().filter_map(|it| Some((it.json.get("_id")?.as_str()?.to_owned(), it)));
        let known: std::collections::HashMap<_, _> =
            sources.iter().map(|it| (it.title(), it)).chain(by_id).collect();
        // The Ruby verifier wraps its list, and has words of its own.
        for test in items(at(report, "testResults.tests").or(report.get("testResults"))) {
            let name = text(test, &["interactionDescription", "testDescription"]);
            let keys = [text(test, &["interactionId"]), name.clone()];
            let source = keys.iter().flatten().find_map(|key| known.get(key)).copied();
            let name = name.or(source.map(Source::title)).unwrap_or("An interaction".to_owned());
            match text(test, &["success", "status"]).as_deref() {
                Some("false" | "failed") => read.failures.push(Failure::of(name, test, source)),
                Some("true" | "passed") => read.passes.push(name),
                _ => {}
            }
        }
        read
    }
}

impl Failure {
    fn of(name: String, test: &Json, source: Option<&Source>) -> Self {
        let lists = ["mismatches", "exceptions", "exception"].map(|key| items(test.get(key)));
        let all = lists.into_iter().flatten().filter(|it| it.is_object());
        let untold = all.clone().count().saturating_sub(MOST_MISMATCHES);
        let mismatches = all.take(MOST_MISMATCHES).map(|it| {
            let [attribute, path] =
                ["attribute", "identifier"].map(|key| text(it, &[key]).unwrap_or_default());
            let given = |key| it.get(key).map(plain);
            Mismatch {
                description: text(it, &["description", "message"]).unwrap_or_default(),
                expected: given("expected").or_else(|| promised(source?.json, &attribute, &path)),
                actual: given("actual"),
                attribute,
                path,
            }
        });
        Self { name, mismatches: mismatches.collect(), untold }
    }
}

/// The official verifiers give only the place, so the value is looked up in the contract.
fn promised(case: &Json, attribute: &str, path: &str) -> Option<String> {
    let response = case.get("response").unwrap_or(case);
    let found = match attribute {
        "status" => response.get("status"),
        "header" => {
            let mut headers = members(response.get("headers")?);
            headers.find(|(name, _)| name.eq_ignore_ascii_case(path)).map(|(_, value)| value)
        }
        "body" => at(unwrapped(response.get("body").or(response.get("contents"))?), path),
        _ => None,
    };
    found.map(pretty)
}

fn text(json: &Json, keys: &[&str]) -> Option<String> {
    let given =
        keys.iter().filter_map(|key| json.get(key)).filter(|it| **it != Json::Literal("null"));
    given.map(plain).find(|text| !text.is_empty())
}
