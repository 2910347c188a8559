use actix_web::{
    get,
    web::{Data, Json, Path},
};
use serde_json::{Value, json};

use crate::Version;

/// Each with its id, its name and its price in cents.
const PRODUCTS: [(&str, &str, u32); 3] =
    [("p-1", "Oat milk", 249), ("p-2", "Whole milk", 189), ("p-3", "Kidney beans", 119)];

pub fn products(version: Version) -> impl Iterator<Item = Value> {
    PRODUCTS.into_iter().map(move |(id, name, cents)| {
        let price = match version {
            Version::Good => json!({"amount": cents, "currency": "USD"}),
            Version::Breaking => json!(format!("{}.{:02} USD", cents / 100, cents % 100)),
        };
        json!({"id": id, "name": name, "price": price})
    })
}

pub fn product(id: &str, version: Version) -> Option<Value> {
    products(version).find(|product| product["id"] == id)
}

#[get("/products/{id}")]
pub async fn show(id: Path<String>, version: Data<Version>) -> Option<Json<Value>> {
    product(&id, **version).map(Json)
}
