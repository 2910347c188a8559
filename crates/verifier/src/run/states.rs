//! Calls to the provider's state endpoint.

use contract_model::fixture::{State, Values, scalar_text};
use serde_json::{Value, json};

use crate::{
    Mismatch, Outcome, Settings, StateChange,
    http::{Client, Request},
};

/// Sets states up, and gives their parameters with whatever the provider answered.
pub fn set_up(
    states: &[State],
    client: &Client,
    settings: &Settings,
) -> Result<Values, Box<Outcome>> {
    change(states, "setup", client, settings, settings.state_change.as_ref())
}

pub fn tear_down(
    states: &[State],
    client: &Client,
    settings: &Settings,
) -> Result<Values, Box<Outcome>> {
    let endpoint = settings.state_change.as_ref().filter(|endpoint| endpoint.tears_down);
    change(states, "teardown", client, settings, endpoint)
}

fn change(
    states: &[State],
    action: &str,
    client: &Client,
    settings: &Settings,
    endpoint: Option<&StateChange>,
) -> Result<Values, Box<Outcome>> {
    let mut values = Values::from_iter(states.iter().flat_map(|state| state.params.clone()));
    let Some(endpoint) = endpoint else { return Ok(values) };
    // Providers reset themselves on the state without a name, which Pact's verifiers send too.
    let nameless = [State::default()];
    let mut failure = None;
    for state in if states.is_empty() { &nameless } else { states } {
        let exchange = client.send(request(state, action, endpoint));
        let cause = match &exchange.response {
            Ok(response) if response.is_success() => {
                if let Ok(Value::Object(answered)) = serde_json::from_slice(&response.content.body)
                {
                    values.extend(answered);
                }
                continue;
            }
            Ok(response) => format!("its {action} was answered with {}", response.status),
            Err(cause) => format!("its {action} failed: {cause}"),
        };
        let mismatch = Mismatch::new("state", format!("{:?}", state.name), cause);
        failure.get_or_insert_with(|| Box::new(Outcome::of(vec![mismatch], &[exchange], settings)));
    }
    failure.map_or(Ok(values), Err)
}

fn request(State { name, params }: &State, action: &str, endpoint: &StateChange) -> Request {
    let mut url = endpoint.url.clone();
    if !endpoint.as_query {
        return Request::post_json(
            url,
            &json!({"state": name, "params": params, "action": action}),
        );
    }
    let text = |value| scalar_text(value).unwrap_or_else(|| Value::to_string(value).into());
    (url.query_pairs_mut().append_pair("action", action).append_pair("state", name))
        .extend_pairs(params.iter().map(|(key, value)| (key, text(value))));
    Request { method: "POST".to_owned(), url, content: Default::default() }
}
