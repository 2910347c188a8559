//! A page on any site can make a browser send requests here, with whatever lets its user in: a
//! cookie, a remembered password, or just being on this machine.

use actix_web::HttpRequest;
use contract_model::host::names_loopback;

const PROXY_HEADERS: [&str; 6] =
    ["forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "via"];

fn header<'a>(request: &'a HttpRequest, name: &str) -> Option<&'a str> {
    request.headers().get(name).map(|value| value.to_str().unwrap_or_default())
}

pub fn is_proxied(request: &HttpRequest) -> bool {
    request.headers().keys().any(|name| PROXY_HEADERS.contains(&name.as_str()))
}

/// Another name means a proxy that says nothing of itself, or a site that has pointed its own
/// name at this machine.
pub fn is_to_localhost(request: &HttpRequest) -> bool {
    // HTTP/2 has no Host header.
    let authority = header(request, "host").or(request.uri().host()).unwrap_or_default();
    let host = match authority.strip_prefix('[') {
        Some(bracketed) => bracketed.split(']').next(),
        None => authority.split(':').next(),
    };
    host.is_some_and(names_loopback)
}

/// Whether one of the broker's own pages sent it. `None` if no page did, as far as can be told.
pub fn is_from_own_page(request: &HttpRequest, base_url: impl FnOnce() -> String) -> Option<bool> {
    let is_get = request.method().is_safe();
    match (header(request, "sec-fetch-site"), header(request, "origin")) {
        (Some("same-origin"), _) => Some(true),
        (_, Some(origin)) => Some(format!("{}/", base_url()).starts_with(&format!("{origin}/"))),
        // Following a link, or showing a badge, changes nothing and shows the other site nothing.
        (Some(_), None) if !is_get => Some(false),
        _ => None,
    }
}
