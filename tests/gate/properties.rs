use std::{cell::RefCell, collections::BTreeSet};

use proptest::{prelude::*, test_runner::TestRunner};
use serde_json::{Value, json};

use super::model::{APPLICATIONS, Live, VERSIONS, Version, World, all_versions, histories};
use crate::support::{TestBroker, seeded};

fn runner() -> TestRunner {
    seeded(24, 100)
}

fn question(world: &World, versions: &[Version]) -> Value {
    let subject = |(application, number): &Version| json!({"application": world.application(*application), "version": number.to_string()});
    json!({"versions": Vec::from_iter(versions.iter().map(subject)), "environment": "production"})
}

/// What is left when these versions have replaced what their applications have on no named instance.
fn staying(live: &[Live], arriving: &[Version]) -> Vec<Live> {
    let is_replaced = |live: &&Live| {
        live.instance == Some(None) && arriving.iter().any(|it| it.0 == live.version.0)
    };
    live.iter().filter(|live| !is_replaced(live)).cloned().collect()
}

#[test]
fn the_gate_agrees_with_brute_force_whatever_is_shown() {
    let (broker, seen) = (TestBroker::start(), RefCell::new(BTreeSet::new()));
    let checked = runner().run(&histories(), |history| {
        let world = World::play(&broker, &history);
        for version in all_versions() {
            let expected = world.verdict(&[version], &world.live);
            seen.borrow_mut().insert(expected);
            let selector = format!(
                "q[][pacticipant]={}&q[][version]={}",
                world.application(version.0),
                version.1
            );
            for showing in ["", "&latestby=cvp", "&latestby=cp&limit=1&success[]=true"] {
                let answer =
                    broker.get(&format!("/matrix?{selector}&environment=production{showing}")).ok();
                prop_assert_eq!(
                    answer["summary"]["deployable"].as_bool(),
                    expected,
                    "{:?} {}",
                    version,
                    showing
                );
            }
            let together = [version, ((version.0 + 1) % APPLICATIONS, version.1)];
            let answer = broker.post("/api/gate", question(&world, &together)).ok();
            let expected = world.verdict(&together, &staying(&world.live, &together));
            prop_assert_eq!(answer["summary"]["deployable"].as_bool(), expected, "{:?}", together);
        }
        Ok(())
    });
    checked.unwrap();
    assert_eq!(seen.into_inner().len(), 3, "the histories give every verdict");
}

#[test]
fn every_plan_is_safe_at_each_step_and_blocks_only_what_cannot_go() {
    let (broker, shapes) = (TestBroker::start(), RefCell::new(BTreeSet::new()));
    let checked = runner().run(&histories(), |history| {
        let world = World::play(&broker, &history);
        for code in 0..VERSIONS.pow(APPLICATIONS.into()) {
            let wanted = Vec::from_iter(
                (0..APPLICATIONS).map(|it| (it, code / VERSIONS.pow(it.into()) % VERSIONS)),
            );
            let plan = broker.post("/api/plan", question(&world, &wanted)).ok();
            let mut live = world.live.clone();
            for step in plan["steps"].as_array().unwrap() {
                let is_in_step = |it: &&Version| {
                    step.as_array()
                        .unwrap()
                        .iter()
                        .any(|named| named["application"] == world.application(it.0))
                };
                let arriving = Vec::from_iter(wanted.iter().filter(is_in_step).copied());
                live = staying(&live, &arriving);
                prop_assert_eq!(
                    world.verdict(&arriving, &live),
                    Some(true),
                    "{:?} of {}",
                    arriving,
                    plan
                );
                live.extend(arriving.iter().copied().map(Live::deployed));
                shapes.borrow_mut().insert(arriving.len().min(2));
            }
            let can_all_go = world.verdict(&wanted, &staying(&world.live, &wanted)) == Some(true);
            prop_assert_eq!(plan["blocked"] == json!([]), can_all_go, "{}", plan);
            prop_assert_eq!(plan["blockers"] == json!([]), can_all_go, "{}", plan);
        }
        Ok(())
    });
    checked.unwrap();
    assert_eq!(shapes.into_inner().len(), 2, "the plans have lone steps and groups");
}
