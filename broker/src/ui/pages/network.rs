use askama::Template;

use super::ROWS;
use crate::{
    app::overview::{
        network::{self, Network},
        standings::Standing,
    },
    http::Reply,
    ui::{
        Ui,
        paging::Pager,
        views::graph::{Graph, NODE_HEIGHT, NODE_WIDTH},
        visit::render,
    },
};

#[derive(Template)]
#[template(path = "network.html")]
struct Page<'a> {
    ui: &'a Ui,
    network: &'a Network,
    graph: Graph<'a>,
    rows: Vec<&'a Standing>,
    pager: Pager,
}

impl Page<'_> {
    fn is_focus(&self, name: &str) -> bool {
        self.network.focus.as_deref() == Some(name)
    }
}

pub async fn show(ui: Ui) -> Reply {
    let focus = ui.optional("focus");
    let network = ui.read(move |db| network::around(db, focus.as_deref())).await?;
    let (rows, pager) = ui.paging(ROWS).cut(&network.standings);
    let graph = match &network.focus {
        Some(focus) => Graph::around(focus, &rows),
        None => Graph::whole(&Vec::from_iter(&network.standings)),
    };
    render(&Page { ui: &ui, network: &network, graph, rows, pager })
}
