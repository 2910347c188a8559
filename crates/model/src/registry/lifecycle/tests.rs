use std::collections::BTreeMap;

use itertools::Itertools;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::{
    Digest,
    registry::{
        CANDIDATE_HEADER, Client, Files, Reason, Registry, Resolver,
        answers::{CandidateHeader, Identities},
        testing::{Required, day},
    },
};

struct Broker {
    registry: Registry,
    facts: Facts,
}

impl Broker {
    /// With `a.v1` and `a.v2`.
    fn new() -> Self {
        let mut broker =
            Self { registry: Registry::default(), facts: Facts::new(day("2027-01-01"), "secret") };
        broker.publish(files().schema("a.v1", json!({})).schema("a.v2", json!({})));
        broker
    }

    /// With the enabled profile `ios`, which has `a.v1`.
    fn with_profile() -> Self {
        let mut broker = Self::new();
        broker.publish(ios(&["a.v1"]));
        broker.show("a.v1", &[]);
        broker
    }

    fn publish(&mut self, files: Files) -> String {
        let (plan, next) =
            Plan::new::<Required>(&self.registry, &files.read::<Required>().unwrap(), &self.facts);
        assert_eq!(next.is_some(), plan.refusals.is_empty());
        match next {
            // As it is stored and served.
            Some(next) => self.registry = Registry::parse(&json!(next).to_string()).unwrap(),
            None => return format!("refused: {}", plan.refusals.iter().join("\n")),
        }
        plan.changes.iter().join("\n")
    }

    /// Offers a fixture for `ios`, and says what is still missing.
    fn show(&mut self, capability: &str, production: &[(&str, Option<bool>)]) -> String {
        let with = |result| {
            production
                .iter()
                .filter(|live| live.1 == Some(result))
                .map(|live| live.0.into())
                .collect()
        };
        let fixture = FixtureEvidence {
            consumer: "app".into(),
            digest: Digest::of(capability),
            revision: self.registry.profiles["ios"].revision(),
            shows: [capability.parse().unwrap()].into(),
            passed: with(true),
            failed: with(false),
        };
        let production = production
            .iter()
            .map(|live| LiveVersion { version: live.0.into(), environment: "eu".into() });
        let evidence = Evidence { fixtures: vec![fixture], production: production.collect() };
        self.facts.evidence.insert("ios".into(), evidence);
        let plan = Plan::enabling(&mut self.registry, &self.facts);
        plan.pending.iter().flat_map(|profile| &profile.missing).join("\n")
    }

    fn resolve(&self, candidate: &str) -> (String, Reason) {
        let resolver = Resolver::new(&self.registry);
        let found =
            resolver.resolve(&Client { surface: "chat", platform: "ios", version: "5", candidate });
        (found.capabilities.iter().join(" "), found.reason)
    }

    fn header(&self, secret: &str) -> String {
        self.registry.profiles["ios"].candidate_header(secret).unwrap()
    }
}

fn files() -> Files {
    Files::default()
}

fn ios(capabilities: &[&str]) -> Files {
    files().profile("ios", json!({"capabilities": capabilities}))
}

fn first_schema(lifecycle: Value) -> Files {
    files().schema("a.v1", json!({"x-registry": lifecycle}))
}

#[test]
fn a_new_profile_waits_for_fixtures_and_for_every_production_version() {
    let mut broker = Broker::new();
    assert_eq!(broker.publish(ios(&["a.v1"])), "ios: new");
    assert_eq!(broker.show("a.v2", &[]), "no fixture for this revision shows `a.v1` in a response");
    assert_eq!(
        broker.show("a.v1", &[("1", Some(true)), ("2", None), ("3", Some(false))]),
        "agent 2, live in eu, has not verified the fixtures of app\n\
         agent 3, live in eu, failed the fixtures of app"
    );
    assert_eq!(broker.resolve(""), (String::new(), Reason::UnknownPlatform));
    assert_eq!(broker.show("a.v1", &[("1", Some(true))]), "");
    assert_eq!(broker.resolve(""), ("a.v1".into(), Reason::Exact));
}

#[test]
fn a_widened_profile_keeps_its_old_capabilities_and_a_narrowed_one_does_not() {
    let mut broker = Broker::with_profile();
    assert_eq!(broker.publish(ios(&["a.v1", "a.v2"])), "ios: gains `a.v2`");
    assert_eq!(broker.resolve("").0, "a.v1");
    assert_eq!(broker.publish(ios(&["a.v2"])), "ios: loses `a.v1`");
    assert_eq!(broker.resolve(""), (String::new(), Reason::Exact));
    broker.show("a.v2", &[]);
    assert_eq!(broker.resolve("").0, "a.v2");
}

