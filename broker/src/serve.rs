use std::{error::Error, net::TcpListener, time::Duration};

use actix_web::{App, HttpServer, middleware, rt::System, web};
use contract_store::Store;
use url::Url;

use crate::{
    Database, api,
    http::{self, Links, Shared},
    jobs, pact,
};

/// Longer than load balancers keep an idle connection, so that they never reuse a closing one.
const KEEP_ALIVE: Duration = Duration::from_secs(620);

#[derive(clap::Args)]
pub struct Settings {
    /// The address to listen on
    #[arg(long, env = "CONTRACT_BROKER_HOST", default_value = "127.0.0.1")]
    host: String,
    /// The port to listen on; 0 picks a free one
    #[arg(long, env = "CONTRACT_BROKER_PORT", default_value_t = 9292)]
    port: u16,
    #[command(flatten)]
    database: Database,
    /// The URL at which clients reach the broker, for links. Repeat it if there are several
    #[arg(long = "base-url", env = "CONTRACT_BROKER_BASE_URL", value_name = "URL")]
    #[arg(value_delimiter = ' ', value_parser = http::parse_base_url)]
    base_urls: Vec<Url>,
    #[command(flatten)]
    jobs: jobs::Settings,
}

pub fn run(settings: Settings) -> Result<(), Box<dyn Error>> {
    let Settings { host, port, database, base_urls, jobs } = settings;
    let listener = TcpListener::bind((host.as_str(), port))
        .map_err(|error| format!("cannot listen on {host}:{port}: {error}"))?;
    let url = format!("http://{}", listener.local_addr()?);
    let store = Store::open(&database.location)?;
    let links = Links::new(
        base_urls.first().map_or(url.as_str(), Url::as_str).trim_end_matches('/').to_owned(),
    );
    let jobs = jobs::Jobs::start(jobs, &database, store.clone(), links)?;
    let shared = web::Data::new(Shared { store, base_urls, jobs });
    let server = HttpServer::new(move || {
        App::new()
            .app_data(shared.clone())
            .wrap(middleware::from_fn(http::render_errors))
            .wrap(middleware::NormalizePath::trim())
            .configure(pact::routes)
            .configure(api::routes)
            .default_service(web::to(http::no_such_route))
    });
    let server = server.keep_alive(KEEP_ALIVE).listen(listener)?;
    println!("Contract Broker is listening on {url}");
    Ok(System::new().block_on(async { server.run().await })?)
}
