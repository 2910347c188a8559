//! Messages, which a provider's test endpoint produces when it is sent their description.

use std::collections::HashMap;

use base64::{Engine, prelude::BASE64_STANDARD};
use pact_matching::{
    CoreMatchingContext, DiffConfig, match_message_contents, match_message_metadata,
};
use pact_models::{
    matchingrules::{Category, MatchingRuleCategory},
    provider_states::ProviderState,
    v4::message_parts::MessageContents,
};
use serde_json::{Value, json};

use super::matching;
use crate::{
    Mismatch,
    context::Context,
    contract::Check,
    http::{Content, Request, Response},
};

pub struct MessageCheck {
    question: Value,
    /// `None` for a synchronous message that expects no reply.
    expected: Option<MessageContents>,
}

impl MessageCheck {
    pub fn new(
        description: &str,
        states: &[ProviderState],
        request: Option<MessageContents>,
        expected: Option<MessageContents>,
    ) -> Self {
        let mut question = json!({"description": description});
        if !states.is_empty() {
            question["providerStates"] = states.iter().map(ProviderState::to_json).collect();
        }
        if let Some(request) = request {
            question["request"] = request.to_json();
        }
        Self { question, expected }
    }
}

impl Check for MessageCheck {
    fn method(&self) -> &str {
        "POST"
    }

    fn request(&self, context: &Context) -> Result<Request, String> {
        let settings = context.settings;
        let url = settings.message_url.as_ref().unwrap_or(&settings.provider_url);
        let mut request = Request::post_json(url.clone(), &self.question);
        request.content.headers = context.layered(request.content.headers)?;
        Ok(request)
    }

    fn judge(&self, response: &Response) -> Vec<Mismatch> {
        if !response.is_success() {
            let cause = format!("the message endpoint answered {}", response.status);
            return vec![Mismatch::new("status", "", cause)];
        }
        let Some(expected) = &self.expected else { return Vec::new() };
        let Some(metadata) = metadata(&response.content) else {
            return vec![Mismatch::new("header", METADATA, "this must be a JSON object in base64")];
        };
        let contents = matching::body(&response.content);
        let actual = MessageContents { contents, metadata, ..MessageContents::default() };
        let rules = |name: Category, sources: &[Category]| {
            let found = sources.iter().filter_map(|it| expected.matching_rules.rules.get(it));
            let rules = found.flat_map(|category| category.rules.clone()).collect();
            CoreMatchingContext::new(
                DiffConfig::AllowUnexpectedKeys,
                &MatchingRuleCategory { name, rules },
            )
        };
        // Pact libraries write a message's rules under either name.
        let body_rules = rules(Category::BODY, &[Category::BODY, Category::CONTENTS]);
        let metadata_rules = rules(Category::METADATA, &[Category::METADATA]);
        matching::mismatches(async {
            let body = match_message_contents(expected, &actual, &body_rules).await;
            let metadata = match_message_metadata(expected, &actual, &metadata_rules);
            body.err().into_iter().chain(metadata.into_values()).flatten().collect()
        })
    }
}

const METADATA: &str = "pact-message-metadata";

fn metadata(content: &Content) -> Option<HashMap<String, Value>> {
    let mut metadata: HashMap<String, Value> = match content.header(METADATA) {
        Some(encoded) => serde_json::from_slice(&BASE64_STANDARD.decode(encoded).ok()?).ok()?,
        None => HashMap::new(),
    };
    let content_type = content.header("content-type").unwrap_or_default();
    metadata.entry("contentType".to_owned()).or_insert(content_type.into());
    Some(metadata)
}
