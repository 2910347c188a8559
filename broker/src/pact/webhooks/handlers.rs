use actix_web::web::Path;
use serde::Deserialize;

use super::{form, views};
use crate::{
    app::{
        Saved,
        deliveries::webhooks::{self, Draft, Order, trial},
    },
    http::{Body, Context, Reply},
};

#[derive(Deserialize)]
pub struct Parties {
    consumer: Option<String>,
    provider: Option<String>,
}

pub async fn list(cx: Context, path: Path<Parties>) -> Reply {
    let listing =
        move |db: &mut _| webhooks::list(db, path.consumer.as_deref(), path.provider.as_deref());
    cx.ok(&views::list(&cx.links, cx.here(), &cx.store.scan(listing).await?))
}

pub async fn show(cx: Context, uuid: Path<String>) -> Reply {
    let webhook = cx.store.read(move |db| webhooks::find(db, &uuid)).await?;
    cx.ok(&views::webhook(&cx.links, &webhook))
}

/// A name in the path takes the place of the body's filter on that side.
pub async fn create(cx: Context, path: Path<Parties>, body: Body) -> Reply {
    let (mut draft, Parties { consumer, provider }) = (form::read(&cx, &body)?, path.into_inner());
    let settings = &mut draft.settings;
    if consumer.is_some() {
        (settings.consumer, settings.consumer_label) = (consumer, None);
    }
    if provider.is_some() {
        (settings.provider, settings.provider_label) = (provider, None);
    }
    save(&cx, None, draft).await
}

pub async fn replace(cx: Context, uuid: Path<String>, body: Body) -> Reply {
    save(&cx, Some(uuid.into_inner()), form::read(&cx, &body)?).await
}

async fn save(cx: &Context, uuid: Option<String>, draft: Draft) -> Reply {
    let courier = cx.shared().jobs.courier.clone();
    let saving = cx.store.write(move |db| webhooks::save(db, &courier.safeguards, uuid, draft));
    let Saved { value, is_new } = saving.await?;
    cx.saved(is_new, cx.links.webhook(&value.uuid), &views::webhook(&cx.links, &value))
}

pub async fn delete(cx: Context, uuid: Path<String>) -> Reply {
    cx.store.write(move |db| webhooks::delete(db, &uuid)).await?;
    cx.deleted()
}

pub async fn try_saved(cx: Context, uuid: Path<String>) -> Reply {
    send(&cx, cx.store.scan(move |db| trial::of_saved(db, &uuid)).await?).await
}

pub async fn try_unsaved(cx: Context, body: Body) -> Reply {
    let (draft, courier) = (form::read(&cx, &body)?, cx.shared().jobs.courier.clone());
    send(&cx, cx.store.scan(move |db| trial::of_draft(db, &courier.safeguards, draft)).await?).await
}

async fn send(cx: &Context, order: Order) -> Reply {
    let courier = &cx.shared().jobs.courier;
    let attempt = courier.send(order.call(&courier.safeguards.vault, &cx.links)).await;
    cx.ok(&views::attempt(cx.here(), &attempt))
}
