use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

const MAX_LENGTH: usize = 128;

/// A schema's name in the registry, such as `action.swap-recipe.v2`: a family and a version.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct SchemaName {
    family: String,
    version: u32,
}

impl SchemaName {
    pub fn family(&self) -> &str {
        &self.family
    }

    pub fn version(&self) -> u32 {
        self.version
    }
}

impl FromStr for SchemaName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.len() > MAX_LENGTH {
            return Err(format!("a schema name has at most {MAX_LENGTH} characters"));
        }
        let is_word = |word: &str| {
            !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        };
        text.rsplit_once(".v")
            .filter(|(family, _)| family.split('.').all(is_word))
            .and_then(|(family, version)| {
                Some(Self { family: family.to_owned(), version: version.parse().ok()? })
            })
            .filter(|name| name.to_string() == text)
            .ok_or_else(|| format!("`{text}` is not a schema name such as `action.add.v1`"))
    }
}

impl TryFrom<String> for SchemaName {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<SchemaName> for String {
    fn from(name: SchemaName) -> Self {
        name.to_string()
    }
}

impl fmt::Display for SchemaName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.v{}", self.family, self.version)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_sort_as_numbers() {
        let name = |text: &str| text.parse::<SchemaName>().unwrap();
        assert!(name("action.add.v9") < name("action.add.v10"));
    }

    #[test]
    fn a_name_has_one_spelling() {
        for text in ["action.add", ".v1", "a..b.v1", "a.v01", "a.v+1", "a/b.v1"] {
            assert!(text.parse::<SchemaName>().is_err(), "{text}");
        }
    }
}
