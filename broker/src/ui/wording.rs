//! Times, versions and counts, as people say them.

use std::borrow::Borrow;

use chrono::{DateTime, NaiveDate, SecondsFormat, Utc};
use contract_model::text::count;
use contract_store::Time;

use super::Ui;

/// Commits and digests are at least this long, and their start tells them apart.
const HASH_LENGTH: usize = 32;
const SHORT_LENGTH: usize = 8;

pub trait Moment {
    fn moment(&self) -> DateTime<Utc>;
}

impl Moment for Time {
    fn moment(&self) -> DateTime<Utc> {
        self.utc()
    }
}

impl Moment for DateTime<Utc> {
    fn moment(&self) -> DateTime<Utc> {
        *self
    }
}

impl<T: Moment> Moment for &T {
    fn moment(&self) -> DateTime<Utc> {
        T::moment(self)
    }
}

impl Ui {
    pub fn exact(&self, time: impl Moment) -> String {
        time.moment().to_rfc3339_opts(SecondsFormat::Secs, true)
    }

    pub fn ago(&self, time: impl Moment) -> String {
        relative((self.now - time.moment()).num_seconds())
    }

    pub fn days_until(&self, day: &NaiveDate) -> String {
        match (self.now.date_naive() - *day).num_days() {
            0 => "today".to_owned(),
            days @ 1.. => format!("{} ago", count(days as usize, "day")),
            days => format!("in {}", count(-days as usize, "day")),
        }
    }

    pub fn short<'a>(&self, version: &'a str) -> &'a str {
        short(version)
    }

    /// A sentence with its commits shortened.
    pub fn brief(&self, sentence: &str) -> String {
        let words = sentence.split_inclusive(|c: char| !c.is_ascii_alphanumeric());
        let parts = words.flat_map(|word| {
            let bare = word.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
            [short(bare), &word[bare.len()..]]
        });
        parts.collect()
    }

    pub fn count(&self, number: impl Borrow<usize>, noun: &str) -> String {
        count(*number.borrow(), noun)
    }
}

fn short(version: &str) -> &str {
    let is_hash = version.len() >= HASH_LENGTH && version.bytes().all(|it| it.is_ascii_hexdigit());
    if is_hash { &version[..SHORT_LENGTH] } else { version }
}

fn relative(seconds_ago: i64) -> String {
    const DAY: u64 = 86_400;
    let units =
        [(365 * DAY, "year"), (30 * DAY, "month"), (DAY, "day"), (3600, "hour"), (60, "minute")];
    let seconds = seconds_ago.unsigned_abs();
    let span = units.iter().find(|(length, _)| seconds >= *length);
    match (span.map(|(length, unit)| count((seconds / length) as usize, unit)), seconds_ago) {
        (Some(span), 0..) => format!("{span} ago"),
        (Some(span), _) => format!("in {span}"),
        (None, -1..) => "just now".to_owned(),
        (None, _) => "in a moment".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_told_in_their_largest_unit() {
        let told = [59, 60, 7300, 86_400 * 45, -30, -3600].map(relative);
        assert_eq!(
            told,
            ["just now", "1 minute ago", "2 hours ago", "1 month ago", "in a moment", "in 1 hour"]
        );
    }

    #[test]
    fn only_hashes_are_shortened() {
        assert_eq!(short(&"ab12".repeat(10)), "ab12ab12");
        for whole in ["20270102130000", "1.0.0+0123456789abcdef0123456789abcdef", &"注".repeat(40)]
        {
            assert_eq!(short(whole), whole);
        }
    }
}
