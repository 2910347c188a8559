use base64::prelude::*;
use contract_model::{Fault, pact::Pact, text};
use itertools::Itertools;

use super::pacts::misnamed;
use crate::{
    app::publishing::{self, Build, Contract, OnConflict},
    error::{Error, Result},
    http::{Body, Context, Fields, Reply, off_thread_if_large},
    pact::views::publishing as view,
};

/// One item of `contracts`.
struct Upload {
    provider: String,
    bytes: Vec<u8>,
    on_conflict: OnConflict,
}

pub async fn publish(cx: Context, body: Body) -> Reply {
    let (consumer, build, contracts) =
        off_thread_if_large(body, |body| read(body.fields()?)).await?;
    let (name, asked) = (consumer.clone(), build.clone());
    let published =
        cx.store.write(move |db| publishing::publish(db, &name, &asked, contracts)).await?;
    cx.ok(&view::published(&cx.links, &consumer, &build, &published))
}

type Request = (String, Build, Vec<(Contract, OnConflict)>);

fn read(mut fields: Fields) -> Result<Request> {
    let consumer = fields.required("pacticipantName", Fields::name);
    let build = Build {
        version: fields.required("pacticipantVersionNumber", Fields::name),
        branch: fields.name("branch"),
        tags: fields.names("tags"),
        url: fields.text("buildUrl"),
        commit: None,
    };
    let uploads = fields.list("contracts", "content", |item| read_upload(item, &consumer));
    if uploads.is_empty() {
        fields.fault("contracts", "must list at least one contract");
    }
    let uploads = fields.finish(uploads)?;
    let merging = uploads
        .iter()
        .filter(|it| it.on_conflict == OnConflict::Merge)
        .map(|it| &it.provider)
        .collect_vec();
    let contracts = parse(&uploads, &consumer)?.into_iter().map(|contract| {
        let on_conflict = if merging.contains(&&contract.provider) {
            OnConflict::Merge
        } else {
            OnConflict::Refuse
        };
        (contract, on_conflict)
    });
    Ok((consumer, build, contracts.collect()))
}

fn read_upload(item: &mut Fields, consumer: &str) -> Upload {
    if item.name("consumerName").is_some_and(|name| name != consumer) {
        item.fault("consumerName", format!("must be the pacticipantName, `{consumer}`"));
    }
    if item.text("specification").is_some_and(|specification| specification != "pact") {
        item.fault("specification", "must be `pact`");
    }
    // The Rust client says `overwrite` by default, and means no more by it than saying nothing.
    let on_conflict = match item.text("onConflict").as_deref() {
        Some("merge") => OnConflict::Merge,
        None | Some("overwrite") => OnConflict::Refuse,
        Some(_) => {
            item.fault("onConflict", "must be `merge` or `overwrite`");
            OnConflict::Refuse
        }
    };
    let content: String = item.required("content", Fields::optional);
    let bytes = BASE64_STANDARD
        .decode(content)
        .map_err(|error| item.fault("content", format!("is not Base64: {error}")));
    Upload {
        provider: item.required("providerName", Fields::name),
        bytes: bytes.unwrap_or_default(),
        on_conflict,
    }
}

fn parse(uploads: &[Upload], consumer: &str) -> Result<Vec<Contract>> {
    let texts = uploads.iter().map(|upload| text::decode(&upload.bytes)).collect_vec();
    let (mut pacts, mut faults) = (Vec::new(), Vec::new());
    for (index, (upload, text)) in uploads.iter().zip(&texts).enumerate() {
        let found = match text
            .as_ref()
            .map_err(|fault| vec![fault.clone()])
            .and_then(|text| Pact::parse(text))
        {
            Ok(pact) => {
                let found = misnamed(&pact, consumer, &upload.provider);
                pacts.push(pact);
                found
            }
            Err(found) => found,
        };
        faults.extend(
            found.iter().map(|fault| Fault::new(format!("contracts[{index}].content"), fault)),
        );
    }
    if faults.is_empty() { Contract::from_pacts(pacts) } else { Err(Error::Invalid(faults)) }
}
