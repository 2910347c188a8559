use std::fs;

use super::{edit, provider, sample};
use crate::support::{Project, TestBroker, manual};

#[test]
fn the_manuals_examples_print_what_it_shows() {
    let project = sample();
    project.walk(&manual::read("docs/registry.md"), |arguments, shown| {
        assert_eq!(project.run(arguments).exits(0).stdout, shown);
    });
}

#[test]
fn the_guide_takes_the_sample_through_its_life() {
    let page = manual::read("docs/lifecycle.md");
    let broker = TestBroker::start();
    let (project, page) = (broker.project(), page.replace("$PROVIDER", &provider(Some(&broker))));
    for block in manual::blocks(&page) {
        match &block.file {
            Some(file) if block.language == "diff" => {
                let line = |sign| block.body.lines().find_map(|it| it.strip_prefix(sign));
                edit(&project, file, line('-').unwrap(), line('+').unwrap_or_default());
            }
            Some(file) => drop(project.write(file, &block.body)),
            None => block.commands().iter().for_each(|(line, shown)| follow(&project, line, shown)),
        }
    }
    let entry = broker.get("/api/registry/entries/action.swap-recipe.v1").is(200);
    assert_eq!(entry["status"], "retired");
}

/// Runs a command, which must print what is shown under it. `…` stands for any text.
fn follow(project: &Project, line: &str, shown: &str) {
    let (line, code) = line.split_once(" # exits with ").unwrap_or((line, "0"));
    match line.split_once(' ').unwrap() {
        ("rm", file) => fs::remove_file(project.path(file)).unwrap(),
        ("cp", files) => {
            files.split(' ').filter_map(|it| it.strip_prefix("sample/")).for_each(|file| {
                project.write(file, manual::read(file));
            })
        }
        (_, arguments) => {
            let run = project.run(arguments);
            run.exits(code.parse().unwrap());
            shown.split(['…', '\n']).for_each(|part| _ = run.says(part.trim()));
        }
    }
}
