use std::fs;

use super::sample;
use crate::support::Project;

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
