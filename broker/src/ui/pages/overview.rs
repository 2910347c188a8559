use askama::Template;
use contract_model::gate::Verdict;

use super::ROWS;
use crate::{
    app::overview::{
        deliveries::Failing,
        standings::Standing,
        survey::{self, Survey},
    },
    http::Reply,
    ui::{Ui, paging::Pager, visit::render},
};

/// How many of each sort of trouble are listed, unless all are asked for.
const FEW: usize = 3;

const FILTERS: [(&str, &str, Option<Verdict>); 4] = [
    ("", "All", None),
    ("failing", "Failing", Some(Verdict::No)),
    ("unverified", "Unverified", Some(Verdict::Unknown)),
    ("passing", "Passing", Some(Verdict::Yes)),
];

#[derive(Template)]
#[template(path = "overview.html")]
struct Overview<'a> {
    ui: &'a Ui,
    survey: &'a Survey,
    failing: Vec<&'a Standing>,
    unverified: Vec<&'a Standing>,
    most: usize,
    rows: Vec<&'a Standing>,
    pager: Pager,
}

impl Overview<'_> {
    fn troubles(&self) -> [usize; 5] {
        let Survey { blocked, sunsets, failing, .. } = self.survey;
        [self.failing.len(), self.unverified.len(), blocked.len(), sunsets.len(), failing.len()]
    }

    fn trouble(&self) -> usize {
        self.troubles().iter().sum()
    }

    fn untold(&self) -> usize {
        self.troubles().iter().map(|count| count.saturating_sub(self.most)).sum()
    }
}

pub async fn show(ui: Ui) -> Reply {
    let survey = survey::current(&ui.cx.store).await?;
    let all = survey.standings.iter();
    let (failing, unverified) = all
        .clone()
        .filter(|it| it.is_trouble())
        .partition(|it| it.assessment.verdict == Verdict::No);
    let wanted = FILTERS.iter().find(|(word, ..)| ui.is("state", word)).and_then(|filter| filter.2);
    let found = (all
        .filter(|it| wanted.is_none_or(|it_is| it.is_current && it.assessment.verdict == it_is)))
    .filter(|it| ui.finds(&it.pair.consumer) || ui.finds(&it.pair.provider));
    let (rows, pager) = ui.paging(ROWS).cut(found);
    let most = if ui.is("attention", "all") { usize::MAX } else { FEW };
    render(&Overview { ui: &ui, survey: &survey, failing, unverified, most, rows, pager })
}
