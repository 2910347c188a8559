//! What the asking client can handle, which the broker knows.

use std::time::Duration;

use actix_web::HttpRequest;
use serde::Deserialize;

/// The last lets a verifier reach a profile that is not enabled yet.
const PASSED_ON: [&str; 3] = ["x-client-platform", "x-client-version", "x-contract-candidate"];

pub struct Broker {
    url: String,
    http: reqwest::Client,
}

#[derive(Default, Deserialize)]
struct Resolution {
    capabilities: Vec<String>,
}

impl Broker {
    pub fn at(url: &str) -> Self {
        let http = reqwest::Client::builder().tls_certs_only([]).timeout(Duration::from_secs(5));
        let http = http.build().expect("the settings are valid");
        Self { url: format!("{url}/api/resolve?surface=smart-cart-agent"), http }
    }

    /// If the broker is down there are none: every client can show text.
    pub async fn capabilities(&self, client: &HttpRequest) -> Vec<String> {
        let headers =
            PASSED_ON.iter().filter_map(|name| Some((name, client.headers().get(*name)?)));
        let request = headers.fold(self.http.get(&self.url), |request, (name, value)| {
            request.header(*name, value.as_bytes())
        });
        let answer = async { request.send().await?.json::<Resolution>().await };
        answer.await.unwrap_or_default().capabilities
    }
}
