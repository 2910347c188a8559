use std::fs;

use tempfile::TempDir;

use super::{export, restore};
use crate::{Db, Error, Store, migrations};

fn location(folder: &TempDir, name: &str) -> String {
    folder.path().join(name).display().to_string()
}

#[test]
fn a_database_from_a_newer_release_is_refused_untouched() {
    let folder = TempDir::new().unwrap();
    let [served, crashed, copied] =
        ["served", "crashed #1?", "copied"].map(|name| location(&folder, name));
    let mut db = migrations::migrate(&served).unwrap();
    let mut exported = Vec::new();
    export(&served, &mut exported).unwrap();
    db.command("INSERT INTO __diesel_schema_migrations (version) VALUES ('9999')").unwrap();
    // One has the newer migration only in its log; the other is in another journal mode.
    let log = |file: &str| format!("{file}-wal");
    fs::copy(&served, &crashed).unwrap();
    fs::copy(log(&served), log(&crashed)).unwrap();
    db.command(&format!("VACUUM INTO '{copied}'")).unwrap();
    for file in [crashed, copied] {
        let bytes = || (fs::read(&file).unwrap(), fs::read(log(&file)).ok());
        let before = bytes();
        assert!(matches!(Store::open(&file), Err(Error::TooNew(version)) if version == "9999"));
        for refusal in [export(&file, Vec::new()), restore(&file, exported.as_slice())] {
            assert!(refusal.unwrap_err().to_string().contains("newer release"));
        }
        assert!(bytes() == before, "{file} has changed");
    }
}

#[test]
fn an_export_from_an_older_release_is_migrated() {
    let folder = TempDir::new().unwrap();
    let [old, new] = ["old", "new"].map(|name| location(&folder, name));
    let (mut db, known) = (migrations::begin(&old).unwrap(), migrations::known().unwrap());
    db.run_migrations(&known[..1]).unwrap();
    db.create_application("web").unwrap();
    db.command("COMMIT").unwrap();
    let mut exported = Vec::new();
    export(&old, &mut exported).unwrap();
    restore(&new, exported.as_slice()).unwrap();
    let mut db = Db::inspect(&new).unwrap();
    assert_eq!(db.applied_migrations().unwrap(), known);
    assert!(db.application("web").unwrap().is_some());
}
