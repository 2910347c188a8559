//! The logical layer of the grammar, from the loosest binding to the tightest.

use std::sync::{Arc, OnceLock};

use serde_json::Value;

use super::{
    cursor::{Parser, Result},
    syntax::{Comparison, Expression, Kind, Parsed, Pattern},
};

const COMPARISONS: [(&str, Comparison); 6] = [
    ("==", Comparison::Equal),
    ("!=", Comparison::Unequal),
    ("<=", Comparison::AtMost),
    (">=", Comparison::AtLeast),
    ("<", Comparison::Less),
    (">", Comparison::Greater),
];

pub fn parse(text: &str) -> Result<Parsed> {
    let mut parser = Parser { text, ..Parser::default() };
    let expression = parser.formula()?;
    if !parser.rest().is_empty() {
        return Err(parser.unexpected("an operator or the end of the formula"));
    }
    // Loading many formulas is mostly the cost of fresh memory.
    parser.needs.shrink_to_fit();
    Ok(Parsed { expression, needs: parser.needs })
}

impl Parser<'_> {
    pub fn formula(&mut self) -> Result {
        self.nested(|this| {
            let start = this.next();
            let guard = this.chain("||", |this| this.chain("&&", Self::clause))?;
            if !this.eat("=>") {
                return Ok(guard);
            }
            let consequence = this.formula()?;
            let otherwise = this.finish(this.at, Kind::Literal(Arc::new(Value::Bool(true))));
            Ok(this.finish(start, Kind::If(Box::new([guard, consequence, otherwise]))))
        })
    }

    fn chain(&mut self, operator: &str, term: fn(&mut Self) -> Result) -> Result {
        let start = self.next();
        let first = term(self)?;
        if !self.rest().starts_with(operator) {
            return Ok(first);
        }
        let mut terms = Vec::with_capacity(2);
        terms.push(first);
        while self.eat(operator) {
            terms.push(term(self)?);
        }
        Ok(self.finish(start, Kind::Chain { decided_by: operator == "||", terms }))
    }

    fn clause(&mut self) -> Result {
        let start = self.next();
        let kind = if self.eat("!") {
            Kind::Not(Box::new(self.nested(Self::clause)?))
        } else if self.eat("if") {
            self.conditional()?
        } else if self.eat("for") {
            self.quantifier(false)?
        } else if self.eat("exists") {
            self.quantifier(true)?
        } else {
            return self.comparison();
        };
        Ok(self.finish(start, kind))
    }

    fn conditional(&mut self) -> Result<Kind> {
        let guard = self.formula()?;
        self.expect("then")?;
        let consequence = self.formula()?;
        if !self.eat("else") {
            return Err(self.unexpected("`else` (write `else true` if nothing else must hold)"));
        }
        Ok(Kind::If(Box::new([guard, consequence, self.formula()?])))
    }

    fn quantifier(&mut self, decided_by: bool) -> Result<Kind> {
        if !self.rest().starts_with(char::is_alphabetic) {
            return Err(self.unexpected("a name for each item"));
        }
        let name = self.word();
        let variable = self.at - name.len()..self.at;
        self.expect("in")?;
        let late_values = self.late_values;
        let list = self.term()?;
        self.expect(":-")?;
        self.variables.push((name, self.late_values > late_values));
        let body = self.formula()?;
        self.variables.pop();
        Ok(Kind::Quantify { decided_by, variable, parts: Box::new([list, body]) })
    }

    fn comparison(&mut self) -> Result {
        let start = self.next();
        let left = self.term()?;
        if self.rest().starts_with("===") || self.rest().starts_with("<>") {
            return Err(self.unexpected("a comparison"));
        }
        let kind = if self.eat("matches") {
            let pattern = self.term()?;
            Kind::Matches(Box::new(left), Box::new(self.pattern(pattern)?))
        } else if let Some((_, comparison)) = COMPARISONS.iter().find(|(sign, _)| self.eat(sign)) {
            Kind::Compare(*comparison, Box::new([left, self.term()?]))
        } else {
            return Ok(left);
        };
        Ok(self.finish(start, kind))
    }

    fn pattern(&self, Expression { span, kind }: Expression) -> Result<Pattern> {
        let literal = if let Kind::Literal(value) = &kind { value.as_str() } else { None };
        let Some(text) = literal else {
            return Err(self.error(span, "`matches` takes a regular expression in quotes"));
        };
        if let Err(error) = regex_syntax::parse(text) {
            let error = error.to_string();
            let cause = error.rsplit("error: ").next().unwrap_or_default();
            return Err(self.error(span, format!("this is not a regular expression: {cause}")));
        }
        Ok(Pattern { text: text.to_owned(), compiled: OnceLock::new() })
    }
}
