use std::rc::Rc;

use serde_json::Value;

use super::algebra::Remainder;
use crate::shape::Shape;

/// A place at which containment was not proved.
#[derive(Clone)]
pub struct Gap<'a> {
    /// The way there, innermost first, with the writer's shape at each step.
    pub way: Vec<(Rc<Shape<'a>>, Step)>,
    pub writer: Rc<Shape<'a>>,
    /// The reader's keyword, or `false`.
    pub keyword: &'a str,
    /// A schema with only what the reader demands there.
    pub demand: Rc<Value>,
    pub remainder: Rc<Remainder>,
}

#[derive(Clone)]
pub enum Step {
    Member(String),
    /// The name of any member.
    Name,
    /// A member that neither side names, and the pattern that its name must match.
    Undeclared(Option<String>),
    Item(usize),
}

pub type Gaps<'a> = Vec<Gap<'a>>;

impl<'a> Gap<'a> {
    pub const LIMIT: &'static str = "limit";

    pub fn new(writer: &Shape<'a>, keyword: &'a str, demand: Value, remainder: Remainder) -> Self {
        let (writer, demand, remainder) = (writer.clone().into(), demand.into(), remainder.into());
        Self { way: Vec::new(), writer, keyword, demand, remainder }
    }

    /// Where the walk ran into one of its limits.
    pub fn at_limit(writer: &Shape<'a>) -> Self {
        Self::new(writer, Self::LIMIT, true.into(), Remainder::Unknown)
    }
}
