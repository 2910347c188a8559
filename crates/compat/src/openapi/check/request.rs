use itertools::Itertools;

use super::{bodies, is_standard_header, parameters};
use crate::{
    openapi::{
        Problem, Rule,
        exchange::{Exchange, Pairs},
        operation::{Credential, Location, Operation},
        router::Route,
    },
    shape::Catalog,
};

const UNSUPPORTED_MEDIA_TYPE: u16 = 415;

pub fn check(catalog: &Catalog, route: &Route, exchange: &Exchange) -> Vec<Problem> {
    let operation = route.operation;
    let mut problems = Vec::new();
    if !route.is_exact {
        let message = format!(
            "it differs from {} in letter case or a final slash, which only some servers overlook",
            operation.template
        );
        problems.push(Rule::PathInexact.at("request.path", message));
    }
    let mut body = bodies::request(catalog, operation, &exchange.request);
    // A consumer that expects a refusal may send a bad request on purpose.
    if exchange.statuses.iter().all(|status| *status >= 400) {
        let is_meant = exchange.statuses.contains(&UNSUPPORTED_MEDIA_TYPE);
        body.retain(|problem| problem.rule == Rule::ContentTypeUnknown && !is_meant);
        return [problems, body].concat();
    }
    problems.extend(path(catalog, route));
    let cookies = exchange.request.cookies();
    let sent = [
        (Location::Query, &exchange.query),
        (Location::Header, &exchange.request.headers),
        (Location::Cookie, &cookies),
    ];
    for (location, pairs) in sent {
        problems.extend(located(catalog, operation, location, pairs));
    }
    problems.extend(security(operation, exchange, &sent));
    problems.extend(body);
    for problem in &mut problems {
        let may_be_mended = match problem.rule {
            Rule::CredentialsMissing => exchange.has_hidden_headers,
            Rule::ParameterMissing => {
                exchange.has_hidden_headers && !problem.place.starts_with("request.query")
            }
            Rule::ParameterInvalid | Rule::RequestBodyInvalid => exchange.has_references,
            _ => false,
        };
        if may_be_mended {
            problem.rule = Rule::NeedsLiveRun;
        }
    }
    problems
}

pub fn path(catalog: &Catalog, route: &Route) -> Vec<Problem> {
    located(catalog, route.operation, Location::Path, &route.values)
}

fn located(
    catalog: &Catalog,
    operation: &Operation,
    location: Location,
    sent: &Pairs,
) -> Vec<Problem> {
    let place = |name: &str| crate::path::member(&format!("request.{location}"), name);
    let (mut problems, mut claimed) = (Vec::new(), Vec::new());
    for parameter in operation.parameters.iter().filter(|it| it.location == location) {
        let own = parameters::own(catalog, parameter, sent);
        if !own.is_empty() {
            problems.extend(parameters::check(
                catalog,
                parameter,
                &own,
                Rule::ParameterInvalid,
                &place(&parameter.name),
            ));
        } else if parameter.is_required
            && location != Location::Path
            && !is_ignored(location, &parameter.name)
        {
            problems.push(
                Rule::ParameterMissing.at(place(&parameter.name), "the provider requires it"),
            );
        }
        claimed.extend(own.into_iter().map(|(name, _)| name));
    }
    let is_key = |name: &str| {
        let mut credentials = operation.security.iter().flatten();
        credentials
            .any(|it| matches!(it, Credential::Key(_, key) if key.eq_ignore_ascii_case(name)))
    };
    for (name, _) in sent {
        let is_of_interest = location == Location::Query
            || (location == Location::Header && !is_standard_header(name));
        if is_of_interest && !claimed.contains(&name) && !is_key(name) {
            problems.push(
                Rule::RequestPartUndeclared.at(place(name), "the provider does not declare it"),
            );
        }
    }
    problems
}

/// OpenAPI says these two through `content`, and ignores them as parameters.
fn is_ignored(location: Location, name: &str) -> bool {
    location == Location::Header
        && ["accept", "content-type"].iter().any(|it| it.eq_ignore_ascii_case(name))
}

fn security(
    operation: &Operation,
    exchange: &Exchange,
    sent: &[(Location, &Pairs)],
) -> Vec<Problem> {
    let authorization = exchange.request.header("authorization");
    let scheme = authorization.as_deref().and_then(|value| value.split_whitespace().next());
    let lacks = |credential: &Credential| match credential {
        Credential::Http(needed) => (!scheme.is_some_and(|sent| sent.eq_ignore_ascii_case(needed)))
            .then(|| (Rule::CredentialsMissing, format!("{needed} authorization"))),
        Credential::Key(location, key) => {
            let mut pairs =
                sent.iter().filter(|(at, _)| at == location).flat_map(|(_, pairs)| *pairs);
            (!pairs.any(|(name, _)| parameters::is_named(*location, name, key)))
                .then(|| (Rule::CredentialsMissing, format!("the {location} key {key}")))
        }
        // Tokens expire, so contracts leave them for the verifier to add.
        Credential::Token => {
            scheme.is_none().then(|| (Rule::TokenNotShown, "an access token".to_owned()))
        }
        Credential::Certificate => None,
    };
    let ways = operation
        .security
        .iter()
        .map(|needed| needed.iter().filter_map(lacks).collect_vec())
        .collect_vec();
    if ways.is_empty() || ways.iter().any(Vec::is_empty) {
        return Vec::new();
    }
    let is_token_enough =
        ways.iter().any(|way| way.iter().all(|(rule, _)| *rule == Rule::TokenNotShown));
    let rule = if is_token_enough { Rule::TokenNotShown } else { Rule::CredentialsMissing };
    let lacking =
        ways.iter().map(|way| way.iter().map(|(_, what)| what).join(" and ")).join(", or ");
    vec![rule.at("request", format!("the request lacks {lacking}"))]
}
