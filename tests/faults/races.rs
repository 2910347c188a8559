use std::{collections::BTreeMap, sync::Barrier, thread};

use serde_json::json;

use super::{deployed, deployment_path, publication, setting};
use crate::support::{Reply, TestBroker};

const CLIENTS: usize = 64;

/// Lets the clients go at once, half of them to each replica, and counts each status.
fn race(
    replicas: &[TestBroker; 2],
    call: impl Fn(&TestBroker) -> Reply + Sync,
) -> Vec<(u16, usize)> {
    let (start, call, mut counts) = (&Barrier::new(CLIENTS), &call, BTreeMap::new());
    thread::scope(|scope| {
        let clients = Vec::from_iter(replicas.iter().cycle().take(CLIENTS).map(|broker| {
            scope.spawn(move || {
                start.wait();
                call(broker).status
            })
        }));
        for client in clients {
            *counts.entry(client.join().unwrap()).or_default() += 1;
        }
    });
    counts.into_iter().collect()
}

#[test]
fn clients_that_race_the_same_first_write_make_it_once() {
    let first = TestBroker::start();
    let replicas = [first.replica(), first];
    let broker = &replicas[0];
    let length =
        |path: &str, list: &str| broker.get(path).ok()["_embedded"][list].as_array().unwrap().len();
    for round in 1..=setting("FAULT_RACES", 1) as usize {
        let name = &format!("web{round}");
        let published = race(&replicas, |it| it.post("/contracts/publish", publication(name, "1")));
        assert_eq!(published, [(200, CLIENTS)]);
        assert_eq!(length("/pacticipants", "pacticipants"), round + 3);
        assert_eq!(length("/integrations", "integrations"), round * 3);
        assert_eq!(length(&format!("/pacticipants/{name}/versions"), "versions"), 1);

        let recorded = race(&replicas, |it| it.post(&deployment_path(name, "1"), json!({})));
        assert!(recorded.iter().all(|(status, _)| matches!(status, 200 | 201)), "{recorded:?}");
        assert_eq!(deployed(broker, name), ["1"]);

        let deleted = race(&replicas, |it| it.delete(&format!("/pacticipants/{name}/versions/1")));
        assert_eq!(deleted, [(204, 1), (404, CLIENTS - 1)]);
        assert!(deployed(broker, name).is_empty());
    }
}
