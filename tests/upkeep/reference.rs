//! `docs/reference/` is each program's own help.

use std::{env, fs, process::Command};

use crate::support::{Project, TestBroker};

type Program = fn() -> Command;

const PROGRAMS: [(&str, Program); 2] =
    [("contract-broker", TestBroker::command), ("contract-cli", cli)];

fn cli() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tested-cli"));
    command.env_clear();
    command
}

fn printed(mut program: Command, arguments: &[&str]) -> String {
    let output = program.args(arguments).output().unwrap();
    assert!(output.status.success(), "{arguments:?}");
    String::from_utf8(output.stdout).unwrap().replace("tested-", "contract-")
}

/// The help of a command, and of those under it. Options that all of them share are given once.
fn sections(name: &str, program: Program, path: &[&str], above: &str) -> String {
    let help = printed(program(), &[path, &["-h"]].concat());
    let own = help.split("\n\n").map(str::trim_end).filter(|part| !above.contains(part));
    let own = Vec::from_iter(own).join("\n\n");
    let own = Vec::from_iter(own.lines().map(str::trim_end)).join("\n");
    let mut page = format!("\n## {}\n\n```text\n{own}\n```\n", [&[name], path].concat().join(" "));
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands = listed.take_while(|line| !line.is_empty()).filter(|it| !it.starts_with("   "));
    let shared = if path.is_empty() { help.split_once("Options:").unwrap().1 } else { above };
    for command in commands.filter_map(|line| line.split_whitespace().next()) {
        if command != "help" {
            page += &sections(name, program, &[path, &[command]].concat(), shared);
        }
    }
    page
}

#[test]
fn the_reference_is_up_to_date() {
    for (name, program) in PROGRAMS {
        let page = format!(
            "# {name}\n\nGenerated from the program's help by `UPDATE_DOCS=1 cargo test --workspace reference`.\n{}",
            sections(name, program, &[], "")
        );
        let file = Project::repository().join(format!("docs/reference/{name}.md"));
        if env::var_os("UPDATE_DOCS").is_some() {
            fs::write(&file, &page).unwrap();
        }
        assert!(fs::read_to_string(file).unwrap() == page, "run this test with UPDATE_DOCS=1");
    }
}

#[test]
fn each_shell_is_told_the_commands() {
    for ((_, program), command) in PROGRAMS.into_iter().zip(["clean-up", "can-i-deploy"]) {
        for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
            assert!(printed(program(), &["completions", shell]).contains(command), "{shell}");
        }
    }
}
