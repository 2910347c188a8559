//! Who a request says that it is from.

use actix_web::{HttpRequest, http::header};
use base64::prelude::*;
use contract_model::{Digest, access::Caller};

use crate::{
    error::{Error, Result},
    http::Shared,
};

pub const SESSION_COOKIE: &str = "contract_broker_session";

pub enum Identity {
    /// It says nothing, or its session is over.
    Nobody,
    Wrong,
    Known(Caller),
    /// By a cookie, which a browser also sends for other sites' pages.
    SignedIn(Caller),
}

pub async fn identify(request: &HttpRequest, shared: &Shared) -> Result<Identity> {
    let authorization =
        request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    let Some((scheme, secret)) = authorization.and_then(|value| value.trim().split_once(' '))
    else {
        let Some(digest) = cookie(request, SESSION_COOKIE).map(Digest::of) else {
            return Ok(Identity::Nobody);
        };
        let caller = shared.store.look_up(move |db| db.session(digest)).await?;
        return Ok(caller.map_or(Identity::Nobody, Identity::SignedIn));
    };
    let caller = if scheme.eq_ignore_ascii_case("basic") {
        // A password can be guessed, so after too many tries even the right one must wait.
        if shared.access.has_users() && shared.access.throttle.is_shut(request) {
            return Err(Error::TooManyTries);
        }
        BASE64_STANDARD.decode(secret.trim()).ok().and_then(|given| shared.access.user(&given))
    } else {
        let digest = Digest::of(secret.trim());
        shared.store.look_up(move |db| db.valid_token(digest)).await?.map(|token| token.caller)
    };
    Ok(caller.map_or(Identity::Wrong, Identity::Known))
}

pub fn cookie<'a>(request: &'a HttpRequest, name: &str) -> Option<&'a str> {
    let lines = request.headers().get_all(header::COOKIE).filter_map(|line| line.to_str().ok());
    lines
        .flat_map(|line| line.split(';'))
        .find_map(|pair| pair.trim().strip_prefix(name)?.strip_prefix('='))
}
