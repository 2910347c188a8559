//! Webhooks and their deliveries, as the Pact Broker's protocol has them.

mod form;
mod handlers;
mod triggered;
mod views;

use actix_web::web::{ServiceConfig, resource};

/// Comes before the other routes of a pact, whose scope would otherwise answer for these.
pub fn routes(config: &mut ServiceConfig) {
    const PAIR: &str = "/pacts/provider/{provider}/consumer/{consumer}";
    const RESULT: &str = "/verification-results/{result}/triggered-webhooks";
    let lists = vec![
        "/webhooks".to_owned(),
        "/webhooks/provider/{provider}".to_owned(),
        "/webhooks/consumer/{consumer}".to_owned(),
        "/webhooks/provider/{provider}/consumer/{consumer}".to_owned(),
        format!("{PAIR}/webhooks"),
    ];
    let of_result = vec![
        format!("{PAIR}/pact-version/{{digest}}{RESULT}"),
        format!("{PAIR}/pact-version/{{digest}}/metadata/{{metadata}}{RESULT}"),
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
        .service(resource("/triggered-webhooks/{uuid}/logs").get(triggered::log))
        .service(resource(format!("{PAIR}/webhooks/status")).get(triggered::status))
        .service(
            resource(format!("{PAIR}/version/{{version}}/triggered-webhooks"))
                .get(triggered::by_pact),
        )
        .service(resource(of_result).get(triggered::by_result));
}
