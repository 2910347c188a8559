//! The gate's answers as text.

use contract_model::{
    api::{
        Level, Notice,
        gate::{Ask, Decided, Explained, Judgement, Plan},
    },
    gate::{Action, Method, Named, Pair, Verdict},
};
use itertools::Itertools;

use crate::{
    client::Broker,
    printer::{BAD, DOUBTFUL, GOOD, Plain, table},
};

pub fn judgement(broker: &Broker, question: &Ask, judgement: &Judgement) -> String {
    let Judgement { verdict, notices, versions, pairs, .. } = judgement;
    let (style, word, verb) = match verdict {
        Verdict::Yes => (GOOD, "Yes:", "can"),
        Verdict::No => (BAD, "No:", "cannot"),
        Verdict::Unknown => (DOUBTFUL, "Unknown:", "cannot yet"),
    };
    let action = match question {
        Ask { environment: Some(name), .. } => format!("go to {name}"),
        Ask { tag: Some(tag), .. } => format!("meet what is tagged {tag}"),
        Ask { main_branch: true, .. } => "be merged".to_owned(),
        _ => "be deployed".to_owned(),
    };
    let is_resolved = versions.len() == question.versions.len();
    let who = if is_resolved {
        versions.iter().join(", ")
    } else {
        question.versions.iter().map(|it| &it.application).join(", ")
    };
    let mut parts =
        vec![format!("{style}{word}{style:#} {}", Plain(format_args!("{who} {verb} {action}.")))];
    if !pairs.is_empty() {
        let heads =
            ["CONSUMER", "VERSION", "PROVIDER", "VERSION", "CONTRACT", "OUTCOME", "EVIDENCE"];
        parts.push(table(heads, pairs.iter().map(|explained| row(&explained.pair))));
    }
    let blocking =
        pairs.iter().filter(|it| !it.pair.ignored && it.pair.evidence.verdict != Verdict::Yes);
    parts.extend(paragraphs(blocking, notices));
    parts.extend(page(broker, question, versions).filter(|_| *verdict != Verdict::Yes));
    parts.join("\n\n")
}

fn row(pair: &Pair) -> [String; 7] {
    let evidence = pair.evidence;
    let mut outcome = evidence.run.map_or("-", |run| run.outcome.word()).to_owned();
    if evidence.run.is_some_and(|run| run.method == Method::Static) {
        outcome += " (static)";
    }
    if let Some(other) = evidence.contradicts {
        outcome += &format!(", also {}", other.outcome.word());
    }
    [
        pair.consumer.clone(),
        pair.consumer_version.clone(),
        pair.provider.clone(),
        pair.provider_version.clone().unwrap_or("-".into()),
        pair.kind.word().into(),
        outcome,
        format!("{}{}", evidence.state.word(), if pair.ignored { " (ignored)" } else { "" }),
    ]
}

fn paragraphs<'a>(
    blocking: impl Iterator<Item = &'a Explained>,
    notices: &[Notice],
) -> Vec<String> {
    let notices = notices.iter().map(|notice| match notice.level {
        Level::Warning => warning(&notice.text),
        _ => Plain(&notice.text).to_string(),
    });
    blocking.map(|explained| Plain(explained).to_string()).chain(notices).collect()
}

/// The dashboard's page for a question about one version.
fn page(broker: &Broker, question: &Ask, versions: &[Named]) -> Option<String> {
    let [Named { application, version: Some(version) }] = versions else { return None };
    let mut url = broker.url(&["ui", "can-i-deploy"]);
    url.set_password(None).and(url.set_username("")).ok()?;
    url.query_pairs_mut()
        .extend_pairs([("application", application), ("version", version)])
        .extend_pairs(question.environment.iter().map(|name| ("environment", name)));
    (question.environment.is_some() || question.main_branch).then(|| format!("Details: {url}"))
}

pub fn decided(broker: &Broker, question: &Ask, decided: &Decided) -> String {
    let (record, id) = (&decided.decision.record, decided.decision.id);
    if !decided.recorded {
        return format!("{}\n\nDecision {id}", judgement(broker, question, &decided.judgement));
    }
    let how = if record.action == Action::Deployment { "deployed to" } else { "released in" };
    let what =
        Plain(format!("{} as {how} {}.", record.versions.iter().join(", "), record.environment));
    let notices = decided.judgement.notices.iter().filter(|it| it.level == Level::Warning);
    let doubt = (record.verdict != Verdict::Yes)
        .then(|| format!("the gate's answer was {}", record.verdict.word()));
    let warnings = notices.map(|it| &it.text).chain(&doubt).map(|it| warning(it) + "\n").join("");
    format!("Recorded {what}\n{warnings}Decision {id}")
}

fn warning(text: &str) -> String {
    format!("{DOUBTFUL}warning:{DOUBTFUL:#} {}", Plain(text))
}

pub fn plan(plan: &Plan) -> String {
    let steps = plan.steps.iter().zip(1..).map(|(step, number)| {
        let together = if step.len() > 1 { " (together: each needs the other)" } else { "" };
        format!("{number}. {}{together}", Plain(step.iter().join(" + ")))
    });
    let mut parts = vec![steps.format("\n").to_string()];
    if !plan.blocked.is_empty() {
        parts.push(format!("{BAD}Blocked:{BAD:#} {}", Plain(plan.blocked.iter().join(", "))));
    }
    parts.extend(paragraphs(plan.blockers.iter(), &plan.notices));
    parts.iter().filter(|part| !part.is_empty()).join("\n\n")
}
