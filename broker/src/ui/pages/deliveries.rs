use askama::Template;
use contract_model::api::deliveries::{DeliverySummary, RepositorySummary, StatusSummary};
use contract_store::deliveries::DeliveryFilter;

use super::ROWS;
use crate::{
    app::{applications, deliveries::webhooks::deliveries, overview},
    error::{Error, Result},
    http::Reply,
    ui::{
        Ui,
        paging::Pager,
        visit::{redirect, render},
    },
};

const FILTERS: [(&str, &str); 5] = [
    ("", "All"),
    ("failed", "Failed"),
    ("retrying", "Retrying"),
    ("queued", "Queued"),
    ("delivered", "Delivered"),
];
const REPOSITORIES: usize = 10;

#[derive(Template)]
#[template(path = "deliveries/list.html")]
struct List<'a> {
    ui: &'a Ui,
    rows: Vec<DeliverySummary>,
    pager: Pager,
}

pub async fn list(ui: Ui) -> Reply {
    let paging = ui.paging(ROWS);
    let state = ui.optional("state").map(|word| word.parse()).transpose();
    let filter = DeliveryFilter {
        state: state.map_err(|fault| Error::invalid("state", fault))?,
        ..Default::default()
    };
    let window = paging.lookahead();
    let mut rows = ui.read(move |db| deliveries::matching(db, filter, window)).await?;
    render(&List { ui: &ui, pager: paging.trim(&mut rows), rows })
}

#[derive(Template)]
#[template(path = "deliveries/delivery.html")]
struct One<'a> {
    ui: &'a Ui,
    delivery: DeliverySummary,
}

pub async fn show(ui: Ui) -> Reply {
    let uuid = ui.required("id")?;
    render(&One { delivery: ui.read(move |db| deliveries::show(db, &uuid)).await?, ui: &ui })
}

pub async fn retry(ui: Ui) -> Reply {
    let uuid = ui.required("id")?;
    let new = ui.cx.store.write(move |db| deliveries::redeliver(db, &uuid)).await?;
    redirect(ui.url_by("/deliveries/log", "id", new.uuid))
}

#[derive(Template)]
#[template(path = "deliveries/statuses.html")]
struct Statuses<'a> {
    ui: &'a Ui,
    repositories: Vec<RepositorySummary>,
    pager: Pager,
}

impl Statuses<'_> {
    fn is_sent(&self, status: &StatusSummary) -> bool {
        status.sent == Some(status.wanted)
    }

    fn environment<'a>(&self, repository: &'a RepositorySummary) -> &'a str {
        repository.environments.first().map_or("", String::as_str)
    }

    fn has_failed(&self, repository: &RepositorySummary) -> bool {
        repository.statuses.iter().any(|status| status.error.is_some())
    }
}

pub async fn statuses(ui: Ui) -> Reply {
    let paging = ui.paging(REPOSITORIES);
    let (search, window) = (ui.search(), paging.lookahead());
    let mut repositories =
        ui.read(move |db| overview::deliveries::repositories(db, &search, window)).await?;
    render(&Statuses { ui: &ui, pager: paging.trim(&mut repositories), repositories })
}

pub async fn retry_statuses(ui: Ui) -> Reply {
    let name = ui.required("application")?;
    let retrying = ui.cx.store.write(move |db| -> Result<()> {
        let id = applications::find(db, &name)?.id;
        Ok(db.retry_commit_statuses(id)?)
    });
    retrying.await?;
    redirect(ui.url_by("/deliveries/statuses", "q", ui.text("application")))
}
