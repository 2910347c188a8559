mod clients;
mod entries;

use actix_web::http::Method;
use contract_model::{
    api::publish::Receipt,
    registry::{
        EmissionReport, FilteredHistory, Registry, Resolution, Retirement,
        answers::{DailyCount, Entry, Identities, Override},
    },
};
use serde_json::Value;

use super::Endpoint;

pub fn endpoints() -> Vec<Endpoint> {
    let (get, post) = (Method::GET, Method::POST);
    vec![
        Endpoint::new(get.clone(), "/api/resolve", "Find a client's profile", clients::resolve)
            .query::<clients::Identity>()
            .answer::<Resolution>(),
        Endpoint::new(
            post.clone(),
            "/api/history/filter",
            "Make stored events safe for a client",
            clients::filter_history,
        )
        .query::<clients::Identity>()
        .body::<clients::Events>()
        .answer::<FilteredHistory>(),
        Endpoint::new(
            post.clone(),
            "/api/emission/check",
            "Check events before they are sent",
            clients::check_emission,
        )
        .query::<clients::EmissionQuery>()
        .body::<clients::Events>()
        .answer::<EmissionReport>(),
        Endpoint::new(
            get.clone(),
            "/api/registry",
            "The whole registry, with an ETag",
            entries::bundle,
        )
        .answer::<Registry>(),
        Endpoint::new(
            get.clone(),
            "/api/registry/entries/{name}",
            "A schema's or profile's revisions and changes",
            entries::show,
        )
        .answer::<Entry>(),
        Endpoint::new(
            get.clone(),
            "/api/registry/entries/{name}/retirement",
            "What still needs a schema or profile",
            entries::retirement,
        )
        .answer::<Retirement>(),
        Endpoint::new(
            get.clone(),
            "/api/registry/traffic",
            "What clients were given, by day",
            entries::traffic,
        )
        .query::<entries::TrafficQuery>()
        .answer::<Vec<DailyCount>>(),
        Endpoint::new(
            get,
            "/api/registry/identities",
            "The headers that a verifier sends for profiles",
            entries::identities,
        )
        .answer::<Identities>(),
        Endpoint::new(
            post.clone(),
            "/api/registry/overrides",
            "Enable a profile in spite of what is missing",
            entries::enable_anyway,
        )
        .body::<Override>()
        .answer::<Receipt>(),
        Endpoint::new(
            post,
            "/api/schemas/diff",
            "Tell whether a change to a schema breaks anyone",
            entries::diff,
        )
        .body::<entries::DiffRequest>()
        .answer::<Value>(),
    ]
}
