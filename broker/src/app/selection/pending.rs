//! A contract that a provider has never passed is new work, and must not break the provider's build.

use std::collections::HashSet;

use contract_store::{Application, Content, Db, Id, Integration, Pass, Publication, RefKind, Time};
use itertools::Itertools;

use super::Request;
use crate::error::Result;

/// A line of the provider's development that this build is on: its branch, or else each of its tags.
pub struct Line {
    pass: Pass,
    /// Content that the main branch passed before this time has passed for this line too.
    inherits_before: Time,
}

impl Line {
    pub fn of_build(db: &mut Db, provider: &Application, request: &Request) -> Result<Vec<Self>> {
        let (kind, names) = match &request.provider_branch {
            Some(branch) => (RefKind::Branch, std::slice::from_ref(branch)),
            None => (RefKind::Tag, request.provider_tags.as_slice()),
        };
        let line = |name: &String| {
            let own = db.find_ref(provider.id, kind, name)?;
            let others_before = own.as_ref().map_or(Time::END, |own| own.created_at);
            let inherits_before = match kind {
                RefKind::Tag => Time::BEGINNING,
                RefKind::Branch if provider.details.main_branch.as_ref() == Some(name) => Time::END,
                RefKind::Branch => others_before,
            };
            Ok(Self {
                pass: Pass::For { own: own.map(|own| own.id), kind, others_before },
                inherits_before,
            })
        };
        names.iter().map(line).collect()
    }
}

/// The contents that some line has not passed; with no lines, those that nothing has passed.
pub fn unpassed(
    db: &mut Db,
    lines: &[Line],
    contents: &[Content],
    count_work_in_progress: bool,
) -> Result<HashSet<Id>> {
    const ANY: &[Line] = &[Line { pass: Pass::Any, inherits_before: Time::END }];
    let mut unpassed = HashSet::new();
    for line in if lines.is_empty() { ANY } else { lines } {
        let unsettled = contents.iter().filter(|it| it.settled_at >= line.inherits_before);
        let unsettled = unsettled.map(|it| it.id).unique().collect_vec();
        let passed =
            HashSet::<Id>::from_iter(db.passed(&unsettled, line.pass, count_work_in_progress)?);
        unpassed.extend(unsettled.iter().filter(|id| !passed.contains(id)));
    }
    Ok(unpassed)
}

/// The heads of consumers' branches and tags that the provider has not taken on. A pass as work in
/// progress does not take one on, or it would never be verified by the next build.
pub fn work_in_progress(
    db: &mut Db,
    lines: &[Line],
    pairs: &[Integration],
    since: Time,
    is_wanted: impl Fn(&Publication) -> bool,
) -> Result<Vec<Publication>> {
    let Some(unsettled_at) = lines.iter().map(|line| line.inherits_before).min() else {
        return Ok(Vec::new());
    };
    let mut heads =
        db.unsettled_heads(&pairs.iter().map(|pair| pair.id).collect_vec(), since, unsettled_at)?;
    heads.retain(is_wanted);
    let unpassed =
        unpassed(db, lines, &heads.iter().map(|head| head.content).collect_vec(), false)?;
    heads.retain(|head| unpassed.contains(&head.content.id));
    Ok(heads)
}
