use contract_model::host::is_loopback;
use url::Url;

use crate::http::{Link, Links};

impl Links {
    pub fn webhooks(&self) -> Link {
        self.root().then("/webhooks")
    }

    pub fn webhook(&self, uuid: &str) -> Link {
        self.webhooks().with("/", uuid)
    }

    pub fn webhooks_of_pair(&self, consumer: &str, provider: &str) -> Link {
        self.webhooks().with("/provider/", provider).with("/consumer/", consumer)
    }

    pub fn delivery_log(&self, uuid: &str) -> Link {
        self.root().with("/triggered-webhooks/", uuid).then("/logs")
    }

    /// Links for another machine to follow. The address that the broker listens on is of no use
    /// there, so the one at which a user has reached it stands in.
    pub fn for_others(&self, seen_at: &str) -> Self {
        let own = Url::parse(&self.root().href).ok();
        let is_wildcard = |url: &Url| matches!(url.host_str(), Some("0.0.0.0" | "[::]"));
        let is_local = own.is_some_and(|url| is_loopback(&url) || is_wildcard(&url));
        if is_local { Self::new(seen_at.to_owned()) } else { self.clone() }
    }
}
