//! Profiles, resolution, history and lifecycles.

mod commands;
mod files;
mod manual;
mod publishing;
mod serving;

use std::fs;

use crate::support::{Project, TestBroker};

/// A project with a copy of the sample registry.
fn sample() -> Project {
    let project = Project::new();
    for folder in ["schemas", "profiles"] {
        for entry in fs::read_dir(Project::repository().join(folder)).unwrap().map(Result::unwrap) {
            let file = format!("{folder}/{}", entry.file_name().display());
            project.write(&file, fs::read_to_string(entry.path()).unwrap());
        }
    }
    project
}

fn sample_for(broker: &TestBroker) -> Project {
    sample().with_variable("PACT_BROKER_BASE_URL", &broker.url)
}

#[track_caller]
fn edit(project: &Project, file: &str, old: &str, new: &str) {
    let text = fs::read_to_string(project.path(file)).unwrap();
    assert!(text.contains(old), "no {old:?} in {file}");
    project.write(file, text.replace(old, new));
}
