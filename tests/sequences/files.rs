//! Sequences as part of a contract: their faults, digests and merging.

use contract_model::{
    fixture::{FixtureSet, PinnedFixtures, json_schema, parse_document},
    registry::Library,
};
use serde_json::json;

use super::*;

fn pinned(old: &str, new: &str) -> PinnedFixtures {
    let schemas = json!({"job.v1": parse_document(&sample(SCHEMA)).unwrap()});
    let set = FixtureSet::parse(&sample(FIXTURES).replace(old, new)).unwrap();
    let schemas = serde_json::from_value(schemas).unwrap();
    set.pin_from(&Library { schemas, ..Library::default() }).unwrap()
}

#[test]
fn faults_are_found_before_anything_runs() {
    let steps = "{receive: job.startd}
        {receive: job.started, silence: 5}
        {silence: 0, for: $later.id}
        {send: {}, expect: 'true'}
        {receive: job.queued, expect: 'status:200', capture: {id: message.job}}
        {request: {path: /}, expect: message.job == 1}
        {close: events}
        {receive: job.queued}
        {timeout: 1}";
    let run = with_steps(steps).run("verify --offline");
    run.exits(2).says("steps[0].receive: the protocol has no event `job.startd`; did you mean");
    run.says("steps[1].silence: does not go with `receive`").says("steps[2].silence: must be from");
    run.says("steps[2].for: `$later.id` is unknown").says("steps[3].expect: does not go with");
    run.says("steps[4]: captures, so it needs").says("its event is `message`");
    run.says("there is a message only in").says("steps[7]: no connection is open");
    run.says("steps[8]: needs one of");
    for (edit, cause) in [
        (("tier: control", "tier: contrl"), "did you mean `control`?"),
        (("initial: queued", "initial: new"), "machine.initial: the protocol has no state `new`"),
        (("terminal: [", "terminal: [waiting, "), "leads out of a terminal state"),
        (("correlation: /job", "correlation: job"), "is not a JSON Pointer"),
        (("$defs/failed", "$defs/lost"), "protocols[0].events.job.failed.schema"),
    ] {
        with_sample(Project::new(), &[edit]).run("verify --offline").exits(2).says(cause);
    }
}

#[test]
fn sequences_and_protocols_are_content_but_notes_are_not() {
    let old = pinned("", "");
    assert_eq!(serde_json::from_value::<PinnedFixtures>(json!(old)).unwrap(), old);
    assert_eq!(pinned("from the console", "outgoing").digest(), old.digest());
    for (from, to, difference) in [
        (", optional: true", "", "\"jobs\" differs at tiers.approval.optional"),
        ("{task: deploy}", "{task: deploy, _id: 1}", "request.body._id"),
    ] {
        let new = pinned(from, to);
        assert_ne!(new.digest(), old.digest());
        assert!(old.differences(&new).concat().contains(difference), "{:?}", old.differences(&new));
        assert!(old.set.clone().merge(new.set).is_err());
    }
    let mut merged = old.set.clone();
    merged.merge(pinned("a stranger", "a guest").set).unwrap();
    assert_eq!((merged.protocols.len(), merged.sequences.len()), (1, 6));
}

#[test]
fn an_openapi_document_cannot_settle_a_sequence() {
    let project = with_sample(Project::new(), &[]);
    let info = json!({"title": "jobs", "version": "1"});
    let paths = json!({"/jobs": {"post": {"responses": {"202": {"description": ""}}}}});
    project.write("api.json", json!({"openapi": "3.0.3", "info": info, "paths": paths}));
    let run = project.run("verify --provider job-runner --openapi api.json fixtures");
    run.exits(1).says("not verified").says("0 passed");
}

#[test]
fn the_schema_for_editors_accepts_the_sample_with_its_notes() {
    let validator = contract_compat::Validator::new(&json_schema(), &Default::default()).unwrap();
    assert_eq!(validator.violations(&parse_document(&sample(FIXTURES)).unwrap()), []);
}
