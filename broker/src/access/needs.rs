//! What each route asks of its caller. A write that is not listed here is an admin's.

use contract_model::access::Role;

use crate::ui;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Need {
    Nothing,
    /// Reading, unless badges are public.
    Badge,
    Role(Role),
}

/// Takes the path as the router sees it.
pub fn of(method: &str, path: &str) -> Need {
    let segments = Vec::from_iter(path.split('/').skip(1));
    let is_get = matches!(method, "GET" | "HEAD");
    Need::Role(match segments.as_slice() {
        ["diagnostic", "status", _] | ["ui", "assets", ..] | ["favicon.ico"] if is_get => {
            return Need::Nothing;
        }
        ["ui", "sign-in" | "sign-out", ..] => return Need::Nothing,
        _ if is_get && ui::is_badge(path) => return Need::Badge,
        path if is_confidential(path) => Role::Admin,
        _ if is_get => Role::Read,
        path if method == "POST" && is_question(path) => Role::Read,
        path if is_pipeline_work(method, path) => Role::Write,
        _ => Role::Admin,
    })
}

/// Webhooks and their logs can hold what their targets answered, and addresses that are secrets.
fn is_confidential(path: &[&str]) -> bool {
    matches!(
        path,
        ["webhooks" | "triggered-webhooks", ..]
            | ["api" | "ui", "tokens" | "audit" | "secrets" | "deliveries", ..]
            | ["pacts" | "pact", "provider", _, "consumer", _, "webhooks", ..]
            | ["pacts" | "pact", "provider", _, "consumer", _, _, _, .., "triggered-webhooks"]
    )
}

fn is_question(path: &[&str]) -> bool {
    matches!(
        path,
        ["pacts" | "pact", "provider", _, "for-verification"]
            | ["api", "gate" | "plan"]
            | ["api", "history", "filter"]
            | ["api", "emission", "check"]
            | ["api", "schemas", "diff"]
    )
}

/// The use cases behind these check the caller's limits.
fn is_pipeline_work(method: &str, path: &[&str]) -> bool {
    match (method, path) {
        // Pipelines tidy up after merged branches. Deleting a contract or a result could turn a no
        // into a yes.
        ("DELETE", path) => {
            matches!(path, ["pacticipants", _, "branches", _] | ["pacticipants", _, "labels", _])
        }
        (
            _,
            ["pacticipants" | "deployed-versions" | "released-versions" | "provider-contracts", ..],
        ) => true,
        (
            _,
            [
                "pacts" | "pact",
                "provider",
                _,
                "consumer",
                _,
                "version" | "versions" | "pact-version",
                _,
                ..,
            ],
        ) => true,
        (_, path) => matches!(
            path,
            ["contracts", "publish"]
                | ["api", "publications" | "decisions"]
                | ["api", "applications" | "providers", _, "versions", _, _]
        ),
    }
}
