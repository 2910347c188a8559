use askama::Template;
use contract_model::api::openapi::{OperationUsage, ProviderUsage, UsageQuery};

use super::ROWS;
use crate::{
    app::openapi::usage,
    http::Reply,
    ui::{Ui, paging::Pager, visit::render},
};

#[derive(Template)]
#[template(path = "usage.html")]
struct Usage<'a> {
    ui: &'a Ui,
    found: &'a ProviderUsage,
    operations: Vec<&'a OperationUsage>,
    pager: Pager,
}

pub async fn show(ui: Ui) -> Reply {
    let provider = ui.required("provider")?;
    let query = UsageQuery { environment: ui.optional("environment") };
    let found = ui.read(move |db| usage::of(db, &provider, query)).await?;
    let matching = found.usage.operations.iter().filter(|it| ui.finds(&it.path));
    let (operations, pager) = ui.paging(ROWS).cut(matching);
    render(&Usage { ui: &ui, found: &found, operations, pager })
}
