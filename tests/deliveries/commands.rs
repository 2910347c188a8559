use std::thread;

use super::{Listener, broker};
use crate::support::manual;

#[test]
fn the_official_webhook_commands_work_under_their_names() {
    let (broker, listener) = (broker(), Listener::start());
    let (project, uuid) = (broker.project(), "--uuid verify-the-api-0001");
    broker.publishes("web 1", "api", "/a");
    project.write("body.json", "\u{feff}{\"for\": \"${pactbroker.consumerName}\"}\r\n");
    let create = format!("create-or-update-webhook {} {uuid} --provider api", listener.url);
    project.run(&create).exits(2).says("--contract-published");
    let flags = "-X put -H a:1 b:2 -d @body.json --user me:a:b --contract-published";
    project.run(&format!("{create} {flags}")).exits(0);
    project.run("list-webhooks").exits(0).says("verify-the-api-0001").says("contract_published");

    for (status, code) in [(200, 0), (500, 1)] {
        thread::scope(|scope| {
            let test = scope.spawn(|| project.run(&format!("test-webhook {uuid}")));
            let request = listener.answers(status);
            assert_eq!(
                (request.method.as_str(), request.json()["for"].as_str()),
                ("PUT", Some("web"))
            );
            assert_eq!(
                ["a", "b", "authorization"].map(|it| &request.headers[it]),
                ["1", "2", "Basic bWU6YTpi"]
            );
            test.join().unwrap().exits(code).says(&format!("< {status}"));
        });
    }
    project.run(&format!("delete-webhook {uuid}")).exits(0);
    project.run(&format!("test-webhook {uuid}")).exits(2).says("not found");
}

#[test]
fn the_manuals_examples_print_what_it_shows() {
    for page in ["docs/webhooks.md", "docs/commit-statuses.md"] {
        let broker = broker();
        broker.builds_on("main", "api 1").publishes("web 1", "api", "/a");
        let project = broker.project();
        // A listener stands in for GitHub.
        let own = Listener::start().url;
        let page = manual::read(page)
            .replace("https://api.github.com", &own)
            .replace("api.github.com", "127.0.0.1")
            .replace(
                "https://github.com/shop/web",
                &format!("{own}/shop/web --kind github --api-url {own}"),
            );
        project.walk(&page, |arguments, shown| {
            let run = project.run_with_input(&arguments.replace('\'', ""), "a token\n");
            assert_eq!(run.exits(0).stdout.trim_end(), shown.trim_end());
        });
    }
}
