use std::borrow::Cow;

use jiter::{Jiter, JiterError, Peek};

use super::Json;
use crate::Fault;

/// How deep a document may nest. Verifiers built on serde_json read no more than 128 levels.
pub const MAX_DEPTH: usize = 120;

/// A fault for text that serde_json could not read.
pub fn syntax_fault(error: &serde_json::Error) -> Fault {
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    Fault::new(place(error.line(), error.column()), format!("this is not valid JSON: {cause}"))
}

fn place(line: usize, column: usize) -> String {
    format!("line {line}, column {column}")
}

impl<'a> Json<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Fault> {
        let mut reader = Reader { text, tokens: Jiter::new(text.as_bytes()) };
        reader.document().map_err(|stop| {
            let (index, cause) = match stop {
                Stop::Syntax(error) => {
                    (error.index, format!("this is not valid JSON: {}", error.error_type))
                }
                Stop::TooDeep => (
                    reader.tokens.current_index(),
                    format!("this is nested more than {MAX_DEPTH} levels deep"),
                ),
            };
            let position = reader.tokens.error_position(index);
            Fault::new(place(position.line, position.column), cause)
        })
    }
}

enum Stop {
    Syntax(JiterError),
    TooDeep,
}

impl From<JiterError> for Stop {
    fn from(error: JiterError) -> Self {
        Self::Syntax(error)
    }
}

struct Reader<'a> {
    text: &'a str,
    tokens: Jiter<'a>,
}

impl<'a> Reader<'a> {
    fn document(&mut self) -> Result<Json<'a>, Stop> {
        let first = self.tokens.peek()?;
        let json = self.value(first, 0)?;
        self.tokens.finish()?;
        Ok(json)
    }

    fn value(&mut self, first: Peek, depth: usize) -> Result<Json<'a>, Stop> {
        let text = self.text;
        match first {
            Peek::Array | Peek::Object if depth == MAX_DEPTH => Err(Stop::TooDeep),
            Peek::String => Ok(Json::String(borrowed(text, self.tokens.known_str()?))),
            Peek::Array => {
                let mut items = Vec::new();
                let mut next = self.tokens.known_array()?;
                while let Some(first) = next {
                    items.push(self.value(first, depth + 1)?);
                    next = self.tokens.array_step()?;
                }
                Ok(Json::Array(items))
            }
            Peek::Object => {
                let mut members = Vec::new();
                let mut next = self.tokens.known_object()?.map(|key| borrowed(text, key));
                while let Some(key) = next {
                    let first = self.tokens.peek()?;
                    members.push((key, self.value(first, depth + 1)?));
                    next = self.tokens.next_key()?.map(|key| borrowed(text, key));
                }
                Ok(Json::Object(members))
            }
            _ => {
                let start = self.tokens.current_index();
                self.tokens.known_skip(first)?;
                Ok(Json::Literal(&text[start..self.tokens.current_index()]))
            }
        }
    }
}

/// Strings without escapes are slices of the text, and need no copy.
fn borrowed<'a>(text: &'a str, part: &str) -> Cow<'a, str> {
    let start = part.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
    let slice = text.get(start..).and_then(|rest| rest.get(..part.len()));
    slice.map_or_else(|| Cow::Owned(part.to_owned()), Cow::Borrowed)
}
