//! The parsers that we wrote. The samples are the manual's examples, where it has any.

use std::sync::Arc;

use contract_model::{
    fixture::{FixtureSet, Known, PinnedFixtures},
    formula::{Address, Formula, Moment, Operation, Phase, World},
    registry::ClientVersion,
};
use serde_json::{Value, json};

use super::mutation::fuzz;
use crate::support::{TestBroker, manual};

/// Answers everything with one value.
struct Constant(Arc<Value>);

impl World for Constant {
    fn observe(
        &mut self,
        _: Operation,
        _: Option<(Phase, &Address)>,
    ) -> Result<Option<Arc<Value>>, String> {
        Ok(Some(self.0.clone()))
    }

    fn reference(&self, _: &str, key: &str) -> Option<&Value> {
        self.0.get(key)
    }
}

#[test]
fn formulas() {
    let examples = manual::samples("docs/formulas.md", "formula");
    let samples = examples.iter().flat_map(|block| block.lines()).map(str::to_owned).collect();
    let item = json!({"id": "é/1", "qty": i64::MAX, "price": -0.5, "sku": "a"});
    let body = Arc::new(json!({"id": "a", "total": i64::MIN, "items": [item, item], "rev": 1}));
    fuzz("formulas", 5000, samples, |text| {
        let (formula, world) = (Formula::from(text.to_owned()), &mut Constant(body.clone()));
        let checked = formula.check(Moment::AfterResponse, &Known::in_interaction());
        formula.rehearse(world);
        let _ = formula.holds(Phase::After, world);
        checked.map_err(|error| assert!(!error.to_string().is_empty())).is_ok()
    });
}

#[test]
fn versions() {
    let samples = ["5.2", "v5.2.1", "5.2.1 (1234)", "5.3.0-beta.1", "1.0.0-rc.1+build.7", "10"];
    fuzz("versions", 5000, samples.map(str::to_owned).into(), |text| {
        let _ = ClientVersion::minimum(text);
        let Some(version) = ClientVersion::parse(text) else { return false };
        assert_eq!(ClientVersion::parse(&version.to_string()), Some(version), "as it is stored");
        true
    });
}

#[test]
fn fixtures() {
    let pages = ["docs/fixtures.md", "docs/scenarios.md"];
    let mut samples = Vec::from_iter(pages.iter().flat_map(|page| manual::samples(page, "yaml")));
    samples.push(manual::read("examples/fixtures/smart-cart-web.yaml"));
    let sets = Vec::from_iter(samples.iter().filter_map(|text| FixtureSet::parse(text).ok()));
    samples.extend(sets.iter().map(|set| json!(set).to_string()));
    fuzz("fixtures", 400, samples, |text| {
        let Ok(set) = FixtureSet::parse(text) else { return false };
        if let Ok(pinned) = set.pin_from(&Default::default()) {
            let stored = serde_json::to_string(&pinned).unwrap();
            let read: PinnedFixtures = serde_json::from_str(&stored).unwrap();
            assert_eq!(read.digest(), pinned.digest(), "as it is stored");
        }
        true
    });
}

#[test]
fn queries() {
    let broker = TestBroker::start();
    broker.publishes("web 1", "api", "/a").passes("api 1", "web 1").deploys("api 1", "test");
    let samples = [
        "q[][pacticipant]=web&q[][version]=1&latestby=cvp&environment=test&limit=10",
        "q[][pacticipant]=web&q[][latest]=true&q[][branch]=main&q[][pacticipant]=api&success[]=true",
        "q%5B%5D%5Bpacticipant%5D=api&q[][tag]=prod&ignore[][pacticipant]=web&mainBranch=true",
        "q[][pacticipant]=api&q[][environment]=test&latest=true&tag=prod&latestby=cp",
    ];
    fuzz("queries", 400, samples.map(str::to_owned).into(), |query| {
        let reply = broker.get(&format!("/matrix?{query}"));
        assert!(reply.status < 500, "{}", reply.text);
        reply.status == 200
    });
}
