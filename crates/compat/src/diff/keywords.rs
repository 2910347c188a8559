//! Holds a writer's shape to each keyword of one of the reader's schemas.

use serde_json::{Value, json};

use super::{
    algebra::Remainder,
    compare::Comparison,
    gap::{Gap, Gaps},
};
use crate::{
    bundle::keywords::ASSERTIONS,
    shape::{Catalog, Kind, Shape, Union, assertions, items, members, only, strings},
};

/// Keywords that are not taken apart, in the groups in which they act.
const WHOLES: [&[&str]; 3] =
    [&["not"], &["contains", "minContains", "maxContains"], &["dependentSchemas"]];

impl<'a> Comparison<'a> {
    pub fn by_keywords(&mut self, writer: &Shape<'a>, reader: &'a Value) -> Gaps<'a> {
        if *reader == false {
            return Vec::from_iter(self.assertion(writer, "false", false.into()));
        }
        if let Some(values) = writer.values()
            && !self.catalog.is_overworked()
            && let Some(validator) = self.catalog.validator(reader)
            && values.iter().all(|value| validator.is_valid(value))
        {
            return Vec::new();
        }
        let mut gaps = self.assertions(writer, reader);
        for inner in self.catalog.target(reader).into_iter().chain(items(&reader["allOf"])) {
            gaps.extend(self.compare(writer, inner));
        }
        if writer.allows(Kind::Object) {
            gaps.extend(self.objects(&writer.clone().into(), reader));
        }
        if writer.allows(Kind::Array) {
            gaps.extend(self.arrays(&writer.clone().into(), reader));
        }
        for union in Union::all_in(reader) {
            gaps.extend(self.union(writer, reader, union));
        }
        gaps.extend(self.condition(writer, reader));
        let catalogs = [writer.catalog, self.catalog];
        let is_foreign = self.catalog.target(reader).is_none();
        for group in WHOLES.into_iter().chain(is_foreign.then_some(&["$ref"][..])) {
            let mut is_alike =
                |part| group.iter().all(|k| self.same.holds_for(catalogs, (part, reader), k));
            if reader.get(group[0]).is_some() && !writer.parts.iter().any(|part| is_alike(*part)) {
                gaps.extend(self.whole(writer, group[0], only(reader, group)));
            }
        }
        // What these two apply to depends on every other keyword.
        for (keyword, kind) in
            [("unevaluatedProperties", Kind::Object), ("unevaluatedItems", Kind::Array)]
        {
            if reader.get(keyword).is_some_and(|rest| *rest != true) && writer.allows(kind) {
                gaps.extend(self.whole(writer, keyword, reader.clone()));
            }
        }
        gaps
    }

    fn assertions(&mut self, writer: &Shape<'a>, reader: &'a Value) -> Gaps<'a> {
        let mut gaps = Vec::new();
        for (keyword, value) in members(reader).filter(|(k, _)| ASSERTIONS.contains(&k.as_str())) {
            if keyword == "required" {
                let promised = writer.required();
                for name in
                    strings(value).filter(|name| !promised.contains(name)).take(self.max_gaps)
                {
                    gaps.extend(self.assertion(writer, keyword, json!({"required": [name]})));
                }
            } else if !writer.keyword(keyword).any(|promised| promised == value) {
                gaps.extend(self.assertion(writer, keyword, json!({keyword: value})));
            }
        }
        gaps
    }

    fn assertion(
        &mut self,
        writer: &Shape<'a>,
        keyword: &'a str,
        demand: Value,
    ) -> Option<Gap<'a>> {
        self.steps += 4;
        let promises = Vec::from_iter(writer.parts.iter().map(|part| assertions(part)));
        let listed = writer.values().filter(|_| keyword == "enum");
        let remainder = listed
            .and_then(|values| sift(writer.catalog, values, &promises, &demand))
            .unwrap_or_else(|| {
                let all = Value::from_iter(promises.into_iter().chain([true.into()]));
                self.algebra.subtract(json!({"allOf": all}), demand.clone())
            });
        (remainder != Remainder::Nothing).then(|| Gap::new(writer, keyword, demand, remainder))
    }

    /// Leaves the demand, with all that both sides refer to, to the algebra.
    pub fn whole(
        &mut self,
        writer: &Shape<'a>,
        keyword: &'a str,
        demand: Value,
    ) -> Option<Gap<'a>> {
        let remainder = self.algebra.subtract_whole(writer, (&demand, self.catalog));
        (remainder != Remainder::Nothing).then(|| Gap::new(writer, keyword, demand, remainder))
    }
}

/// The remainder of listed values. The algebra takes the product of two lists' lengths.
fn sift(
    catalog: &Catalog,
    values: &[Value],
    promises: &[Value],
    demand: &Value,
) -> Option<Remainder> {
    let (promised, demanded) =
        (catalog.validator(&json!({"allOf": promises}))?, catalog.validator(demand)?);
    let rest =
        Vec::from_iter(values.iter().filter(|it| !demanded.is_valid(it) && promised.is_valid(it)));
    Some(if rest.is_empty() {
        Remainder::Nothing
    } else {
        Remainder::Schema(json!({"enum": rest}))
    })
}
