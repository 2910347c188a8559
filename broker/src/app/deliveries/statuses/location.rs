//! From the URL that people know a repository by, to its place in the host's API.

use contract_model::api::deliveries::{CodeHost, NewRepository};
use itertools::Itertools;
use url::Url;

use crate::error::{Error, Result};

pub fn endpoint(new: &NewRepository) -> Result<(CodeHost, Url)> {
    let web = web_url(new.url.trim()).ok_or_else(|| Error::invalid("url", "is not a URL"))?;
    let host = web.host_str().unwrap_or_default().trim_start_matches("www.");
    let is_github = host == "github.com" || host.ends_with(".ghe.com");
    let kind = new.kind.or(match host {
        "gitlab.com" => Some(CodeHost::GitLab),
        "bitbucket.org" => Some(CodeHost::Bitbucket),
        _ => is_github.then_some(CodeHost::GitHub),
    });
    let kind = kind.ok_or_else(|| {
        Error::invalid(
            "kind",
            format!("say what {host} runs: github, gitlab or bitbucket-data-center"),
        )
    })?;
    let path = web.path().trim_matches('/').trim_end_matches(".git").split('/').collect_vec();
    let origin = web.origin().ascii_serialization();
    let (usual_api, segments) = match (kind, path.as_slice()) {
        (CodeHost::GitHub, [owner, name, ..]) => {
            let api = if is_github { format!("https://api.{host}") } else { origin + "/api/v3" };
            (api, format!("repos/{owner}/{name}"))
        }
        (CodeHost::GitLab, [_, _, ..]) => {
            // What follows a dash is a page of the project.
            let project = path.iter().take_while(|segment| **segment != "-").join("%2F");
            (origin + "/api/v4", format!("projects/{project}"))
        }
        (CodeHost::Bitbucket, [workspace, name, ..])
            if host == "bitbucket.org" || new.api_url.is_some() =>
        {
            ("https://api.bitbucket.org/2.0".to_owned(), format!("repositories/{workspace}/{name}"))
        }
        (CodeHost::Bitbucket, [_, _, ..]) => {
            return Err(Error::invalid(
                "kind",
                "for your own Bitbucket, use bitbucket-data-center",
            ));
        }
        (CodeHost::BitbucketDataCenter, _) => {
            let start = path.iter().position(|it| matches!(*it, "projects" | "scm")).unwrap_or(0);
            let (["projects", key, "repos", name, ..] | ["scm", key, name] | [key, name]) =
                path[start..]
            else {
                return Err(no_repository());
            };
            let context: String = path[..start].iter().flat_map(|segment| ["/", segment]).collect();
            (format!("{origin}{context}/rest/api/latest"), format!("projects/{key}/repos/{name}"))
        }
        _ => return Err(no_repository()),
    };
    let api = new.api_url.as_ref().unwrap_or(&usual_api).trim().trim_end_matches('/');
    let endpoint = Url::parse(&format!("{api}/{segments}")).ok().filter(|url| {
        !url.authority().contains('@') && url.query().is_none() && url.fragment().is_none()
    });
    let wrong = || Error::invalid("apiUrl", "must be a URL without credentials or a query");
    Ok((kind, endpoint.ok_or_else(wrong)?))
}

fn no_repository() -> Error {
    Error::invalid("url", "must name a repository, such as https://github.com/owner/name")
}

/// Clone URLs over SSH stand for the web page on the same host.
fn web_url(text: &str) -> Option<Url> {
    let url: Url = match text.split_once(':') {
        Some((_, rest)) if rest.starts_with("//") => text.parse(),
        Some((login, path)) if login.contains('@') => format!("ssh://{login}/{path}").parse(),
        _ => format!("https://{text}").parse(),
    }
    .ok()?;
    match url.scheme() {
        "http" | "https" => Some(url),
        _ => format!("https://{}{}", url.host_str()?, url.path()).parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn found(url: &str, kind: &str) -> Option<String> {
        let new = json!({"url": url, "secret": "s", "kind": (!kind.is_empty()).then_some(kind)});
        endpoint(&serde_json::from_value(new).unwrap()).ok().map(|(_, url)| url.into())
    }

    #[test]
    fn every_usual_spelling_leads_to_the_api() {
        let (github, center) = ("https://api.github.com/repos/a/b", "bitbucket-data-center");
        let own = "https://git.example/rest/api/latest/projects/a/repos/b";
        for (url, kind, expected) in [
            ("https://GitHub.com/a/b/", "", github),
            ("git@github.com:a/b.git", "", github),
            ("github.com/a/b/tree/main", "", github),
            ("https://x:token@github.com/a/b.git", "", github),
            ("https://shop.ghe.com/a/b", "", "https://api.shop.ghe.com/repos/a/b"),
            ("https://git.example:8443/a/b", "github", "https://git.example:8443/api/v3/repos/a/b"),
            ("https://gitlab.com/a/b/c/-/tags", "", "https://gitlab.com/api/v4/projects/a%2Fb%2Fc"),
            ("git@bitbucket.org:a/b.git", "", "https://api.bitbucket.org/2.0/repositories/a/b"),
            ("https://git.example/projects/a/repos/b/browse", center, own),
            ("https://git.example/scm/a/b.git", center, own),
            ("ssh://git@git.example:7999/a/b.git", center, own),
        ] {
            assert_eq!(found(url, kind).as_deref(), Some(expected), "{url}");
        }
        assert_eq!(found("https://github.com/a", ""), None);
        assert_eq!(found("https://git.example/a/b", ""), None);
        assert_eq!(found("https://git.example/a/b", "bitbucket"), None);
    }
}
