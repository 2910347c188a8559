//! Moving in from a Pact Broker.
