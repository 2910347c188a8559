//! The part of evaluation that reads the world: operations, probes, and paths into what they give.

use std::{borrow::Cow, sync::Arc};

use serde_json::Value;

use super::{
    Address, Operation,
    evaluate::{Evaluator, Result, Stop, Time},
    syntax::{Expression, Kind, Piece},
};
use crate::text::did_you_mean;

impl<'a> Evaluator<'a> {
    pub fn path(&mut self, root: &'a Expression, keys: &'a [Expression]) -> Result {
        use Operation::{RequestHeaders, ResponseHeaders};
        let ignores_case = matches!(root.kind, Kind::Observe(RequestHeaders | ResponseHeaders, _));
        let whole = self.lookup(root)?;
        let mut value = Cow::Borrowed(&*whole);
        for step in keys {
            let mut key = self.value(step)?;
            if ignores_case && let Some(name) = key.as_str() {
                key = Arc::new(name.to_lowercase().into());
            }
            let found = if let Cow::Borrowed(value) = value { member(value, &key) } else { None };
            value = found.ok_or_else(|| {
                let names = value.as_object().into_iter().flat_map(|it| it.keys());
                let hint =
                    did_you_mean(key.as_str().unwrap_or_default(), names.map(String::as_str));
                let path = &self.text[root.span.start..step.span.end];
                Stop::Missing(format!("`{path}` is missing{hint}"))
            })?;
        }
        Ok(Arc::new(value.into_owned()))
    }

    pub fn address(&mut self, pieces: &'a [Piece]) -> Result<Address> {
        let mut address = Address::default();
        for piece in pieces {
            match piece {
                Piece::Text(text) => address.push_text(text),
                Piece::Value(value) => {
                    address.push_value(&*self.operand(value)?).map_err(Stop::Error)?
                }
            }
        }
        Ok(address)
    }

    pub fn observe(
        &mut self,
        at: &Expression,
        operation: Operation,
        probe: Option<&Address>,
    ) -> Result {
        let probe = match (probe, self.time) {
            (None, _) => None,
            (Some(address), Time::Real(phase)) => Some((phase, address)),
            (Some(_), Time::Rehearsal) => return Err(self.error(at, "is not known")),
        };
        let found = self.world.observe(operation, probe).map_err(Stop::Error)?;
        found.ok_or_else(|| Stop::Missing(format!("`{}` is missing", self.source(at))))
    }

    pub fn route_exists(&mut self, link: &'a Expression) -> Result<bool> {
        let value = self.operand(link)?;
        let href = value.get("href").unwrap_or(&value);
        href.as_str().ok_or_else(|| self.wrong(link, href, "string"))?;
        let mut address = Address::default();
        address.push_value(href).map_err(Stop::Error)?;
        match self.observe(link, Operation::ResponseCode, Some(&address))?.as_u64() {
            Some(404 | 410) => Ok(false),
            Some(code @ 500..) => Err(self.error(link, &format!("leads to the status {code}"))),
            _ => Ok(true),
        }
    }
}

fn member<'v>(value: &'v Value, key: &Value) -> Option<Cow<'v, Value>> {
    match (value, key) {
        (Value::Object(members), Value::String(name)) => members.get(name).map(Cow::Borrowed),
        (Value::Array(items), Value::Number(index)) => {
            let index = index.as_i64()?;
            let index = if index < 0 { index + items.len() as i64 } else { index };
            items.get(usize::try_from(index).ok()?).map(Cow::Borrowed)
        }
        (Value::Array(items), key) if key == "length" => Some(Cow::Owned(items.len().into())),
        (Value::String(text), key) if key == "length" => {
            Some(Cow::Owned(text.chars().count().into()))
        }
        _ => None,
    }
}
