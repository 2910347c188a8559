//! The flags that describe a webhook. They are the official CLI's, and a few more.

use std::path::Path;

use contract_model::api::deliveries::Topic;
use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::{
    failure::{Failure, Result},
    sources::files,
};

#[derive(clap::Args)]
pub struct WebhookOptions {
    /// Where to send the request
    url: String,
    /// The HTTP method
    #[arg(short = 'X', long = "request", value_name = "METHOD", default_value = "POST")]
    method: String,
    /// Headers, each as 'Name: value'
    #[arg(short = 'H', long = "header", value_name = "HEADER", num_args = 1..)]
    headers: Vec<String>,
    /// The body, or @FILE
    #[arg(short, long)]
    data: Option<String>,
    /// Credentials for basic authentication
    #[arg(long, value_name = "NAME:PASSWORD")]
    user: Option<String>,
    /// Sign each request with this secret
    #[arg(long, value_name = "SECRET")]
    signing_secret: Option<String>,
    /// What the webhook is for
    #[arg(long)]
    description: Option<String>,
    /// Store it, but send nothing
    #[arg(long)]
    disabled: bool,
    /// Only for this consumer
    #[arg(long, conflicts_with = "consumer_label")]
    consumer: Option<String>,
    /// Only for consumers with this label
    #[arg(long, value_name = "LABEL")]
    consumer_label: Option<String>,
    /// Only for this provider
    #[arg(long, conflicts_with = "provider_label")]
    provider: Option<String>,
    /// Only for providers with this label
    #[arg(long, value_name = "LABEL")]
    provider_label: Option<String>,
    /// Follow can-i-deploy to this environment, instead of can-i-merge
    #[arg(long, requires = "verdict_changed")]
    environment: Option<String>,
    #[command(flatten)]
    events: Events,
}

#[derive(clap::Args)]
#[group(required = true)]
#[command(next_help_heading = "Events")]
struct Events {
    /// A contract lacks a result from the provider's main branch or from a live version
    #[arg(long)]
    contract_requiring_verification_published: bool,
    /// A version published a contract
    #[arg(long)]
    contract_published: bool,
    /// A contract differs from the one before it
    #[arg(long)]
    contract_content_changed: bool,
    /// A provider published a result
    #[arg(long)]
    provider_verification_published: bool,
    /// A provider published a pass
    #[arg(long)]
    provider_verification_succeeded: bool,
    /// A provider published a failure
    #[arg(long)]
    provider_verification_failed: bool,
    /// Something in the registry was deprecated
    #[arg(long)]
    deprecation_published: bool,
    /// The gate's answer for a version changed
    #[arg(long)]
    verdict_changed: bool,
}

impl Events {
    fn to_json(&self) -> Vec<Value> {
        let all = [
            (self.contract_requiring_verification_published, Topic::RequiresVerification),
            (self.contract_published, Topic::Published),
            (self.contract_content_changed, Topic::ContentChanged),
            (self.provider_verification_published, Topic::Verified),
            (self.provider_verification_succeeded, Topic::Succeeded),
            (self.provider_verification_failed, Topic::Failed),
            (self.deprecation_published, Topic::Deprecated),
            (self.verdict_changed, Topic::VerdictChanged),
        ];
        all.iter().filter(|(is_set, _)| *is_set).map(|(_, name)| json!({"name": name})).collect()
    }
}

impl WebhookOptions {
    pub fn to_json(&self) -> Result<Value> {
        let headers = self.headers.iter().map(|header| match header.split_once(':') {
            Some((name, value)) => Ok((name.trim().to_owned(), value.trim().into())),
            None => Err(Failure::Usage("write each header as 'Name: value'".to_owned())),
        });
        let headers: Map<String, Value> = headers.try_collect()?;
        let body = match self.data.as_deref().and_then(|data| data.strip_prefix('@')) {
            Some(file) => Some(files::read(Path::new(file))?),
            None => self.data.clone(),
        };
        let credentials = self.user.as_ref().map(|user| user.split_once(':').unwrap_or((user, "")));
        let (username, password) = credentials.unzip();
        let party = |name: &Option<String>, label: &Option<String>| {
            name.as_ref().or(label.as_ref()).map(|_| json!({"name": name, "label": label}))
        };
        Ok(json!({
            "description": self.description,
            "enabled": !self.disabled,
            "consumer": party(&self.consumer, &self.consumer_label),
            "provider": party(&self.provider, &self.provider_label),
            "environment": self.environment,
            "signingSecret": self.signing_secret,
            "events": self.events.to_json(),
            "request": {
                "method": self.method,
                "url": self.url,
                "headers": headers,
                "body": body,
                "username": username,
                "password": password,
            },
        }))
    }
}
