use itertools::Itertools;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::Pact;

fn interaction(description: &str, status: u16) -> Value {
    json!({"description": description, "request": {"path": "/"}, "response": {"status": status}})
}

fn pact(interactions: &[Value]) -> String {
    json!({
        "consumer": {"name": "web"},
        "provider": {"name": "orders"},
        "interactions": interactions,
        "metadata": {"pactSpecification": {"version": "3.0.0"}},
    })
    .to_string()
}

fn digest(text: &str) -> crate::Digest {
    Pact::parse(text).unwrap().digest()
}

#[test]
fn the_specification_version_is_content_and_other_metadata_is_not() {
    let text = pact(&[interaction("a", 200)]);
    assert_eq!(digest(&text), digest(&text.replace("3.0.0", "3.0")));
    assert_eq!(digest(&text), digest(&text.replace(r#""metadata":{"#, r#""metadata":{"js":1,"#)));
    assert_ne!(digest(&text), digest(&text.replace("3.0.0", "2.0.0")));
}

#[test]
fn every_fault_is_reported_with_its_place() {
    let text = r#"{"consumer": {"name": " "}, "interactions": [{"request": {}}, 7]}"#;
    let faults = Pact::parse(text).unwrap_err();
    assert_eq!(
        faults.iter().map(|fault| fault.place.as_str()).collect_vec(),
        ["consumer.name", "provider.name", "interactions[0].response", "interactions[1]"]
    );
}

#[test]
fn differences_name_the_interaction_and_the_path() {
    let old = pact(&[interaction("kept", 200), interaction("changed", 200), interaction("x", 200)]);
    let new = pact(&[interaction("y", 200), interaction("changed", 404), interaction("kept", 200)]);
    assert_eq!(
        Pact::parse(&old).unwrap().differences(&Pact::parse(&new).unwrap()),
        [r#""y" is new"#, r#""changed" differs at response.status"#, r#""x" is gone"#]
    );
}

#[test]
fn shards_that_disagree_about_a_response_do_not_merge() {
    let (first, second) = (pact(&[interaction("a", 200)]), pact(&[interaction("a", 404)]));
    let conflicts = Pact::parse(&first).unwrap().merge(Pact::parse(&second).unwrap()).unwrap_err();
    assert_eq!(conflicts, [r#""a" differs at response.status"#]);
}

fn interactions() -> impl Strategy<Value = Vec<Value>> {
    prop::collection::btree_map("[a-z]{1,3}", 200..205_u16, 1..6)
        .prop_map(|found| found.iter().map(|(name, status)| interaction(name, *status)).collect())
}

proptest! {
    #![proptest_config(crate::seeded(128))]

    #[test]
    fn the_digest_ignores_order_and_survives_storage(
        (ordered, shuffled) in interactions().prop_flat_map(|all| (Just(all.clone()), Just(all).prop_shuffle()))
    ) {
        let stored = Pact::parse(&pact(&shuffled)).unwrap().into_document();
        prop_assert_eq!(digest(&pact(&ordered)), digest(&stored));
    }

    #[test]
    fn other_interactions_give_another_digest(a in interactions(), b in interactions()) {
        prop_assert_eq!(a == b, digest(&pact(&a)) == digest(&pact(&b)));
    }

    #[test]
    fn merged_shards_equal_the_whole(all in interactions(), cut in 0..6_usize) {
        let cut = cut.min(all.len());
        let (first, second) = (pact(&all[..cut]), pact(&all[cut.saturating_sub(1)..]));
        let mut merged = Pact::parse(&first).unwrap();
        merged.merge(Pact::parse(&second).unwrap()).unwrap();
        prop_assert_eq!(merged.digest(), digest(&pact(&all)));
    }
}
