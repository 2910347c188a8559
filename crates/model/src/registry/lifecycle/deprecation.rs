use std::{collections::BTreeSet, fmt};

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Lifecycle, Status};
use crate::registry::{Kind, Registry};

/// A warning to whoever depends on something that is deprecated or retired.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Deprecation {
    pub name: String,
    pub kind: Kind,
    #[serde(flatten)]
    pub lifecycle: Lifecycle,
    /// The sunset has come, which it does as its day begins in UTC, or the thing is retired.
    pub past_sunset: bool,
}

impl Registry {
    /// The warnings for a contract that names these profiles and pins these schemas.
    pub fn deprecations(
        &self,
        dependencies: impl IntoIterator<Item = impl ToString>,
        today: NaiveDate,
    ) -> Vec<Deprecation> {
        let names = BTreeSet::from_iter(dependencies.into_iter().map(|name| name.to_string()));
        let warning = |name: String| {
            let (kind, lifecycle) = self.find(&name)?;
            let past_sunset = match lifecycle.status {
                Status::Pending | Status::Active => return None,
                Status::Deprecated => lifecycle.sunset.is_some_and(|sunset| sunset <= today),
                Status::Retired => true,
            };
            Some(Deprecation { name, kind, lifecycle: lifecycle.clone(), past_sunset })
        };
        names.into_iter().filter_map(warning).collect()
    }
}

impl Deprecation {
    /// Whether a consumer version with this dependency is kept out of an environment. One that
    /// has been there before is not new, so that a restart or a rollback stays possible.
    pub fn blocks(&self, has_been_there: bool) -> bool {
        self.past_sunset && !has_been_there
    }
}

impl fmt::Display for Deprecation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` is {}", self.name, self.lifecycle)?;
        if self.past_sunset {
            f.write_str("; no new consumer version that depends on it can be deployed")?;
        }
        Ok(())
    }
}
