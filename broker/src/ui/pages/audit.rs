use askama::Template;
use contract_model::api::access::AuditEntry;

use crate::{
    api::access::AuditQuery,
    http::Reply,
    ui::{Ui, visit::render},
};

#[derive(Template)]
#[template(path = "audit.html")]
struct Page<'a> {
    ui: &'a Ui,
    entries: Vec<AuditEntry>,
    older: Option<String>,
}

pub async fn list(ui: Ui) -> Reply {
    let query =
        AuditQuery { caller: ui.optional("caller"), before: ui.text("before").parse().ok() };
    let entries = query.entries(&ui.cx).await?;
    let last = entries.get(AuditQuery::PAGE_SIZE as usize - 1);
    let older = last.map(|entry| ui.varied("before", &entry.id.to_string()));
    render(&Page { ui: &ui, entries, older })
}
