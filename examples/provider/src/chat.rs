use actix_web::{
    HttpRequest, post,
    web::{Data, Json},
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Version, catalog, clients::Broker};

#[derive(Deserialize)]
struct Question {
    message: String,
}

#[post("/chat")]
pub async fn reply(
    question: Json<Question>,
    version: Data<Version>,
    broker: Data<Option<Broker>>,
    client: HttpRequest,
) -> Json<Value> {
    let capabilities = match broker.as_ref() {
        Some(broker) => Some(broker.capabilities(&client).await),
        None => None,
    };
    let has = |name: &str| capabilities.as_ref().is_none_or(|all| all.iter().any(|it| it == name));
    let message = question.message.to_lowercase();
    let is_mentioned = |product: &Value| {
        let name = product["name"].as_str().unwrap_or_default().to_lowercase();
        name.split(' ').any(|word| message.contains(word))
    };
    let found = Vec::from_iter(catalog::products(**version).filter(is_mentioned));
    let mut events = if message.contains("recipe") {
        let swap = json!({
            "from": {"id": "r-12", "title": "Beef chili"},
            "to": {"id": "r-31", "title": "Bean chili", "minutes": 35},
            "reason": "cheaper",
        });
        let older = json!({"fromRecipeId": "r-12", "toRecipeId": "r-31", "title": "Bean chili"});
        let swap = match has("action.swap-recipe.v2") {
            true => event("action.swap-recipe.v2", swap),
            false => event("action.swap-recipe.v1", older),
        };
        vec![text("This one costs less."), swap]
    } else if let Some(first) = found.first() {
        vec![
            text("Here is what I found."),
            event("attachment.item-list.v1", json!({"title": "In the shop", "items": found})),
            event("action.add.v1", json!({"product": first, "quantity": 1})),
        ]
    } else {
        vec![text("Ask me for a product or a recipe.")]
    };
    events.retain(|event| event["contract"].as_str().is_none_or(has));
    Json(json!({"events": events}))
}

fn text(text: &str) -> Value {
    json!({"eventType": "text", "data": {"text": text}})
}

fn event(contract: &str, data: Value) -> Value {
    json!({"eventType": contract.split('.').next(), "contract": contract, "data": data})
}
