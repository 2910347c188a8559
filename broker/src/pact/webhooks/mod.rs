//! Webhooks and their deliveries, as the Pact Broker's protocol has them.

mod form;
mod handlers;
mod triggered;
mod views;

use actix_web::web::{ServiceConfig, resource};

pub fn routes(config: &mut ServiceConfig) {
    let lists = [
        "/webhooks",
        "/webhooks/provider/{provider}",
        "/webhooks/consumer/{consumer}",
        "/webhooks/provider/{provider}/consumer/{consumer}",
    ];
    config
        .service(resource(lists).get(handlers::list).post(handlers::create))
        .service(resource("/webhooks/execute").post(handlers::try_unsaved))
        .service(
            resource("/webhooks/{uuid}")
                .get(handlers::show)
                .put(handlers::replace)
                .delete(handlers::delete),
        )
        .service(resource("/webhooks/{uuid}/execute").post(handlers::try_saved))
        .service(resource("/triggered-webhooks/{uuid}/logs").get(triggered::log));
}

/// Those under the path of a consumer's pacts with a provider.
pub fn routes_of_pair(config: &mut ServiceConfig) {
    let of_result = [
        "/pact-version/{digest}/verification-results/{result}/triggered-webhooks",
        "/pact-version/{digest}/metadata/{metadata}/verification-results/{result}/triggered-webhooks",
    ];
    config
        .service(resource("/webhooks").get(handlers::list).post(handlers::create))
        .service(resource("/webhooks/status").get(triggered::status))
        .service(resource("/version/{version}/triggered-webhooks").get(triggered::by_pact))
        .service(resource(of_result).get(triggered::by_result));
}
