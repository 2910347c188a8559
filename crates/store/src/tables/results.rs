use std::collections::HashSet;

use contract_model::gate::{Method, Outcome, Run};
use diesel::{dsl, prelude::*};

use crate::{
    Db, Id, Result, Time, Version, Window,
    connection::{Backend, load_each, run},
    schema::{contents, result_reports, results, versions},
};

/// One run of one provider version against one content. The highest id is the latest.
#[derive(Clone, Debug, Queryable)]
pub struct Verification {
    pub id: Id,
    pub content_id: Id,
    pub version_id: Id,
    /// The provider version's number.
    pub version: String,
    #[diesel(deserialize_as = String)]
    pub outcome: Outcome,
    #[diesel(deserialize_as = bool)]
    pub method: Method,
    pub created_at: Time,
}

impl Verification {
    pub fn run(&self) -> Run {
        Run { id: self.id, outcome: self.outcome, method: self.method, at: self.created_at.utc() }
    }
}

#[dsl::auto_type]
fn even_withdrawn() -> _ {
    results::table.inner_join(versions::table).select((
        results::id,
        results::content_id,
        results::version_id,
        versions::number,
        results::outcome,
        results::is_static,
        results::created_at,
    ))
}

#[dsl::auto_type(no_type_alias)]
fn all() -> _ {
    let rows: even_withdrawn = even_withdrawn();
    rows.filter(dsl::not(results::withdrawn))
}

impl Db {
    pub fn result(&mut self, id: Id) -> Result<Option<Verification>> {
        run!(self, even_withdrawn().filter(results::id.eq(id)), optional)
    }

    /// Latest first.
    pub fn results_of(&mut self, content: Id, window: Window) -> Result<Vec<Verification>> {
        let query = all().filter(results::content_id.eq(content)).order(results::id.desc());
        run!(self, query.offset(window.offset).limit(window.limit), load)
    }

    pub fn results_of_each(&mut self, contents: &[Id]) -> Result<Vec<Verification>> {
        load_each!(self, all(), results::content_id, contents)
    }

    /// Every result of each (content, provider version).
    pub fn results_of_pairs(&mut self, pairs: &[(Id, Id)]) -> Result<Vec<Verification>> {
        let mut found = Vec::new();
        match &mut self.backend {
            Backend::Sqlite(connection) => {
                for (content, version) in pairs {
                    let pair = results::content_id.eq(content).and(results::version_id.eq(version));
                    found.append(&mut all().filter(pair).load(connection)?);
                }
            }
            Backend::Postgres(connection) => {
                // It searches one list for each row that the other finds, so they are kept short.
                for some in pairs.chunks(250) {
                    let (contents, versions): (Vec<_>, Vec<_>) = some.iter().copied().unzip();
                    let crossed = results::content_id
                        .eq_any(contents)
                        .and(results::version_id.eq_any(versions));
                    let rows: Vec<Verification> = all().filter(crossed).load(connection)?;
                    let wanted: HashSet<_> = some.iter().collect();
                    found.extend(
                        rows.into_iter()
                            .filter(|it| wanted.contains(&(it.content_id, it.version_id))),
                    );
                }
            }
        }
        Ok(found)
    }

    /// The one that the gate goes by.
    pub fn counting_result(&mut self, content: Id, version: Id) -> Result<Option<Verification>> {
        Ok(self
            .results_of_pairs(&[(content, version)])?
            .into_iter()
            .max_by_key(|it| it.run().rank()))
    }

    /// What a provider version made of any content of one integration.
    pub fn results_by(&mut self, version: Id, integration: Id) -> Result<Vec<Verification>> {
        // `+ 0` keeps the planner from starting at the integration, which has far more rows.
        let is_of_integration = (contents::integration_id + 0).eq(integration);
        let query = all()
            .inner_join(contents::table)
            .filter(results::version_id.eq(version).and(is_of_integration));
        run!(self, query, load)
    }

    /// What the verifier said besides the outcome: a JSON object.
    pub fn report(&mut self, result: Id) -> Result<Option<String>> {
        run!(self, result_reports::table.find(result).select(result_reports::report), optional)
    }

    pub fn create_result(
        &mut self,
        content_id: Id,
        version: &Version,
        outcome: Outcome,
        method: Method,
        work_in_progress: bool,
        report: Option<&str>,
    ) -> Result<Verification> {
        let insert = diesel::insert_into(results::table).values((
            results::content_id.eq(content_id),
            results::version_id.eq(version.id),
            results::outcome.eq(outcome.word()),
            results::is_static.eq(method == Method::Static),
            results::work_in_progress.eq(work_in_progress),
            results::created_at.eq(self.now),
        ));
        let id = run!(self, insert.returning(results::id), get_result)?;
        if let Some(report) = report {
            let row = (result_reports::result_id.eq(id), result_reports::report.eq(report));
            run!(self, diesel::insert_into(result_reports::table).values(row), execute)?;
        }
        let (version_id, version) = (version.id, version.number.clone());
        Ok(Verification {
            id,
            content_id,
            version_id,
            version,
            outcome,
            method,
            created_at: self.now,
        })
    }

    /// Deleting the result that counts leaves its pair unverified. Otherwise deleting a failure
    /// would bring back a pass that it had overruled.
    pub fn delete_result(&mut self, result: &Verification, provider: Id) -> Result<()> {
        if self
            .counting_result(result.content_id, result.version_id)?
            .is_some_and(|it| it.id == result.id)
        {
            let pair = results::content_id
                .eq(result.content_id)
                .and(results::version_id.eq(result.version_id));
            let update = diesel::update(results::table.filter(pair));
            run!(self, update.set(results::withdrawn.eq(true)), execute)?;
        }
        run!(self, diesel::delete(results::table.find(result.id)), execute)?;
        self.resettle(provider, &[result.content_id])
    }
}
