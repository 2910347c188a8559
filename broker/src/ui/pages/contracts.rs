use askama::Template;
use contract_model::{ContractKind, json::Json};
use contract_store::Publication;

use super::ROWS;
use crate::{
    app::{
        Page, is_found_by,
        overview::contract::{self, Choice, Opened},
    },
    error::{Error, Result},
    http::Reply,
    ui::{
        Ui,
        paging::Pager,
        views::{
            cases::{self, Case},
            changes::{self, Difference},
        },
        visit::render,
    },
};

/// A contract with no more cases than this shows them all unfolded.
const FEW: usize = 3;

#[derive(Template)]
#[template(path = "contract.html")]
struct Contract<'a> {
    ui: &'a Ui,
    opened: &'a Opened,
    total: usize,
    cases: Vec<Case>,
    pager: Pager,
}

pub async fn show(ui: Ui) -> Reply {
    let (choice, paging) = (choice(&ui)?, ui.paging(2 * ROWS));
    let (search, window) = (ui.search(), paging.lookahead());
    // A large contract is parsed away from the threads that serve the gate.
    let reading = ui.read(move |db| {
        let opened = contract::open(db, &choice)?;
        let json = stored(&opened.document)?;
        let mut all = cases::sources(&json);
        let total = all.len();
        all.retain(|it| is_found_by(&it.title(), &search));
        let cases = Vec::from_iter(Page::of(all, window).items.into_iter().map(Case::of));
        Ok((opened, total, cases))
    });
    let (opened, total, mut cases) = reading.await?;
    let pager = paging.trim(&mut cases);
    render(&Contract { ui: &ui, opened: &opened, total, cases, pager })
}

#[derive(Template)]
#[template(path = "contract_diff.html")]
struct Diff<'a> {
    ui: &'a Ui,
    opened: &'a Opened,
    old: Option<&'a Publication>,
    differences: Vec<Difference>,
    pager: Pager,
}

pub async fn diff(ui: Ui) -> Reply {
    let (choice, from) = (choice(&ui)?, ui.optional("from"));
    let reading = ui.read(move |db| {
        let opened = contract::open(db, &choice)?;
        let old = contract::counterpart(db, &opened, from.as_deref())?;
        let differences = match &old {
            Some((old, document)) if old.content.id != opened.publication.content.id => {
                changes::of_contracts(&stored(document)?, &stored(&opened.document)?)
            }
            _ => Vec::new(),
        };
        Ok((opened, old.map(|(publication, _)| publication), differences))
    });
    let (opened, old, differences) = reading.await?;
    let (differences, pager) = ui.paging(ROWS).cut(differences);
    render(&Diff { ui: &ui, opened: &opened, old: old.as_ref(), differences, pager })
}

fn choice(ui: &Ui) -> Result<Choice> {
    let kind = ui.optional("kind").map(ContractKind::try_from).transpose();
    Ok(Choice {
        consumer: ui.required("consumer")?,
        provider: ui.required("provider")?,
        digest: ui.optional("digest"),
        version: ui.optional("version"),
        kind: kind.map_err(|fault| Error::invalid("kind", fault))?,
    })
}

pub(super) fn stored(document: &str) -> Result<Json<'_>> {
    Json::parse(document).map_err(|fault| Error::Internal(format!("a stored document: {fault}")))
}
