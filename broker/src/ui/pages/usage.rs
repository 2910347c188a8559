use std::collections::BTreeSet;

use askama::Template;
use contract_model::api::openapi::{ConsumerVersion, OperationUsage, ProviderUsage, UsageQuery};
use itertools::Itertools;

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

impl Usage<'_> {
    /// One label for each consumer, as a mobile app has hundreds of live versions.
    fn labels(&self, users: &BTreeSet<ConsumerVersion>) -> Vec<String> {
        let versions = users.iter().map(|it| (&it.consumer, &it.version)).into_group_map();
        let label = |(consumer, versions): (_, Vec<&String>)| match versions.as_slice() {
            [only] => format!("{consumer} {}", self.ui.short(only)),
            all => format!("{consumer}, {} versions", all.len()),
        };
        versions.into_iter().sorted().map(label).collect()
    }
}

pub async fn show(ui: Ui) -> Reply {
    let provider = ui.required("provider")?;
    let query = UsageQuery { environment: ui.optional("environment") };
    let found = ui.read(move |db| usage::of(db, &provider, query)).await?;
    let matching = found.usage.operations.iter().filter(|it| ui.finds(&it.path));
    let (operations, pager) = ui.paging(ROWS).cut(matching);
    render(&Usage { ui: &ui, found: &found, operations, pager })
}
