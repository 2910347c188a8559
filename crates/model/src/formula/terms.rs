//! The values of the grammar: literals, operations, probes, functions and paths into them.

use std::sync::Arc;

use serde_json::Value;

use super::{
    Operation,
    cursor::{Parser, Result, is_word},
    functions::Function,
    syntax::{Expression, Kind, Need, Piece},
};
use crate::{
    fixture::{leading_reference, parse_document},
    text::{count, did_you_mean},
};

const KEYWORDS: [&str; 10] = [
    "true",
    "false",
    "null",
    "status",
    "message",
    "previous",
    "has",
    "route_exists",
    "exists",
    "for",
];

fn literal(value: impl Into<Value>) -> Kind {
    Kind::Literal(Arc::new(value.into()))
}

impl Parser<'_> {
    pub fn term(&mut self) -> Result {
        let start = self.next();
        let root = self.root()?;
        let mut keys = Vec::new();
        loop {
            if self.text[self.at..].starts_with('.') {
                self.at += 1;
                let name = self.take_while(|c| is_word(c) || "-@$".contains(c));
                if name.is_empty() {
                    return Err(self.unexpected("a name after the dot"));
                }
                keys.push(self.finish(self.at - name.len(), literal(name)));
            } else if self.text[self.at..].starts_with('[') {
                self.at += 1;
                let key = self.formula()?;
                self.expect("]")?;
                keys.push(self.finish(key.span.start, key.kind));
            } else if keys.is_empty() {
                return Ok(root);
            } else {
                keys.shrink_to_fit();
                return Ok(self.finish(start, Kind::Path(Box::new(root), keys)));
            }
        }
    }

    fn root(&mut self) -> Result {
        let start = self.next();
        let kind = match self.rest().chars().next() {
            Some('(') => self.parenthesized()?.kind,
            Some('\'') => self.raw_string()?,
            Some('"' | '[' | '{' | '-' | '0'..='9') => self.json()?,
            Some('$') => self.reference()?,
            Some(first) if is_word(first) => self.named()?,
            _ => return Err(self.unexpected("a value")),
        };
        Ok(self.finish(start, kind))
    }

    fn parenthesized(&mut self) -> Result {
        self.expect("(")?;
        let inner = self.formula()?;
        self.expect(")")?;
        Ok(inner)
    }

    fn raw_string(&mut self) -> Result<Kind> {
        self.expect("'")?;
        let text = self.take_while(|c| c != '\'');
        self.expect("'")?;
        Ok(literal(text))
    }

    fn json(&mut self) -> Result<Kind> {
        let (start, mut rest) = (self.next(), self.rest());
        if !rest.starts_with(['"', '[', '{']) {
            let is_numeric = |c: char| c.is_ascii_digit() || "+-.eE".contains(c);
            rest = &rest[..rest.find(|c| !is_numeric(c)).unwrap_or(rest.len())];
        }
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
        let value = values.next().expect("the text is not blank").map_err(|error| {
            let error = error.to_string();
            let cause = match error.split(" at line ").next().unwrap_or_default() {
                "invalid escape" => "a backslash is doubled here; or else use 'single quotes'",
                cause => cause,
            };
            self.error(start..start + 1, format!("this is not a JSON value: {cause}"))
        })?;
        self.at = start + values.byte_offset();
        if (value.is_f64() || value.is_array() || value.is_object())
            && let Err(faults) = parse_document(&format!("[{}]", &self.text[start..self.at]))
        {
            return Err(self.error(start..self.at, &faults[0].cause));
        }
        Ok(literal(value))
    }

    fn reference(&mut self) -> Result<Kind> {
        let start = self.next();
        let Some((group, key, length)) = leading_reference(self.rest()) else {
            return Err(self.unexpected("a reference such as `$step.key`"));
        };
        self.at = start + length;
        let (group, key) = (group.to_owned(), key.to_owned());
        let need = Need::Reference { group: group.clone(), key: key.clone() };
        self.needs.push((start..self.at, need));
        Ok(Kind::Reference { group, key })
    }

    fn named(&mut self) -> Result<Kind> {
        let start = self.next();
        let name = self.word();
        if let Some(depth) = self.variables.iter().rposition(|(known, _)| *known == name) {
            if self.variables[depth].1 {
                self.known_late(start)?;
            }
            return Ok(Kind::Variable(depth));
        }
        if let Some((_, operation)) = Operation::NAMES.iter().find(|(known, _)| *known == name) {
            return self.operation(start, *operation);
        }
        if let Some((_, function)) = Function::NAMES.iter().find(|(known, _)| *known == name) {
            return self.call(start, *function);
        }
        match name {
            "true" | "false" => Ok(literal(name == "true")),
            "null" => Ok(literal(())),
            "status" => self.status(start),
            // The verifier presents a message as the body of a response to its handshake.
            "message" => {
                self.needs.push((start..self.at, Need::Message));
                Ok(Kind::Observe(Operation::ResponseBody, None))
            }
            "has" => match self.parenthesized()? {
                path @ Expression {
                    kind: Kind::Path(..) | Kind::Observe(..) | Kind::Reference { .. },
                    ..
                } => Ok(Kind::Has(Box::new(path))),
                other => Err(self.error(other.span, "`has` takes a path, such as `item.id`")),
            },
            "route_exists" => {
                let link = self.parenthesized()?;
                self.sends_probe(start);
                Ok(Kind::RouteExists(Box::new(link)))
            }
            "previous" => {
                self.needs.push((start..self.at, Need::Previous));
                let outer = std::mem::replace(&mut self.in_previous, true);
                let inner = self.parenthesized()?;
                self.in_previous = outer;
                Ok(Kind::Previous(Box::new(inner)))
            }
            _ => {
                let known = (self.variables.iter().map(|(name, _)| *name))
                    .chain(Operation::NAMES.map(|(name, _)| name))
                    .chain(Function::NAMES.map(|(name, _)| name))
                    .chain(KEYWORDS);
                let hint = match did_you_mean(name, known) {
                    hint if hint.is_empty() => "; if it is text, put it in quotes".to_owned(),
                    hint => hint,
                };
                Err(self.error(start..self.at, format!("`{name}` is unknown{hint}")))
            }
        }
    }

    fn status(&mut self, start: usize) -> Result<Kind> {
        let code = self.eat(":").then(|| self.word().parse().ok()).flatten();
        let Some(code @ 100..600) = code else {
            return Err(self.error(start..self.at, "a status is written as `status:200`"));
        };
        self.needs.push((start..self.at, Need::Response));
        self.known_late(start)?;
        Ok(Kind::Status(code))
    }

    fn call(&mut self, start: usize, function: Function) -> Result<Kind> {
        self.expect("(")?;
        let mut arguments = vec![self.formula()?];
        while self.eat(",") {
            arguments.push(self.formula()?);
        }
        self.expect(")")?;
        if arguments.len() != function.arity() {
            let cause = format!("this takes {}", count(function.arity(), "argument"));
            return Err(self.error(start..self.at, cause));
        }
        Ok(Kind::Call(function, arguments))
    }

    fn operation(&mut self, start: usize, operation: Operation) -> Result<Kind> {
        let reads_request = self.text[start..].starts_with("request_");
        if !self.eat("(") {
            return Err(self.unexpected("`(this)`"));
        }
        let probe = if self.eat("this") {
            None
        } else if self.eat("GET") {
            Some(self.probe()?)
        } else {
            return Err(self.unexpected("`this`, or a probe, which is always `GET /path`"));
        };
        self.expect(")")?;
        if probe.is_some() {
            self.sends_probe(start);
        } else if !reads_request {
            self.needs.push((start..self.at, Need::Response));
            self.known_late(start)?;
        }
        if operation == Operation::ResponseTime {
            self.needs.push((start..self.at, Need::Clock));
        }
        Ok(Kind::Observe(operation, probe))
    }

    fn probe(&mut self) -> Result<Vec<Piece>> {
        if !self.rest().starts_with(['/', '{', '$']) || self.rest().starts_with("//") {
            return Err(
                self.unexpected("a path that starts with `/`, as probes stay on the provider")
            );
        }
        self.at = self.next();
        let mut pieces = Vec::new();
        loop {
            let (start, rest) = (self.at, &self.text[self.at..]);
            if rest.starts_with('{') {
                self.at += 1;
                pieces.push(Piece::Value(self.formula()?));
                self.expect("}")?;
            } else if leading_reference(rest).is_some() {
                let kind = self.reference()?;
                pieces.push(Piece::Value(self.finish(start, kind)));
            } else {
                self.at += usize::from(rest.starts_with('$'));
                self.take_while(|c| !c.is_whitespace() && !"{$)".contains(c));
                if self.at == start {
                    pieces.shrink_to_fit();
                    return Ok(pieces);
                }
                pieces.push(Piece::Text(self.text[start..self.at].to_owned()));
            }
        }
    }

    fn sends_probe(&mut self, start: usize) {
        self.needs.push((start..self.at, Need::Probe));
        self.late_values += usize::from(!self.in_previous);
    }

    fn known_late(&mut self, start: usize) -> Result<()> {
        self.late_values += 1;
        if self.in_previous {
            let cause = "`previous` is read before the request, when this is not known yet";
            return Err(self.error(start..self.at, cause));
        }
        Ok(())
    }
}
