//! One request for a page. Every template has it as `ui`.

use std::{
    convert::Infallible,
    future::{Ready, ready},
};

use actix_web::{
    FromRequest, HttpRequest, HttpResponse,
    dev::Payload,
    http::header::{self, HeaderValue},
};
use askama::Template;
use chrono::{DateTime, Utc};
use contract_model::access::{Caller, Role};
use contract_store::Db;
use url::form_urlencoded;

use crate::{
    access::{SESSION_COOKIE, cookie},
    error::{Error, Result},
    http::{Context, Links, Reply},
};

/// The stylesheet's icons are `data:` URLs.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; \
    frame-ancestors 'none'";

/// Each section's title and path, and the first segments of the other pages in it.
const SECTIONS: [(&str, &str, &[&str]); 9] = [
    ("Overview", "", &[]),
    ("Can I deploy", "/can-i-deploy", &["decisions", "decision"]),
    ("Environments", "/environments", &["deployments"]),
    (
        "Applications",
        "/applications",
        &["application", "usage", "matrix", "contract", "verification"],
    ),
    ("Network", "/network", &[]),
    ("Registry", "/registry", &[]),
    ("Deliveries", "/deliveries", &[]),
    ("Audit", "/audit", &[]),
    ("API", "/api", &[]),
];

pub struct Ui {
    pub cx: Context,
    /// As `cx.links`, without the scheme and host.
    pub(super) paths: Links,
    /// What follows `/ui`.
    pub(super) page: String,
    /// Without the empty ones, which is how a form sends what was left blank.
    pub(super) parameters: Vec<(String, String)>,
    pub now: DateTime<Utc>,
    /// Who is signed in, for the header.
    pub user: Option<String>,
}

impl FromRequest for Ui {
    type Error = Infallible;
    type Future = Ready<Result<Self, Infallible>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(Ok(Self::of(request)))
    }
}

impl Ui {
    pub fn of(request: &HttpRequest) -> Self {
        let Ok(cx) = Context::extract(request).into_inner();
        let root = cx.links.root().href;
        let prefix = root.split('/').skip(3).filter(|segment| !segment.is_empty());
        let parameters = form_urlencoded::parse(request.query_string().as_bytes());
        Self {
            paths: Links::new(prefix.flat_map(|segment| ["/", segment]).collect()),
            page: request.path().strip_prefix("/ui").unwrap_or_default().to_owned(),
            parameters: parameters.into_owned().filter(|(_, value)| !value.is_empty()).collect(),
            now: Utc::now(),
            user: cookie(request, SESSION_COOKIE)
                .map(|_| cx.caller().name.clone())
                .filter(|name| name != Caller::ANONYMOUS),
            cx,
        }
    }

    /// A parameter, or nothing.
    pub fn text(&self, key: &str) -> &str {
        self.parameters.iter().find(|(name, _)| name == key).map_or("", |(_, value)| value)
    }

    pub fn is(&self, key: &str, value: &str) -> bool {
        self.text(key) == value
    }

    pub fn optional(&self, key: &str) -> Option<String> {
        Some(self.text(key).to_owned()).filter(|text| !text.is_empty())
    }

    pub fn required(&self, key: &str) -> Result<String> {
        self.optional(key).ok_or_else(|| Error::invalid(key, "is missing from the address"))
    }

    /// What the search box asks for.
    pub fn search(&self) -> String {
        self.text("q").trim().to_owned()
    }

    /// Whether this is what the search box asks for.
    pub fn finds(&self, name: &str) -> bool {
        let search = self.text("q").trim();
        search.is_empty() || crate::app::is_found_by(name, search)
    }

    /// Pages read more than a few rows, so they never do it on a thread that serves the gate.
    pub async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.cx.store.scan(work).await
    }

    /// As [`Self::read`], with the clients that have only just been served, as `can-i-retire` has.
    pub async fn read_with_traffic<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.cx.shared().traffic.save(&self.cx.store).await;
        self.read(work).await
    }

    /// Each with its title, its path and whether this page is in it.
    pub fn sections(&self) -> impl Iterator<Item = (&'static str, &'static str, bool)> {
        let first = self.page.split('/').nth(1).unwrap_or_default();
        let is_admin = self.is_admin();
        SECTIONS.into_iter().filter(move |(_, path, _)| is_admin || *path != "/deliveries").map(
            move |(title, path, others)| {
                (title, path, path.trim_start_matches('/') == first || others.contains(&first))
            },
        )
    }

    /// Only admins may see where deliveries go, and what their targets answered.
    pub fn is_admin(&self) -> bool {
        self.cx.caller().role == Role::Admin
    }

    pub fn is_at(&self, page: &str) -> bool {
        self.page == page
    }
}

pub fn render(page: &impl Template) -> Reply {
    let html = page.render().map_err(|error| Error::Internal(error.to_string()))?;
    let mut response = HttpResponse::Ok();
    for (name, value) in [
        (header::CONTENT_TYPE, "text/html; charset=utf-8"),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        // The back button must not bring back an old verdict.
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.insert_header((name, HeaderValue::from_static(value)));
    }
    Ok(response.body(html))
}

pub fn redirect(to: String) -> Reply {
    Ok(HttpResponse::SeeOther().insert_header((header::LOCATION, to)).finish())
}
