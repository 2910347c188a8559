use std::collections::HashMap;

use contract_model::{ContractKind, api::gate::Summary, gate::Method};
use contract_store::{Id, RefKind, Time};
use serde::Serialize;

use super::{SelfLink, environments, refs};
use crate::{
    app::{
        Notice,
        gate::{Answer, Line, Table},
    },
    http::{Links, Written},
};

#[derive(Serialize)]
pub struct Matrix<'a> {
    summary: Summary,
    notices: &'a [Notice],
    matrix: Vec<Row>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Row {
    consumer: Written,
    provider: Written,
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
    branches: &'a [refs::Embedded<'a>],
    #[serde(rename = "branchVersions")]
    branch_versions: &'a [refs::Embedded<'a>],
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
    let mut parties = Parties { links, table, written: HashMap::new() };
    Matrix {
        summary: answer.summary(),
        notices: &answer.notices,
        matrix: table.lines.iter().map(|line| row(&mut parties, line)).collect(),
    }
}

fn row<'a>(parties: &mut Parties<'a>, line: &'a Line) -> Row {
    let Parties { links, table, .. } = *parties;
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
        consumer: parties
            .write(&pair.consumer, Some((publication.version_id, &publication.version))),
        provider: parties.write(&pair.provider, verifier),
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

/// The version that is asked about is in every row, so each is written only once.
struct Parties<'a> {
    links: &'a Links,
    table: &'a Table,
    written: HashMap<Id, Written>,
}

impl Parties<'_> {
    fn write(&mut self, name: &str, version: Option<(Id, &str)>) -> Written {
        let Self { links, table, written } = self;
        let party = |version| {
            Written::one(&Party { name, version, _links: links.application(name).into() })
        };
        let Some((id, number)) = version else { return party(None) };
        if let Some(known) = written.get(&id) {
            return known.clone();
        }
        let standing = &table.standings[&id];
        let embedded = |kind| refs::embedded(links, name, number, kind, &standing.memberships);
        let branches = embedded(RefKind::Branch);
        let json = party(Some(Version {
            number,
            branch: branches.last().map(|branch| branch.name),
            branches: &branches,
            branch_versions: &branches,
            tags: embedded(RefKind::Tag),
            environments: standing
                .environments
                .iter()
                .map(|it| environments::brief(links, it))
                .collect(),
            _links: links.version(name, number).into(),
        }));
        written.entry(id).or_insert(json).clone()
    }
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
