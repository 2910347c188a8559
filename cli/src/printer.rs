//! The only writer to the terminal: data on stdout, progress on stderr.

use std::{
    fmt::{self, Display},
    io::Write,
};

use anstyle::{AnsiColor, Style};
use comfy_table::{Table, presets};
use indicatif::{ProgressBar, ProgressFinish};
use serde::Serialize;
use serde_json::json;

use crate::failure::Failure;

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    #[value(alias = "table", alias = "pretty")]
    Text,
    Json,
}

pub struct Printer {
    format: Format,
}

impl Printer {
    pub fn new(format: Format) -> Self {
        Self { format }
    }

    /// Prints a command's answer in the format that was asked for. The text may hold styles, so
    /// whatever users wrote goes into it through [`Plain`].
    pub fn answer<T: Display>(&self, data: &impl Serialize, text: impl FnOnce() -> T) {
        let answer = match self.format {
            Format::Text => text().to_string(),
            Format::Json => json_text(data),
        };
        // A reader that closed the pipe has had enough; the exit code still stands.
        let _ = writeln!(anstream::stdout(), "{}", answer.trim_end());
    }

    pub fn progress(&self, message: impl Display) {
        note("", message);
    }

    /// Drawn only on a terminal, and gone when it is dropped.
    pub fn progress_bar(&self, steps: usize) -> ProgressBar {
        ProgressBar::new(steps as u64).with_finish(ProgressFinish::AndClear)
    }

    pub fn warning(&self, message: impl Display) {
        note(&format!("{DOUBTFUL}warning:{DOUBTFUL:#} "), message);
    }

    pub fn failure(&self, failure: &Failure) {
        let error = |message: &dyn Display| note(&format!("{BAD}error:{BAD:#} "), message);
        let faults = if let Failure::Input(faults) = failure { faults.as_slice() } else { &[] };
        faults.iter().for_each(|fault| error(fault));
        if faults.is_empty() {
            error(failure);
        }
        if self.format == Format::Json {
            self.answer(&json!({"error": failure.to_string(), "faults": faults}), String::new);
        }
    }
}

/// Formatted first, as stderr has no buffer and would take each character in a call of its own.
fn note(label: &str, message: impl Display) {
    let _ = anstream::stderr().write_all(format!("{label}{}\n", Plain(message)).as_bytes());
}

/// JSON may hold these control characters as they are, but a terminal obeys them and a pipe drops them.
pub fn json_text(data: &impl Serialize) -> String {
    let json = serde_json::to_string_pretty(data).expect("answers have a JSON form");
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        match c {
            '\u{7f}'..='\u{9f}' => escaped.push_str(&format!("\\u{:04x}", u32::from(c))),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Text from users, providers or the broker, with control characters spelt out so that it cannot
/// steer the terminal.
pub struct Plain<T>(pub T);

impl<T: Display> Display for Plain<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.to_string().chars().try_for_each(|c| match c {
            '\n' | '\t' => c.fmt(f),
            _ if c.is_control() => c.escape_default().fmt(f),
            _ => c.fmt(f),
        })
    }
}

/// Rows of plain text in aligned columns.
pub fn table<const N: usize>(
    heads: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(heads);
    table.add_rows(rows.into_iter().map(|row| row.map(Plain)));
    table.column_iter_mut().for_each(|column| {
        column.set_padding((0, 2));
    });
    table.trim_fmt()
}
