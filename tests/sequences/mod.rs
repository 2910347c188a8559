//! Event sequences, offline runs and the drift lock.

mod files;
mod live;
mod lock;
mod offline;
mod tiers;

use std::{fs, net::TcpListener, thread};

use example_provider::job_runner::{self, Options};

use crate::support::Project;

const FIXTURES: &str = "fixtures/job-console.yaml";
const SCHEMA: &str = "schemas/job.v1.json";

fn sample(file: &str) -> String {
    fs::read_to_string(Project::repository().join("examples/job-runner").join(file)).unwrap()
}

/// Adds the job runner's schema, and its fixtures with these replacements.
fn with_sample(project: Project, edits: &[(&str, &str)]) -> Project {
    let fixtures = edits.iter().fold(sample(FIXTURES), |text, (old, new)| {
        assert!(text.contains(old), "the sample has no {old:?}");
        text.replace(old, new)
    });
    project.write(FIXTURES, fixtures).write(SCHEMA, sample(SCHEMA));
    project
}

/// The sample's protocol, with one sequence that has connected and then takes these steps.
fn with_steps(steps: &str) -> Project {
    let (project, text) = (with_sample(Project::new(), &[]), sample(FIXTURES));
    let start = text.split("    steps:\n").next().unwrap();
    let steps =
        String::from_iter(steps.trim().lines().map(|it| format!("      - {}\n", it.trim())));
    project.write(FIXTURES, format!("{start}    steps:\n{steps}"));
    project
}

fn start(options: Options) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || job_runner::serve(listener, options));
    url
}

/// The arguments that verify a new job runner.
fn verify(options: Options, more: &str) -> String {
    format!("verify --provider job-runner --provider-url {} {more}", start(options))
}

#[test]
fn the_guide_tells_the_truth() {
    let project = Project::new();
    project.write("contract.toml", format!("provider_url = '{}'", start(Options::default())));
    project.follow("docs/sequences.md");
}
