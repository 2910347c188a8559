//! What surrounds a case's own request: its scope, its variant, and the values it may refer to.

use contract_model::{
    Digest,
    fixture::{Fields, Fragment, Known, Values, Variant, fragments, scalar_text},
    formula::Address,
};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::{Headers, Scope, Settings};

#[derive(Clone)]
pub struct Context<'a> {
    pub settings: &'a Settings,
    pub scope: Option<&'a Scope>,
    pub variant: Option<&'a Variant>,
    /// The groups of `$group.key`, but for the scope.
    pub values: Values,
    /// Whether anything that looks like a reference is one, as in a scenario.
    pub is_strict: bool,
    /// Takes the place of each `$state.key` in a request that is made before its states are set.
    pub stand_in: Option<Value>,
    /// Those that the provider declares, for tiers.
    pub capabilities: &'a [String],
}

impl<'a> Context<'a> {
    pub fn new(
        settings: &'a Settings,
        scope: Option<&'a Scope>,
        variant: Option<&'a Variant>,
    ) -> Self {
        let name = variant.map_or("", |variant| &variant.name);
        let seed =
            u32::from_str_radix(&format!("{:.8}", Digest::of(name)), 16).expect("hex digits");
        let values = Values::from_iter([("case".into(), json!({"seed": seed, "variant": name}))]);
        Self {
            settings,
            scope,
            variant,
            values,
            is_strict: false,
            stand_in: None,
            capabilities: &[],
        }
    }

    pub fn reference(&self, group: &str, key: &str) -> Option<&Value> {
        match group {
            "scope" => self.scope?.metadata.get(key),
            _ => self.values.get(group)?.get(key),
        }
    }

    /// Whether each reference in a template has a value.
    pub fn can_fill(&self, template: &Value) -> bool {
        let known = if self.is_strict { Known::in_scenario([]) } else { Known::in_interaction() };
        let references = known.references(template, "");
        references.iter().all(|(_, group, key)| self.reference(group, key).is_some())
    }

    fn require(&self, group: &str, key: &str) -> Result<&Value, String> {
        let stand_in = self.stand_in.as_ref().filter(|_| group == "state");
        self.reference(group, key).or(stand_in).ok_or_else(|| match group {
            "scope" => format!("`$scope.{key}` is not set; add it to the scope's metadata"),
            "state" => format!("`$state.{key}` is not set; no provider state answered with it"),
            _ => format!("`${group}.{key}` is not set"),
        })
    }

    fn fragments<'t>(&self, text: &'t str) -> Vec<Fragment<'t>> {
        fragments(text, |group| self.is_strict || Known::in_interaction().is_group(group))
    }

    /// Replaces references. What they stand for is never searched for more.
    pub fn text(&self, template: &str) -> Result<String, String> {
        let text_of = |fragment| match fragment {
            Fragment::Text(text) => Ok(text.into()),
            Fragment::Reference { group, key } => scalar_text(self.require(group, key)?)
                .ok_or_else(|| format!("`${group}.{key}` is no string, number or boolean")),
        };
        self.fragments(template).into_iter().map(text_of).collect()
    }

    /// As [`Self::text`] in each string. A reference that stands alone keeps its type.
    pub fn json(&self, template: &Value) -> Result<Value, String> {
        match template {
            Value::String(text) => match self.fragments(text)[..] {
                [Fragment::Reference { group, key }] => self.require(group, key).cloned(),
                _ => self.text(text).map(Value::from),
            },
            Value::Array(items) => items.iter().map(|item| self.json(item)).collect(),
            Value::Object(members) => {
                members.iter().map(|(key, member)| Ok((key, self.json(member)?))).collect()
            }
            other => Ok(other.clone()),
        }
    }

    /// Replaces references and `{name}` placeholders with encoded values.
    pub fn address(&self, template: &str, params: &Value) -> Result<Address, String> {
        let mut address = Address::default();
        for fragment in self.fragments(template) {
            match fragment {
                Fragment::Reference { group, key } => {
                    address.push_value(self.require(group, key)?)?
                }
                Fragment::Text(text) => {
                    for piece in text.split_inclusive('}') {
                        let hole = piece.strip_suffix('}').and_then(|it| it.rsplit_once('{'));
                        match hole.and_then(|(before, name)| Some((before, params.get(name)?))) {
                            Some((before, value)) => {
                                address.push_text(before);
                                address.push_value(value)?;
                            }
                            None => address.push_text(piece),
                        }
                    }
                }
            }
        }
        Ok(address)
    }

    pub fn fields(&self, fields: &Fields) -> Result<Vec<(String, String)>, String> {
        let pairs = fields.iter().flat_map(|(name, all)| all.iter().map(move |one| (name, one)));
        pairs.map(|(name, value)| Ok((name.clone(), self.text(&value.0)?))).collect()
    }

    pub fn headers(&self, fields: &Fields) -> Result<Headers, String> {
        let pairs = self.fields(fields)?.into_iter().map(|(name, it)| (name.to_lowercase(), it));
        Ok(pairs.into_group_map().into_iter().collect())
    }

    /// The scope's headers, the variant's, the request's own and the run's: a later one wins.
    pub fn layered(&self, own: Headers) -> Result<Headers, String> {
        let mut headers = self.scope.map(|scope| scope.headers.clone()).unwrap_or_default();
        if let Some(variant) = self.variant {
            headers.extend(self.headers(&variant.headers)?);
        }
        headers.extend(own);
        headers.extend(self.settings.headers.clone());
        Ok(headers)
    }
}
