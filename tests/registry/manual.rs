use std::fs;

use super::{edit, provider, sample};
use crate::support::{Project, TestBroker};

#[test]
fn the_manuals_examples_print_what_it_shows() {
    let page = fs::read_to_string(Project::repository().join("docs/registry.md")).unwrap();
    let (project, mut commands) = (sample(), 0);
    for block in page.split("```").skip(1).step_by(2) {
        let (heading, body) = block.split_once('\n').unwrap();
        if let Some(file) = heading.strip_prefix("json ") {
            project.write(file, body);
        }
        for example in body.split("$ contract-cli ").skip(1) {
            let (arguments, printed) = example.split_once('\n').unwrap();
            assert_eq!(project.run(arguments).exits(0).stdout, printed);
            commands += 1;
        }
    }
    assert!(commands > 0);
}

#[test]
fn the_guide_takes_the_sample_through_its_life() {
    let page = fs::read_to_string(Project::repository().join("docs/lifecycle.md")).unwrap();
    let broker = TestBroker::start();
    let (project, page) = (broker.project(), page.replace("$PROVIDER", &provider(Some(&broker))));
    for block in page.split("```").skip(1).step_by(2) {
        let (heading, body) = block.split_once('\n').unwrap();
        match heading.split_once(' ') {
            Some(("diff", file)) => {
                let line = |sign| body.lines().find_map(|it| it.strip_prefix(sign));
                edit(&project, file, line('-').unwrap(), line('+').unwrap_or_default());
            }
            Some((_, file)) => drop(project.write(file, body)),
            None => body.split("$ ").skip(1).for_each(|example| follow(&project, example)),
        }
    }
    let entry = broker.get("/api/registry/entries/action.swap-recipe.v1").is(200);
    assert_eq!(entry["status"], "retired");
}

/// Runs a command, which must print what is shown under it. `…` stands for any text.
fn follow(project: &Project, example: &str) {
    let (line, shown) = example.split_once('\n').unwrap();
    let (line, code) = line.split_once(" # exits with ").unwrap_or((line, "0"));
    match line.split_once(' ').unwrap() {
        ("rm", file) => fs::remove_file(project.path(file)).unwrap(),
        ("cp", files) => {
            files.split(' ').filter_map(|it| it.strip_prefix("sample/")).for_each(|file| {
                project.write(file, fs::read_to_string(Project::repository().join(file)).unwrap());
            })
        }
        (_, arguments) => {
            let run = project.run(arguments);
            run.exits(code.parse().unwrap());
            shown.split(['…', '\n']).for_each(|part| _ = run.says(part.trim()));
        }
    }
}
