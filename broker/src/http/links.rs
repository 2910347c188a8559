//! Every URL that the broker hands out is built here.

use contract_model::Digest;
use contract_store::{Environment, Id, Integration, Placement, PlacementKind, RefKind};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// A HAL link.
#[derive(Clone, Debug, Serialize)]
pub struct Link {
    pub href: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    templated: bool,
}

impl Link {
    /// Goes on with fixed text, which may hold `{placeholders}`.
    pub fn then(mut self, path: &'static str) -> Self {
        self.templated |= path.contains('{');
        self.href.push_str(path);
        self
    }

    /// Goes on with fixed text and then a user's, escaped to fit a segment or a query value.
    pub fn with(self, path: &'static str, text: &str) -> Self {
        let mut link = self.then(path);
        link.href.extend(utf8_percent_encode(text, RESERVED));
        link
    }

    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    pub fn titled(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }
}

#[derive(Clone)]
pub struct Links {
    base: String,
}

impl Links {
    pub fn new(base: String) -> Self {
        Self { base }
    }

    pub fn root(&self) -> Link {
        self.to("")
    }

    /// A path that is escaped already.
    pub fn to(&self, path: &str) -> Link {
        let mut href = String::with_capacity(self.base.len() + 160);
        href.extend([&self.base, path]);
        Link { href, name: None, title: None, templated: false }
    }

    pub fn application(&self, name: &str) -> Link {
        self.root().with("/pacticipants/", name)
    }

    pub fn label(&self, application: &str, label: &str) -> Link {
        self.application(application).with("/labels/", label)
    }

    pub fn version(&self, application: &str, number: &str) -> Link {
        self.application(application).with("/versions/", number)
    }

    pub fn branch(&self, application: &str, branch: &str) -> Link {
        self.application(application).with("/branches/", branch)
    }

    /// A version's being on a branch, or its tag.
    pub fn membership(&self, application: &str, number: &str, kind: RefKind, name: &str) -> Link {
        match kind {
            RefKind::Branch => self.branch(application, name).with("/versions/", number),
            RefKind::Tag => self.version(application, number).with("/tags/", name),
        }
    }

    pub fn environment(&self, environment: &Environment) -> Link {
        self.root().with("/environments/", &environment.uuid)
    }

    pub fn placement(&self, placement: &Placement) -> Link {
        let path = match placement.kind {
            PlacementKind::Deployment => "/deployed-versions/",
            PlacementKind::Release => "/released-versions/",
        };
        self.root().with(path, &placement.uuid)
    }

    /// Where a version's deployments or releases in an environment are recorded.
    pub fn placing(
        &self,
        application: &str,
        number: &str,
        kind: PlacementKind,
        to: &Environment,
    ) -> Link {
        let path = match kind {
            PlacementKind::Deployment => "/deployed-versions/environment/",
            PlacementKind::Release => "/released-versions/environment/",
        };
        self.version(application, number).with(path, &to.uuid)
    }

    pub fn integration(&self, pair: &Integration) -> Link {
        self.root()
            .with("/integrations/provider/", &pair.provider)
            .with("/consumer/", &pair.consumer)
    }

    /// Where an integration's contracts are.
    pub fn contracts(&self, pair: &Integration) -> Link {
        self.root().with("/pacts/provider/", &pair.provider).with("/consumer/", &pair.consumer)
    }

    pub fn pact(&self, pair: &Integration, consumer_version: &str) -> Link {
        self.contracts(pair).with("/version/", consumer_version)
    }

    pub fn content(&self, pair: &Integration, digest: Digest) -> Link {
        self.contracts(pair).with("/pact-version/", &digest.to_string())
    }

    pub fn result(&self, pair: &Integration, digest: Digest, result: Id) -> Link {
        self.content(pair, digest).with("/verification-results/", &result.to_string())
    }

    pub fn latest_results(&self, consumer: &str, number: &str) -> Link {
        let link = self.root().with("/verification-results/consumer/", consumer);
        link.with("/version/", number).then("/latest")
    }

    /// The page that explains the gate's answer: for an environment, or else for the main branches.
    pub fn explanation(&self, application: &str, number: &str, environment: Option<&str>) -> Link {
        let link = self
            .root()
            .with("/ui/can-i-deploy?application=", application)
            .with("&version=", number);
        environment.into_iter().fold(link, |link, name| link.with("&environment=", name))
    }

    pub fn matrix(&self, application: &str, number: &str) -> Link {
        let link = self.root().with("/matrix?q%5B%5D%5Bpacticipant%5D=", application);
        link.with("&q%5B%5D%5Bversion%5D=", number).then("&latestby=cvpv")
    }
}
