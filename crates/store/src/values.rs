//! The values that columns hold.

use chrono::{DateTime, SecondsFormat, Utc};
use diesel::{
    backend::Backend,
    deserialize::{self, FromSql, FromSqlRow},
    expression::AsExpression,
    serialize::{self, Output, ToSql},
    sql_types::{BigInt, Text},
};
use serde::{Serialize, Serializer};

/// A row's key. Later rows have higher ones.
pub type Id = i64;

/// The part of a list that is wanted.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub offset: i64,
    pub limit: i64,
}

impl Window {
    pub const ALL: Self = Self::first(i64::MAX);

    pub const fn first(limit: i64) -> Self {
        Self { offset: 0, limit }
    }
}

/// Microseconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, AsExpression, FromSqlRow)]
#[diesel(sql_type = BigInt)]
pub struct Time(i64);

impl Time {
    pub const BEGINNING: Self = Self(i64::MIN);
    pub const END: Self = Self(i64::MAX);

    pub fn now() -> Self {
        Utc::now().into()
    }

    pub fn utc(self) -> DateTime<Utc> {
        DateTime::from_timestamp_micros(self.0).unwrap_or(DateTime::<Utc>::MAX_UTC)
    }
}

impl From<DateTime<Utc>> for Time {
    fn from(time: DateTime<Utc>) -> Self {
        Self(time.timestamp_micros())
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.utc().to_rfc3339_opts(SecondsFormat::Secs, false))
    }
}

impl<D: Backend> ToSql<BigInt, D> for Time
where
    i64: ToSql<BigInt, D>,
{
    fn to_sql<'b>(&'b self, out: &mut Output<'b, '_, D>) -> serialize::Result {
        self.0.to_sql(out)
    }
}

impl<D: Backend> FromSql<BigInt, D> for Time
where
    i64: FromSql<BigInt, D>,
{
    fn from_sql(value: D::RawValue<'_>) -> deserialize::Result<Self> {
        i64::from_sql(value).map(Self)
    }
}

/// An enum that is stored as a word.
macro_rules! word_enum {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal),+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, AsExpression, FromSqlRow)]
        #[diesel(sql_type = Text)]
        pub enum $name { $($variant),+ }

        impl $name {
            pub fn word(self) -> &'static str {
                match self { $(Self::$variant => $word),+ }
            }
        }

        impl<D: Backend> ToSql<Text, D> for $name where str: ToSql<Text, D> {
            fn to_sql<'b>(&'b self, out: &mut Output<'b, '_, D>) -> serialize::Result {
                self.word().to_sql(out)
            }
        }

        impl<D: Backend> FromSql<Text, D> for $name where String: FromSql<Text, D> {
            fn from_sql(value: D::RawValue<'_>) -> deserialize::Result<Self> {
                match String::from_sql(value)?.as_str() {
                    $($word => Ok(Self::$variant),)+
                    other => Err(format!("`{other}` is not a {}", stringify!($name)).into()),
                }
            }
        }
    };
}

word_enum! {
    /// Branches and tags are both named sets of an application's versions.
    RefKind { Branch = "branch", Tag = "tag" }
}

word_enum! {
    /// A deployment replaces the one before it; releases are supported side by side.
    PlacementKind { Deployment = "deployment", Release = "release" }
}
