//! The report on the terminal and in files.

use std::{fs, io::Write as _, path::Path};

use anstyle::{AnsiColor, Style};
use contract_model::{fixture::scalar_text, text::shell_word};
use contract_verifier::{
    MASK, Report, Status,
    report::{self, CaseReport},
    without_credentials,
};
use itertools::Itertools;
use serde_json::json;

use super::options::{Arguments, Reports};
use crate::{
    Context,
    failure::Result,
    printer::{BAD, DOUBTFUL, GOOD, Plain},
    sources::files,
};

const BOLD: Style = Style::new().bold();

pub fn terminal(report: &Report) -> String {
    let mut lines = Vec::new();
    for contract in report.contracts.iter().filter(|it| !report.filtered || !it.cases.is_empty()) {
        lines.push(format!("{BOLD}{}{BOLD:#}", Plain(contract.title())));
        lines.extend(contract.cases.iter().flat_map(case));
        let note =
            |guard| format!("  {DOUBTFUL}note{DOUBTFUL:#}    {} was never true", Plain(guard));
        lines.extend(contract.guards_never_true.iter().map(note));
        lines.push(String::new());
    }
    let (style, verdict) = if report.success { (GOOD, "Passed") } else { (BAD, "Failed") };
    lines.push(format!("{style}{verdict}{style:#}: {}", report.conclusion()));
    lines.join("\n")
}

fn case(case: &CaseReport) -> Vec<String> {
    let style = match case.outcome.status {
        Status::Passed => GOOD,
        _ if case.blocks() => BAD,
        _ => DOUBTFUL,
    };
    let mut lines = vec![format!("  {style}{:7}{style:#} {}", case.verdict(), Plain(case.title()))];
    lines.extend(case.details().lines().map(|line| {
        let style = match line.get(..4) {
            Some("  - ") => AnsiColor::Red.on_default(),
            Some("  + ") => AnsiColor::Green.on_default(),
            _ if line.starts_with(['<', '>']) => Style::new().dimmed(),
            _ => Style::new(),
        };
        format!("      {style}{}{style:#}", Plain(line))
    }));
    lines
}

pub fn write_files(report: &Report, asked: &Reports) -> Result<()> {
    let json = |report: &Report| format!("{:#}\n", json!(report));
    let formats = [
        (&asked.json, json as fn(&Report) -> String, false),
        (&asked.junit, report::junit, false),
        (&asked.tap, report::tap, false),
        (&asked.summary, report::markdown, true),
    ];
    for (path, render, appends) in formats {
        let Some(path) = path else { continue };
        write(path, &render(report), appends).map_err(files::unwritable(path))?;
    }
    Ok(())
}

/// In place, as the path may be a device or a pipe.
fn write(path: &Path, text: &str, appends: bool) -> std::io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    let mut file = fs::File::options()
        .create(true)
        .write(true)
        .append(appends)
        .truncate(!appends)
        .open(path)?;
    file.write_all(text.as_bytes())
}

/// The command that runs one case of one contract again, without credentials or `--publish`.
pub fn rerun(arguments: &Arguments, context: &Context, source: &[String], id: &str) -> String {
    let mut flags = arguments.options.given();
    flags.retain(|key, _| {
        !["consumer_version_selectors", "include_wip_pacts_since"].contains(&&**key)
    });
    let paths = [("config", &arguments.config), ("openapi", &arguments.openapi)];
    flags.extend(paths.iter().filter(|it| it.1.is_some()).map(|it| (it.0.to_owned(), json!(it.1))));
    flags.extend(arguments.target.iter().map(|name| ("target".to_owned(), json!(name))));
    let switches = [("allow_remote", arguments.allow_remote), ("offline", arguments.offline)];
    flags.extend(switches.iter().filter(|it| it.1).map(|it| (it.0.to_owned(), json!(true))));
    if arguments.paths.is_empty() && !arguments.offline {
        flags.insert("broker_base_url".to_owned(), json!(context.broker.broker_base_url));
    }
    let mut words = vec!["contract-cli".to_owned(), "verify".to_owned()];
    for (key, value) in &flags {
        for value in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            words.push(format!("--{}", key.replace('_', "-")));
            let Some(text) = scalar_text(value).filter(|_| !value.is_boolean()) else { continue };
            words.push(match text.parse() {
                _ if key == "header" => {
                    format!("{}: {MASK}", text.split([':', '=']).next().unwrap_or_default())
                }
                Ok(url) if key.ends_with("url") => without_credentials(&url),
                _ => text.into_owned(),
            });
        }
    }
    let words = words.iter().chain(source).map(String::as_str).chain(["--case", id]);
    words.map(shell_word).join(" ")
}
