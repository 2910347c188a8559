use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::registry::{Files, testing::Required};

fn resolver(files: Files) -> Resolver {
    Resolver::new(&files.load::<Required>().unwrap())
}

fn client<'a>(platform: &'a str, version: &'a str) -> Client<'a> {
    Client { surface: "chat", platform, version, candidate: "" }
}

#[test]
fn the_web_gets_its_highest_enabled_number_and_a_verifier_may_name_another() {
    let web = |status| json!({"platform": "web", "min_version": null, "status": status});
    let files = Files::default().profile("w.v9", web("active")).profile("w.v10", web("deprecated"));
    let resolver =
        resolver(files.profile("w.v11", web("pending")).profile("w.v12", web("retired")));
    let named =
        |candidate| resolver.resolve(&Client { candidate, ..client("Web", "junk") }).profile;
    assert_eq!(["", "w.v9", "w.v11", "w.v12"].map(named), ["w.v10", "w.v9", "w.v10", "w.v10"]);
}

#[test]
fn a_deprecated_profile_resolves_with_headers() {
    let keys =
        json!({"status": "deprecated", "deprecated_at": "2027-01-01", "sunset": "2027-04-01"});
    let resolver = resolver(Files::default().profile("old", keys));
    let headers = Vec::from_iter(resolver.resolve(&client("ios", "6")).headers());
    let expected = [("Deprecation", "@1798761600"), ("Sunset", "Thu, 01 Apr 2027 00:00:00 GMT")];
    assert_eq!(headers, expected.map(|(name, value)| (name, value.to_owned())));
}

/// Major, minor, and whether it is released: tuples that sort as their versions should.
type Version = (u8, u8, bool);

fn versions() -> impl Strategy<Value = Version> {
    (4..6u8, 8..12u8, any::<bool>())
}

fn spelt((major, minor, is_released): Version) -> String {
    format!("{major}.{minor}{}", if is_released { "" } else { ".0-beta.1" })
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn resolution_is_the_nearest_enabled_minimum_and_so_monotonic(
        profiles in prop::collection::btree_map(versions(), 0..4usize, 0..8),
        asking in prop::collection::btree_set(versions(), 1..8),
    ) {
        let name = |minimum: Version| format!("p{}", spelt(minimum));
        let resolver = resolver(profiles.iter().fold(Files::default(), |files, (minimum, status)| {
            let status = ["active", "deprecated", "pending", "retired"][*status];
            files.profile(&name(*minimum), json!({"min_version": spelt(*minimum), "status": status}))
        }));
        let mut previous = None;
        for version in asking {
            let found = resolver.resolve(&client("iOS", &format!("v{} (77)", spelt(version))));
            let minimum = profiles.keys().copied().find(|minimum| name(*minimum) == found.profile);
            let nearest = profiles.range(..=version).rfind(|(_, status)| **status < 2);
            prop_assert_eq!(minimum.as_ref(), nearest.map(|(minimum, _)| minimum));
            prop_assert_eq!(found.reason == Reason::Exact, minimum == Some(version));
            prop_assert!(previous <= minimum);
            previous = minimum;
        }
    }
}
