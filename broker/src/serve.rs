use std::{error::Error, net::TcpListener, sync::Arc, thread, time::Duration};

use actix_web::{
    App, HttpServer, guard,
    http::header::HeaderName,
    middleware,
    rt::{self, System},
    web,
};
use contract_model::registry::{PLATFORM_HEADER, VERSION_HEADER};
use contract_store::Store;
use url::Url;

use crate::{
    Database,
    access::{self, Access},
    api,
    app::{access::tokens, registry::traffic::Traffic},
    http::{self, Links, Memory, Observer, Shared},
    jobs, pact, tls, ui,
};

/// Longer than load balancers keep an idle connection, so that they never reuse a closing one.
const KEEP_ALIVE: Duration = Duration::from_secs(620);
const SLOWEST_HEAD: Duration = Duration::from_secs(30);
/// Each holds its own routes and connections, and a few serve tens of thousands of calls a second.
const MOST_WORKERS: usize = 4;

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
    #[command(flatten)]
    client_headers: ClientHeaders,
    /// Log questions too, and not only writes and refusals
    #[arg(long, env = "CONTRACT_BROKER_LOG_READS")]
    log_reads: bool,
    #[command(flatten)]
    tls: tls::Settings,
    #[command(flatten)]
    access: access::Settings,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct ClientHeaders {
    /// The header in which clients name their platform
    #[arg(long, env = "CONTRACT_BROKER_PLATFORM_HEADER", value_name = "NAME")]
    #[arg(default_value = PLATFORM_HEADER)]
    pub platform_header: HeaderName,
    /// The header in which clients give their version
    #[arg(long, env = "CONTRACT_BROKER_VERSION_HEADER", value_name = "NAME")]
    #[arg(default_value = VERSION_HEADER)]
    pub version_header: HeaderName,
}

pub fn run(settings: Settings) -> Result<(), Box<dyn Error>> {
    let Settings { host, port, database, base_urls, jobs, client_headers, log_reads, tls, access } =
        settings;
    let listener = TcpListener::bind((host.as_str(), port))
        .map_err(|error| format!("cannot listen on {host}:{port}: {error}"))?;
    let tls = tls.load()?;
    let url =
        format!("{}://{}", if tls.is_some() { "https" } else { "http" }, listener.local_addr()?);
    let store = Store::open(&database.location)?;
    let access = Access::new(access, listener.local_addr()?, !base_urls.is_empty())?;
    let (system, needs_admin_token) = (System::new(), access.needs_admin_token());
    let links = Links::new(
        base_urls.first().map_or(url.as_str(), Url::as_str).trim_end_matches('/').to_owned(),
    );
    let jobs = jobs::Jobs::start(jobs, &database, store.clone(), links)?;
    let traffic = Arc::new(Traffic::default());
    let shared = web::Data::new(Shared {
        store: store.clone(),
        base_urls,
        jobs,
        access,
        memory: Memory::default(),
        observer: Observer::new(log_reads),
        client_headers,
        traffic: traffic.clone(),
    });
    let server = HttpServer::new(move || {
        App::new()
            .app_data(shared.clone())
            // A request meets these from the last to the first.
            .wrap(middleware::from_fn(access::guard))
            .wrap(middleware::NormalizePath::trim())
            .wrap(middleware::from_fn(http::render_errors))
            .wrap(middleware::from_fn(http::observe))
            // Routes are tried in order. The guard spares each interface the other's.
            .service(web::scope("").guard(guard::fn_guard(is_ours)).configure(api::routes))
            // It takes badges and browsers from among the protocol's paths.
            .configure(ui::routes)
            .configure(pact::routes)
            .route("/metrics", web::get().to(http::metrics))
            .default_service(web::to(http::no_such_route))
    });
    let workers = thread::available_parallelism()?.get().min(MOST_WORKERS);
    let server =
        server.workers(workers).keep_alive(KEEP_ALIVE).client_request_timeout(SLOWEST_HEAD);
    let server = match tls {
        Some(config) => server.listen_rustls_0_23(listener, config),
        None => server.listen(listener),
    }?;
    let first = needs_admin_token.then(|| system.block_on(store.write(tokens::create_first)));
    let secret = first.transpose()?.flatten().and_then(|token| token.secret);
    println!("Contract Broker is listening on {url}");
    if let Some(secret) = secret {
        println!("This admin token is shown only once: {secret}");
    }
    Ok(system.block_on(async {
        let (counted, saved_in) = (traffic.clone(), store.clone());
        rt::spawn(async move { counted.keep_saving(&saved_in).await });
        let ended = server.run().await;
        traffic.save(&store).await;
        ended
    })?)
}

fn is_ours(request: &guard::GuardContext) -> bool {
    request.head().uri.path().starts_with("/api/")
}
