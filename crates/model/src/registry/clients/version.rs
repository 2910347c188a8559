use std::{fmt, str::FromStr};

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MAX_LENGTH: usize = 128;

/// An app's version. Its build number plays no part in the order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct ClientVersion {
    numbers: [u64; 3],
    stage: Stage,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Preview(Vec<Part>),
    Release,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Number(u64),
    Word(String),
}

impl ClientVersion {
    /// A version as an app sends it, such as `v5.2`, `5.2.1 (1234)` or `5.3.0-beta.1`.
    pub fn parse(text: &str) -> Option<Self> {
        Self::with_build(text).map(|(version, _)| version)
    }

    /// A profile's minimum. With a build number, it would let in earlier builds too.
    pub fn minimum(text: &str) -> Result<Self, String> {
        match Self::with_build(text) {
            Some((version, false)) => Ok(version),
            Some(_) => {
                Err(format!("`{text}` has a build number, which resolution does not compare"))
            }
            None => Err(format!("`{text}` is not a version such as 5.2.0")),
        }
    }

    /// The version, and whether it came with a build number.
    fn with_build(text: &str) -> Option<(Self, bool)> {
        let whole = Some(text.trim()).filter(|text| text.len() <= MAX_LENGTH)?;
        let text = match whole.strip_suffix(')') {
            Some(open) => open.rsplit_once('(')?.0.trim_end(),
            None => whole,
        };
        let text = match text.split_once('+') {
            Some((text, build)) => is_label(build).then_some(text)?,
            None => text,
        };
        let has_build = text.len() < whole.len();
        let text = text.strip_prefix(['v', 'V']).unwrap_or(text);
        let (core, stage) = match text.split_once('-') {
            Some((core, label)) => (core, Stage::Preview(parts(label)?)),
            None => (text, Stage::Release),
        };
        let mut numbers = [0; 4];
        for (index, digits) in core.split('.').enumerate() {
            *numbers.get_mut(index)? = digits.parse().ok()?;
        }
        let [major, minor, patch, build] = numbers;
        let version = Self { numbers: [major, minor, patch], stage };
        // It is stored with a dot between all parts, and must be readable in that form too.
        let fits = version.stage == Stage::Release || version.to_string().len() <= MAX_LENGTH;
        fits.then_some((version, has_build || build > 0))
    }
}

fn is_label(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || ".-_".contains(c))
}

/// `beta10` is `beta.10`, so that it comes after `beta9`.
fn parts(label: &str) -> Option<Vec<Part>> {
    let runs = label.as_bytes().chunk_by(|a, b| {
        (a.is_ascii_digit(), a.is_ascii_alphabetic())
            == (b.is_ascii_digit(), b.is_ascii_alphabetic())
    });
    let parts: Option<Vec<_>> = runs
        .filter(|run| run[0].is_ascii_alphanumeric())
        .map(|run| String::from_utf8_lossy(run).to_lowercase())
        .map(|run| match run.as_bytes()[0] {
            b'0'..=b'9' => run.parse().ok().map(Part::Number),
            _ => Some(Part::Word(run)),
        })
        .collect();
    parts.filter(|parts| is_label(label) && !parts.is_empty())
}

impl fmt::Display for ClientVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.numbers.iter().format("."))?;
        let Stage::Preview(parts) = &self.stage else { return Ok(()) };
        let label = parts.iter().format_with(".", |part, write| match part {
            Part::Number(number) => write(number),
            Part::Word(word) => write(word),
        });
        write!(f, "-{label}")
    }
}

impl FromStr for ClientVersion {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::parse(text).ok_or_else(|| format!("`{text}` is not a version such as 5.2.0"))
    }
}

impl TryFrom<String> for ClientVersion {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<ClientVersion> for String {
    fn from(version: ClientVersion) -> Self {
        version.to_string()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn builds_and_prefixes_are_not_part_of_a_version() {
        for text in ["v5.2.1", " V5.2.1 ", "5.2.1 (1234)", "5.2.1(77)", "5.2.1.77", "5.2.1+a-1"] {
            assert_eq!(ClientVersion::parse(text).unwrap().to_string(), "5.2.1", "{text}");
        }
    }

    #[test]
    fn versions_are_ordered_as_they_are_released() {
        let texts = "5 5.2 5.3.0-alpha 5.3.0-beta9 5.3.0-beta.10 5.3.0-RC1 5.3.0 5.9 5.10 10";
        let versions = texts.split(' ').map(|text| ClientVersion::parse(text).unwrap());
        assert!(versions.is_sorted_by(|a, b| a < b));
    }

    #[test]
    fn anything_else_is_malformed() {
        let texts =
            "|v|5.|.5|5.x|5,2|-5|+5|5.+2|5.2-|5.2-é|5.2 beta|5.2.1.7.1|5.2)|99999999999999999999";
        for text in texts.split('|') {
            assert_eq!(ClientVersion::parse(text), None, "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(1024))]

        #[test]
        fn a_version_reads_back_as_itself(text in "v?[0-9.]{1,6}[-+ (]?[0-9a-cé.)_-]{0,6}") {
            if let Some(version) = ClientVersion::parse(&text) {
                prop_assert_eq!(ClientVersion::minimum(&version.to_string()), Ok(version));
            }
        }
    }
}
