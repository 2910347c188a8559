use contract_model::{Fault, schema::Schemas};
use jsonschema::{
    Draft, FancyRegex, PatternOptions, ValidationError, error::ValidationErrorKind as Kind,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{bundle::bundle, path};

/// The steps that a pattern with look-around or back-references may take on one string. Other
/// patterns take linear time.
const MAX_BACKTRACKING: usize = 200_000;
/// The longest value that a message quotes.
const MAX_QUOTED: usize = 60;

/// A compiled JSON Schema of draft 4 to 2020-12. It asserts `format`, and its references reach
/// registry schemas but never a file or a URL.
#[derive(Clone, Debug)]
pub struct Validator(pub(crate) jsonschema::Validator);

/// One way in which a document differs from its schema.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Violation {
    /// Where in the document, as in `$.items[0].name`.
    pub path: String,
    pub message: String,
    /// The value at that path.
    pub actual: Value,
}

impl Validator {
    pub fn new(schema: &Value, registry: &Schemas) -> Result<Self, Fault> {
        Self::of_bundle(&bundle(schema, registry)?, true).map_err(|error| refusal(schema, &error))
    }

    pub(crate) fn of_bundle(
        bundle: &Value,
        asserts_formats: bool,
    ) -> Result<Self, ValidationError<'static>> {
        jsonschema::options()
            .offline()
            .with_draft(Draft::Draft202012)
            .should_validate_formats(asserts_formats)
            .with_pattern_options(pattern_options())
            .build(bundle)
            .map(Self)
    }

    pub fn is_valid(&self, document: &Value) -> bool {
        self.0.is_valid(document)
    }

    pub fn violations(&self, document: &Value) -> Vec<Violation> {
        let mut violations = Vec::new();
        for error in self.0.iter_errors(document) {
            violations.extend(causes(&error).into_iter().map(|cause| Violation {
                path: path::of_pointer(document, cause.instance_path().as_str()),
                message: explain(cause),
                actual: cause.instance().clone().into_owned(),
            }));
        }
        violations
    }
}

pub(crate) fn pattern_options() -> PatternOptions<FancyRegex> {
    PatternOptions::fancy_regex().backtrack_limit(MAX_BACKTRACKING)
}

/// Why a schema that fits its metaschema still does not compile, as with a broken pattern.
pub(crate) fn refusal(schema: &Value, error: &ValidationError) -> Fault {
    let culprit = error.instance().as_ref();
    let holds_culprit = |value: &Value| {
        value == culprit || culprit.as_str().is_some_and(|k| value.get(k).is_some())
    };
    Fault::new(path::find(schema, holds_culprit).unwrap_or_default(), explain(error))
}

/// "Matches no alternative" helps nobody: where the value's type or tag leaves one alternative
/// that was meant, its errors are the causes.
pub(crate) fn causes<'e, 'v>(error: &'e ValidationError<'v>) -> Vec<&'e ValidationError<'v>> {
    let (Kind::AnyOf { context } | Kind::OneOfNotValid { context }) = error.kind() else {
        return vec![error];
    };
    let depth = |error: &ValidationError| error.instance_path().segments().count();
    let rules_out = |inner: &ValidationError| match inner.kind() {
        Kind::Type { .. } => depth(inner) == depth(error),
        Kind::Constant { .. } => depth(inner) <= depth(error) + 1,
        Kind::Enum { options } => options[1].is_null() && depth(inner) <= depth(error) + 1,
        _ => false,
    };
    match Vec::from_iter(context.iter().filter(|errors| !errors.iter().any(rules_out)))[..] {
        [meant] if !meant.is_empty() => meant.iter().flat_map(causes).collect(),
        _ => vec![error],
    }
}

pub(crate) fn explain(error: &ValidationError) -> String {
    if error.instance().to_string().len() <= MAX_QUOTED {
        error.to_string()
    } else {
        error.masked_with("the value").to_string()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn compile(schema: Value) -> Result<Validator, Fault> {
        let registry = json!({
            "id.v1": {"$id": "urn:x:id", "$defs": {"id": {"type": "string", "format": "uuid"}}},
            "old.v1": {
                "$schema": "http://json-schema.org/draft-04/schema#",
                "items": [{"minimum": 0, "exclusiveMinimum": true}],
                "additionalItems": false,
            },
        });
        Validator::new(&schema, &serde_json::from_value(registry).unwrap())
    }

    #[test]
    fn references_reach_the_registry_whatever_the_id() {
        for id in ["urn:a:b", "example.com/v1", "https://example.com/a#b", "not a uri"] {
            for reference in ["id.v1#/$defs/id", "./id.v1.json#/$defs/id"] {
                let draft = "https://json-schema.org/draft/2020-12";
                let schema = json!({"$schema": draft, "$id": id, "items": {"$ref": reference}});
                let violations = compile(schema).unwrap().violations(&json!(["x"]));
                assert_eq!((&*violations[0].path, &violations[0].actual), ("$[0]", &json!("x")));
            }
        }
    }

    #[test]
    fn each_schema_is_read_in_its_own_draft() {
        let validator = compile(json!({"$ref": "old.v1"})).unwrap();
        let verdicts = [json!([1]), json!([0]), json!([1, 1])].map(|v| validator.is_valid(&v));
        assert_eq!(verdicts, [true, false, false]);
    }

    #[test]
    fn a_dynamic_reference_finds_the_outermost_anchor() {
        let tree =
            json!({"$id": "tree", "$dynamicAnchor": "node", "items": {"$dynamicRef": "#node"}});
        let schema =
            json!({"$dynamicAnchor": "node", "$ref": "tree", "maxItems": 1, "$defs": {"t": tree}});
        let validator = compile(schema).unwrap();
        assert!(validator.is_valid(&json!([[1]])) && !validator.is_valid(&json!([[1, 2]])));
    }

    #[test]
    fn faults_name_the_place() {
        for (inner, place) in [
            (json!({"type": "text"}), "$.items.type"),
            (json!({"pattern": "("}), "$.items.pattern"),
            (json!({"$ref": "missing.v1"}), "$.items"),
            (json!({"$ref": "#/$defs/missing"}), "$.items"),
            (json!({"$ref": "other.json"}), "$.items"),
        ] {
            assert_eq!(compile(json!({"items": inner})).unwrap_err().place, place);
        }
    }

    #[test]
    fn a_pattern_that_backtracks_gives_up() {
        let validator = compile(json!({"pattern": "^(?=(a+)+\\1$)"})).unwrap();
        assert!(!validator.is_valid(&json!("a".repeat(60) + "b")));
    }

    #[test]
    fn the_alternative_that_was_meant_is_explained() {
        let kind = |tag| json!({"properties": {"kind": {"const": tag}, "n": {"type": "integer"}}});
        let validator = compile(json!({"oneOf": [kind("a"), kind("b")]})).unwrap();
        assert_eq!(validator.violations(&json!({"kind": "b", "n": "1"}))[0].path, "$.n");
    }
}
