//! Exports and backups. With `TEST_POSTGRES_URL` set, they go between the two kinds of database.

use std::{
    fs,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

use serde_json::{Value, json};

use super::{Target, items, run, shop, verdicts};
use crate::support::{Run, TestBroker};

fn export(database: &str) -> String {
    let mut command = TestBroker::command();
    command.args(["export", "-", "--database", database]);
    run(command).exits(0).stdout.clone()
}

fn import(target: &Target, export: &str) -> Run {
    fs::write(target.folder.path().join("export.jsonl"), export).unwrap();
    target.run("import export.jsonl")
}

/// Without the checksum, and whatever the database's spacing and collation.
fn lines(export: &str) -> Vec<String> {
    let values = export.lines().rev().skip(1).map(|line| line.parse::<Value>().unwrap());
    let mut lines = Vec::from_iter(values.map(|value| value.to_string()));
    lines.sort();
    lines
}

fn number(result: &Value) -> u64 {
    let link = result["_links"]["self"]["href"].as_str().unwrap();
    link.rsplit('/').next().unwrap().parse().unwrap()
}

#[test]
fn everything_goes_there_and_back_and_ids_continue() {
    let source = shop();
    let odd = json!({"success": true, "testResults": ["\"\\\n\u{0}😀", u64::MAX]});
    source.reports("api 1", "web 9", odd);
    let deleted = source.reports("api 3", "web 9", json!({"success": true}));
    source.delete(deleted["_links"]["self"]["href"].as_str().unwrap()).ok();
    let (original, there, back) = (export(&source.database), Target::sqlite(), Target::new());
    import(&there, &original).exits(0);
    import(&back, &export(&there.database)).exits(0);
    assert_eq!(lines(&export(&back.database)), lines(&original));
    for copy in [there.serve(), back.serve()] {
        assert_eq!(verdicts(&copy), verdicts(&source));
        let next = copy.reports("api 4", "web 9", json!({"success": true}));
        assert_eq!(number(&next), number(&deleted) + 1);
    }
}

#[test]
fn a_damaged_export_leaves_nothing_behind() {
    let (whole, target) = (export(&shop().database), Target::new());
    let without_end = &whole[..=whole.trim_end().rfind('\n').unwrap()];
    for (damaged, cause) in [
        (&whole[..whole.len() / 2], "cut short"),
        (without_end, "cut short"),
        (&whole.replacen("\"failed\"", "\"passed\"", 1), "checksum"),
        (&whole.repeat(2), "more follows"),
        (&whole.replacen("\"0001\"", "\"9999\"", 1), "a newer release"),
        ("", "not a file that"),
        ("{\"consumer\": {}}", "not a file that"),
    ] {
        import(&target, damaged).exits(1).says(cause);
        target.run("export -").exits(1);
    }
    import(&target, &format!("\u{feff}{}", whole.replace('\n', "\r\n"))).exits(0);
}

#[test]
fn only_an_unused_database_takes_an_export() {
    let (whole, target) = (export(&shop().database), Target::new());
    drop(target.serve());
    import(&target, &whole).exits(0);
    target.serve().builds_on("main", "api 7");
    let before = export(&target.database);
    import(&target, &whole).exits(1).says("the database is in use");
    assert_eq!(export(&target.database), before);
}

#[test]
fn a_backup_taken_under_writes_restores_one_moment() {
    let (target, restored, published) = (Target::new(), Target::new(), AtomicUsize::new(0));
    let source = target.serve();
    source.publishes("web 0", "api", "/0").fails("api 1", "web 0").deploys("api 1", "test");
    let acknowledged = thread::scope(|scope| {
        let backup = scope.spawn(|| {
            while published.load(Ordering::SeqCst) < 5 {
                thread::yield_now();
            }
            let acknowledged = published.load(Ordering::SeqCst);
            target.run("backup copy").exits(0);
            acknowledged
        });
        for number in (1..).take_while(|_| !backup.is_finished()) {
            source.publishes(&format!("web {number}"), "api", &format!("/{number}"));
            published.store(number, Ordering::SeqCst);
        }
        backup.join().unwrap()
    });
    target.run("backup copy").exits(1).says("exists already");
    let file = target.folder.path().join("copy").display().to_string();
    let copy = if target.database.starts_with("postgres") {
        restored.run(&format!("import {file}")).exits(0);
        restored.serve()
    } else {
        restored.run(&format!("import {file}")).exits(1).says("start the broker with it");
        TestBroker::open(&file)
    };
    let versions = items(&copy, "/pacticipants/web/versions", "versions").len();
    assert!(versions > acknowledged);
    assert_eq!(items(&copy, "/pacts/provider/api/consumer/web/versions", "pacts").len(), versions);
    assert_eq!(copy.can_deploy("web 0", "test"), Some(false));
    copy.publishes("web next", "api", "/next");
}

#[test]
fn a_missing_database_gives_no_backup() {
    let target = Target::sqlite();
    target.run("backup copy").exits(1).says("there is no database at");
    assert_eq!(fs::read_dir(target.folder.path()).unwrap().count(), 0);
}
