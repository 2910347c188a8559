//! The formula language, which `docs/formulas.md` describes: parsing, and evaluation against a
//! [`World`] that does the I/O.

mod address;
mod cursor;
mod evaluate;
mod functions;
mod parse;
mod read;
mod rehearse;
mod syntax;
mod terms;
#[cfg(test)]
mod tests;
mod world;

use std::{borrow::Cow, sync::Arc};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

pub use self::{
    address::Address,
    syntax::SyntaxError,
    world::{Evaluation, Guard, Operation, Phase, World},
};
use self::{
    evaluate::{Evaluator, Time},
    syntax::{Kind, Need, Parsed, Piece},
};
use crate::fixture::Known;

/// A formula, parsed once. One that does not parse is kept too, so that [`Self::check`] can
/// report it beside a file's other faults; evaluating it is an error.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
pub struct Formula(Arc<(String, Result<Parsed, SyntaxError>)>);

/// When a formula is read, which decides what it can know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// Before anything is sent, as a variant's condition is.
    Planning,
    BeforeRequest,
    AfterResponse,
    /// When a message of a sequence has come.
    OnMessage,
}

impl Formula {
    pub fn text(&self) -> &str {
        &self.0.0
    }

    /// Finds a syntax error, or a use of what cannot be known at that moment.
    pub fn check(&self, moment: Moment, known: &Known) -> Result<(), SyntaxError> {
        let parsed = self.0.1.as_ref().map_err(Clone::clone)?;
        for (span, need) in &parsed.needs {
            let cause = match need {
                Need::Reference { group, key } => known.check(group, key).err(),
                Need::Message if moment != Moment::OnMessage => {
                    Some("there is a message only in `receive` and `silence` steps".to_owned())
                }
                Need::Response | Need::Previous if moment == Moment::OnMessage => {
                    Some("this step sends no request; its event is `message`".to_owned())
                }
                Need::Response if moment != Moment::AfterResponse => {
                    Some("there is no response yet when this is read".to_owned())
                }
                Need::Previous if moment != Moment::AfterResponse => {
                    Some("this is read before the request already; leave `previous` out".to_owned())
                }
                Need::Probe if moment == Moment::Planning => {
                    Some("a variant's condition cannot send a probe; use `requires`".to_owned())
                }
                _ => None,
            };
            if let Some(cause) = cause {
                return Err(SyntaxError::new(self.text(), span.clone(), cause));
            }
        }
        Ok(())
    }

    /// Whether other traffic could change the outcome.
    pub fn measures_time(&self) -> bool {
        self.0.1.iter().flat_map(|parsed| &parsed.needs).any(|(_, need)| *need == Need::Clock)
    }

    /// The paths that it may probe, with `{}` for each value. Links are not known beforehand.
    pub fn probed_paths(&self) -> Vec<String> {
        let mut unvisited = Vec::from_iter(self.0.1.iter().map(|parsed| &parsed.expression));
        let mut paths = Vec::new();
        while let Some(expression) = unvisited.pop() {
            unvisited.extend(expression.children());
            if let Kind::Observe(_, Some(pieces)) = &expression.kind {
                let text =
                    pieces.iter().map(|it| if let Piece::Text(text) = it { text } else { "{}" });
                paths.extend(Some(String::from_iter(text)).filter(|path| path.starts_with('/')));
            }
        }
        paths
    }

    /// Sends the probes that `previous(...)` will need. Call it before the request.
    pub fn rehearse(&self, world: &mut dyn World) {
        if let Ok(parsed) = &self.0.1
            && parsed.needs.iter().any(|(_, need)| *need == Need::Previous)
        {
            Evaluator::new(self.text(), world, Time::Rehearsal).rehearse(&parsed.expression);
        }
    }

    /// Reads the formula as a condition.
    pub fn holds(&self, phase: Phase, world: &mut dyn World) -> Evaluation<bool> {
        self.evaluate(phase, world, |evaluator, root| evaluator.truth(root))
    }

    /// Reads the formula as a value to keep.
    pub fn value(&self, world: &mut dyn World) -> Evaluation<Value> {
        self.evaluate(Phase::After, world, |evaluator, root| {
            evaluator.value(root).map(Arc::unwrap_or_clone)
        })
    }

    fn evaluate<'a, T>(
        &'a self,
        phase: Phase,
        world: &'a mut dyn World,
        read: impl FnOnce(&mut Evaluator<'a>, &'a syntax::Expression) -> evaluate::Result<T>,
    ) -> Evaluation<T> {
        let mut evaluator = Evaluator::new(self.text(), world, Time::Real(phase));
        let result = match &self.0.1 {
            Ok(parsed) => read(&mut evaluator, &parsed.expression).map_err(|stop| stop.cause()),
            Err(error) => Err(error.to_string()),
        };
        evaluator.conclude(result)
    }
}

impl From<String> for Formula {
    fn from(text: String) -> Self {
        let text = text.trim().replace("\r\n", "\n");
        let parsed = parse::parse(&text);
        Self(Arc::new((text, parsed)))
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.text() == other.text()
    }
}

impl Serialize for Formula {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.text())
    }
}

impl JsonSchema for Formula {
    fn schema_name() -> Cow<'static, str> {
        "Formula".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "string", "examples": ["response_body(this).id > 0"]})
    }
}
