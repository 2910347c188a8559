use askama::Template;
use contract_model::{gate::Method, json::Json};

use super::{ROWS, contracts::stored};
use crate::{
    app::overview::contract::{self, Examined},
    http::Reply,
    ui::{
        Ui,
        paging::Pager,
        views::report::{Failure, Report},
        visit::render,
    },
};

#[derive(Template)]
#[template(path = "verification.html")]
struct Verification<'a> {
    ui: &'a Ui,
    examined: &'a Examined,
    is_static: bool,
    report: &'a Report,
    failures: Vec<&'a Failure>,
    pager: Pager,
}

impl Verification<'_> {
    fn counts(&self) -> bool {
        self.examined.counting == Some(self.examined.result.id)
    }
}

pub async fn show(ui: Ui) -> Reply {
    let id = ui.required("id")?;
    let reading = ui.read(move |db| {
        let examined = contract::examine(db, &id)?;
        let report = match Json::parse(&examined.report) {
            Ok(report) => Report::of(&report, &stored(&examined.document)?),
            Err(_) => Report::default(),
        };
        Ok((examined, report))
    });
    let (examined, report) = reading.await?;
    let (failures, pager) = ui.paging(ROWS).cut(&report.failures);
    let is_static = examined.result.method == Method::Static;
    render(&Verification {
        ui: &ui,
        examined: &examined,
        is_static,
        report: &report,
        failures,
        pager,
    })
}
