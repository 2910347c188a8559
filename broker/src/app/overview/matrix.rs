//! An integration's consumer versions against its provider's.

use std::collections::HashMap;

use contract_model::{ContractKind, gate::Assessment};
use contract_store::{Among, Db, Id, Integration, Publication, Version, Window};
use itertools::Itertools;

use super::{Placed, standings::Assessments, versions};
use crate::{app::integrations, error::Result};

/// How many live versions of either side are shown before the newest ones.
const MOST_LIVE: usize = 10;

pub struct Matrix {
    pub pair: Integration,
    pub columns: Vec<Placed>,
    pub rows: Vec<Row>,
    pub has_older_rows: bool,
    pub has_older_columns: bool,
}

pub struct Row {
    pub placed: Placed,
    pub publication: Publication,
    pub cells: Vec<Assessment>,
}

/// The first page of either side also holds its head and its live versions, however old.
pub fn of(
    db: &mut Db,
    consumer: &str,
    provider: &str,
    rows: Window,
    columns: Window,
) -> Result<Matrix> {
    let pair = integrations::find(db, consumer, provider)?;
    let (publications, has_older_rows) = publications(db, &pair, rows)?;
    let mut providers =
        db.versions(pair.provider_id, Window { limit: columns.limit + 1, ..columns })?;
    let has_older_columns =
        providers.drain(providers.len().min(columns.limit as usize)..).len() > 0;
    providers.extend(prominent(db, pair.provider_id, columns)?);
    providers.sort_by_key(|version| -version.id);
    providers.dedup_by_key(|version| version.id);
    let contents = publications.iter().map(|it| it.content.id).unique();
    let wanted = contents.cartesian_product(providers.iter().map(|it| it.id)).collect_vec();
    let assessments = Assessments::of(db, &wanted)?;
    let consumers = publications.iter().map(|it| it.version_id).unique().collect_vec();
    let consumers = db.versions_by_id(&consumers)?;
    let placed = versions::place(db, consumers)?.into_iter().map(|it| (it.version.id, it));
    let placed = HashMap::<_, _>::from_iter(placed);
    let rows = publications.into_iter().map(|publication| {
        let cell = |it: &Version| assessments.get(Some((publication.content.id, it.id)));
        let cells = providers.iter().map(cell).collect();
        Row { placed: placed[&publication.version_id].clone(), publication, cells }
    });
    let rows = rows.collect();
    let columns = versions::place(db, providers)?;
    Ok(Matrix { pair, columns, rows, has_older_rows, has_older_columns })
}

fn publications(
    db: &mut Db,
    pair: &Integration,
    window: Window,
) -> Result<(Vec<Publication>, bool)> {
    let end = window.offset + window.limit;
    let mut all = Vec::new();
    for kind in ContractKind::ALL {
        all.append(&mut db.publications(pair.id, kind, Among::All, Window::first(end + 1))?);
    }
    let order = |it: &Publication| (-it.version_id, it.content.kind);
    all.sort_by_key(order);
    let has_older = all.len() > end as usize;
    all.truncate(end as usize);
    all.drain(..all.len().min(window.offset as usize));
    let ids = prominent(db, pair.consumer_id, window)?.iter().map(|it| it.id).collect_vec();
    all.append(&mut db.publications_for(pair.provider_id, &ids)?);
    all.sort_by_key(order);
    all.dedup_by_key(|it| order(it));
    Ok((all, has_older))
}

fn prominent(db: &mut Db, application: Id, window: Window) -> Result<Vec<Version>> {
    if window.offset > 0 {
        return Ok(Vec::new());
    }
    let live = db.live_placements(&[application])?.into_iter().sorted_by_key(|it| -it.id);
    let head = versions::heads(db, &[application])?.into_values();
    Ok(live.take(MOST_LIVE).map(|it| it.version).chain(head).collect())
}
