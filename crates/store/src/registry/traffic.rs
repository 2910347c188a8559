//! A row for each day, which the tally's own bound keeps small.

use chrono::NaiveDate;
use contract_model::registry::Tally;
use diesel::prelude::*;

use super::{from_json, schema::traffic, to_json};
use crate::{Db, Error, Result, connection::run};

impl Db {
    /// Oldest first.
    pub fn traffic_since(&mut self, first: NaiveDate) -> Result<Vec<(NaiveDate, Tally)>> {
        let query = traffic::table.filter(traffic::day.ge(first.to_string())).order(traffic::day);
        let rows: Vec<(String, String)> = run!(self, query, load)?;
        let read = |(day, counts): (String, String)| {
            let day = day.parse().map_err(|_| Error::Failed(format!("`{day}` is not a day")))?;
            Ok((day, from_json(&counts)?))
        };
        rows.into_iter().map(read).collect()
    }

    pub fn add_traffic(&mut self, day: NaiveDate, more: &Tally) -> Result<()> {
        let day = day.to_string();
        let stored: Option<String> =
            run!(self, traffic::table.find(&day).select(traffic::counts), optional)?;
        let mut tally: Tally = stored.as_deref().map(from_json).transpose()?.unwrap_or_default();
        tally.merge(more);
        let counts = to_json(&tally);
        let upsert = diesel::insert_into(traffic::table)
            .values((traffic::day.eq(&day), traffic::counts.eq(&counts)))
            .on_conflict(traffic::day)
            .do_update()
            .set(traffic::counts.eq(&counts));
        run!(self, upsert, execute).map(drop)
    }

    pub fn forget_traffic_before(&mut self, day: NaiveDate) -> Result<()> {
        let old = traffic::table.filter(traffic::day.lt(day.to_string()));
        run!(self, diesel::delete(old), execute).map(drop)
    }
}
