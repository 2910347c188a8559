//! What is shared and overlapped, and what never is.

use std::sync::{
    Barrier,
    atomic::{AtomicUsize, Ordering::SeqCst},
};

use super::*;

fn with_pacts(pacts: &[&[&str]]) -> Project {
    let project = Project::new();
    for (index, calls) in pacts.iter().enumerate() {
        let interactions = calls.iter().map(|call| expects_ok(call)).collect();
        project.write(&format!("pacts/{index}.json"), pact("3.0.0", interactions));
    }
    project
}

#[test]
fn a_safe_request_is_shared_but_never_across_an_unsafe_one_or_between_states() {
    let project = with_pacts(&[
        &["GET /a given x", "GET /b"],
        &["GET /a given x", "GET /a given y", "GET /b", "POST /c", "POST /c", "GET /b"],
    ]);
    let provider = Provider::agreeable();
    project.run(&provider.verify("+states pacts")).exits(0).says("8 passed");
    assert_eq!(
        provider.lines().join(", "),
        "setup x, GET /a, setup , GET /b, setup y, GET /a, \
         setup , POST /c, setup , POST /c, setup , GET /b"
    );
}

#[test]
fn contracts_that_share_a_request_keep_their_own_expectations() {
    let project = with_fixtures(
        "interactions: [{description: a, request: {path: /a}, response: {status: 404}}]",
    );
    project.write("pact.json", pact("3.0.0", json!([expects_ok("GET /a")])));
    let provider = Provider::agreeable();
    project.run(&provider.verify(".")).exits(1).says("1 passed, 1 failed");
    assert_eq!(provider.lines(), ["GET /a"]);
}

#[test]
fn sixteen_stateless_requests_are_in_flight_at_once() {
    let calls = Vec::from_iter((0..16).map(|number| format!("GET /{number}")));
    let all_have_come = Barrier::new(16);
    let provider = Provider::start(move |_| {
        all_have_come.wait();
        Answer::status(200)
    });
    let project = with_pacts(&[&Vec::from_iter(calls.iter().map(String::as_str))]);
    project.run(&provider.verify("pacts")).exits(0);
    assert_eq!(provider.asked().len(), 16);
}

#[test]
fn a_request_that_was_turned_away_in_a_crowd_is_asked_again_alone() {
    let count = AtomicUsize::new(0);
    let provider = Provider::start(move |_| {
        Answer::status(if count.fetch_add(1, SeqCst) == 1 { 503 } else { 200 })
    });
    with_pacts(&[&["GET /a", "GET /b"]]).run(&provider.verify("pacts")).exits(0);
    assert_eq!(provider.asked().len(), 3);
}
