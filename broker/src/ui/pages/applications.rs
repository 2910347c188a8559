use askama::Template;

use super::ROWS;
use crate::{
    app::overview::{
        application::{self, Portrait},
        directory::{self, Summary},
    },
    http::Reply,
    ui::{Ui, paging::Pager, visit::render},
};

#[derive(Template)]
#[template(path = "applications.html")]
struct List<'a> {
    ui: &'a Ui,
    rows: Vec<Summary>,
    pager: Pager,
}

pub async fn list(ui: Ui) -> Reply {
    let paging = ui.paging(2 * ROWS);
    let (search, window) = (ui.search(), paging.lookahead());
    let mut rows = ui.read(move |db| directory::list(db, &search, window)).await?;
    render(&List { ui: &ui, pager: paging.trim(&mut rows), rows })
}

#[derive(Template)]
#[template(path = "application.html")]
struct One<'a> {
    ui: &'a Ui,
    name: &'a str,
    portrait: Portrait,
    pager: Pager,
}

impl One<'_> {
    fn badge_markdown(&self) -> String {
        let links = &self.ui.cx.links;
        let badge = links.application(self.name).then("/main-branch/can-i-merge/badge");
        let page = links.root().with("/ui/can-i-deploy?application=", self.name);
        format!("[![Can I merge?]({})]({})", badge.href, page.href)
    }
}

pub async fn show(ui: Ui) -> Reply {
    let paging = ui.paging(ROWS);
    let (name, branch, window) = (ui.required("name")?, ui.optional("branch"), paging.lookahead());
    let mut portrait =
        ui.read(move |db| application::portray(db, &name, branch.as_deref(), window)).await?;
    let pager = paging.trim(&mut portrait.versions);
    render(&One { ui: &ui, name: ui.text("name"), portrait, pager })
}
