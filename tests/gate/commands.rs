use std::io::{BufRead, BufReader};

use serde_json::json;

use crate::support::{Project, TestBroker};

/// The second versions need each other, and web 2 also needs stock 2.
fn deadlocked() -> TestBroker {
    let broker = TestBroker::start();
    broker
        .publishes("web 1", "orders", "/a")
        .publishes("web 2", "orders", "/b")
        .publishes("web 2", "stock", "/c");
    broker
        .passes("orders 1", "web 1")
        .fails("orders 1", "web 2")
        .fails("orders 2", "web 1")
        .passes("orders 2", "web 2");
    broker
        .passes("stock 2", "web 2")
        .deploys("orders 1", "production")
        .deploys("web 1", "production");
    broker
}

#[test]
fn a_plan_breaks_a_deadlock_and_its_steps_can_be_recorded() {
    let broker = deadlocked();
    let project = broker.project();
    let plan =
        project.run("plan -a web -e 2 -a orders -e 2 -a stock -e 2 --to-environment production");
    assert_eq!(
        plan.exits(0).stdout,
        "1. stock 2\n2. web 2 + orders 2 (together: each needs the other)\n"
    );
    project
        .run("plan -a web -e 2 -a orders -e 2 --to-environment production")
        .exits(1)
        .says("No version of stock live in production");

    let record = |versions| {
        project
            .run(&format!("record-deployment {versions} --environment production --if-deployable"))
    };
    record("-a stock -e 2").exits(0);
    record("-a web -e 2").exits(1).says("orders 1 fails the pact of web 2");
    record("-a web -e 2 -a orders -e 2")
        .exits(0)
        .says("Recorded orders 2, web 2 as deployed to production.");
    assert_eq!(broker.can_deploy("web 1", "production"), Some(false));
}

#[test]
fn a_release_that_stays_supported_blocks_a_set() {
    let broker = deadlocked();
    let project = broker.project();
    let ask = || {
        project.run(
            "can-i-deploy -a web -e 2 -a orders -e 2 --ignore stock --to-environment production",
        )
    };
    ask().exits(0).says("(ignored)");
    project.run("record-release -a web -e 1 --environment production").exits(0);
    ask().exits(1).says("orders 2 fails the pact of web 1");
}

#[test]
fn flags_are_about_the_application_before_them() {
    let broker = deadlocked();
    let project = broker.project();
    let ask = |flags| project.run(&format!("can-i-deploy {flags} --to-environment production"));
    ask("-a orders -e 2 --ignore web -e 1").exits(0);
    ask("-a orders -e 2 --ignore web -e 2").exits(1);
    ask("-e 1 -a web").exits(0).says("Yes: web 1 can go to production.");
    ask("-a web --main-branch").exits(1).says("No: web 2 cannot");
    ask("-a web -e 1 -e 2").exits(2).says("--version is given twice for web");
    ask("-a web --version=").exits(2).says("--version is empty");
    ask("-a web -a orders -e 1").exits(2).says("give a --version for web");
    ask("-a wbe -e 1").exits(2).says("there is no application `wbe`");
    ask("-a web -e 9").exits(1).says("web has no version numbered `9`");
}

#[test]
fn a_dry_run_says_no_but_succeeds_and_a_missing_broker_is_exit_3() {
    let broker = deadlocked();
    let run = broker
        .project()
        .run("can-i-deploy -a web -e 2 --to-environment production --dry-run -o json");
    assert_eq!(run.exits(0).json()["summary"]["deployable"], false);
    let project = Project::new().with_variable("PACT_BROKER_BASE_URL", &broker.url);
    drop(broker);
    project.run("can-i-deploy -a web -e 2 --to-environment production").exits(3);
}

#[test]
fn merging_meets_the_main_branches() {
    let broker = deadlocked();
    let project = broker.project();
    broker.builds_on("main", "orders 2");
    project
        .run("can-i-merge -a web -e 2")
        .exits(1)
        .says("No version of stock at the head of its main branch");
    broker.builds_on("main", "stock 2");
    project.run("can-i-merge -a web -e 2").exits(0).says("web 2 can be merged");
}

#[test]
fn retrying_ends_when_the_result_arrives() {
    let broker = TestBroker::start();
    broker.publishes("web 1", "orders", "/a").deploys("orders 1", "production");
    let project = broker.project();
    let arguments = "can-i-deploy -a web -e 1 --to-environment production --retry-while-unknown 60 --retry-interval 1";
    let mut asking = project.command(arguments).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(asking.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert!(line.contains("Asking again"), "{line}");
    broker.passes("orders 1", "web 1");
    assert!(asking.wait_with_output().unwrap().status.success());
}

#[test]
fn the_newest_deployable_version_also_serves_a_rollback() {
    let broker = deadlocked();
    broker.publishes("web 3", "orders", "/a").publishes("web 4", "orders", "/b");
    let project = broker.project();
    let newest = |flags| {
        project.run(&format!("newest-deployable -a web --to-environment production {flags}"))
    };
    assert_eq!(newest("").exits(0).stdout, "3\n");
    assert_eq!(newest("--before 3 -o json").json()["passedOver"], json!(["2"]));
    newest("--before 1").exits(1);
}

#[test]
fn the_manual_s_examples_work() {
    deadlocked().project().follow("docs/gate.md");
}

#[test]
fn a_version_on_another_instance_stays_for_questions_and_plans() {
    let broker = deadlocked();
    broker.places("web 1", "deployed", "production", json!({"applicationInstance": "eu"}));
    for command in ["can-i-deploy", "plan"] {
        let arguments = "-a web -e 2 -a orders -e 2 -a stock -e 2 --to-environment production";
        broker
            .project()
            .run(&format!("{command} {arguments}"))
            .exits(1)
            .says("orders 2 fails the pact of web 1");
    }
}

#[test]
fn recording_prints_the_gate_s_warnings() {
    let broker = deadlocked();
    broker.builds_on("main", "web 3");
    for command in ["record-deployment", "record-release"] {
        broker
            .project()
            .run(&format!("{command} -a web -e 3 --environment production --if-deployable"))
            .exits(0)
            .says("warning: web 3 has published no contracts");
    }
}

#[test]
fn an_unknown_version_that_was_not_given_is_traced_to_its_source() {
    let broker = deadlocked();
    let project = broker.project().with_variable("CI_COMMIT_SHA", "abc");
    for (command, code) in [
        ("can-i-deploy --to-environment production", 1),
        ("can-i-merge", 1),
        ("plan --to-environment production", 2),
        ("record-deployment --environment production", 2),
    ] {
        let hint =
            "hint: that version is the commit that CI is building; publish or verify it first";
        project.run(&format!("{command} -a web")).exits(code).says("numbered `abc`").says(hint);
        let given = project.run(&format!("{command} -a web -e abc"));
        assert!(!given.exits(code).stderr.contains("hint"), "{given:?}");
    }
}
