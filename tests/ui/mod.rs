//! What the dashboard says. `tests/browser` checks how it behaves in a browser.

mod badges;
mod overview;
mod pages;
mod signposts;

use crate::support::{Reply, TestBroker};

impl TestBroker {
    /// What a browser gets, without following a redirect.
    fn browse(&self, path: &str) -> Reply {
        let client = reqwest::blocking::Client::builder().tls_certs_only([]).no_proxy();
        let client = client.redirect(reqwest::redirect::Policy::none()).build().unwrap();
        client.get(format!("{}{path}", self.url)).header("accept", "text/html,*/*;q=0.8").into()
    }

    /// A page's words, without its markup.
    #[track_caller]
    fn words(&self, path: &str) -> String {
        let page: Reply = self.request("GET", path).into();
        page.is(200);
        let texts = page.text.split('<').filter_map(|part| Some(part.split_once('>')?.1));
        Vec::from_iter(texts.flat_map(str::split_whitespace)).join(" ")
    }

    #[track_caller]
    fn shows(&self, path: &str, expected: &str) -> &Self {
        let words = self.words(path);
        assert!(words.contains(expected), "{path} lacks `{expected}`:\n{words}");
        self
    }

    #[track_caller]
    fn hides(&self, path: &str, unexpected: &str) -> &Self {
        let words = self.words(path);
        assert!(!words.contains(unexpected), "{path} has `{unexpected}`:\n{words}");
        self
    }
}

/// `web` 1 and `orders` 1 work together, and are in production.
fn shop() -> TestBroker {
    let broker = TestBroker::start();
    broker
        .publishes("web 1", "orders", "/a")
        .builds_on("main", "orders 1")
        .passes("orders 1", "web 1");
    broker.deploys("orders 1", "production").deploys("web 1", "production");
    broker
}
