use actix_web::{
    HttpResponse, delete, get, post,
    web::{Json, Path},
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Bug, Shared, Store, cards::Card, found, is_label};

#[derive(Deserialize)]
pub struct Board {
    name: String,
    pub limit: usize,
    /// How many of its cards are not finished.
    #[serde(skip)]
    pub open: i64,
}

impl Store {
    pub fn cards_on(&self, board: u64) -> impl Iterator<Item = &Card> {
        self.cards.range((board, 0)..=(board, u64::MAX)).map(|(_, card)| card)
    }

    fn board(&self, id: u64) -> Option<Value> {
        let Board { name, limit, open } = self.boards.get(&id)?;
        let cards = Vec::from_iter(self.cards_on(id).map(|card| card.id));
        Some(json!({"id": id, "name": name, "limit": limit, "open": open, "cards": cards}))
    }
}

#[get("/boards")]
pub async fn list(store: Shared) -> HttpResponse {
    let store = store.lock().unwrap();
    found(store.boards.keys().map(|id| store.board(*id)).collect::<Option<Vec<_>>>())
}

#[post("/boards")]
pub async fn create(store: Shared, Json(board): Json<Board>) -> HttpResponse {
    if !is_label(&board.name) || !(2..=4).contains(&board.limit) {
        return HttpResponse::BadRequest().finish();
    }
    let mut store = store.lock().unwrap();
    let id = store.next_id();
    store.boards.insert(id, board);
    HttpResponse::Created().json(store.board(id))
}

#[get("/boards/{board}")]
pub async fn show(store: Shared, id: Path<u64>) -> HttpResponse {
    found(store.lock().unwrap().board(*id))
}

#[delete("/boards/{board}")]
pub async fn delete(store: Shared, id: Path<u64>) -> HttpResponse {
    let mut store = store.lock().unwrap();
    if store.boards.remove(&id).is_none() {
        return HttpResponse::NotFound().finish();
    }
    if !store.has(Bug::Orphans) {
        store.cards.retain(|(board, _), _| *board != *id);
    }
    HttpResponse::NoContent().finish()
}
