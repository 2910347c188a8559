//! The parser's state, and its smallest steps.

use std::fmt::Display;

use super::syntax::{Expression, Kind, Need, Span, SyntaxError};

pub type Result<T = Expression> = std::result::Result<T, SyntaxError>;

/// How deep a formula may nest.
const MAX_DEPTH: usize = 64;

/// What people write from habit, and what it is called here.
const HABITS: [(&str, &str); 9] = [
    ("=", "=="),
    ("===", "=="),
    ("<>", "!="),
    ("=~", "matches"),
    ("->", "=>"),
    ("&", "&&"),
    ("and", "&&"),
    ("|", "||"),
    ("or", "||"),
];

#[derive(Default)]
pub struct Parser<'a> {
    pub text: &'a str,
    /// The end of what has been read.
    pub at: usize,
    pub needs: Vec<(Span, Need)>,
    /// The quantifiers' variables, each with whether it is known only after the request.
    pub variables: Vec<(&'a str, bool)>,
    /// How many values have been met that are known only after the request.
    pub late_values: usize,
    pub in_previous: bool,
    pub depth: usize,
}

pub fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

impl<'a> Parser<'a> {
    /// What is left, from the next token on.
    pub fn rest(&self) -> &'a str {
        self.text[self.at..].trim_start()
    }

    /// Where the next token starts.
    pub fn next(&self) -> usize {
        self.text.len() - self.rest().len()
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let Some(after) = self.rest().strip_prefix(token) else { return false };
        let is_whole = !(token.ends_with(is_word) && after.starts_with(is_word));
        if is_whole {
            self.at = self.text.len() - after.len();
        }
        is_whole
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected(format_args!("`{token}`"))) }
    }

    /// Reads on without skipping white space.
    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = &self.text[self.at..];
        let length = rest.find(|c| !wanted(c)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    pub fn word(&mut self) -> &'a str {
        self.at = self.next();
        self.take_while(is_word)
    }

    pub fn finish(&self, start: usize, kind: Kind) -> Expression {
        Expression { span: start..self.at, kind }
    }

    pub fn nested(&mut self, read: impl FnOnce(&mut Self) -> Result) -> Result {
        if self.depth == MAX_DEPTH {
            let cause = format!("this is nested more than {MAX_DEPTH} levels deep");
            return Err(self.error(self.next()..self.next(), cause));
        }
        self.depth += 1;
        let expression = read(self);
        self.depth -= 1;
        expression
    }

    pub fn error(&self, span: Span, cause: impl Display) -> SyntaxError {
        SyntaxError::new(self.text, span, cause)
    }

    pub fn unexpected(&self, wanted: impl Display) -> SyntaxError {
        let rest = self.rest();
        let is_operator = |c: char| "=<>&|~-+*/%".contains(c);
        let length = match rest.chars().next() {
            Some(first) if is_word(first) => rest.find(|c| !is_word(c)),
            Some(first) if is_operator(first) => rest.find(|c| !is_operator(c)),
            first => first.map(char::len_utf8),
        };
        let found = &rest[..length.unwrap_or(rest.len())];
        let cause = match HABITS.iter().find(|(habit, _)| habit.eq_ignore_ascii_case(found)) {
            Some((_, meant)) => format!("`{found}` is not an operator; did you mean `{meant}`?"),
            None if found.is_empty() => format!("expected {wanted}, but the formula ends"),
            None => format!("expected {wanted}, not `{found}`"),
        };
        self.error(self.next()..self.next() + found.len(), cause)
    }
}
