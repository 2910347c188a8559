use std::{cell::Cell, collections::BTreeMap};

use proptest::{prelude::*, test_runner::TestRunner};
use serde_json::{Value, json};

use crate::{
    gate::model::{Version, World, all_versions, histories},
    support::{TestBroker, seeded},
};

fn runner() -> TestRunner {
    seeded(8, 50)
}

/// What the gate says of a version against each kind of target.
fn summaries(broker: &TestBroker, application: &str, number: u8) -> [Value; 3] {
    [json!({"environment": "production"}), json!({"mainBranch": true}), json!({})].map(|mut ask| {
        ask["versions"] = json!([{"application": application, "version": number.to_string()}]);
        let mut summary = broker.post("/api/gate", ask).ok()["summary"].take();
        // Its advice draws on older versions.
        summary["reason"].take();
        summary
    })
}

fn answers(broker: &TestBroker, world: &World) -> BTreeMap<Version, [Value; 3]> {
    all_versions().map(|it| (it, summaries(broker, &world.application(it.0), it.1))).collect()
}

#[test]
fn clean_up_changes_no_answer_about_what_it_keeps() {
    let (broker, removed) = (TestBroker::start(), Cell::new(0));
    let checked = runner().run(&histories(), |history| {
        let world = World::play(&broker, &history);
        let (before, removal) = (answers(&broker, &world), broker.cleans_up());
        for (version, after) in answers(&broker, &world) {
            let numbers = removal["versions"][world.application(version.0)].as_array();
            if numbers.is_some_and(|all| all.contains(&json!(version.1.to_string()))) {
                removed.set(removed.get() + 1);
                prop_assert!(world.live.iter().all(|live| live.version != version));
                prop_assert!(after.iter().all(|summary| summary["deployable"] == false));
            } else {
                prop_assert_eq!(&after, &before[&version], "{:?}", version);
            }
        }
        Ok(())
    });
    checked.unwrap();
    assert!(removed.get() > 8, "only {} versions were removed", removed.get());
}

#[test]
fn a_rename_changes_no_answer() {
    let broker = TestBroker::start();
    let checked = runner().run(&histories(), |history| {
        let world = World::play(&broker, &history);
        let (before, old) = (answers(&broker, &world), world.application(0));
        let new = format!("{old}-renamed");
        broker.moves("rename", &old, &new).ok();
        for ((application, number), expected) in before {
            let name = if application == 0 { new.clone() } else { world.application(application) };
            prop_assert_eq!(summaries(&broker, &name, number), expected);
        }
        Ok(())
    });
    checked.unwrap();
}

/// Two worlds' applications have the same version numbers and contracts, so merging them one by
/// one makes twins of everything.
#[test]
fn a_merge_turns_no_no_into_a_yes() {
    let (broker, merged, noes) = (TestBroker::start(), Cell::new(0), Cell::new(0));
    let checked = runner().run(&(histories(), histories()), |(one, other)| {
        let worlds = [one, other].map(|history| World::play(&broker, &history));
        let mut names = worlds.each_ref().map(|it| [0, 1, 2].map(|index| it.application(index)));
        let verdicts = |names: &[[String; 3]; 2]| {
            let versions = names.iter().flatten().flat_map(|name| (0..3).map(move |it| (name, it)));
            let all = versions.flat_map(|(name, number)| summaries(&broker, name, number));
            Vec::from_iter(all.map(|summary| summary["deployable"].as_bool()))
        };
        let mut before = verdicts(&names);
        for index in 0..3 {
            let reply = broker.moves("merge", &names[0][index], &names[1][index]);
            if reply.status == 409 {
                continue;
            }
            reply.ok();
            names[0][index] = names[1][index].clone();
            let after = verdicts(&names);
            prop_assert!(!before.iter().zip(&after).any(|it| it == (&Some(false), &Some(true))));
            merged.set(merged.get() + 1);
            noes.set(noes.get() + before.iter().filter(|it| **it == Some(false)).count());
            before = after;
        }
        Ok(())
    });
    checked.unwrap();
    assert!(merged.get() > 5 && noes.get() > 5, "{merged:?} merges over {noes:?} noes");
}
