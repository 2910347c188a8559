//! The URL at which a client sees the broker, which behind a proxy is not the one it listens on.

use actix_web::HttpRequest;
use url::{Position, Url};

pub fn parse_base_url(text: &str) -> Result<Url, String> {
    let url = Url::parse(text).map_err(|error| error.to_string())?;
    let is_bare = url.username().is_empty() && url[Position::AfterPath..].is_empty();
    if matches!(url.scheme(), "http" | "https") && is_bare {
        Ok(url)
    } else {
        Err("give an http:// or https:// URL without credentials or a query".to_owned())
    }
}

/// The configured URL that best fits the request. With none, what the proxy's headers say.
pub fn base_url(request: &HttpRequest) -> String {
    let configured = &super::shared(request).base_urls;
    let seen = as_seen(request);
    let parsed = configured.first().and_then(|_| Url::parse(&seen).ok());
    let fit = |url: &&Url| {
        parsed.as_ref().filter(|seen| seen.host() == url.host()).map(|seen| {
            let path = |url: &Url| url.path().trim_end_matches('/').to_owned();
            (seen.port() == url.port(), seen.scheme() == url.scheme(), path(seen) == path(url))
        })
    };
    // Reversed, so that the first of equals wins.
    let best = configured.iter().rev().max_by_key(fit);
    best.map_or(seen, |url| url.as_str().trim_end_matches('/').to_owned())
}

fn as_seen(request: &HttpRequest) -> String {
    let header = |name| {
        let value = request.headers().get(name)?.to_str().ok()?;
        value.split(',').next().map(str::trim)
    };
    let connection = request.connection_info();
    let is_secure = connection.scheme().eq_ignore_ascii_case("https")
        || header("x-forwarded-scheme") == Some("https")
        || header("x-forwarded-ssl") == Some("on");
    let (scheme, usual_port) = if is_secure { ("https", 443) } else { ("http", 80) };
    let mut url = format!("{scheme}://{}", connection.host());
    let has_port = connection.host().rsplit(']').next().is_some_and(|end| end.contains(':'));
    let port = header("x-forwarded-port").and_then(|port| port.parse::<u16>().ok());
    if let Some(port) = port.filter(|port| !has_port && *port != usual_port) {
        url += &format!(":{port}");
    }
    let prefix = header("x-forwarded-prefix").filter(|prefix| prefix.starts_with('/'));
    url + prefix.unwrap_or_default().trim_end_matches('/')
}
