//! The dashboard. A page is a handler in `pages`, which calls one use case, and a template that
//! extends `layout.html`. `views` turn documents into what templates can loop over.
//!
//! Users' names travel in queries and never in paths, where proxies would decode their slashes.

mod assets;
mod badges;
mod borrowed;
mod marks;
mod pages;
mod paging;
mod signposts;
mod urls;
mod views;
mod visit;
mod wording;

use actix_web::{
    middleware::from_fn,
    web::{self, ServiceConfig, get, post},
};

pub use self::borrowed::is_badge;
use self::{
    pages::{
        api, applications, audit, contracts, deliveries, environments, failure, gate, matrix,
        network, overview, registry, schemas, sign_in, usage, verification,
    },
    visit::Ui,
};
use crate::http;

pub fn routes(config: &mut ServiceConfig) {
    let pages = web::scope("/ui")
        .route("", get().to(overview::show))
        .route("/assets/{name}", get().to(assets::serve))
        .route("/can-i-deploy", get().to(gate::ask))
        .route("/decisions", get().to(gate::decisions))
        .route("/decision", get().to(gate::decision))
        .route("/environments", get().to(environments::grid))
        .route("/deployments", get().to(environments::history))
        .route("/applications", get().to(applications::list))
        .route("/application", get().to(applications::show))
        .route("/usage", get().to(usage::show))
        .route("/matrix", get().to(matrix::show))
        .route("/contract", get().to(contracts::show))
        .route("/contract/diff", get().to(contracts::diff))
        .route("/verification", get().to(verification::show))
        .route("/network", get().to(network::show))
        .route("/registry", get().to(registry::schemas))
        .route("/registry/profiles", get().to(registry::profiles))
        .route("/registry/deprecations", get().to(registry::deprecations))
        .route("/registry/resolve", get().to(registry::resolve))
        .route("/registry/entry", get().to(schemas::show))
        .route("/registry/diff", get().to(schemas::diff))
        .route("/deliveries", get().to(deliveries::list))
        .route("/deliveries/log", get().to(deliveries::show))
        .route("/deliveries/log", post().to(deliveries::retry))
        .route("/deliveries/statuses", get().to(deliveries::statuses))
        .route("/deliveries/statuses", post().to(deliveries::retry_statuses))
        .route("/audit", get().to(audit::list))
        .route("/sign-in", get().to(sign_in::show))
        .route("/sign-in", post().to(sign_in::submit))
        .route("/sign-in/oidc", get().to(sign_in::begin_oidc))
        .route("/sign-in/callback", get().to(sign_in::finish_oidc))
        .route("/sign-out", post().to(sign_in::sign_out))
        .route("/api", get().to(api::show))
        .route("/relationships", get().to(signposts::overview))
        .default_service(web::to(http::no_such_route));
    config.service(pages.wrap(from_fn(failure::as_page))).configure(borrowed::routes);
}
