//! Where the broker is, and how to reach it.

use std::{path::PathBuf, time::Duration};

use clap::{ArgAction, builder::BoolishValueParser};
use reqwest::{
    blocking,
    header::{HeaderName, HeaderValue},
    redirect,
};
use url::Url;

use super::{Broker, refusal};
use crate::{
    failure::{Failure, Result},
    sources::files,
};

const TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Broker")]
pub struct BrokerOptions {
    /// Where the broker is
    #[arg(short = 'b', long, global = true, env = "PACT_BROKER_BASE_URL", value_name = "URL")]
    #[arg(default_value = "http://127.0.0.1:9292", hide_env_values = true)]
    pub broker_base_url: Url,
    /// A bearer token
    #[arg(short = 'k', long, global = true, env = "PACT_BROKER_TOKEN", hide_env_values = true)]
    pub broker_token: Option<String>,
    /// The user name for basic authentication
    #[arg(short = 'u', long, global = true, env = "PACT_BROKER_USERNAME")]
    pub broker_username: Option<String>,
    /// The password for basic authentication
    #[arg(short = 'p', long, global = true, env = "PACT_BROKER_PASSWORD", hide_env_values = true)]
    pub broker_password: Option<String>,
    /// A header for every call to the broker, as `Name: value`; may be repeated
    #[arg(long = "custom-header", global = true, value_name = "HEADER", value_parser = header)]
    pub(super) broker_headers: Vec<(HeaderName, HeaderValue)>,
    /// How often to try again while the broker is away or busy
    #[arg(long = "retries", global = true, env = "PACT_BROKER_HTTP_RETRIES")]
    #[arg(default_value_t = 3, value_name = "TIMES")]
    pub(super) broker_retries: u32,
    /// Certificates in PEM to trust for the broker, besides the system's
    #[arg(short = 'c', long, global = true, value_name = "FILE")]
    ssl_certificate: Option<PathBuf>,
    /// Whether to trust the system's certificates for the broker
    #[arg(long, global = true, env = "SSL_TRUST_STORE", hide_short_help = true)]
    #[arg(action = ArgAction::Set, default_value_t = true, value_name = "BOOL")]
    ssl_trust_store: bool,
    /// Accept any certificate from the broker
    #[arg(long, global = true, env = "SSL_SKIP_VERIFICATION", hide_short_help = true)]
    #[arg(value_parser = BoolishValueParser::new())]
    skip_ssl_verification: bool,
    /// Print each call to the broker
    #[arg(short, long, global = true)]
    verbose: bool,
    /// The official CLI's way to say --verbose: `debug` and `trace` turn it on
    #[arg(long, global = true, hide = true, value_name = "LEVEL")]
    #[arg(value_parser = ["off", "none", "error", "warn", "info", "debug", "trace"])]
    log_level: Option<String>,
}

impl BrokerOptions {
    pub fn connect(&self) -> Result<Broker> {
        let base = &self.broker_base_url;
        if !matches!(base.scheme(), "http" | "https") {
            return Err(Failure::Usage(
                "the broker's URL must start with http:// or https://".into(),
            ));
        }
        let http = blocking::Client::builder()
            .user_agent(concat!("contract-cli/", env!("CARGO_PKG_VERSION")))
            .timeout(TIMEOUT)
            // Following one would turn a POST into a GET, and take custom headers to another host.
            .redirect(redirect::Policy::none())
            .tls_danger_accept_invalid_certs(self.skip_ssl_verification);
        let own = self.ssl_certificate.as_deref().map(files::certificates).transpose()?;
        // Loading the system's certificates takes longer than most commands do.
        let http = if base.scheme() == "https" && self.ssl_trust_store {
            http.tls_certs_merge(own.unwrap_or_default())
        } else {
            http.tls_certs_only(own.unwrap_or_default())
        };
        Ok(Broker { http: http.build().map_err(refusal::unreachable)?, options: self.clone() })
    }

    pub(super) fn is_verbose(&self) -> bool {
        self.verbose || matches!(self.log_level.as_deref(), Some("debug" | "trace"))
    }
}

fn header(text: &str) -> std::result::Result<(HeaderName, HeaderValue), &'static str> {
    let read = text
        .split_once(':')
        .and_then(|(name, value)| Some((name.trim().parse().ok()?, value.trim().parse().ok()?)));
    read.ok_or("write it as `Name: value`")
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn no_command_has_a_flag_that_clashes_with_these() {
        crate::Arguments::command().debug_assert();
    }
}
