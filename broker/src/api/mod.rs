//! Our own API, under `/api`. One table gives both its routes and its OpenAPI document.

pub mod access;
mod deliveries;
pub mod description;
mod endpoint;
mod gate;
mod openapi;
mod publications;
mod registry;
mod upkeep;

use actix_web::web::{self, ServiceConfig};
use itertools::Itertools;

use self::endpoint::Endpoint;

fn endpoints() -> Vec<Endpoint> {
    let parts = [
        registry::endpoints,
        gate::endpoints,
        publications::endpoints,
        openapi::endpoints,
        deliveries::endpoints,
        access::endpoints,
        upkeep::endpoints,
        description::endpoints,
    ];
    parts.into_iter().flat_map(|part| part()).collect()
}

/// Endpoints that share a path are listed together.
pub fn routes(config: &mut ServiceConfig) {
    for (path, group) in &endpoints().into_iter().chunk_by(|endpoint| endpoint.path) {
        config.service(
            group.fold(web::resource(path), |resource, endpoint| resource.route(endpoint.route)),
        );
    }
}
