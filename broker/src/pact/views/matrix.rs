use std::rc::Rc;

use contract_model::{ContractKind, api::gate::Summary, gate::Method};
use contract_store::{Id, RefKind, Time};
use serde::Serialize;

use super::{SelfLink, environments, refs};
use crate::{
    app::{
        Notice,
        gate::{Answer, Line, Table},
    },
    http::Links,
};

#[derive(Serialize)]
pub struct Matrix<'a> {
    summary: Summary,
    notices: &'a [Notice],
    matrix: Vec<Row<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Row<'a> {
    consumer: Party<'a>,
    provider: Party<'a>,
    pact: Contract,
    verification_result: Option<Verification>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    ignored: bool,
}

#[derive(Serialize)]
struct Party<'a> {
    name: &'a str,
    version: Option<Version<'a>>,
    _links: SelfLink,
}

#[derive(Serialize)]
struct Version<'a> {
    number: &'a str,
    branch: Option<&'a str>,
    branches: Rc<[refs::Embedded<'a>]>,
    #[serde(rename = "branchVersions")]
    branch_versions: Rc<[refs::Embedded<'a>]>,
    tags: Vec<refs::Embedded<'a>>,
    environments: Vec<environments::Brief<'a>>,
    _links: SelfLink,
}

#[derive(Serialize)]
struct Contract {
    kind: ContractKind,
    #[serde(rename = "createdAt")]
    created_at: Time,
    _links: SelfLink,
}

#[derive(Serialize)]
struct Verification {
    success: bool,
    method: Method,
    #[serde(rename = "verifiedAt")]
    verified_at: Time,
    _links: SelfLink,
}

pub fn matrix<'a>(links: &Links, answer: &'a Answer, table: &'a Table) -> Matrix<'a> {
    Matrix {
        summary: answer.summary(),
        notices: &answer.notices,
        matrix: table.lines.iter().map(|line| row(links, table, line)).collect(),
    }
}

fn row<'a>(links: &Links, table: &'a Table, line: &'a Line) -> Row<'a> {
    let (publication, content) = (&line.publication, line.publication.content);
    let pair = &table.integrations[&content.integration_id];
    let contract = match content.kind {
        ContractKind::Pact => links.pact(pair, &publication.version),
        ContractKind::Fixtures => links.content(pair, content.digest),
    };
    // Clients take a provider version to mean that there is a result.
    let decided = line.result.as_ref().zip(line.success);
    let verifier = decided.map(|(result, _)| (result.version_id, result.version.as_str()));
    Row {
        consumer: party(
            links,
            table,
            &pair.consumer,
            Some((publication.version_id, &publication.version)),
        ),
        provider: party(links, table, &pair.provider, verifier),
        pact: Contract {
            kind: content.kind,
            created_at: publication.created_at,
            _links: contract.into(),
        },
        verification_result: decided.map(|(result, success)| Verification {
            success,
            method: result.method,
            verified_at: result.created_at,
            _links: links.result(pair, content.digest, result.id).into(),
        }),
        ignored: line.is_ignored,
    }
}

fn party<'a>(
    links: &Links,
    table: &'a Table,
    name: &'a str,
    version: Option<(Id, &'a str)>,
) -> Party<'a> {
    let version = version.map(|(id, number)| {
        let standing = &table.standings[&id];
        let embedded = |kind| refs::embedded(links, name, number, kind, &standing.memberships);
        let branches = Rc::<[_]>::from(embedded(RefKind::Branch));
        Version {
            number,
            branch: branches.last().map(|branch| branch.name),
            branch_versions: branches.clone(),
            branches,
            tags: embedded(RefKind::Tag),
            environments: standing
                .environments
                .iter()
                .map(|it| environments::brief(links, it))
                .collect(),
            _links: links.version(name, number).into(),
        }
    });
    Party { name, version, _links: links.application(name).into() }
}

pub fn text(answer: &Answer, table: &Table) -> String {
    let lines = table.lines.iter().map(|line| {
        let pair = &table.integrations[&line.publication.content.integration_id];
        let version = line.provider_version.as_ref().map_or("-", |(_, number)| number);
        let outcome = line.result.as_ref().map_or("unverified", |result| result.outcome.word());
        format!(
            "{}\t{}\t{}\t{version}\t{outcome}\n",
            pair.consumer, line.publication.version, pair.provider
        )
    });
    format!(
        "CONSUMER\tVERSION\tPROVIDER\tVERSION\tRESULT\n{}\n{}\n",
        String::from_iter(lines),
        answer.summary().reason
    )
}
