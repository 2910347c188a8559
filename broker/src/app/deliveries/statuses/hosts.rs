//! How each code host wants a status, and what its answers mean.

use std::{collections::BTreeMap, time::Duration};

use contract_model::{
    Digest,
    api::deliveries::{CodeHost, CommitState},
};
use contract_store::deliveries::{CommitStatus, Repository};
use itertools::Itertools;
use serde_json::json;

use crate::{
    app::deliveries::{
        call::{Attempt, Call},
        safety::mask::Mask,
    },
    http::Links,
};

const GITHUB_DESCRIPTION: usize = 140;
/// On GitLab and Bitbucket.
const DESCRIPTION: usize = 255;
const GITLAB_LINK: usize = 255;
const BITBUCKET_LINK: usize = 450;
const BITBUCKET_KEY: usize = 40;
/// What GitHub asks for when a rate limit names no end.
const USUAL_PAUSE: Duration = Duration::from_secs(60);

pub enum Reception {
    Shown,
    RateLimited(Duration),
    Failed(String),
}

pub fn call(
    to: &Repository,
    status: &CommitStatus,
    application: &str,
    version: &str,
    links: &Links,
    token: &str,
) -> Result<Call, String> {
    let (sha, name) = (&status.sha, &to.status_name);
    let state = |pending, success, failure| match status.wanted {
        CommitState::Pending => pending,
        CommitState::Success => success,
        CommitState::Failure => failure,
    };
    let page = links.explanation(application, version, status.environment.as_deref()).href;
    // A link that is too long would have the whole status refused.
    let link = |most| if page.len() <= most { page.clone() } else { links.to("/ui").href };
    let (path, body) = match to.kind {
        CodeHost::GitHub => {
            let body = json!({
                "state": state("pending", "success", "failure"),
                "context": name,
                "description": fit(&status.description, GITHUB_DESCRIPTION),
                "target_url": page,
            });
            (format!("statuses/{sha}"), body)
        }
        CodeHost::GitLab => {
            let body = json!({
                "state": state("pending", "success", "failed"),
                "name": name,
                "description": fit(&status.description, DESCRIPTION),
                "target_url": link(GITLAB_LINK),
            });
            (format!("statuses/{sha}"), body)
        }
        CodeHost::Bitbucket | CodeHost::BitbucketDataCenter => {
            let body = json!({
                "state": state("INPROGRESS", "SUCCESSFUL", "FAILED"),
                "key": bitbucket_key(name),
                "name": name,
                "description": fit(&status.description, DESCRIPTION),
                "url": link(BITBUCKET_LINK),
            });
            match to.kind {
                CodeHost::Bitbucket => (format!("commit/{sha}/statuses/build"), body),
                _ => (format!("commits/{sha}/builds"), body),
            }
        }
    };
    let mut call = Call {
        method: "POST".to_owned(),
        url: format!("{}/{path}", to.endpoint).parse().map_err(|_| "the URL is not valid")?,
        headers: BTreeMap::new(),
        body: body.to_string(),
        mask: Mask::default(),
    };
    call.mask.add(token);
    call.set_header("content-type", "application/json");
    match &to.username {
        Some(username) => call.log_in(username, token),
        None => call.set_header("authorization", format!("Bearer {token}")),
    }
    Ok(call)
}

/// GitHub takes 1,000 statuses for a commit. The last one stays for good, so it must not be a success.
pub fn is_nearly_full(kind: CodeHost, requests: i32) -> bool {
    kind == CodeHost::GitHub && requests >= 990
}

pub fn reception(kind: CodeHost, sent: CommitState, attempt: &Attempt) -> Reception {
    let response = match &attempt.response {
        Ok(response) => response,
        Err(cause) => return Reception::Failed(cause.clone()),
    };
    let (body, wait) = (&response.message.body, response.asks_to_wait(attempt.at));
    let is_repeated = kind == CodeHost::GitLab
        && sent == CommitState::Pending
        && body.contains("Cannot transition status via :enqueue");
    match response.status {
        200..300 => Reception::Shown,
        400 if is_repeated => Reception::Shown,
        403 if wait.is_some() || body.contains("rate limit") => {
            Reception::RateLimited(wait.unwrap_or(USUAL_PAUSE))
        }
        429 => Reception::RateLimited(wait.unwrap_or(USUAL_PAUSE)),
        // GitLab's 409, for two updates at once, is among those that a retry mends.
        status => Reception::Failed(format!("the host answered {status}: {}", fit(body, 500))),
    }
}

/// One line of at most so many characters, without those of four bytes, which GitHub refuses.
pub fn fit(text: &str, most: usize) -> String {
    let line = text.split_whitespace().join(" ").replace(|c: char| c.len_utf8() == 4, "?");
    if line.chars().count() <= most {
        return line;
    }
    line.chars().take(most - 3).chain("...".chars()).collect()
}

/// A name that does not fit keeps its start, and is told from others by its digest.
fn bitbucket_key(name: &str) -> String {
    if name.len() <= BITBUCKET_KEY {
        return name.to_owned();
    }
    let start = name.chars().filter(char::is_ascii).take(BITBUCKET_KEY - 13);
    format!("{}-{}", String::from_iter(start), &Digest::of(name).to_string()[..12])
}
