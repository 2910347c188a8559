//! A long history, which `tests/import/run` provides.

use std::{env, process::Command, time::Instant};

use super::{Proxy, Target, run, verdicts};
use crate::support::TestBroker;

#[test]
#[ignore = "run by tests/import/run"]
fn a_long_history_gives_the_same_verdicts() {
    let source = TestBroker::open(&env::var("IMPORT_SOURCE").unwrap());
    let (proxy, expected) = (Proxy::start(&source.url, 400), verdicts(&source));
    assert!(expected.iter().any(|it| it.contains(":true")));
    assert!(expected.iter().any(|it| it.contains(":false")));
    let import = |target: &Target| {
        let mut command = Command::new(env::var("IMPORT_PROGRAM").unwrap());
        command.env_clear().args(["import", "--from", &proxy.url, "--database", &target.database]);
        command
    };
    let (straight, resumed, began) = (Target::new(), Target::new(), Instant::now());
    print!("{}", run(import(&straight)).exits(0).stdout);
    let requests = proxy.state().requests.len();
    println!("{requests} requests in {:.1?}", began.elapsed());
    assert_eq!(verdicts(&straight.serve()), expected);

    let copy = resumed.serve();
    for cut in [requests / 50, requests / 4, requests / 3] {
        proxy.cut_off(import(&resumed), cut);
        assert_eq!(verdicts(&copy), [""; 0]);
    }
    run(import(&resumed)).exits(0);
    assert_eq!(verdicts(&copy), expected);
}
