use askama::Template;
use contract_model::{
    api::gate::{DecisionSummary, Explained, Judgement, Subject},
    gate::{Action, Decision, Pair, Verdict},
    text::shell_word,
};
use itertools::Itertools;

use super::ROWS;
use crate::{
    app::{
        gate::decisions,
        overview::{
            questions::{self, Inquiry},
            standings::severity,
        },
    },
    http::Reply,
    ui::{Ui, paging::Pager, visit::render},
};

const PAIRS: usize = 50;

#[derive(Template)]
#[template(path = "can_i_deploy.html")]
struct CanIDeploy<'a> {
    ui: &'a Ui,
    inquiry: &'a Inquiry,
    /// The version that the question came to.
    version: &'a str,
    blocking: Vec<&'a Explained>,
    passing: Vec<&'a Pair>,
    pager: Pager,
}

impl CanIDeploy<'_> {
    fn headline(&self, judgement: &Judgement) -> String {
        let ui = self.ui;
        let can = match judgement.verdict {
            Verdict::Yes => "can",
            Verdict::No => "cannot",
            Verdict::Unknown => "cannot yet",
        };
        let go = match (ui.text("environment"), ui.text("to")) {
            ("", "") => "be merged".to_owned(),
            ("", tag) => format!("join the versions tagged {tag}"),
            (environment, _) => format!("go to {environment}"),
        };
        format!("{} {} {can} {go}", ui.text("application"), ui.short(self.version))
    }

    /// What records the deployment, if the answer allows one.
    fn next_step(&self, judgement: &Judgement) -> Option<String> {
        let environment =
            self.ui.optional("environment").filter(|_| judgement.verdict == Verdict::Yes)?;
        let broker = self.ui.cx.links.root().href;
        let [application, version, environment, broker] =
            [self.ui.text("application"), self.version, &environment, &broker].map(shell_word);
        Some(format!(
            "contract-cli record-deployment --pacticipant {application} --version {version} \
             --environment {environment} --if-deployable --broker-base-url {broker}"
        ))
    }
}

pub async fn ask(ui: Ui) -> Reply {
    let ask = ui.optional("application").map(|application| {
        let [version, branch, tag] = ["version", "branch", "tag"].map(|key| ui.optional(key));
        let subject = Subject { application, version, branch, tag, ..Subject::default() };
        questions::ask(subject, ui.optional("environment"), ui.optional("to"))
    });
    let links = ui.cx.links.clone();
    let inquiry = ui.read(move |db| questions::inquire(db, &links, ask)).await?;
    let judgement = inquiry.judgement.as_ref();
    let resolved = judgement.and_then(|it| it.versions.first()?.version.as_deref());
    let pairs = judgement.into_iter().flat_map(|it| &it.pairs);
    let (pairs, pager) =
        ui.paging(PAIRS).cut(pairs.sorted_by_key(|it| severity(it.pair.evidence.verdict)));
    let (passing, blocking): (Vec<&Explained>, _) =
        pairs.into_iter().partition(|it| it.pair.evidence.verdict == Verdict::Yes);
    render(&CanIDeploy {
        ui: &ui,
        inquiry: &inquiry,
        version: resolved.unwrap_or(ui.text("version")),
        passing: passing.into_iter().map(|it| &it.pair).collect(),
        blocking,
        pager,
    })
}

impl Ui {
    pub fn action(&self, action: &Action) -> &'static str {
        match action {
            Action::Question => "Asked",
            Action::Deployment => "Deployed",
            Action::Release => "Released",
        }
    }
}

#[derive(Template)]
#[template(path = "decisions.html")]
struct Decisions<'a> {
    ui: &'a Ui,
    rows: Vec<DecisionSummary>,
    pager: Pager,
}

pub async fn decisions(ui: Ui) -> Reply {
    let paging = ui.paging(ROWS);
    let (application, window) = (ui.optional("application"), paging.lookahead());
    let mut rows = ui.read(move |db| decisions::list(db, application.as_deref(), window)).await?;
    render(&Decisions { ui: &ui, pager: paging.trim(&mut rows), rows })
}

#[derive(Template)]
#[template(path = "decision.html")]
struct OneDecision<'a> {
    ui: &'a Ui,
    decision: &'a Decision,
    policy: String,
    pairs: Vec<&'a Pair>,
    pager: Pager,
}

pub async fn decision(ui: Ui) -> Reply {
    let id = ui.required("id")?;
    let decision = ui.read(move |db| decisions::find(db, &id)).await?;
    let mut pairs = Vec::from_iter(&decision.record.pairs);
    pairs.sort_by_key(|pair| severity(pair.evidence.verdict));
    let (pairs, pager) = ui.paging(PAIRS).cut(pairs);
    let policy = format!("{:#}", serde_json::json!(decision.record.policy));
    render(&OneDecision { ui: &ui, decision: &decision, policy, pairs, pager })
}
