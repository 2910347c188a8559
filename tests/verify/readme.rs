use super::Provider;
use crate::support::{TestBroker, manual::read, pact};

#[test]
fn the_readme_s_commands_take_two_services_to_production() {
    let (broker, provider) = (TestBroker::start(), Provider::agreeable());
    let project = (broker.project())
        .with_variable("CI_COMMIT_SHA", "1".repeat(40))
        .with_variable("CI_COMMIT_REF_NAME", "main");
    project.write("pacts/web.json", pact("web", "orders", &["/a"]));
    let readme = read("README.md").replace("http://127.0.0.1:8080", &provider.url);
    for arguments in readme.lines().filter_map(|line| line.strip_prefix("contract-cli ")) {
        project.run(arguments).exits(0);
    }
    let live = broker.get("/environments/production/deployed-versions/currently-deployed").ok();
    assert_eq!(live["_embedded"]["deployedVersions"].as_array().unwrap().len(), 2);
}
