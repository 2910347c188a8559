//! The door. `guard` lets a request in if `credentials` show a caller who has what `needs` asks for
//! its route, and if it does not come from another site's page.

pub mod commands;
mod credentials;
mod cross_site;
mod guard;
mod needs;
pub mod oidc;
mod throttle;

use std::net::SocketAddr;

use clap::builder::NonEmptyStringValueParser;
use contract_model::{
    Digest,
    access::{Caller, Role},
};
pub use credentials::{SESSION_COOKIE, cookie};
pub use guard::guard;

use self::throttle::Throttle;

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Access")]
pub struct Settings {
    /// A user who may do everything, by basic authentication
    #[arg(
        long,
        env = "CONTRACT_BROKER_BASIC_AUTH_USERNAME",
        value_name = "NAME",
        requires = "basic_auth_password"
    )]
    basic_auth_username: Option<String>,
    /// That user's password
    #[arg(
        long,
        env = "CONTRACT_BROKER_BASIC_AUTH_PASSWORD",
        hide_env_values = true,
        value_name = "PASSWORD"
    )]
    #[arg(requires = "basic_auth_username", value_parser = NonEmptyStringValueParser::new())]
    basic_auth_password: Option<String>,
    /// A user who may only read, by basic authentication
    #[arg(long, env = "CONTRACT_BROKER_BASIC_AUTH_READ_ONLY_USERNAME", value_name = "NAME")]
    #[arg(requires = "basic_auth_read_only_password")]
    basic_auth_read_only_username: Option<String>,
    /// That user's password
    #[arg(
        long,
        env = "CONTRACT_BROKER_BASIC_AUTH_READ_ONLY_PASSWORD",
        hide_env_values = true,
        value_name = "PASSWORD"
    )]
    #[arg(requires = "basic_auth_read_only_username", value_parser = NonEmptyStringValueParser::new())]
    basic_auth_read_only_password: Option<String>,
    /// Let anyone read
    #[arg(long, env = "CONTRACT_BROKER_ALLOW_PUBLIC_READ")]
    allow_public_read: bool,
    /// Let anyone see badges
    #[arg(long, env = "CONTRACT_BROKER_ALLOW_PUBLIC_BADGES")]
    allow_public_badges: bool,
    /// Let anyone who can reach the broker do everything
    #[arg(long, env = "CONTRACT_BROKER_NO_AUTH")]
    #[arg(conflicts_with_all = ["basic_auth_username", "basic_auth_read_only_username", "oidc_issuer"])]
    no_auth: bool,
    #[command(flatten)]
    oidc: oidc::Settings,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// On loopback with nothing configured: open to this machine, and closed through a proxy.
    Local,
    Open,
    Closed,
}

pub struct Access {
    mode: Mode,
    /// By the digest of `name:password`, so that comparing them tells nothing by its timing.
    users: Vec<(Digest, Caller)>,
    public_read: bool,
    public_badges: bool,
    pub oidc: Option<oidc::Provider>,
    pub throttle: Throttle,
}

impl Access {
    pub fn new(
        settings: Settings,
        address: SocketAddr,
        has_base_url: bool,
    ) -> Result<Self, String> {
        let users = [
            (settings.basic_auth_username.zip(settings.basic_auth_password), Role::Admin),
            (
                settings.basic_auth_read_only_username.zip(settings.basic_auth_read_only_password),
                Role::Read,
            ),
        ];
        let users = Vec::from_iter(users.into_iter().filter_map(|(given, role)| {
            given.map(|(name, password)| {
                (Digest::of(format!("{name}:{password}")), Caller::unlimited(name, role))
            })
        }));
        let oidc = oidc::Provider::new(settings.oidc)?;
        let is_configured = has_base_url
            || !users.is_empty()
            || oidc.is_some()
            || settings.allow_public_read
            || settings.allow_public_badges;
        let mode = match settings.no_auth {
            true => Mode::Open,
            false if address.ip().is_loopback() && !is_configured => Mode::Local,
            false => Mode::Closed,
        };
        Ok(Self {
            mode,
            users,
            public_read: settings.allow_public_read,
            public_badges: settings.allow_public_badges,
            oidc,
            throttle: Throttle::default(),
        })
    }

    /// Whether nobody could administer the broker without a token.
    pub fn needs_admin_token(&self) -> bool {
        self.mode == Mode::Closed && self.users.iter().all(|(_, user)| user.role < Role::Admin)
    }

    pub fn has_users(&self) -> bool {
        !self.users.is_empty()
    }

    /// Takes `name:password`.
    pub fn user(&self, given: &[u8]) -> Option<Caller> {
        let digest = Digest::of(given);
        self.users.iter().find(|(known, _)| *known == digest).map(|(_, user)| user.clone())
    }
}
