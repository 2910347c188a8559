//! Random histories, and the gate's rules worked out by brute force.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use serde_json::json;

use crate::support::{TestBroker, pact};

pub const APPLICATIONS: u8 = 3;
pub const VERSIONS: u8 = 3;

/// An application and a version number.
pub type Version = (u8, u8);

#[derive(Clone, Debug)]
pub enum Step {
    Publish {
        consumer: Version,
        provider: u8,
        content: u8,
    },
    /// Of the contract that was published nth.
    Verify {
        nth: usize,
        provider_version: u8,
        success: bool,
    },
    Deploy {
        version: Version,
        instance: Option<u8>,
    },
    Release(Version),
    /// Ends the nth of what is live.
    End(usize),
    Delete(Version),
}

pub fn histories() -> impl Strategy<Value = Vec<Step>> {
    let version = || (0..APPLICATIONS, 0..VERSIONS);
    let publish = (version(), 1..APPLICATIONS, 0..2_u8).prop_map(|(consumer, offset, content)| {
        Step::Publish { consumer, provider: (consumer.0 + offset) % APPLICATIONS, content }
    });
    let verify = (0..100_usize, 0..VERSIONS, prop::bool::weighted(0.9)).prop_map(
        |(nth, provider_version, success)| Step::Verify { nth, provider_version, success },
    );
    let step = prop_oneof![
        10 => publish,
        40 => verify,
        8 => (version(), prop::option::weighted(0.2, 0..2_u8)).prop_map(|(version, instance)| Step::Deploy { version, instance }),
        1 => version().prop_map(Step::Release),
        2 => (0..100_usize).prop_map(Step::End),
        1 => version().prop_map(Step::Delete),
    ];
    prop::collection::vec(step, 20..70)
}

#[derive(Clone)]
pub struct Live {
    pub version: Version,
    /// `None` for a release.
    pub instance: Option<Option<u8>>,
    link: String,
}

impl Live {
    pub fn deployed(version: Version) -> Self {
        Self { version, instance: Some(None), link: String::new() }
    }
}

/// What has been told to the broker, under names of its own so that worlds can share one.
pub struct World<'a> {
    broker: &'a TestBroker,
    prefix: String,
    contracts: BTreeMap<(Version, u8), u8>,
    /// By consumer, content and provider version.
    results: BTreeMap<(u8, u8, Version), bool>,
    pub live: Vec<Live>,
}

impl<'a> World<'a> {
    pub fn play(broker: &'a TestBroker, history: &[Step]) -> Self {
        let prefix = uuid::Uuid::new_v4().simple().to_string();
        let mut world = Self {
            broker,
            prefix,
            contracts: BTreeMap::new(),
            results: BTreeMap::new(),
            live: Vec::new(),
        };
        history.iter().for_each(|step| world.take(step));
        for version in all_versions() {
            broker.builds_on("main", &world.name(version));
        }
        world
    }

    pub fn application(&self, application: u8) -> String {
        format!("{}-{application}", self.prefix)
    }

    pub fn name(&self, (application, number): Version) -> String {
        format!("{} {number}", self.application(application))
    }

    fn take(&mut self, step: &Step) {
        let broker = self.broker;
        match *step {
            Step::Publish { consumer, provider, content } => {
                let content = *self.contracts.entry((consumer, provider)).or_insert(content);
                let pact = pact(
                    &self.application(consumer.0),
                    &self.application(provider),
                    &[&format!("/{content}")],
                );
                broker.publishes_on("main", &self.name(consumer), &[pact]);
            }
            Step::Verify { nth, provider_version, success } => {
                let Some((&(consumer, provider), &content)) =
                    self.contracts.iter().cycle().nth(nth)
                else {
                    return;
                };
                broker.reports(
                    &self.name((provider, provider_version)),
                    &self.name(consumer),
                    json!({"success": success}),
                );
                self.results.insert((consumer.0, content, (provider, provider_version)), success);
            }
            Step::Deploy { version, instance } => {
                self.live
                    .retain(|live| (live.version.0, live.instance) != (version.0, Some(instance)));
                self.place(version, Some(instance));
            }
            Step::Release(version) => {
                self.live.retain(|live| (live.version, live.instance) != (version, None));
                self.place(version, None);
            }
            Step::End(nth) if !self.live.is_empty() => {
                let ended = self.live.remove(nth % self.live.len());
                broker
                    .send(
                        "PATCH",
                        &ended.link,
                        json!({"currentlyDeployed": false, "currentlySupported": false}),
                    )
                    .ok();
            }
            Step::End(_) => {}
            Step::Delete(version) => {
                let path =
                    format!("/pacticipants/{}/versions/{}", self.application(version.0), version.1);
                assert!(matches!(broker.delete(&path).status, 204 | 404));
                self.contracts.retain(|(consumer, _), _| *consumer != version);
                self.results.retain(|(.., provider), _| *provider != version);
                self.live.retain(|live| live.version != version);
            }
        }
    }

    fn place(&mut self, version: Version, instance: Option<Option<u8>>) {
        let how = if instance.is_some() { "deployed" } else { "released" };
        let body =
            json!({"applicationInstance": instance.flatten().map(|number| number.to_string())});
        let record = self.broker.places(&self.name(version), how, "production", body);
        self.live.push(Live {
            version,
            instance,
            link: record["_links"]["self"]["href"].as_str().unwrap().to_owned(),
        });
    }

    /// Whether versions can arrive among these others. `None` is unknown.
    pub fn verdict(&self, arriving: &[Version], others: &[Live]) -> Option<bool> {
        let all: BTreeSet<_> =
            others.iter().map(|live| live.version).chain(arriving.iter().copied()).collect();
        let mut required = Vec::new();
        for (&(consumer, provider), &content) in
            self.contracts.iter().filter(|((it, _), _)| all.contains(it))
        {
            let providers = Vec::from_iter(all.iter().filter(|version| version.0 == provider));
            if providers.is_empty() && arriving.contains(&consumer) {
                required.push(None);
            }
            let met = providers
                .into_iter()
                .filter(|it| arriving.contains(&consumer) || arriving.contains(it));
            required.extend(
                met.map(|version| self.results.get(&(consumer.0, content, *version)).copied()),
            );
        }
        if required.contains(&Some(false)) {
            Some(false)
        } else {
            (!required.contains(&None)).then_some(true)
        }
    }
}

pub fn all_versions() -> impl Iterator<Item = Version> {
    (0..APPLICATIONS).flat_map(|application| (0..VERSIONS).map(move |number| (application, number)))
}
