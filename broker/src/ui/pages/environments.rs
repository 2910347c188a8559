use askama::Template;
use contract_store::{Environment, Placement};

use super::ROWS;
use crate::{
    app::overview::environments::{self, Grid, Row},
    http::Reply,
    ui::{Ui, paging::Pager, visit::render},
};

/// How many versions one cell of the grid lists.
const FEW: usize = 4;

#[derive(Template)]
#[template(path = "environments.html")]
struct Live<'a> {
    ui: &'a Ui,
    environments: Vec<Environment>,
    rows: Vec<Row>,
    pager: Pager,
}

pub async fn grid(ui: Ui) -> Reply {
    let paging = ui.paging(2 * ROWS);
    let (search, window) = (ui.search(), paging.lookahead());
    let Grid { environments, mut rows } =
        ui.read(move |db| environments::grid(db, &search, window)).await?;
    let pager = paging.trim(&mut rows);
    render(&Live { ui: &ui, environments, rows, pager })
}

#[derive(Template)]
#[template(path = "deployments.html")]
struct History<'a> {
    ui: &'a Ui,
    rows: Vec<(Placement, Environment)>,
    pager: Pager,
}

pub async fn history(ui: Ui) -> Reply {
    let paging = ui.paging(ROWS);
    let window = paging.lookahead();
    let [application, environment] = ["application", "environment"].map(|key| ui.optional(key));
    let reading = ui.read(move |db| {
        environments::history(db, application.as_deref(), environment.as_deref(), window)
    });
    let mut rows = reading.await?;
    render(&History { ui: &ui, pager: paging.trim(&mut rows), rows })
}
