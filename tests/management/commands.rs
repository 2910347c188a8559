use std::fs;

use serde_json::json;

use crate::support::{TestBroker, pact};

#[test]
fn an_update_keeps_what_it_does_not_name() {
    let broker = TestBroker::start();
    let cli = broker.project();
    let created = cli.run(
        "create-environment --name eu --production --contact-name Ops --contact-email-address ops@example.com -o id",
    );
    let uuid = created.exits(0).stdout.trim();
    cli.run(&format!("update-environment --uuid {uuid} --contact-name Platform")).exits(0);
    let eu = cli.run("-o json describe-environment --uuid eu").exits(0).json();
    assert_eq!((&eu["uuid"], &eu["production"]), (&json!(uuid), &json!(true)));
    let contact = json!({"name": "Platform", "details": {"emailAddress": "ops@example.com"}});
    assert_eq!(eu["contacts"], json!([contact]));
    let updated = cli.run("update-environment --uuid eu --no-production -o json");
    assert_eq!(updated.exits(0).json()["production"], false);
    cli.run("create-environment --name EU").exits(2).says("already an environment `eu`");
    assert_eq!(cli.run("-o json create-environment --name us").exits(0).json()["name"], "us");

    cli.run("create-or-update-pacticipant --name web --main-branch trunk").exits(0);
    cli.run("create-or-update-pacticipant --name web --display-name Shop").exits(0);
    cli.run("describe-pacticipant --name web").exits(0).says("Main branch: trunk").says("Shop");
}

#[test]
fn ending_names_one_instance_or_one_release() {
    let broker = TestBroker::start();
    broker.places("web 1", "deployed", "test", json!({"applicationInstance": "blue"}));
    broker.places("web 2", "deployed", "test", json!({"applicationInstance": "green"}));
    broker.releases("web 3", "test").releases("web 4", "test");
    let cli = broker.project();
    let undeploy = "record-undeployment -a web --environment test";
    cli.run(undeploy).exits(2).says("--application-instance blue");
    cli.run(&format!("{undeploy} --target blue")).exits(0).says("web 1 has left test");
    cli.run("record-support-ended -a web -e 2 --environment test").exits(2);
    cli.run("record-support-ended -a web -e 3 --environment test").exits(0);
    let live = |flags: &str| {
        let run = cli.run(&format!("describe-version -a web --environment test -o json {flags}"));
        let all = run.exits(0).json();
        let numbers =
            all.as_array().unwrap().iter().map(|it| &it["_embedded"]["version"]["number"]);
        json!(Vec::from_iter(numbers))
    };
    assert_eq!(live(""), json!(["2", "4"]));
    assert_eq!(live("--released"), json!(["4"]));
    cli.run("describe-version -a wbe --environment test").exits(2).says("`wbe`");
}

#[test]
fn a_name_that_no_path_can_carry_deletes_nothing() {
    let broker = TestBroker::start();
    broker.builds_on("feature", "web 1");
    let cli = broker.project();
    for name in ["", ".", ".."] {
        cli.run(&format!("delete-branch -a web --branch={name}")).exits(2);
        cli.run(&format!("delete-version-tag -a web -e 1 --tag={name}")).exits(2);
    }
    cli.run("delete-branch -a web --branch other").exits(0).says("There is no branch");
    cli.run("delete-branch -a web --branch other --error-when-not-found").exits(2);
    broker.get("/pacticipants/web/branches/feature/versions/1").ok();
}

#[test]
fn a_tag_needs_its_version_unless_told_to_create_it() {
    let broker = TestBroker::start();
    let cli = broker.project().with_variable("GIT_BRANCH", "origin/feat/x");
    cli.run("create-version-tag -a web -e 1 -t a").exits(2).says("--auto-create-version");
    cli.run("create-version-tag -a web -e 1 -t a b -t c -g --auto-create-version").exits(0);
    cli.run("create-or-update-version -a web -e 2").exits(0);
    let found = cli.run("describe-version -a web --latest feat/x -o json").exits(0).json();
    assert_eq!(found["number"], "1");
    assert_eq!(found["_embedded"]["tags"].as_array().unwrap().len(), 4);
}

#[test]
fn downloads_stay_in_their_folder() {
    let broker = TestBroker::start();
    for version in ["../web 0", "../web 1/2"] {
        broker.publishes_on("main", version, &[pact("../web", "api", &["/a"])]);
    }
    let cli = broker.project();
    cli.run("get-pacts --provider api --consumer ../web --latest --download").exits(0).says("1/2");
    let files = fs::read_dir(cli.path("pacts")).unwrap().map(|file| file.unwrap().file_name());
    assert_eq!(Vec::from_iter(files), ["%2E.%2Fweb-api-1%2F2.json"]);
    cli.run("publish pacts --consumer-app-version 1/2").exits(0).says("Already had");
}
