//! Where requests may go.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use url::{Host, Url};

use super::HostPattern;

/// From IANA's registry of special-purpose addresses, with multicast.
const SPECIAL_V4: [([u8; 4], u32); 14] = [
    ([0, 0, 0, 0], 8),
    ([10, 0, 0, 0], 8),
    ([100, 64, 0, 0], 10),
    ([127, 0, 0, 0], 8),
    ([169, 254, 0, 0], 16),
    ([172, 16, 0, 0], 12),
    ([192, 0, 0, 0], 24),
    ([192, 0, 2, 0], 24),
    ([192, 88, 99, 0], 24),
    ([192, 168, 0, 0], 16),
    ([198, 18, 0, 0], 15),
    ([198, 51, 100, 0], 24),
    ([203, 0, 113, 0], 24),
    ([224, 0, 0, 0], 3),
];

pub struct Guard {
    pub allowed: Vec<HostPattern>,
}

/// How a URL that passed the guard is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Route {
    /// Only at those of its addresses for which [`is_public`] holds.
    Public,
    AllowedHttps,
    AllowedHttp,
}

impl Guard {
    pub fn route(&self, url: &Url) -> Result<Route, String> {
        let is_allowed = self.allowed.iter().any(|pattern| pattern.matches(url));
        let address: Option<IpAddr> = match url.host() {
            Some(Host::Ipv4(address)) => Some(address.into()),
            Some(Host::Ipv6(address)) => Some(address.into()),
            _ => None,
        };
        let refusal = |cause| Err(Self::refusal(url.host_str().unwrap_or_default(), cause));
        match url.scheme() {
            "https" if is_allowed => Ok(Route::AllowedHttps),
            "http" if is_allowed => Ok(Route::AllowedHttp),
            "https" if address.is_none_or(is_public) => Ok(Route::Public),
            "https" => refusal("is not a public address"),
            "http" => refusal("must be called with https"),
            _ => Err("must start with https://".to_owned()),
        }
    }

    pub fn refusal(host: &str, cause: &str) -> String {
        format!("{host} {cause}; to admit it, start the broker with --webhook-allow-host {host}")
    }
}

pub fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    let is_in = |(start, bits): &([u8; 4], u32)| {
        (address.to_bits() ^ u32::from_be_bytes(*start)).leading_zeros() >= *bits
    };
    !SPECIAL_V4.iter().any(is_in)
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    match address.segments() {
        // NAT64 leads to the IPv4 address at its end.
        [0x64, 0xff9b, 0, 0, 0, 0, ..] => is_public_v4((address.to_bits() as u32).into()),
        // Teredo and other protocols, 6to4, and documentation.
        [0x2001, 0..0x200 | 0xdb8, ..] | [0x2002, ..] | [0x3fff, 0..0x1000, ..] => false,
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn route(allowed: &[&str], url: &str) -> Option<Route> {
        let allowed = allowed.iter().map(|host| host.parse().unwrap()).collect();
        Guard { allowed }.route(&url.parse().unwrap()).ok()
    }

    #[test]
    fn no_spelling_of_a_private_address_passes() {
        let private = "127.0.0.1 127.1 2130706433 0x7f.1 017700000001 0 10.1.2.3 100.64.0.1 \
            169.254.0.1 172.16.0.1 172.31.255.255 192.168.1.1 198.19.0.1 224.0.0.1 255.255.255.255 \
            [::1] [::] [::ffff:10.0.0.1] [::10.0.0.1] [64:ff9b::10.0.0.1] [2002:a00:1::] [2001::1] \
            [fc00::1] [fe80::1] [ff02::1]";
        for host in private.split(' ') {
            assert_eq!(route(&[], &format!("https://{host}/")), None, "{host}");
        }
        for host in "example.com 172.32.0.1 100.128.0.1 [2600::1] [64:ff9b::11.0.0.1]".split(' ') {
            assert_eq!(route(&[], &format!("https://{host}/")), Some(Route::Public), "{host}");
        }
    }

    #[test]
    fn only_an_allowed_host_is_called_without_tls() {
        assert_eq!(route(&[], "http://example.com"), None);
        assert_eq!(route(&["ci.internal"], "http://example.com"), None);
        assert_eq!(route(&["ci.internal"], "http://ci.internal"), Some(Route::AllowedHttp));
        assert_eq!(route(&["10.0.0.1"], "https://10.0.0.1"), Some(Route::AllowedHttps));
        assert_eq!(route(&["ci.internal"], "ftp://ci.internal"), None);
    }
}
