use std::cmp::Reverse;

use askama::Template;
use itertools::Itertools;

use super::ROWS;
use crate::{
    app::overview::{
        standings::Standing,
        survey::{self, Survey},
    },
    error::OrNotFound,
    http::Reply,
    ui::{
        Ui,
        paging::Pager,
        views::graph::{Graph, NODE_HEIGHT, NODE_WIDTH},
        visit::render,
    },
};

/// A larger network is only shown around one application.
const MOST_APPLICATIONS: usize = 30;
const MOST_INTEGRATIONS: usize = 70;

#[derive(Template)]
#[template(path = "network.html")]
struct Network<'a> {
    ui: &'a Ui,
    survey: &'a Survey,
    focus: &'a str,
    is_large: bool,
    graph: Graph<'a>,
    rows: Vec<&'a Standing>,
    pager: Pager,
}

impl Network<'_> {
    fn is_focus(&self, name: &str) -> bool {
        self.focus == name
    }
}

pub async fn show(ui: Ui) -> Reply {
    let survey = survey::current(&ui.cx.store).await?;
    let all = survey.standings.iter().unique_by(|it| it.pair.id).collect_vec();
    let connected = survey.applications.iter().filter(|it| it.worst.is_some());
    let is_large = connected.clone().count() > MOST_APPLICATIONS || all.len() > MOST_INTEGRATIONS;
    let focus = match ui.text("focus") {
        "" => connected.min_by_key(|it| Reverse(it.consumers + it.providers)).filter(|_| is_large),
        name => {
            let named = survey.applications.iter().find(|it| it.name == name);
            Some(named.or_not_found(|| format!("The application `{name}`"))?)
        }
    };
    let focus = focus.map_or("", |it| &it.name);
    let (graph, (rows, pager)) = if focus.is_empty() {
        (Graph::whole(&all), (Vec::new(), ui.paging(ROWS).pager(false)))
    } else {
        let own =
            all.into_iter().filter(|it| it.pair.consumer == focus || it.pair.provider == focus);
        let page = ui.paging(ROWS).cut(own);
        (Graph::around(focus, &page.0), page)
    };
    render(&Network { ui: &ui, survey: &survey, focus, is_large, graph, rows, pager })
}
