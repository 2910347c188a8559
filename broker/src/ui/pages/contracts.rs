use askama::Template;
use contract_model::{ContractKind, json::Json};
use contract_store::Publication;

use super::ROWS;
use crate::{
    app::overview::contract::{self, Choice, Opened},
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
    let choice = choice(&ui)?;
    let opened = ui.read(move |db| contract::open(db, &choice)).await?;
    let json = stored(&opened.document)?;
    let all = cases::sources(&json);
    let total = all.len();
    let (found, pager) =
        ui.paging(2 * ROWS).cut(all.into_iter().filter(|it| ui.finds(&it.title())));
    let cases = found.into_iter().map(Case::of).collect();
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
            Some((_, old)) => changes::of_contracts(&stored(old)?, &stored(&opened.document)?),
            None => Vec::new(),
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
