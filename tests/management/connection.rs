use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    sync::mpsc,
    thread,
};

use crate::support::Project;

const OK: &str = "200 OK";
const BUSY: &str = "503 Service Unavailable\r\nRetry-After: 0";

/// Runs the CLI against a server that gives these answers in turn, and checks its exit code.
/// Gives its stderr, and the heads of its requests.
fn run_against(answers: &'static [&str], arguments: &str, code: i32) -> (String, Vec<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/prefix", listener.local_addr().unwrap());
    let (seen, requests) = mpsc::channel();
    thread::spawn(move || {
        for (answer, stream) in answers.iter().zip(listener.incoming()) {
            let mut stream = BufReader::new(stream.unwrap());
            let lines = stream.by_ref().lines().map(Result::unwrap);
            let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
            let length =
                head.iter().find_map(|it| it.strip_prefix("content-length: ")?.parse().ok());
            stream.read_exact(&mut vec![0; length.unwrap_or(0)]).unwrap();
            seen.send(head.join("\n")).unwrap();
            let rest = "Connection: close\r\nContent-Length: 2\r\n\r\n{}";
            write!(stream.get_mut(), "HTTP/1.1 {answer}\r\n{rest}").unwrap();
        }
    });
    let run = Project::new().with_variable("PACT_BROKER_BASE_URL", url).run(arguments);
    (run.exits(code).stderr.clone(), requests.try_iter().collect())
}

#[test]
fn only_what_is_safe_is_tried_again() {
    let (read, write) = ("list-environments", "create-environment --name eu");
    for (answers, arguments, code, calls) in [
        (&[BUSY, BUSY, OK][..], write, 0, 3),
        (&[BUSY, BUSY, OK], "list-environments --retries 1", 3, 2),
        (&["502 Bad Gateway", OK], read, 0, 2),
        (&["504 Gateway Timeout", OK], write, 3, 1),
        (&["500 Internal Server Error", OK], read, 3, 1),
        (&["503 Service Unavailable\r\nRetry-After: 3600", OK], read, 3, 1),
    ] {
        let (_, requests) = run_against(answers, arguments, code);
        assert_eq!(requests.len(), calls, "{answers:?}");
    }
}

#[test]
fn a_refused_connection_is_tried_again() {
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let run = Project::new().run(&format!("list-environments --retries 1 -b http://{closed}"));
    run.exits(3).says("trying again").says("could not reach the broker");
    run.says("is `contract-broker` running there?");
}

#[test]
fn credentials_are_sent_and_never_printed() {
    let (stderr, requests) =
        run_against(&[OK], "list-environments --verbose -k secret --custom-header X-Key:hidden", 0);
    assert!(stderr.contains("GET /prefix/environments: 200 OK"));
    assert!(requests[0].contains("Bearer secret") && requests[0].contains("x-key: hidden"));
    assert!(!stderr.contains("secret") && !stderr.contains("hidden"));
}

#[test]
fn a_redirect_is_reported_and_not_followed() {
    let (stderr, requests) = run_against(
        &["301 Moved Permanently\r\nLocation: /moved", OK],
        "create-environment --name eu",
        3,
    );
    assert!(stderr.contains("redirects to /moved"));
    assert_eq!(requests.len(), 1);
}

#[test]
fn a_file_without_certificates_is_refused() {
    let project = Project::new();
    project.write("ca.pem", "text");
    project.run("list-environments --ssl-certificate ca.pem").exits(2).says("no certificate");
}

#[test]
fn a_bare_status_comes_with_its_url_but_no_credentials() {
    let (stderr, _) = run_against(&["404 Not Found"], "list-environments -u me -p secret", 2);
    assert!(stderr.contains("answered 404 Not Found for http://127.0.0.1:"), "{stderr}");
    assert!(stderr.contains("/prefix/environments") && !stderr.contains("secret"), "{stderr}");
}
