//! Whether a reader's schema accepts all that a writer's allows, with a document to prove it when
//! it does not.
//!
//! `compare` walks both schemas and leaves a gap wherever it cannot prove containment, asking
//! `algebra` about each keyword. `witness` turns gaps into documents. Only a proof gives
//! `compatible`, and only a validated document gives `breaking`.

mod algebra;
mod assumption;
pub(crate) mod compare;
mod containers;
mod findings;
pub(crate) mod gap;
mod glance;
mod keywords;
mod same;
#[cfg(test)]
mod tests;
mod unions;
mod witness;
mod wording;

use contract_model::{Fault, schema::Schemas};
pub use findings::{Finding, Rule};
use itertools::Itertools;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use self::{algebra::Remainder, witness::Search};
use crate::{
    Validator,
    bundle::bundle,
    shape::{Catalog, Shape},
    slips::expect_schema,
    validator::refusal,
};

const MAX_FINDINGS: usize = 50;
const ASSUMPTION: &str = "a writer sends only the properties that its schema declares";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// Do old readers accept all that the new schema allows?
    #[default]
    Response,
    /// Does the new schema accept all that the old one allowed?
    Request,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct DiffOptions {
    pub direction: Direction,
    /// Drops the assumption that a writer sends only the properties that it declares.
    pub strict: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Compatible,
    Breaking,
    Undecided,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diff {
    pub verdict: Verdict,
    /// A document that the writer's schema accepts and the reader's rejects. It may be `null`.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    pub witness: Option<Value>,
    /// What breaks, or what could not be decided.
    pub findings: Vec<Finding>,
    pub direction: Direction,
    /// What the verdict takes for granted, unless it is strict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub assumption: Option<String>,
}

fn present<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(input).map(Some)
}

/// One of the two schemas.
struct Side {
    /// `old` or `new`.
    age: &'static str,
    root: Value,
    catalog: Catalog,
    validator: Validator,
}

impl Side {
    fn new(age: &'static str, schema: &Value, registry: &Schemas) -> Result<Self, Fault> {
        let named = |fault: Fault| fault.in_file(age);
        expect_schema(schema).map_err(named)?;
        let bundle = bundle(schema, registry).map_err(named)?;
        let validator =
            Validator::of_bundle(&bundle, true).map_err(|e| named(refusal(schema, &e)))?;
        let (root, catalog) = Catalog::split(bundle);
        Ok(Self { age, root, catalog, validator })
    }

    fn shape(&self) -> Shape<'_> {
        Shape::new(&self.catalog, [&self.root])
    }
}

/// Compares two schemas. A fault's `file` is `old`, `new` or the name of a registry schema.
pub fn diff(
    old: &Value,
    new: &Value,
    options: DiffOptions,
    registry: &Schemas,
) -> Result<Diff, Fault> {
    diff_across((old, registry), (new, registry), options)
}

/// Compares two schemas whose references lead to different revisions of the registry.
pub fn diff_across(
    old: (&Value, &Schemas),
    new: (&Value, &Schemas),
    options: DiffOptions,
) -> Result<Diff, Fault> {
    let (old, new) = (Side::new("old", old.0, old.1)?, Side::new("new", new.0, new.1)?);
    let DiffOptions { direction, strict } = options;
    let (writer, reader) = if direction == Direction::Request { (old, new) } else { (new, old) };
    let (verdict, findings) = decide(&writer, &reader, strict);
    let findings =
        findings.into_iter().unique_by(|found| (found.path.clone(), found.message.clone()));
    let findings = Vec::from_iter(findings);
    let witness = findings.first().and_then(|finding| finding.witness.clone());
    let assumption = (!strict).then(|| ASSUMPTION.to_owned());
    Ok(Diff { verdict, witness, findings, direction, assumption })
}

fn decide(writer: &Side, reader: &Side, strict: bool) -> (Verdict, Vec<Finding>) {
    let demand = (&reader.root, &reader.catalog);
    let gaps = compare::gaps(&writer.shape(), demand, strict, MAX_FINDINGS);
    if gaps.is_empty() {
        return (Verdict::Compatible, Vec::new());
    }
    let mut search = Search::new(writer, reader, strict);
    let mut findings = Vec::from_iter(gaps.iter().filter_map(|gap| {
        let witness = search.through(gap)?;
        Some(Finding::of_gap(gap, writer, reader, Some(witness)))
    }));
    if findings.iter().all(|finding| search.relies_on_format(finding)) {
        let remainder = algebra::Algebra::default().subtract_whole(&writer.shape(), demand);
        if remainder == Remainder::Nothing && findings.is_empty() {
            return (Verdict::Compatible, findings);
        }
        let found =
            search.anywhere(&remainder).map(|found| Finding::of_witness(found, writer, reader));
        findings
            .extend(found.filter(|found| findings.is_empty() || !search.relies_on_format(found)));
    }
    if findings.is_empty() {
        let doubts = gaps.iter().map(|gap| Finding::of_gap(gap, writer, reader, None));
        return (Verdict::Undecided, doubts.collect());
    }
    findings.sort_by_cached_key(|finding| search.relies_on_format(finding));
    (Verdict::Breaking, findings)
}
