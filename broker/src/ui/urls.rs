//! Where the pages are.

use std::fmt::Display;

use contract_model::{ContractKind, Digest, gate::Pair};
use contract_store::{Integration, Publication};
use url::form_urlencoded::Serializer;

use super::{Ui, assets};

impl Ui {
    /// Takes what follows `/ui`.
    pub fn url(&self, page: &str) -> String {
        self.paths.to("/ui").href + page
    }

    /// Leaves out the parameters that are empty.
    pub fn url_with(&self, page: &str, parameters: &[(&str, &str)]) -> String {
        let mut given = parameters.iter().filter(|(_, value)| !value.is_empty()).peekable();
        let url = self.url(page);
        if given.peek().is_none() {
            return url;
        }
        let start = url.len() + 1;
        Serializer::for_suffix(url + "?", start).extend_pairs(given).finish()
    }

    pub fn url_by(&self, page: &str, key: &str, value: impl Display) -> String {
        self.url_with(page, &[(key, &value.to_string())])
    }

    /// This page, without its parameters.
    pub fn here(&self) -> String {
        self.url(&self.page)
    }

    /// The parameters that a new search keeps.
    pub fn kept(&self) -> impl Iterator<Item = &(String, String)> {
        self.parameters.iter().filter(|(key, _)| key != "q" && key != "page")
    }

    /// This view with one parameter changed, from its first page.
    pub fn varied(&self, key: &str, value: &str) -> String {
        self.changed(&[key, "page"], (key, value))
    }

    pub(super) fn changed(&self, dropped: &[&str], added: (&str, &str)) -> String {
        let all = self.parameters.iter().map(|(key, value)| (key.as_str(), value.as_str()));
        let kept = all.filter(|(key, _)| !dropped.contains(key));
        self.url_with(&self.page, &Vec::from_iter(kept.chain([added])))
    }

    pub fn asset(&self, name: &str) -> String {
        format!("{}{name}?v={}", self.url("/assets/"), *assets::FINGERPRINT)
    }

    /// Something of the broker's that is no page.
    pub fn outside(&self, path: &str) -> String {
        self.paths.to(path).href
    }

    pub fn application_url(&self, name: &str) -> String {
        self.url_with("/application", &[("name", name)])
    }

    pub fn branch_url(&self, application: &str, branch: &str) -> String {
        self.url_with("/application", &[("name", application), ("branch", branch)]) + "#versions"
    }

    /// With no environment, it asks about the main branches.
    pub fn gate_url(&self, application: &str, version: &str, environment: &str) -> String {
        let environment = Some(environment).filter(|name| !name.is_empty());
        self.paths.explanation(application, version, environment).href
    }

    pub fn matrix_url(&self, consumer: &str, provider: &str) -> String {
        self.url_with("/matrix", &[("consumer", consumer), ("provider", provider)])
    }

    pub fn contract_url(&self, pair: &Integration, publication: &Publication) -> String {
        self.about("/contract", pair, publication)
    }

    pub fn diff_url(&self, pair: &Integration, publication: &Publication) -> String {
        self.about("/contract/diff", pair, publication)
    }

    fn about(&self, page: &str, pair: &Integration, publication: &Publication) -> String {
        let kind = publication.content.kind;
        let kind = if kind == ContractKind::default() { "" } else { kind.word() };
        let (consumer, provider) = (("consumer", &*pair.consumer), ("provider", &*pair.provider));
        self.url_with(
            page,
            &[consumer, provider, ("version", &publication.version), ("kind", kind)],
        )
    }

    /// By content, which stays the same if the version publishes another.
    pub fn content_url(&self, Pair { consumer, provider, digest, .. }: &Pair) -> String {
        let digest = digest.to_string();
        self.url_with(
            "/contract",
            &[("consumer", consumer), ("provider", provider), ("digest", &digest)],
        )
    }

    /// The document itself. A browser would be led back to its page, unless it says `format`.
    pub fn document_url(&self, pair: &Integration, digest: &Digest) -> String {
        self.paths.content(pair, *digest).then("?format=json").href
    }

    pub fn result_url(&self, id: impl Display) -> String {
        self.url_by("/verification", "id", id)
    }

    pub fn entry_url(&self, name: impl Display) -> String {
        self.url_by("/registry/entry", "name", name)
    }

    /// A URL that a user gave, if it is safe to link to.
    pub fn external<'a>(&self, url: &'a Option<String>) -> Option<&'a str> {
        url.as_deref().filter(|url| url.starts_with("https://") || url.starts_with("http://"))
    }
}
