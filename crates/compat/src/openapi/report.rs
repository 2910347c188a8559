use serde::{Deserialize, Serialize};

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Passed,
    /// Only a run against the provider can tell.
    Unknown,
    Failed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The worst of the interactions'.
    pub outcome: Outcome,
    pub interactions: Vec<Checked>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checked {
    pub description: String,
    /// The operation that the request was matched with, as in `GET /pets/{id}`.
    pub operation: Option<String>,
    pub outcome: Outcome,
    /// Why it failed or is unknown.
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Problem {
    pub rule: Rule,
    /// Where in the interaction, as in `response.body.items[0].name`.
    pub place: String,
    pub message: String,
}

/// The stable ids of errors and warnings.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display, strum::EnumIter,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Rule {
    PathUnknown,
    MethodUnknown,
    ParameterMissing,
    ParameterInvalid,
    CredentialsMissing,
    ContentTypeUnknown,
    AcceptUnmet,
    RequestBodyMissing,
    RequestBodyInvalid,
    StatusUnknown,
    ResponseHeaderUnknown,
    ResponseHeaderInvalid,
    ResponseBodyUnknown,
    ResponseBodyInvalid,
    FieldUndeclared,

    NeedsLiveRun,
    PathInexact,
    Uncheckable,

    FieldOptional,
    FieldNullable,
    FieldFreeForm,
    ExpectationNarrower,
    BodyUnchecked,
    RequestPartUndeclared,
    TokenNotShown,
    StatusByDefault,
}

impl Rule {
    /// What becomes of an interaction that has this problem. A warning leaves it passed.
    pub fn outcome(self) -> Outcome {
        use Rule::*;
        match self {
            NeedsLiveRun | PathInexact | Uncheckable => Outcome::Unknown,
            FieldOptional
            | FieldNullable
            | FieldFreeForm
            | ExpectationNarrower
            | BodyUnchecked
            | RequestPartUndeclared
            | TokenNotShown
            | StatusByDefault => Outcome::Passed,
            _ => Outcome::Failed,
        }
    }

    pub(super) fn at(self, place: impl Into<String>, message: impl Into<String>) -> Problem {
        Problem { rule: self, place: place.into(), message: message.into() }
    }
}

impl Problem {
    pub(super) fn is_error(&self) -> bool {
        self.rule.outcome() != Outcome::Passed
    }
}

impl Report {
    pub(super) fn new(interactions: Vec<Checked>) -> Self {
        let outcome = interactions.iter().map(|each| each.outcome).max().unwrap_or(Outcome::Passed);
        Self { outcome, interactions }
    }
}

impl Checked {
    pub(super) fn new(
        description: &str,
        operation: Option<String>,
        problems: Vec<Problem>,
    ) -> Self {
        use itertools::Itertools;
        let (errors, warnings): (Vec<_>, _) =
            problems.into_iter().unique().partition(Problem::is_error);
        let outcome =
            errors.iter().map(|error| error.rule.outcome()).max().unwrap_or(Outcome::Passed);
        Self { description: description.to_owned(), operation, outcome, errors, warnings }
    }
}
