use actix_web::{
    HttpResponse, delete, get, patch, post,
    web::{Json, Path},
};
use serde::{Deserialize, Serialize};

use crate::{Bug, Shared, Store, found, is_label};

#[derive(Clone, Serialize)]
pub struct Card {
    pub id: u64,
    title: String,
    done: Option<bool>,
}

#[derive(Deserialize)]
pub struct Titled {
    title: String,
}

impl Card {
    fn is_done(&self) -> bool {
        self.done == Some(true)
    }
}

impl Store {
    fn count_open(&mut self, board: u64, change: i64) {
        self.boards.entry(board).and_modify(|board| board.open += change);
    }

    fn mark(&mut self, key: (u64, u64), is_done: bool) -> HttpResponse {
        let forgets = !is_done && self.has(Bug::NullDone);
        let Some(card) = self.cards.get_mut(&key) else { return HttpResponse::NotFound().finish() };
        if card.is_done() == is_done {
            return HttpResponse::Conflict().finish();
        }
        card.done = Some(is_done).filter(|_| !forgets);
        self.cache.remove(&key);
        self.count_open(key.0, if is_done { -1 } else { 1 });
        found(self.cards.get(&key))
    }
}

#[post("/boards/{board}/cards")]
pub async fn create(store: Shared, board: Path<u64>, Json(new): Json<Titled>) -> HttpResponse {
    let mut store = store.lock().unwrap();
    let Some(limit) = store.boards.get(&board).map(|board| board.limit) else {
        return HttpResponse::NotFound().finish();
    };
    let count = store.cards_on(*board).count();
    if !is_label(&new.title) {
        return HttpResponse::BadRequest().finish();
    } else if count >= limit + usize::from(store.has(Bug::OverLimit)) {
        return HttpResponse::Conflict().finish();
    }
    let id = if store.has(Bug::ReusedId) { count as u64 + 1 } else { store.next_id() };
    let card = Card { id, title: new.title, done: Some(false) };
    store.cards.insert((*board, id), card.clone());
    store.count_open(*board, 1);
    HttpResponse::Created().json(card)
}

#[get("/boards/{board}/cards/{card}")]
pub async fn show(store: Shared, key: Path<(u64, u64)>) -> HttpResponse {
    let mut store = store.lock().unwrap();
    let Some(card) = store.cards.get(&key).cloned() else {
        return found(store.deleted.get(&key).filter(|it| it.is_done() && store.has(Bug::Undead)));
    };
    if store.has(Bug::StaleRead) {
        return found(Some(store.cache.entry(*key).or_insert(card)));
    }
    found(Some(card))
}

#[patch("/boards/{board}/cards/{card}")]
pub async fn rename(store: Shared, key: Path<(u64, u64)>, Json(new): Json<Titled>) -> HttpResponse {
    if !is_label(&new.title) {
        return HttpResponse::BadRequest().finish();
    }
    let mut store = store.lock().unwrap();
    store.cards.entry(*key).and_modify(|card| card.title = new.title);
    if store.has(Bug::RenameReopens) {
        store.mark(*key, false);
    }
    found(store.cards.get(&key))
}

#[post("/boards/{board}/cards/{card}/finish")]
pub async fn finish(store: Shared, key: Path<(u64, u64)>) -> HttpResponse {
    store.lock().unwrap().mark(*key, true)
}

#[post("/boards/{board}/cards/{card}/reopen")]
pub async fn reopen(store: Shared, key: Path<(u64, u64)>) -> HttpResponse {
    store.lock().unwrap().mark(*key, false)
}

#[delete("/boards/{board}/cards/{card}")]
pub async fn delete(store: Shared, key: Path<(u64, u64)>) -> HttpResponse {
    let mut store = store.lock().unwrap();
    let Some(card) = store.cards.remove(&key) else {
        if store.has(Bug::SecondDelete) && store.deleted.contains_key(&key) {
            return HttpResponse::InternalServerError().finish();
        }
        return HttpResponse::NotFound().finish();
    };
    if !card.is_done() || store.has(Bug::CountDrift) {
        store.count_open(key.0, -1);
    }
    let next = store.cards_on(key.0).map(|card| card.id).find(|id| *id > key.1);
    if let Some(next) = next.filter(|_| store.has(Bug::Neighbour)) {
        store.cards.remove(&(key.0, next));
    }
    store.deleted.insert(*key, card);
    HttpResponse::NoContent().finish()
}
