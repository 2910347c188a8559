//! Publishing an OpenAPI document as `pactflow publish-provider-contract` does.

use actix_web::web::{Path, ServiceConfig, resource};
use base64::prelude::*;
use contract_model::{
    api::openapi::{DocumentPublication, OwnTests},
    text,
};
use contract_store::RefKind;
use itertools::Itertools;
use serde::{Deserialize, Deserializer, de};
use serde_json::json;

use crate::{
    app::openapi::documents::Upload,
    error::{Error, Result},
    http::{Body, Context, Fields, Reply, off_thread_if_large},
};

pub fn routes(config: &mut ServiceConfig) {
    config.service(resource("/provider-contracts/provider/{provider}/publish").post(publish));
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Contract {
    content: Base64,
    specification: Option<String>,
    self_verification_results: Option<SelfVerification>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SelfVerification {
    success: Option<bool>,
    content: Option<Base64>,
    content_type: Option<String>,
    format: Option<String>,
    verifier: Option<String>,
    verifier_version: Option<String>,
}

struct Base64(Vec<u8>);

impl<'de> Deserialize<'de> for Base64 {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // The `base64` command breaks its lines.
        let encoded = String::deserialize(deserializer)?.replace(['\r', '\n'], "");
        let refuse = |error| de::Error::custom(format!("content is not Base64: {error}"));
        BASE64_STANDARD.decode(encoded).map(Self).map_err(refuse)
    }
}

async fn publish(cx: Context, provider: Path<String>, body: Body) -> Reply {
    let upload =
        off_thread_if_large(body, |body| read(provider.into_inner(), body.fields()?)).await?;
    let (provider, build) = (upload.provider.clone(), upload.build.clone());
    let receipt = upload.publish(&cx.store).await?;
    let (links, number) = (&cx.links, &build.version);
    let tag = |name: &String| links.membership(&provider, number, RefKind::Tag, name).named(name);
    cx.ok(&json!({
        "notices": receipt.notices,
        "_embedded": {"version": {"number": number}},
        "_links": {
            "pb:pacticipant": links.application(&provider).named(&provider),
            "pb:pacticipant-version": links.version(&provider, number).named(number),
            "pb:pacticipant-version-tags": build.tags.iter().map(tag).collect_vec(),
        },
    }))
}

fn read(provider: String, mut fields: Fields) -> Result<Upload> {
    let version = fields.required("pacticipantVersionNumber", Fields::name);
    let (branch, tags) = (fields.name("branch"), fields.names("tags"));
    let (build_url, contract) = (fields.text("buildUrl"), fields.optional::<Contract>("contract"));
    let contract =
        fields.finish(contract)?.ok_or_else(|| Error::invalid("contract", "is missing"))?;
    if contract.specification.is_some_and(|name| !name.eq_ignore_ascii_case("oas")) {
        return Err(Error::invalid("contract.specification", "must be `oas`"));
    }
    const CONTENT: &str = "contract.content";
    let document =
        text::decode(&contract.content.0).map_err(|fault| Error::invalid(CONTENT, fault))?;
    let tests = contract.self_verification_results.and_then(|tests| {
        Some(OwnTests {
            success: tests.success?,
            verifier: tests.verifier,
            verifier_version: tests.verifier_version,
            output: tests.content.map(|it| String::from_utf8_lossy(&it.0).into_owned()),
            content_type: tests.content_type,
            format: tests.format,
        })
    });
    let document = document.into_owned();
    let publication =
        DocumentPublication { document, tests, branch, tags, build_url, commit: None };
    Upload::read((provider, version), publication, CONTENT)
}
