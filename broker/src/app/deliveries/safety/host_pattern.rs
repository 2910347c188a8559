use std::{fmt, net::Ipv6Addr, str::FromStr};

use url::{Host, Url};

/// `host`, `host:port` or `*.domain`.
#[derive(Clone, Debug)]
pub struct HostPattern {
    is_wildcard: bool,
    host: Host,
    port: Option<u16>,
}

impl HostPattern {
    pub fn matches(&self, url: &Url) -> bool {
        let (own, other) = (self.host.to_string(), url.host_str().unwrap_or_default());
        let is_host = if self.is_wildcard {
            url.domain().is_some_and(|domain| domain.ends_with(&format!(".{own}")))
        } else {
            other == own
        };
        is_host && self.port.is_none_or(|port| url.port_or_known_default() == Some(port))
    }
}

impl FromStr for HostPattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if let Ok(address) = text.parse::<Ipv6Addr>() {
            return Ok(Self { is_wildcard: false, host: Host::Ipv6(address), port: None });
        }
        let wrong = || format!("`{text}` is not a host; write host, host:port or *.domain");
        let rest = text.strip_prefix("*.").unwrap_or(text);
        let (host, port) = match rest.rsplit_once(':').filter(|_| !rest.ends_with(']')) {
            Some((host, port)) => (host, Some(port.parse().map_err(|_| wrong())?)),
            None => (rest, None),
        };
        let host =
            Host::parse(host).ok().filter(|_| !host.contains(['*', ','])).ok_or_else(wrong)?;
        Ok(Self { is_wildcard: rest != text, host, port })
    }
}

impl fmt::Display for HostPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_wildcard { "*." } else { "" }, self.host)?;
        self.port.map_or(Ok(()), |port| write!(f, ":{port}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_its_host_and_no_lookalike() {
        for (pattern, url, expected) in [
            ("CI.example.com", "https://ci.EXAMPLE.com:8443/x", true),
            ("ci.example.com", "https://ci.example.com.example.net", false),
            ("ci.example.com", "https://ci.example.com@example.net", false),
            ("ci.example.com:443", "https://ci.example.com", true),
            ("ci.example.com:443", "http://ci.example.com", false),
            ("*.example.com", "https://a.b.example.com", true),
            ("*.example.com", "https://badexample.com", false),
            ("*.example.com", "https://example.com", false),
            ("::1", "http://[::1]:80", true),
            ("[::1]:81", "http://[::1]:80", false),
        ] {
            let pattern: HostPattern = pattern.parse().unwrap();
            let again: HostPattern = pattern.to_string().parse().unwrap();
            assert_eq!(again.matches(&url.parse().unwrap()), expected, "{pattern} {url}");
        }
        for wrong in ["", "*", "https://example.com", "example.com/x", "a b", "a:b"] {
            assert!(wrong.parse::<HostPattern>().is_err(), "{wrong}");
        }
    }
}
