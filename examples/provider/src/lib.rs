//! `smart-cart-agent`, a shopping assistant: it chats in typed events, and keeps carts.

mod carts;
mod catalog;
mod chat;
mod clients;
pub mod job_runner;

use std::{io, net::TcpListener};

use actix_web::{App, HttpServer, rt::System, web::Data};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    Good,
    /// Someone made prices friendlier: `"2.49 USD"` in place of an amount and a currency.
    Breaking,
}

/// Serves until the process ends, taking every client to be the newest.
pub fn serve(listener: TcpListener, version: Version) -> io::Result<()> {
    serve_with(listener, version, None)
}

/// With a broker's URL, each client gets only what its profile has.
pub fn serve_with(listener: TcpListener, version: Version, broker: Option<&str>) -> io::Result<()> {
    let broker = Data::new(broker.map(clients::Broker::at));
    let carts = Data::new(carts::Carts::default());
    let app = move || {
        App::new()
            .app_data(Data::new(version))
            .app_data(carts.clone())
            .app_data(broker.clone())
            .service((chat::reply, catalog::show, carts::show, carts::add, carts::set_state))
    };
    System::new().block_on(async {
        HttpServer::new(app).workers(1).disable_signals().listen(listener)?.run().await
    })
}
