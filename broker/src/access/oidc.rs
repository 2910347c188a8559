//! Signing in through an OpenID Connect provider: the code flow, with PKCE.

use std::{str::FromStr, time::Duration};

use base64::prelude::*;
use chrono::Utc;
use contract_model::{
    access::{Caller, Role},
    host::is_loopback,
};
use reqwest::{Client, RequestBuilder, redirect};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};
use url::{Url, form_urlencoded};

use crate::error::{Error, Result};

#[derive(clap::Args)]
#[group(skip)]
pub struct Settings {
    /// The OpenID Connect provider that people sign in with
    #[arg(long, env = "CONTRACT_BROKER_OIDC_ISSUER", value_name = "URL")]
    #[arg(requires_all = ["oidc_client_id", "oidc_client_secret", "oidc_grants"])]
    oidc_issuer: Option<Url>,
    /// The broker's client id there
    #[arg(
        long,
        env = "CONTRACT_BROKER_OIDC_CLIENT_ID",
        value_name = "ID",
        requires = "oidc_issuer"
    )]
    oidc_client_id: Option<String>,
    /// The broker's client secret there
    #[arg(
        long,
        env = "CONTRACT_BROKER_OIDC_CLIENT_SECRET",
        hide_env_values = true,
        value_name = "SECRET"
    )]
    oidc_client_secret: Option<String>,
    /// The scopes to ask for
    #[arg(
        long,
        env = "CONTRACT_BROKER_OIDC_SCOPES",
        default_value = "openid email profile",
        value_name = "SCOPES"
    )]
    oidc_scopes: String,
    /// Who gets a role: `admin=groups:platform`, `read=email:*@example.org`. May be repeated
    #[arg(
        long = "oidc-grant",
        env = "CONTRACT_BROKER_OIDC_GRANT",
        value_delimiter = ',',
        value_name = "ROLE=CLAIM:VALUE"
    )]
    oidc_grants: Vec<Grant>,
}

/// A role for those with a claim's value, or with one that ends like it after a `*`.
#[derive(Clone)]
struct Grant {
    role: Role,
    claim: String,
    value: String,
}

impl FromStr for Grant {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text
            .trim()
            .split_once('=')
            .and_then(|(role, rest)| Some((role, rest.split_once(':')?)));
        let (role, (claim, value)) = parts.ok_or("write it as ROLE=CLAIM:VALUE")?;
        Ok(Self { role: role.parse()?, claim: claim.to_owned(), value: value.to_owned() })
    }
}

impl Grant {
    fn covers(&self, claims: &Map<String, Value>) -> bool {
        let Some(claim) = claims.get(&self.claim) else { return false };
        let values = claim.as_array().map_or(std::slice::from_ref(claim), Vec::as_slice);
        let fits = |value: &str| {
            self.value.strip_prefix('*').map_or(value == self.value, |end| value.ends_with(end))
        };
        values.iter().filter_map(Value::as_str).any(fits)
    }
}

pub struct Provider {
    issuer: Url,
    client_id: String,
    client_secret: String,
    scopes: String,
    grants: Vec<Grant>,
    http: Client,
}

#[derive(Deserialize)]
struct Discovery {
    issuer: String,
    authorization_endpoint: Url,
    token_endpoint: Url,
    userinfo_endpoint: Option<Url>,
}

#[derive(Deserialize)]
struct Tokens {
    id_token: String,
    access_token: String,
}

/// One sign-in. The browser keeps its secret in a cookie; all else follows from that.
pub struct Attempt<'a> {
    pub secret: &'a str,
    pub callback: &'a str,
}

impl Attempt<'_> {
    fn derived(&self, purpose: &str) -> String {
        BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(format!("{purpose}{}", self.secret)))
    }
}

impl Provider {
    pub fn new(settings: Settings) -> Result<Option<Self>, String> {
        let Some(issuer) = settings.oidc_issuer else { return Ok(None) };
        if !is_protected(&issuer) {
            return Err("--oidc-issuer must be an https:// URL".to_owned());
        }
        let http =
            Client::builder().timeout(Duration::from_secs(15)).redirect(redirect::Policy::none());
        Ok(Some(Self {
            issuer,
            client_id: settings.oidc_client_id.unwrap_or_default(),
            client_secret: settings.oidc_client_secret.unwrap_or_default(),
            scopes: settings.oidc_scopes,
            grants: settings.oidc_grants,
            http: http.build().map_err(|error| error.to_string())?,
        }))
    }

