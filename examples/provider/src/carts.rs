use std::{collections::HashMap, sync::Mutex};

use actix_web::{
    HttpResponse, get, post,
    web::{Data, Json, Path},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Version, catalog};

pub type Carts = Mutex<HashMap<u32, Cart>>;

#[derive(Clone, Default, Serialize)]
pub struct Cart {
    rev: u32,
    lines: Vec<Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Addition {
    product_id: String,
    quantity: u32,
}

#[get("/carts/{id}")]
pub async fn show(id: Path<u32>, carts: Data<Carts>) -> Option<Json<Cart>> {
    carts.lock().unwrap().get(&id).cloned().map(Json)
}

/// A cart begins with its first line.
#[post("/carts/{id}/lines")]
pub async fn add(
    id: Path<u32>,
    addition: Json<Addition>,
    carts: Data<Carts>,
    version: Data<Version>,
) -> Option<HttpResponse> {
    let product = catalog::product(&addition.product_id, **version)?;
    let line = json!({"product": product, "quantity": addition.quantity});
    let mut carts = carts.lock().unwrap();
    let cart = carts.entry(*id).or_default();
    cart.rev += 1;
    cart.lines.push(line.clone());
    Some(HttpResponse::Created().insert_header(("location", format!("/carts/{id}"))).json(line))
}

/// Where a verifier sets provider states. A real service has this only in tests.
#[post("/provider-states")]
pub async fn set_state(change: Json<Value>, carts: Data<Carts>) -> HttpResponse {
    let mut carts = carts.lock().unwrap();
    carts.clear();
    match change["state"].as_str() {
        Some("an empty cart exists") => {
            carts.insert(7, Cart::default());
            HttpResponse::Ok().json(json!({"cartId": 7}))
        }
        Some("") => HttpResponse::NoContent().finish(),
        _ => HttpResponse::BadRequest().json(json!({"error": "this state is unknown"})),
    }
}
