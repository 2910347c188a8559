//! Sequences against the job runner, over a real WebSocket.

use example_provider::job_runner::Fault::{self, *};

use super::*;
use crate::support::Run;

fn submit(name: &str, task: &str) -> String {
    format!(
        "{{name: {name}, request: {{method: POST, path: /jobs, headers: *signed, body: {{task: {task}}}}}, \
         capture: {{id: response_body(this).id}}}}"
    )
}

/// Submits a task as `job`, and takes these steps.
fn after(task: &str, steps: &str) -> Run {
    let project = with_steps(&format!("{}\n{steps}", submit("job", task)));
    project.run(&verify(Options::default(), "fixtures"))
}

#[test]
fn the_job_runner_passes_all_three_tiers() {
    let run = with_sample(Project::new(), &[]).run(&verify(Options::default(), "fixtures"));
    run.exits(0).says("1 contract: 5 passed");
}

#[test]
fn each_planted_fault_is_caught_for_its_own_cause() {
    let causes: [(Fault, &str, &str); 12] = [
        (SkipsStart, "runs", "leads from `queued` to `succeeded`"),
        (TalksAfterEnd, "runs", "`job.progress` came after the terminal state `succeeded`"),
        (WrongPayload, "runs", "\"output\" is a required property"),
        (BadTimestamp, "runs", "message $.at of `job.queued`"),
        (LosesEnd, "runs", "`job.succeeded` for `j-0` did not come within 1500 ms"),
        (MixesUpJobs, "apart", "`job.succeeded` for `j-1` did not come"),
        (RenamesEvent, "runs", "no event `job.start`"),
        (StaleStatus, "runs", "still, after 1500 ms"),
        (OpenDoor, "stranger", "expected 401 but was 101"),
        (HangsUp, "runs", "before the provider dropped the connection"),
        (IgnoresCancel, "cancelled", "`job.cancelled` for `j-0` did not come"),
        (ApprovesItself, "approval", "expected silence, but `job.resumed` for `j-0` came"),
    ];
    let quick =
        [("    timeout: 5000\n", ""), ("protocol: jobs", "protocol: jobs\n    timeout: 1500")];
    let project = &with_sample(Project::new(), &quick);
    thread::scope(|threads| {
        for (fault, case, cause) in causes {
            let options = Options { fault: Some(fault), ..Options::default() };
            let arguments = verify(options, &format!("fixtures --filter-description {case}"));
            threads.spawn(move || {
                let run = project.run(&arguments);
                assert!(!run.exits(1).says(cause).stdout.contains("sample-token"));
            });
        }
    });
}

#[test]
fn the_events_of_one_id_are_expected_in_order() {
    after("build", "{receive: job.started}\n{receive: job.queued, timeout: 200}")
        .exits(1)
        .says("`job.queued` did not come within 200 ms");
}

#[test]
fn a_message_is_captured_and_probed_with_the_handshakes_headers() {
    let steps = "{name: end, receive: job.succeeded, capture: {id: message.job}}
        {request: {path: /jobs/$end.id, headers: *signed}, expect: status:200}";
    after("build", steps).exits(0);
    let probe = "{receive: job.failed, expect: 'response_body(GET /jobs/{message.job}).state == \"STATE\"'}";
    after("other", &probe.replace("STATE", "failed")).exits(0);
    after("other", &probe.replace("STATE", "running")).exits(1).says("is false");
}

#[test]
fn a_condition_that_cannot_be_decided_is_no_silence() {
    let steps = "{receive: job.queued}\n{silence: 2000, where: message.data.precent > 0}";
    after("watch", steps).exits(1).says("cannot be decided");
}

#[test]
fn connections_have_their_own_states_which_last_when_they_are_opened_again() {
    let open = |name| format!("{{open: {name}, request: {{path: /events, headers: *signed}}}}");
    let cancel =
        "{request: {method: DELETE, path: /jobs/$job.id, headers: *signed}, expect: status:202}";
    let (again, late) = (open("events"), open("late"));
    after("watch", &format!("{{receive: job.progress}}\n{{close: events}}\n{again}\n{cancel}\n{{receive: job.cancelled}}"))
        .exits(0);
    let steps = format!("{late}\nASSUME{cancel}\n{{receive: job.cancelled, connection: late}}");
    after("watch", &steps.replace("ASSUME", "")).exits(1).says("came first");
    let assume = "{assume: running, for: $job.id, connection: late}\n";
    after("watch", &steps.replace("ASSUME", assume)).exits(0);
}

#[test]
fn what_is_sent_keeps_to_the_protocol_unless_it_says_otherwise() {
    let send = "{receive: job.started}\n{send: {type: job.approve, job: $job.id}MORE}";
    after("watch", &send.replace("MORE", "")).exits(1).says("to be sent");
    after("watch", &send.replace("MORE", ", unchecked: true")).exits(0);
}

#[test]
fn an_unknown_event_passes_only_where_the_protocol_allows_it() {
    let project = with_steps(&format!("{}\n{{receive: job.succeeded}}", submit("job", "build")));
    let text =
        fs::read_to_string(project.path(FIXTURES)).unwrap().replace("job.progress", "job.tick");
    project.write(FIXTURES, &text).run(&verify(Options::default(), "fixtures")).exits(1);
    project.write(FIXTURES, text.replace("    events:", "    ignoreUnknown: true\n    events:"));
    project.run(&verify(Options::default(), "fixtures")).exits(0);
}

#[test]
fn a_production_target_is_refused() {
    let project = with_sample(Project::new(), &[]);
    project.write("contract.toml", "production = true");
    project.run(&verify(Options::default(), "fixtures")).exits(2).says("sequences never run");
    project.run("verify --offline").exits(0);
}
