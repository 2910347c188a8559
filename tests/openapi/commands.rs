use super::document;
use crate::support::TestBroker;

#[test]
fn publishing_takes_one_outcome_of_the_tests() {
    let broker = TestBroker::start();
    broker.publishes("web 1", "carts", "/a").deploys("web 1", "production");
    let project = broker.project();
    project.write("openapi.json", document(&["/a"])).write("broken.yaml", "openapi: [");
    let publish =
        |rest: &str| project.run(&format!("publish-provider-contract --provider carts {rest}"));
    let cases = [
        ("", None),
        ("--verification-success", Some(true)),
        ("--no-verification-success", Some(false)),
        ("--verification-exit-code 0", Some(true)),
        ("--verification-exit-code -1", Some(false)),
    ];
    for (number, (flags, verdict)) in cases.into_iter().enumerate() {
        publish(&format!("openapi.json -a {number} {flags}")).exits(0);
        assert_eq!(broker.can_deploy(&format!("carts {number}"), "production"), verdict, "{flags}");
    }
    publish("openapi.json -a 9 --verification-success --verification-exit-code 1").exits(2);
    publish("broken.yaml -a 9").exits(2).says("broken.yaml");
}
