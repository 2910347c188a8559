use actix_web::web::Path;
use contract_store::EnvironmentDetails;
use serde_json::{Map, Value};

use crate::{
    app::environments,
    error::Result,
    http::{Body, Context, Fields, Reply},
    pact::views::environments as view,
};

pub async fn list(cx: Context) -> Reply {
    let name: Option<String> = cx.query().optional("name");
    let mut all = cx.store.read(|db| db.environments()).await?;
    all.retain(|environment| name.as_ref().is_none_or(|name| *name == environment.details.name));
    cx.ok(&view::list(&cx.links, &all))
}

pub async fn show(cx: Context, uuid: Path<String>) -> Reply {
    let environment = cx.store.read(move |db| environments::find(db, &uuid)).await?;
    cx.ok(&view::environment(&cx.links, &environment))
}

pub async fn create(cx: Context, body: Body) -> Reply {
    let details = read(body.fields()?)?;
    let environment = cx.store.write(move |db| environments::create(db, &details)).await?;
    cx.saved(true, cx.links.environment(&environment), &view::environment(&cx.links, &environment))
}

pub async fn replace(cx: Context, uuid: Path<String>, body: Body) -> Reply {
    let details = read(body.fields()?)?;
    let environment = cx.store.write(move |db| environments::replace(db, &uuid, details)).await?;
    cx.ok(&view::environment(&cx.links, &environment))
}

pub async fn delete(cx: Context, uuid: Path<String>) -> Reply {
    cx.store.write(move |db| environments::delete(db, &uuid)).await?;
    cx.deleted()
}

fn read(mut fields: Fields) -> Result<EnvironmentDetails> {
    let contacts = fields.optional::<Vec<Map<String, Value>>>("contacts");
    let details = EnvironmentDetails {
        name: fields.required("name", Fields::name),
        display_name: fields.text("displayName"),
        production: fields.is_set("production"),
        contacts: contacts.map(|contacts| Value::from(contacts).to_string()),
    };
    fields.finish(details)
}
