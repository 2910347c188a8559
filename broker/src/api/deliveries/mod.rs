//! Secrets, repositories, deliveries and outstanding verifications. Webhooks themselves are part
//! of the Pact Broker's protocol.

mod repositories;
mod secrets;
mod webhooks;

use super::Endpoint;

pub fn endpoints() -> Vec<Endpoint> {
    let parts = [secrets::endpoints, repositories::endpoints, webhooks::endpoints];
    parts.into_iter().flat_map(|part| part()).collect()
}
