use chrono::{Datelike, NaiveDate};
use itertools::Itertools;

const FORMATS: [&str; 10] = [
    "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%d %B %Y", "%d-%B-%Y", "%B %d %Y", "%d.%m.%Y",
    "%d/%m/%Y", "%m/%d/%Y",
];

/// A date as people write it. A time of day may follow, and is ignored.
pub(super) fn parse(text: &str) -> Result<NaiveDate, String> {
    let plain = text.trim().replace(',', " ");
    let is_time = |rest: &str| rest.starts_with(['T', 't', ' ']) && rest.contains(':');
    let readings = FORMATS
        .iter()
        .filter_map(|format| NaiveDate::parse_and_remainder(&plain, format).ok())
        .filter(|(date, rest)| {
            (1970..=9000).contains(&date.year()) && (rest.is_empty() || is_time(rest))
        })
        .map(|(date, _)| date)
        .unique()
        .collect_vec();
    match readings[..] {
        [date] => Ok(date),
        [one, other, ..] => Err(format!("`{text}` may be {one} or {other}; write one of those")),
        [] => Err(format!("`{text}` is not a date such as 2027-03-31")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_clear_spelling_is_read() {
        let spellings = "2027-03-31| 2027-3-31 |2027/03/31|20270331|31.03.2027|31/03/2027|\
            3/31/2027|31 March 2027|31-mar-2027|March 31, 2027|2027-03-31T10:00:00Z|2027-03-31 10:00";
        for text in spellings.split('|') {
            assert_eq!(parse(text), Ok(NaiveDate::from_ymd_opt(2027, 3, 31).unwrap()), "{text}");
        }
    }

    #[test]
    fn nothing_is_guessed() {
        assert!(parse("03/04/2027").unwrap_err().contains("2027-04-03 or 2027-03-04"));
        for text in ["27-03-31", "3/31/27", "2027-02-30", "2027-03-311", "2027-03", "soon"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
