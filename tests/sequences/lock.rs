//! The drift lock.

use contract_model::fixture::parse_document;

use super::*;
use crate::support::TestBroker;

fn locked(project: Project) -> Project {
    let project = with_sample(project, &[]);
    project.run("lock").exits(0).says("Locked 2 files");
    project
}

#[test]
fn drift_stops_verify_and_publish_until_the_lock_is_updated() {
    let broker = TestBroker::start();
    let project = locked(broker.project());
    project.write(SCHEMA, sample(SCHEMA).replace("100", "99")).write("profiles/new.json", "{}");
    fs::rename(project.path(FIXTURES), project.path("fixtures/renamed.yaml")).unwrap();
    let commands = ["verify --offline", "publish --consumer-app-version 1", "lock --check"];
    for command in commands.into_iter().chain([&*verify(Options::default(), "fixtures")]) {
        let run = project.run(command);
        run.exits(1).says("changed schemas/job.v1.json").says("added   profiles/new.json");
        run.says("missing fixtures/job-console.yaml").says("added   fixtures/renamed.yaml");
    }
    broker.get("/pacticipants/job-console").is(404);
    fs::remove_dir_all(project.path("profiles")).unwrap();
    project.run("lock").exits(0).says("changed schemas/job.v1.json");
    for command in commands {
        project.run(command).exits(0);
    }
}

#[test]
fn layout_and_line_endings_are_no_drift() {
    let project = locked(Project::new());
    project.write(SCHEMA, parse_document(&sample(SCHEMA)).unwrap());
    for file in [FIXTURES, "contract.lock"] {
        let text = fs::read_to_string(project.path(file)).unwrap();
        project.write(file, format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")));
    }
    project.run("lock --check").exits(0);
}

#[test]
fn the_lock_is_found_from_another_folder() {
    let (project, elsewhere) = (locked(Project::new()), Project::new());
    let arguments = format!("verify --offline {}", project.path(FIXTURES).display());
    project.write("schemas/more.v1.json", "{}");
    elsewhere.run(&arguments).exits(1).says("added   schemas/more.v1.json");
}

#[test]
fn a_broken_lock_is_an_error_and_can_be_replaced() {
    let project = locked(Project::new());
    project.write("contract.lock", "{\n<<<<<<< HEAD");
    project.run("verify --offline").exits(2).says("contract.lock");
    project.run("lock fixture").exits(2).says("cannot be read");
    project.run("lock ./fixtures/").exits(0).says("added   fixtures/job-console.yaml");
    project.run("verify --offline").exits(0);
    Project::new().run("lock").exits(2).says("nothing to lock");
}
