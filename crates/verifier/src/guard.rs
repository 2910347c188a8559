//! Keeps cases that change data at will away from places where that would hurt.

use contract_model::host::is_loopback;
use url::Url;

use crate::Settings;

pub fn permit(what: &str, settings: &Settings) -> Result<(), String> {
    if settings.is_production {
        return Err(format!("{what} never run on a target that is marked `production = true`"));
    }
    match settings.urls().find(|url| !is_loopback(url)).and_then(Url::host_str) {
        Some(host) if !settings.allows_remote => Err(format!(
            "{what} change data, and {host} is not this machine\n\
             hint: pass --allow-remote if it is a test system"
        )),
        _ => Ok(()),
    }
}

/// Whether two URLs lead to one system: the same host, or on this machine the same port.
pub fn is_same_place(a: &Url, b: &Url) -> bool {
    if is_loopback(a) && is_loopback(b) {
        return a.port_or_known_default() == b.port_or_known_default();
    }
    let [a, b] = [a, b].map(|url| url.host_str().map(|host| host.trim_end_matches('.')));
    a == b
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(url: &str) -> Settings {
        Settings { provider_url: url.parse().unwrap(), ..Settings::default() }
    }

    #[test]
    fn any_host_but_loopback_needs_the_flag_and_production_has_none() {
        let permit = |settings: &Settings| permit("scenarios", settings);
        for url in ["http://localhost:1", "http://127.0.0.2", "http://[::1]"] {
            assert_eq!(permit(&settings(url)), Ok(()), "{url}");
        }
        for url in
            ["http://localhost.invalid", "http://127.0.0.1.invalid", "http://localhost@a.invalid"]
        {
            assert!(permit(&settings(url)).unwrap_err().contains("--allow-remote"), "{url}");
            let allowed = Settings { allows_remote: true, ..settings(url) };
            assert_eq!(permit(&allowed), Ok(()));
            assert!(permit(&Settings { is_production: true, ..allowed }).is_err());
        }
    }
}
