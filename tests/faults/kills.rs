//! `FAULT_KILLS` sets how often the broker is killed.

use std::{sync::mpsc, thread, time::Duration};

use reqwest::blocking::Client;
use serde_json::{Value, json};

use super::{PROVIDERS, deployed, deployment_path, mutation::Dice, publication, setting};
use crate::support::TestBroker;

/// A consumer's pipeline, which publishes, is verified and deploys, over and over.
struct Pipeline {
    name: String,
    /// For each version that it began, how many of the three writes were acknowledged.
    acknowledged: Vec<usize>,
}

impl Pipeline {
    fn run_until_the_broker_is_gone(&mut self, http: &Client, url: &str, busy: mpsc::Sender<()>) {
        loop {
            let (name, number) = (&self.name, self.acknowledged.len().to_string());
            self.acknowledged.push(0);
            let done = self.acknowledged.last_mut().unwrap();
            let mut post = |target: &str, body: Value| {
                let response = http.post(target).json(&body).send().ok()?;
                assert!(response.status().is_success(), "{target}: {:?}", response.text());
                *done += 1;
                Some(())
            };
            let mut build = || {
                post(&format!("{url}/contracts/publish"), publication(name, &number))?;
                let pact = TestBroker::pact_path(&format!("{name} {number}"), PROVIDERS[0]);
                let pact: Value = http.get(format!("{url}{pact}")).send().ok()?.json().ok()?;
                let results = pact["_links"]["pb:publish-verification-results"]["href"].as_str();
                post(
                    results.unwrap(),
                    json!({"success": true, "providerApplicationVersion": "1"}),
                )?;
                post(&format!("{url}{}", deployment_path(name, &number)), json!({}))
            };
            if build().is_none() {
                return;
            }
            let _ = busy.send(());
        }
    }

    /// A deployment ends the one before it: there is never none, and never two.
    fn check_deployment(&self, broker: &TestBroker) {
        let Some(last) = self.acknowledged.iter().rposition(|done| *done == 3) else { return };
        let live = deployed(broker, &self.name);
        assert!(live.len() == 1 && live[0].parse::<usize>().unwrap() >= last, "{live:?}, {last}");
    }

    fn check_history(&self, broker: &TestBroker) {
        let name = &self.name;
        for (number, done) in self.acknowledged.iter().enumerate() {
            let pacts = PROVIDERS.map(|it| TestBroker::pact_path(&format!("{name} {number}"), it));
            let version = ["", "/branches/main"]
                .map(|it| format!("/pacticipants/{name}{it}/versions/{number}"));
            let parts =
                Vec::from_iter(pacts.iter().chain(&version).map(|it| broker.get(it).status));
            let is_whole = parts == [200; 5] || (*done == 0 && parts == [404; 5]);
            assert!(is_whole, "{name} {number}, after {done} acknowledgements: {parts:?}");
            if *done >= 2 {
                let result = broker.get(&format!("{}/verification-results/latest", pacts[0]));
                assert_eq!(result.ok()["success"], true);
            }
        }
    }
}

#[test]
fn a_kill_under_load_loses_nothing_acknowledged_and_leaves_nothing_half_done() {
    let (mut broker, mut dice, kills) = (TestBroker::start(), Dice(1), setting("FAULT_KILLS", 4));
    let http = &Client::builder().tls_certs_only([]).no_proxy().build().unwrap();
    let pipeline = |index| Pipeline { name: format!("web{index}"), acknowledged: Vec::new() };
    let mut pipelines = Vec::from_iter((0..8).map(pipeline));
    for _ in 0..kills {
        let (url, (busy, is_busy)) = (&broker.url.clone(), mpsc::channel());
        thread::scope(|scope| {
            for (pipeline, busy) in pipelines.iter_mut().zip(vec![busy; 8]) {
                scope.spawn(move || pipeline.run_until_the_broker_is_gone(http, url, busy));
            }
            let _ = is_busy.recv();
            thread::sleep(Duration::from_micros(dice.below(60_000) as u64));
            broker.crash_and_restart();
        });
        pipelines.iter().for_each(|pipeline| pipeline.check_deployment(&broker));
    }
    // This waits for any commit that a killed broker had under way.
    broker.builds_on("main", "other 1");
    pipelines.iter().for_each(|pipeline| pipeline.check_history(&broker));
    let writes: usize = pipelines.iter().flat_map(|pipeline| &pipeline.acknowledged).sum();
    assert!(writes as u64 >= 3 * kills);
    println!("{kills} kills, {writes} acknowledged writes");
}
