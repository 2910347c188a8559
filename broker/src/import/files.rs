//! `export`, `backup` and `import FILE`.

use std::{
    error::Error,
    fs::File,
    io::{self, BufReader},
    path::{self, Path},
};

use contract_model::text::count;
use contract_store::transfer;
use tempfile::NamedTempFile;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const STANDARD_STREAM: &str = "-";

pub fn export(database: &str, file: &Path) -> Result<()> {
    let rows = if file == Path::new(STANDARD_STREAM) {
        transfer::export(database, io::stdout().lock())?
    } else {
        create(file, |draft| transfer::export(database, draft))?
    };
    eprintln!("Exported {}.", count(rows as usize, "row"));
    Ok(())
}

pub fn backup(database: &str, file: &Path) -> Result<()> {
    if file == Path::new(STANDARD_STREAM) {
        return export(database, file);
    }
    create(file, |draft| transfer::backup(database, draft.path()))?;
    eprintln!("Backed up to {}.", file.display());
    Ok(())
}

pub fn restore(database: &str, file: &Path) -> Result<()> {
    let restored = if file == Path::new(STANDARD_STREAM) {
        transfer::restore(database, io::stdin().lock())
    } else {
        let input = File::open(file).map_err(transfer::Error::from);
        input.and_then(|input| transfer::restore(database, BufReader::new(input)))
    };
    let rows =
        restored.map_err(|error| format!("{}: {error}. Nothing was imported.", file.display()))?;
    eprintln!("Imported {}.", count(rows as usize, "row"));
    Ok(())
}

/// The file appears whole or not at all, only its owner can read it, and it replaces no other.
fn create<T>(
    file: &Path,
    fill: impl FnOnce(&NamedTempFile) -> std::result::Result<T, transfer::Error>,
) -> Result<T> {
    let written = || -> Result<T> {
        if file.exists() {
            return Err("it exists already".into());
        }
        let file = path::absolute(file)?;
        let draft = NamedTempFile::new_in(file.parent().unwrap_or(&file))?;
        let answer = fill(&draft)?;
        draft.as_file().sync_all()?;
        draft.persist_noclobber(file)?;
        Ok(answer)
    };
    Ok(written().map_err(|error| format!("cannot write {}: {error}", file.display()))?)
}
