//! A parsed formula, or why there is none.

use std::{
    fmt,
    ops::Range,
    sync::{Arc, OnceLock},
};

use regex::Regex;
use serde_json::Value;

use super::{Operation, functions::Function};

/// Bytes of the formula's text.
pub type Span = Range<usize>;

#[derive(Debug)]
pub struct Parsed {
    pub expression: Expression,
    pub needs: Vec<(Span, Need)>,
}

/// Something from outside that a formula reads.
#[derive(Debug, PartialEq, Eq)]
pub enum Need {
    Response,
    Message,
    Probe,
    Previous,
    Clock,
    Reference { group: String, key: String },
}

#[derive(Debug)]
pub struct Expression {
    pub span: Span,
    pub kind: Kind,
}

#[derive(Debug)]
pub enum Kind {
    Literal(Arc<Value>),
    /// The variable of the quantifier at this depth.
    Variable(usize),
    Reference {
        group: String,
        key: String,
    },
    Status(u16),
    /// An operation on `this`, or on a probe.
    Observe(Operation, Option<Vec<Piece>>),
    /// A value, and the keys and indexes that lead into it.
    Path(Box<Expression>, Vec<Expression>),
    Previous(Box<Expression>),
    Has(Box<Expression>),
    RouteExists(Box<Expression>),
    Call(Function, Vec<Expression>),
    Compare(Comparison, Box<[Expression; 2]>),
    Matches(Box<Expression>, Box<Pattern>),
    Not(Box<Expression>),
    /// `||` is decided by the first `true`, and `&&` by the first `false`.
    Chain {
        decided_by: bool,
        terms: Vec<Expression>,
    },
    /// A guard and two branches. `a => b` is `if a then b else true`.
    If(Box<[Expression; 3]>),
    /// A list and a body. `exists` is decided by the first `true`, and `for` by the first `false`.
    Quantify {
        decided_by: bool,
        variable: Span,
        parts: Box<[Expression; 2]>,
    },
}

/// A part of a probe's address.
#[derive(Debug)]
pub enum Piece {
    Text(String),
    Value(Expression),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    AtMost,
    AtLeast,
    Less,
    Greater,
}

/// A regular expression. Its syntax is checked at load; compiling costs far more, and waits.
#[derive(Debug)]
pub struct Pattern {
    pub text: String,
    pub compiled: OnceLock<Result<Regex, regex::Error>>,
}

impl Expression {
    pub fn children(&self) -> Vec<&Self> {
        match &self.kind {
            Kind::Literal(_) | Kind::Variable(_) | Kind::Reference { .. } | Kind::Status(_) => {
                Vec::new()
            }
            Kind::Observe(_, probe) => (probe.iter().flatten())
                .filter_map(|piece| if let Piece::Value(it) = piece { Some(it) } else { None })
                .collect(),
            Kind::Path(root, keys) => [&**root].into_iter().chain(keys).collect(),
            Kind::Previous(one)
            | Kind::Has(one)
            | Kind::RouteExists(one)
            | Kind::Matches(one, _)
            | Kind::Not(one) => vec![one],
            Kind::Call(_, terms) | Kind::Chain { terms, .. } => terms.iter().collect(),
            Kind::Compare(_, parts) | Kind::Quantify { parts, .. } => parts.iter().collect(),
            Kind::If(parts) => parts.iter().collect(),
        }
    }
}

/// What is wrong with a formula. It is shown with the faulty line and a caret under the place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError(String);

/// How many characters are shown on each side of the place.
const CONTEXT: usize = 80;

impl SyntaxError {
    pub(super) fn new(text: &str, span: Span, cause: impl fmt::Display) -> Self {
        let before = text[..span.start].rsplit('\n').next().unwrap_or_default();
        let cut = before.char_indices().nth_back(CONTEXT).map_or(0, |(index, _)| index);
        let before = before[cut..].replace('\t', " ");
        let after = text[span.start..].chars().take_while(|c| *c != '\n').take(CONTEXT);
        let after = String::from_iter(after);
        let indent = " ".repeat(before.chars().count());
        let carets = "^".repeat(text[span].chars().count().min(after.chars().count()).max(1));
        Self(format!("{cause}\n    {before}{after}\n    {indent}{carets}"))
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
