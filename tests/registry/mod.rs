//! Profiles, resolution, history and lifecycles.

mod commands;
mod files;
mod lifecycle;
mod manual;
mod publishing;
mod serving;

use std::{fs, net::TcpListener, thread};

use example_provider::Version;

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

/// Starts the sample provider, and gives its URL. Without a broker it knows nothing of profiles.
fn provider(broker: Option<&TestBroker>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, broker) = (listener.local_addr().unwrap(), broker.map(|it| it.url.clone()));
    thread::spawn(move || example_provider::serve_with(listener, Version::Good, broker.as_deref()));
    format!("http://{url}")
}
