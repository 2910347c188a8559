use std::fmt;

use chrono::{Days, NaiveDate};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// From deprecation to sunset, unless a file says otherwise.
const WINDOW_DAYS: u64 = 90;

/// In the order of a life. Only profiles are ever pending.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Pending,
    #[default]
    Active,
    Deprecated,
    Retired,
}

impl Status {
    /// Whether clients resolve to a profile with this status.
    pub fn is_enabled(self) -> bool {
        matches!(self, Self::Active | Self::Deprecated)
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Active => "active",
            Self::Deprecated => "deprecated",
            Self::Retired => "retired",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Lifecycle {
    pub status: Status,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub introduced_at: Option<NaiveDate>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deprecated_at: Option<NaiveDate>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sunset: Option<NaiveDate>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retired_at: Option<NaiveDate>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub successor: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Lifecycle {
    /// What a file declares, with the dates that it leaves out taken from the record or from
    /// today, so that publishing it again moves nothing.
    pub(super) fn dated(&self, stored: Option<&Self>, today: NaiveDate) -> Self {
        let stored = stored.cloned().unwrap_or_default();
        let mut dated = self.clone();
        if self.status >= Status::Deprecated {
            dated.deprecated_at = self.deprecated_at.or(stored.deprecated_at);
            let is_same_window = dated.deprecated_at == stored.deprecated_at;
            dated.sunset = self.sunset.or(stored.sunset.filter(|_| is_same_window));
        }
        if self.status == Status::Deprecated {
            let start = dated.deprecated_at.unwrap_or(today);
            let sunset = *dated.sunset.get_or_insert(start + Days::new(WINDOW_DAYS));
            dated.deprecated_at = Some(start.min(sunset));
        }
        if self.status == Status::Retired {
            dated.retired_at = self.retired_at.or(stored.retired_at).or(Some(today));
        }
        let earliest =
            [dated.deprecated_at, dated.retired_at, Some(today)].into_iter().flatten().min();
        dated.introduced_at = self.introduced_at.or(stored.introduced_at).or(earliest);
        dated
    }
}

/// Ends the sentence "It is …".
impl fmt::Display for Lifecycle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.status)?;
        if let (Status::Deprecated, Some(sunset)) = (self.status, self.sunset) {
            write!(f, ", with its sunset on {sunset}")?;
        }
        if let Some(reason) = &self.reason {
            write!(f, " ({reason})")?;
        }
        self.successor.iter().try_for_each(|successor| write!(f, "; use `{successor}`"))
    }
}