#[test]
fn fixtures_of_another_revision_enable_nothing() {
    let mut broker = Broker::with_profile();
    broker.show("a.v2", &[]);
    broker.publish(ios(&["a.v1", "a.v2"]));
    assert_eq!(broker.resolve("").0, "a.v1");
}

#[test]
fn only_the_brokers_token_reaches_a_candidate() {
    let mut broker = Broker::new();
    broker.publish(ios(&["a.v1"]));
    let header = broker.header("secret");
    assert_eq!(broker.resolve(&header), ("a.v1".into(), Reason::Candidate));
    let (public, token) = header.rsplit_once(':').unwrap();
    assert!(!json!(broker.registry).to_string().contains(token));
    let from_bundle = format!("{public}:{}", Digest::of(&header));
    for guess in ["ios", public, &from_bundle, &broker.header("guess")] {
        assert_eq!(broker.resolve(guess).1, Reason::UnknownPlatform);
    }
    broker.publish(ios(&["a.v2"]));
    assert_eq!(broker.resolve(&header).1, Reason::UnknownPlatform);
}

#[test]
fn the_fixtures_that_enabled_a_profile_do_not_meet_its_candidate() {
    let mut broker = Broker::with_profile();
    let enabled = broker.registry.profiles["ios"].pinned();
    broker.publish(ios(&["a.v1", "a.v2"]));
    let widened = broker.registry.profiles["ios"].pinned();
    let header = CandidateHeader { pinned: widened.digest(), value: broker.header("secret") };
    let identities =
        Identities { candidates: [("ios".into(), header)].into(), ..Identities::default() };
    let given = [enabled, widened].map(|pinned| {
        let headers = BTreeMap::from_iter(identities.headers("ios", &pinned));
        broker.resolve(&headers[CANDIDATE_HEADER]).0
    });
    assert_eq!(given, ["a.v1", "a.v1 a.v2"]);
}

#[test]
fn an_override_needs_a_reason_and_is_recorded() {
    let mut broker = Broker::new();
    broker.facts.overrides.insert("ios".into(), " ".into());
    assert_eq!(broker.publish(ios(&["a.v1"])), "refused: override: `ios` needs a reason");
    broker.facts.overrides.insert("ios".into(), "launch".into());
    assert_eq!(broker.publish(files().profile("ios", json!({"status": "pending"}))), "ios: new");
    assert!(
        broker.publish(ios(&["a.v1"])).ends_with("ios: rules overridden: launch\nios: enabled")
    );
}

#[test]
fn an_enabled_profile_keeps_its_clients() {
    let mut broker = Broker::with_profile();
    let moved = files().profile("ios", json!({"platform": "android", "status": "pending"}));
    let refusal = broker.publish(moved);
    assert!(
        refusal.contains("platform: this was enabled for `ios`") && refusal.contains("go back")
    );
    assert!(
        broker
            .publish(files().profile("a-twin", json!({})))
            .contains("profiles/a-twin.json: min_version")
    );
}

#[test]
fn deprecating_starts_one_window_and_is_no_revision() {
    let mut broker = Broker::new();
    let deprecated = || first_schema(json!({"status": "deprecated", "successor": "a.v2"}));
    let told = "deprecated, with its sunset on 2027-04-01; use `a.v2`";
    assert_eq!(broker.publish(deprecated()), format!("a.v1: {told}"));
    broker.facts.today = day("2027-02-01");
    assert_eq!(broker.publish(deprecated()), "");

    let on = |date| broker.registry.deprecations(["a.v1", "a.v2"], day(date));
    assert_eq!(on("2027-03-31").iter().join("\n"), format!("`a.v1` is {told}"));
    assert!(!on("2027-03-31")[0].blocks(false));
    assert!(on("2027-04-01")[0].blocks(false) && !on("2027-04-01")[0].blocks(true));
    assert_eq!(broker.publish(first_schema(json!({}))), "a.v1: reinstated");
}

#[test]
fn changed_content_must_be_shown_compatible_also_through_references() {
    let mut broker = Broker::new();
    broker.publish(files().schema("b.v1", json!({"$ref": "a.v1"})));
    let changed = || files().schema("a.v1", json!({"required": ["x"]}));
    assert!(broker.publish(changed()).contains("not compared with them; publish it as `a.v3`"));
    broker.facts.compatibility.insert("a.v1".parse().unwrap(), Compatibility::Compatible);
    assert!(broker.publish(changed()).starts_with("refused: b.v1:"));
    broker.facts.compatibility.insert("b.v1".parse().unwrap(), Compatibility::Compatible);
    assert!(broker.publish(changed()).starts_with("a.v1: new revision"));
}

