//! Telling this machine from others by name alone, without asking a resolver.

use std::net::IpAddr;

use url::Url;

pub fn is_loopback(url: &Url) -> bool {
    url.host_str().is_some_and(names_loopback)
}

/// Takes a name or an address, without a port. An IPv6 address may be in brackets.
pub fn names_loopback(host: &str) -> bool {
    match host.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) => address.to_canonical().is_loopback(),
        Err(_) => host.trim_end_matches('.').eq_ignore_ascii_case("localhost"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_counts_and_no_lookalike() {
        let check = |host: &str| is_loopback(&format!("ws://{host}:1").parse().unwrap());
        for host in ["LocalHost", "localhost.", "127.0.0.2", "127.1", "[::1]", "[::ffff:127.0.0.1]"]
        {
            assert!(check(host), "{host}");
        }
        for host in ["localhost.invalid", "127.0.0.1.invalid", "localhost@a.invalid", "0.0.0.0"] {
            assert!(!check(host), "{host}");
        }
    }
}
