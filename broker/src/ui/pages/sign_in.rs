use actix_web::{
    http::{StatusCode, header},
    web::Form,
};
use askama::Template;
use base64::prelude::*;
use contract_model::{Digest, access::Caller, api::access::Token};
use serde::Deserialize;

use crate::{
    access::{SESSION_COOKIE, cookie, oidc},
    app::access::{new_secret, sessions},
    error::{Error, OrNotFound, Result},
    http::Reply,
    ui::{
        Ui,
        visit::{redirect, render},
    },
};

/// Holds an OpenID Connect attempt's secret, and the page that was wanted.
const ATTEMPT_COOKIE: &str = "contract_broker_sign_in";
const ATTEMPT_SECONDS: i64 = 600;

#[derive(Template)]
#[template(path = "sign_in.html")]
struct Page<'a> {
    ui: &'a Ui,
    has_oidc: bool,
    has_users: bool,
    refusal: Option<Error>,
}

fn page(ui: &Ui, refusal: Option<Error>) -> Reply {
    let access = &ui.cx.shared().access;
    render(&Page { ui, has_oidc: access.oidc.is_some(), has_users: access.has_users(), refusal })
}

pub async fn show(ui: Ui) -> Reply {
    page(&ui, None)
}

#[derive(Deserialize)]
pub struct Credentials {
    #[serde(default)]
    user: String,
    secret: String,
}

pub async fn submit(ui: Ui, Form(Credentials { user, secret }): Form<Credentials>) -> Reply {
    let (access, request) = (&ui.cx.shared().access, ui.cx.request());
    let is_shut = access.throttle.is_shut(request);
    let digest = Digest::of(secret.trim());
    let token = ui.cx.store.read(move |db| db.valid_token(digest)).await?;
    let by_password = || access.user(format!("{user}:{secret}").as_bytes()).filter(|_| !is_shut);
    if let Some(caller) = token.as_ref().map(|token| token.caller.clone()).or_else(by_password) {
        return begin_session(&ui, caller, token, ui.text("next")).await;
    }
    access.throttle.count_failure(request);
    let mut refused =
        page(&ui, Some(if is_shut { Error::TooManyTries } else { Error::WrongCredentials }))?;
    *refused.status_mut() =
        if is_shut { StatusCode::TOO_MANY_REQUESTS } else { StatusCode::FORBIDDEN };
    Ok(refused)
}

pub async fn begin_oidc(ui: Ui) -> Reply {
    let (secret, callback) = (new_secret(), callback(&ui));
    let url = provider(&ui)?.begin(&oidc::Attempt { secret: &secret, callback: &callback }).await?;
    let kept = format!("{secret}.{}", BASE64_URL_SAFE_NO_PAD.encode(ui.text("next")));
    redirect_with_cookie(&ui, url.into(), (ATTEMPT_COOKIE, &kept), ATTEMPT_SECONDS)
}

pub async fn finish_oidc(ui: Ui) -> Reply {
    let kept = cookie(ui.cx.request(), ATTEMPT_COOKIE).and_then(|kept| kept.split_once('.'));
    let (Some((secret, next)), Some(code)) = (kept, ui.optional("code")) else {
        return Err(Error::Forbidden(
            "The sign-in was refused, or took too long. Try again.".into(),
        ));
    };
    let attempt = oidc::Attempt { secret, callback: &callback(&ui) };
    let caller = provider(&ui)?.finish(&attempt, ui.text("state"), &code).await?;
    let next = BASE64_URL_SAFE_NO_PAD.decode(next).unwrap_or_default();
    begin_session(&ui, caller, None, &String::from_utf8_lossy(&next)).await
}

pub async fn sign_out(ui: Ui) -> Reply {
    if let Some(digest) = cookie(ui.cx.request(), SESSION_COOKIE).map(Digest::of) {
        // Anyone can ask for this, so it is the broker's own work and not in the audit log.
        ui.cx.shared().store.write(move |db| db.delete_session(digest)).await?;
    }
    redirect_with_cookie(&ui, ui.url("/sign-in"), (SESSION_COOKIE, ""), 0)
}

fn provider(ui: &Ui) -> Result<&oidc::Provider> {
    ui.cx.shared().access.oidc.as_ref().or_not_found(|| "An OpenID Connect provider".into())
}

fn callback(ui: &Ui) -> String {
    ui.cx.links.to("/ui/sign-in/callback").href
}

async fn begin_session(ui: &Ui, caller: Caller, token: Option<Token>, next: &str) -> Reply {
    let store = ui.cx.store.as_caller(caller.clone(), "sign in");
    let secret = store.write(move |db| sessions::begin(db, &caller, token.as_ref())).await?;
    // After the base URL, a path cannot lead to another site.
    let is_path = next.starts_with('/') && next.bytes().all(|byte| byte.is_ascii_graphic());
    let to = ui.cx.links.to(if is_path { next } else { "/ui" }).href;
    redirect_with_cookie(ui, to, (SESSION_COOKIE, &secret), sessions::LIFETIME.num_seconds())
}

fn redirect_with_cookie(ui: &Ui, to: String, (name, value): (&str, &str), seconds: i64) -> Reply {
    let secure = if ui.cx.links.root().href.starts_with("https:") { "; Secure" } else { "" };
    let line = format!(
        "{name}={value}; Path={}; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}",
        ui.outside("/")
    );
    let mut response = redirect(to)?;
    let line = line
        .try_into()
        .map_err(|_| Error::Malformed("The path prefix cannot go in a cookie.".into()))?;
    response.headers_mut().insert(header::SET_COOKIE, line);
    Ok(response)
}