#[test]
fn retiring_is_refused_while_anything_needs_the_thing() {
    let mut broker = Broker::with_profile();
    let downgrade =
        json!({"x-registry": {"downgrades": [{"to": "a.v1", "examples": [{"before": {}}]}]}});
    broker.publish(files().schema("a.v2", downgrade).schema("b.v1", json!({"$ref": "a.v1"})));
    let retired = || first_schema(json!({"status": "retired"}));
    assert!(broker.publish(retired()).contains("not known who still needs"));

    let app = Dependant { consumer: "app".into(), version: "7".into(), environment: "eu".into() };
    let resolutions = vec![(day("2026-12-02"), 9), (day("2026-12-03"), 2)];
    broker.facts.usage.insert("a.v1".into(), Usage { consumers: vec![app], resolutions });
    assert_eq!(
        broker.publish(retired()),
        "refused: schemas/a.v1.json: x-registry.status: this cannot be retired yet: the live profile \
         `ios` has it; `a.v2` downgrades to it; `b.v1` refers to it; app 7, live in eu, depends on \
         it; clients were given it 2 times in 30 days, last on 2026-12-03"
    );

    broker.facts.overrides.insert("a.v1".into(), "unsafe".into());
    assert_eq!(
        broker.publish(retired()),
        "a.v1: retired\na.v1: rules overridden: unsafe\nios: loses `a.v1`"
    );
    assert!(broker.publish(ios(&["a.v1"])).ends_with("capabilities: `a.v1` is retired"));
}

#[test]
fn no_reference_is_overlooked() {
    let beside_an_unknown = json!({"items": {"$ref": "a.v1"}, "examples": [{"$ref": "gone.v1"}]});
    for referrer in [beside_an_unknown, json!({"$dynamicRef": "a.v1"})] {
        let mut broker = Broker::new();
        broker.publish(files().schema("b.v1", referrer).schema("c.v1", json!({"$ref": "b.v1"})));
        let changed =
            files().schema("a.v1", json!({"required": ["x"]})).read::<Required>().unwrap();
        let compared = Questions::new(&broker.registry, &changed).compatibility;
        assert_eq!(compared.iter().join(" "), "a.v1 b.v1 c.v1");
        let answer = broker.registry.retirement("a.v1", &Usage::default(), broker.facts.today);
        let needs = answer.unwrap().needs;
        assert_eq!(needs.iter().join("; "), "`b.v1` refers to it; `c.v1` refers to it");
    }
}

#[test]
fn a_schema_and_its_last_profile_can_be_retired_together() {
    let mut broker = Broker::with_profile();
    broker.facts.usage.extend(["a.v1", "ios"].map(|name| (name.into(), Usage::default())));
    let both = first_schema(json!({"status": "retired"}))
        .profile("ios", json!({"capabilities": ["a.v1"], "status": "retired"}));
    assert_eq!(broker.publish(both), "a.v1: retired\nios: retired");
    assert_eq!(broker.resolve("").1, Reason::UnknownPlatform);
}

fn publications() -> impl Strategy<Value = Files> {
    let status =
        |from: usize| prop::sample::select(&["pending", "active", "deprecated", "retired"][from..]);
    let capabilities = prop::sample::subsequence(&["a.v1", "a.v2"], 0..=2);
    let profile = prop::option::of((status(0), capabilities, 4..6u8));
    (prop::option::of(status(1)), profile).prop_map(|(schema, profile)| {
        let files = schema.map_or_else(files, |status| first_schema(json!({"status": status})));
        profile.into_iter().fold(files, |files, (status, capabilities, minimum)| {
            let keys = json!({"status": status, "capabilities": capabilities, "min_version": minimum.to_string()});
            files.profile("ios", keys)
        })
    })
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn publishing_is_idempotent_recorded_and_never_enables_without_evidence(
        history in prop::collection::vec(publications(), 1..8),
    ) {
        let mut broker = Broker::with_profile();
        broker.facts.evidence.clear();
        broker.facts.usage.extend(["a.v1", "ios"].map(|name| (name.into(), Usage::default())));
        for files in history {
            let (before, had) = (broker.registry.clone(), broker.resolve("").0);
            let told = broker.publish(files.clone());
            let after = broker.registry.clone();
            if told.starts_with("refused") {
                continue;
            }
            prop_assert_eq!(told.is_empty(), before == after, "{}", told);
            prop_assert_eq!((after.schemas.len(), after.profiles.len()), (2, 1));
            prop_assert!(had.contains(&broker.resolve("").0));
            broker.facts.today = broker.facts.today.succ_opt().unwrap();
            prop_assert_eq!(broker.publish(files), "");
            prop_assert_eq!(&broker.registry, &after);
        }
    }
}
