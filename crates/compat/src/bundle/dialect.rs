use contract_model::Fault;
use jsonschema::meta;
use serde_json::Value;

use crate::path;

/// The version of JSON Schema that a document is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dialect {
    Draft4,
    Draft6,
    Draft7,
    Draft2019,
    Draft2020,
}

impl Dialect {
    /// Goes by the draft's number, since people misspell the rest of the address.
    pub fn of(schema: &Value) -> Self {
        let declared = schema["$schema"].as_str().unwrap_or_default().to_lowercase();
        [
            ("draft-04", Self::Draft4),
            ("draft-06", Self::Draft6),
            ("draft-07", Self::Draft7),
            ("2019-09", Self::Draft2019),
        ]
        .into_iter()
        .find(|(number, _)| declared.contains(number))
        .map_or(Self::Draft2020, |(_, dialect)| dialect)
    }

    pub fn id_keyword(self) -> &'static str {
        if self == Self::Draft4 { "id" } else { "$id" }
    }

    /// Whether a keyword means anything in this dialect.
    pub fn knows(self, keyword: &str) -> bool {
        match keyword {
            "const" | "contains" | "propertyNames" => self >= Self::Draft6,
            "if" | "then" | "else" => self >= Self::Draft7,
            "dependentRequired"
            | "dependentSchemas"
            | "minContains"
            | "maxContains"
            | "unevaluatedItems"
            | "unevaluatedProperties" => self >= Self::Draft2019,
            "$recursiveRef" => self == Self::Draft2019,
            "prefixItems" | "$dynamicRef" => self == Self::Draft2020,
            _ => true,
        }
    }

    /// Checks a schema against the metaschema, leaving aside how it names itself and its draft.
    pub fn check(self, schema: &Value) -> Result<(), Fault> {
        let mut schema = schema.clone();
        if let Some(keywords) = schema.as_object_mut() {
            keywords.remove("$schema");
            keywords.remove(self.id_keyword());
        }
        let checked = match self {
            Self::Draft4 => jsonschema::draft4::meta::validate(&schema),
            Self::Draft6 => jsonschema::draft6::meta::validate(&schema),
            Self::Draft7 => jsonschema::draft7::meta::validate(&schema),
            Self::Draft2019 => jsonschema::draft201909::meta::validate(&schema),
            Self::Draft2020 => meta::validate(&schema),
        };
        checked.map_err(|error| {
            let place = path::of_pointer(&schema, error.instance_path().as_str());
            let cause = crate::validator::explain(&error);
            Fault::new(place, format!("this is not valid JSON Schema: {cause}"))
        })
    }
}