    /// Where to send the browser.
    pub async fn begin(&self, attempt: &Attempt<'_>) -> Result<Url> {
        let mut url = self.discover().await?.authorization_endpoint;
        url.query_pairs_mut().extend_pairs([
            ("response_type", "code"),
            ("client_id", &self.client_id),
            ("redirect_uri", attempt.callback),
            ("scope", &self.scopes),
            ("state", &attempt.derived("state")),
            ("nonce", &attempt.derived("nonce")),
            ("code_challenge", &attempt.derived("")),
            ("code_challenge_method", "S256"),
        ]);
        Ok(url)
    }

    /// Takes what the provider sent the browser back with.
    pub async fn finish(&self, attempt: &Attempt<'_>, state: &str, code: &str) -> Result<Caller> {
        if state != attempt.derived("state") {
            return Err(Error::Forbidden("This sign-in was not begun in this browser.".into()));
        }
        let discovery = self.discover().await?;
        let form = [
            ("grant_type", "authorization_code"),
            ("code", code),
            ("redirect_uri", attempt.callback),
            ("code_verifier", attempt.secret),
        ];
        let [id, secret] = [&self.client_id, &self.client_secret]
            .map(|it| String::from_iter(form_urlencoded::byte_serialize(it.as_bytes())));
        let request = (self.http.post(discovery.token_endpoint).basic_auth(id, Some(secret)))
            .header("content-type", "application/x-www-form-urlencoded")
            .body(form_urlencoded::Serializer::new(String::new()).extend_pairs(form).finish());
        let tokens: Tokens = fetch(request).await?;
        let mut claims =
            self.claims(&tokens.id_token, &discovery.issuer, &attempt.derived("nonce"))?;
        if let Some(url) = discovery.userinfo_endpoint {
            let more: Map<String, Value> =
                fetch(self.http.get(url).bearer_auth(tokens.access_token)).await?;
            if more.get("sub") == claims.get("sub") {
                claims.extend(more);
            }
        }
        self.caller(claims)
    }

    async fn discover(&self) -> Result<Discovery> {
        let issuer = self.issuer.as_str().trim_end_matches('/');
        let found: Discovery =
            fetch(self.http.get(format!("{issuer}/.well-known/openid-configuration"))).await?;
        if found.issuer.trim_end_matches('/') != issuer
            || !found.userinfo_endpoint.iter().chain([&found.token_endpoint]).all(is_protected)
        {
            return Err(failed(
                "its configuration names another issuer, or an endpoint without TLS",
            ));
        }
        Ok(found)
    }

    /// The token came straight from the provider over TLS, which stands in for its signature
    /// (OpenID Connect Core, 3.1.3.7).
    fn claims(&self, id_token: &str, issuer: &str, nonce: &str) -> Result<Map<String, Value>> {
        let payload =
            id_token.split('.').nth(1).and_then(|part| BASE64_URL_SAFE_NO_PAD.decode(part).ok());
        let claims: Value =
            payload.and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default();
        let audience =
            claims["aud"].as_array().map_or(std::slice::from_ref(&claims["aud"]), Vec::as_slice);
        let is_ours = audience.iter().any(|it| *it == self.client_id)
            && claims.get("azp").is_none_or(|it| *it == self.client_id);
        let is_sound = claims["iss"] == issuer
            && claims["nonce"] == nonce
            && claims["exp"].as_i64() > Some(Utc::now().timestamp());
        match claims {
            Value::Object(claims) if is_ours && is_sound => Ok(claims),
            _ => Err(failed("its ID token is not for this sign-in")),
        }
    }

    fn caller(&self, mut claims: Map<String, Value>) -> Result<Caller> {
        // Anyone can type an address into a profile.
        if claims
            .get("email_verified")
            .is_none_or(|verified| verified != true && verified != "true")
        {
            claims.remove("email");
        }
        let name =
            ["email", "sub"].iter().find_map(|key| claims.get(*key)?.as_str()).unwrap_or_default();
        let role =
            self.grants.iter().filter(|grant| grant.covers(&claims)).map(|grant| grant.role).max();
        let name = name.replace(char::is_control, "");
        role.map(|role| Caller::unlimited(&name, role))
            .ok_or_else(|| Error::Forbidden(format!("No role is granted to {name}.")))
    }
}

fn is_protected(url: &Url) -> bool {
    url.scheme() == "https" || is_loopback(url)
}

async fn fetch<T: DeserializeOwned>(request: RequestBuilder) -> Result<T> {
    let response =
        request.send().await.and_then(reqwest::Response::error_for_status).map_err(failed)?;
    response.json().await.map_err(failed)
}

fn failed(cause: impl ToString) -> Error {
    Error::Internal(format!("the OpenID Connect provider: {}", cause.to_string()))
}
