//! Profiles, resolution, history and lifecycles.

mod commands;
mod files;
mod manual;

use std::fs;

use crate::support::Project;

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
