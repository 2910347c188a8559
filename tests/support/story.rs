//! Steps of a team's history, written as they would be told. An application's version is `web 1`.

use base64::prelude::*;
use serde_json::{Value, json};

use super::{TestBroker, segment};

/// A pact with one request for each path.
pub fn pact(consumer: &str, provider: &str, paths: &[&str]) -> Value {
    let interactions = paths.iter().map(|path| {
        json!({"description": path, "request": {"method": "GET", "path": path}, "response": {"status": 200}})
    });
    json!({
        "consumer": {"name": consumer},
        "provider": {"name": provider},
        "interactions": Vec::from_iter(interactions),
        "metadata": {"pactSpecification": {"version": "3.0.0"}},
    })
}

fn split(version: &str) -> (&str, &str) {
    version.rsplit_once(' ').expect("an application and a number")
}

fn version_path(version: &str) -> String {
    let (application, number) = split(version);
    format!("/pacticipants/{}/versions/{}", segment(application), segment(number))
}

impl TestBroker {
    /// The version publishes, on `main`, a pact with a provider that asks for one path.
    pub fn publishes(&self, version: &str, provider: &str, path: &str) -> &Self {
        self.publishes_on("main", version, &[pact(split(version).0, provider, &[path])])
    }

    pub fn publishes_on(&self, branch: &str, version: &str, pacts: &[Value]) -> &Self {
        let (consumer, number) = split(version);
        let contracts = pacts.iter().map(|pact| {
            json!({"providerName": pact["provider"]["name"], "content": BASE64_STANDARD.encode(pact.to_string())})
        });
        let body = json!({
            "pacticipantName": consumer,
            "pacticipantVersionNumber": number,
            "branch": branch,
            "contracts": Vec::from_iter(contracts),
        });
        self.post("/contracts/publish", body).ok();
        self
    }

    pub fn builds_on(&self, branch: &str, version: &str) -> &Self {
        let (application, number) = split(version);
        let [application, branch, number] = [application, branch, number].map(segment);
        self.put(
            &format!("/pacticipants/{application}/branches/{branch}/versions/{number}"),
            json!({}),
        )
        .ok();
        self
    }

    pub fn passes(&self, provider_version: &str, consumer_version: &str) -> &Self {
        self.reports(provider_version, consumer_version, json!({"success": true}));
        self
    }

    pub fn fails(&self, provider_version: &str, consumer_version: &str) -> &Self {
        self.reports(provider_version, consumer_version, json!({"success": false}));
        self
    }

    /// Posts a result for the consumer version's pact, and gives it back as stored.
    pub fn reports(
        &self,
        provider_version: &str,
        consumer_version: &str,
        mut result: Value,
    ) -> Value {
        let (provider, number) = split(provider_version);
        let pact = self.get(&Self::pact_path(consumer_version, provider)).ok();
        result["providerApplicationVersion"] = number.into();
        self.post(
            pact["_links"]["pb:publish-verification-results"]["href"].as_str().unwrap(),
            result,
        )
        .ok()
    }

    pub fn pact_path(consumer_version: &str, provider: &str) -> String {
        let (consumer, number) = split(consumer_version);
        let [provider, consumer, number] = [provider, consumer, number].map(segment);
        format!("/pacts/provider/{provider}/consumer/{consumer}/version/{number}")
    }

    pub fn deploys(&self, version: &str, environment: &str) -> &Self {
        self.places(version, "deployed", environment, json!({}));
        self
    }

    pub fn releases(&self, version: &str, environment: &str) -> &Self {
        self.places(version, "released", environment, json!({}));
        self
    }

    /// Records the version as `deployed` or `released`, creating it if need be, and gives the record.
    pub fn places(&self, version: &str, how: &str, environment: &str, body: Value) -> Value {
        let path = version_path(version);
        self.put(&path, json!({})).ok();
        self.post(&format!("{path}/{how}-versions/environment/{environment}"), body).ok()
    }

    /// The gate's whole answer, as the official clients get it.
    pub fn matrix(&self, version: &str, environment: &str) -> Value {
        let (application, number) = split(version);
        let [application, number] = [application, number].map(segment);
        self.get(&format!(
            "/can-i-deploy?pacticipant={application}&version={number}&environment={environment}"
        ))
        .ok()
    }

    /// `None` is unknown.
    pub fn can_deploy(&self, version: &str, environment: &str) -> Option<bool> {
        self.matrix(version, environment)["summary"]["deployable"].as_bool()
    }
}
