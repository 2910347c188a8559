//! `boards` keeps cards on boards. No single request shows any of its bugs.

mod boards;
mod cards;

use std::{collections::BTreeMap, io, net::TcpListener, sync::Mutex};

use actix_web::{App, HttpResponse, HttpServer, rt::System, web};

pub const DOCUMENT: &str = include_str!("../openapi.yaml");

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Bug {
    /// A finished card can still be read after it is deleted
    Undead,
    /// A card that has been read keeps its old title
    StaleRead,
    /// After a deletion, a new card takes the id of another
    ReusedId,
    /// Cards outlive their board
    Orphans,
    /// Deleting a card twice is a server error
    SecondDelete,
    /// Deleting a finished card lowers the count of open ones
    CountDrift,
    /// Renaming a finished card reopens it
    RenameReopens,
    /// A board takes one card more than its limit
    OverLimit,
    /// A reopened card's `done` is null
    NullDone,
    /// Deleting a card deletes the next one too
    Neighbour,
}

#[derive(Default)]
pub struct Store {
    bugs: Vec<Bug>,
    last_id: u64,
    boards: BTreeMap<u64, boards::Board>,
    /// By board and card.
    cards: BTreeMap<(u64, u64), cards::Card>,
    cache: BTreeMap<(u64, u64), cards::Card>,
    deleted: BTreeMap<(u64, u64), cards::Card>,
}

type Shared = web::Data<Mutex<Store>>;

impl Store {
    fn has(&self, bug: Bug) -> bool {
        self.bugs.contains(&bug)
    }

    fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }
}

fn found(value: Option<impl serde::Serialize>) -> HttpResponse {
    value.map_or_else(|| HttpResponse::NotFound().finish(), |it| HttpResponse::Ok().json(it))
}

fn is_label(text: &str) -> bool {
    (1..=40).contains(&text.chars().count())
}

/// Serves until the process ends.
pub fn serve(listener: TcpListener, bugs: Vec<Bug>) -> io::Result<()> {
    let store = web::Data::new(Mutex::new(Store { bugs, ..Store::default() }));
    let app = move || {
        App::new()
            .app_data(store.clone())
            .route("/health", web::get().to(HttpResponse::NoContent))
            .route("/openapi.yaml", web::get().to(async || DOCUMENT))
            .service((boards::list, boards::create, boards::show, boards::delete))
            .service((cards::create, cards::show, cards::rename, cards::delete))
            .service((cards::finish, cards::reopen))
    };
    System::new().block_on(async {
        HttpServer::new(app).workers(1).disable_signals().listen(listener)?.run().await
    })
}
