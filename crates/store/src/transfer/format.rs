//! An export is JSON Lines: a beginning, each table followed by its rows as arrays, and an end that
//! holds the SHA-256 of all before it. In rows, booleans are 0 and 1, and bytes are hexadecimal.

use std::io::{self, BufRead, Read, Write};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Error;
use crate::Id;

const OPENING: &[u8] = br#"{"contractBrokerExport":"#;

/// A line that is not a row.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(super) enum Heading {
    ContractBrokerExport { migrations: Vec<String> },
    Table { name: String, columns: Vec<String>, last_id: Option<Id> },
    End { sha256: String },
}

pub(super) enum Line {
    Heading(Heading),
    Row(String),
}

pub(super) struct Writer<W> {
    out: W,
    hash: Sha256,
}

impl<W: Write> Writer<W> {
    pub fn begin(out: W, migrations: Vec<String>) -> io::Result<Self> {
        let mut writer = Self { out, hash: Sha256::new() };
        writer.heading(&Heading::ContractBrokerExport { migrations })?;
        Ok(writer)
    }

    pub fn heading(&mut self, heading: &Heading) -> io::Result<()> {
        self.line(&serde_json::to_string(heading)?)
    }

    pub fn line(&mut self, line: &str) -> io::Result<()> {
        self.hash.update(line);
        writeln!(self.out, "{line}")
    }

    pub fn end(mut self) -> io::Result<()> {
        self.heading(&Heading::End { sha256: const_hex::encode(self.hash.clone().finalize()) })?;
        self.out.flush()
    }
}

pub(super) struct Reader<R> {
    input: R,
    hash: Sha256,
    number: usize,
}

impl<R: BufRead> Reader<R> {
    /// Gives the migrations that the exported database had had.
    pub fn begin(mut input: R) -> Result<(Self, Vec<String>), Error> {
        // Some other file may have no line break in gigabytes.
        let mut first = Vec::new();
        input.by_ref().take(1 << 16).read_until(b'\n', &mut first)?;
        let first = first.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&first);
        let mut reader = Self { input, hash: Sha256::new(), number: 0 };
        let cause = if first.starts_with(b"SQLite format 3") {
            "this is a database and not an export: start the broker with it as --database"
        } else if first.starts_with(OPENING)
            && let Some(Line::Heading(Heading::ContractBrokerExport { migrations })) =
                reader.parse(first.to_vec())?
        {
            return Ok((reader, migrations));
        } else {
            "this is not a file that `contract-broker export` wrote"
        };
        Err(Error::Refused(cause.to_owned()))
    }

    /// `None` comes only at the end of a file that is whole.
    pub fn next(&mut self) -> Result<Option<Line>, Error> {
        let mut bytes = Vec::new();
        self.input.read_until(b'\n', &mut bytes)?;
        self.parse(bytes)
    }

    fn parse(&mut self, mut bytes: Vec<u8>) -> Result<Option<Line>, Error> {
        self.number += 1;
        let is_last = bytes.last() != Some(&b'\n');
        bytes.truncate(bytes.trim_ascii_end().len());
        let line = match bytes.first() {
            Some(b'[') => str::from_utf8(&bytes).ok().map(|row| Line::Row(row.to_owned())),
            _ => serde_json::from_slice(&bytes).ok().map(Line::Heading),
        };
        match line {
            Some(Line::Heading(Heading::End { sha256 })) => self.end(&sha256).map(|()| None),
            _ if is_last => Err(self.damaged("it is cut short")),
            None => Err(self.damaged("this line cannot be read")),
            line => {
                self.hash.update(&bytes);
                Ok(line)
            }
        }
    }

    fn end(&mut self, sha256: &str) -> Result<(), Error> {
        if sha256 != const_hex::encode(self.hash.clone().finalize()) {
            Err(self.damaged("its checksum does not fit the lines before"))
        } else if !self.input.fill_buf()?.trim_ascii().is_empty() {
            Err(self.damaged("more follows its end"))
        } else {
            Ok(())
        }
    }

    pub fn damaged(&self, cause: &str) -> Error {
        Error::Refused(format!("the export is damaged at line {}: {cause}", self.number))
    }
}
