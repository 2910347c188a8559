//! Who may do what, and what is kept of it.

mod door;
mod observing;
mod routes;
mod sessions;
mod tokens;

use crate::support::{Reply, TestBroker};

/// Loopback is open only while nothing is configured.
fn closed(arguments: &[&str]) -> TestBroker {
    TestBroker::start_with(&[&["--allow-public-badges"], arguments].concat())
}

fn status(broker: &TestBroker, method: &str, path: &str, headers: &[(&str, &str)]) -> u16 {
    let request = headers
        .iter()
        .fold(broker.request(method, path), |it, (name, value)| it.header(*name, *value));
    Reply::from(request).status
}
