//! Which failed calls are safe to make again, and how soon.

use std::time::Duration;

use reqwest::{Method, StatusCode, blocking::Response, header::RETRY_AFTER};

const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// How long to wait before another try, after `tries` earlier retries.
pub fn pause(method: &Method, sent: &reqwest::Result<Response>, tries: u32) -> Option<Duration> {
    let growing = FIRST_PAUSE.saturating_mul(2_u32.saturating_pow(tries)).min(LONGEST_PAUSE);
    let response = match sent {
        Ok(response) => response,
        // Without a connection nothing was sent. A timeout has used up the user's patience.
        Err(error) => return (error.is_connect() && !error.is_timeout()).then_some(growing),
    };
    let asked = response.headers().get(RETRY_AFTER);
    let is_safe = match response.status() {
        StatusCode::SERVICE_UNAVAILABLE | StatusCode::TOO_MANY_REQUESTS => true,
        // The broker behind the proxy may have done the work.
        StatusCode::BAD_GATEWAY | StatusCode::GATEWAY_TIMEOUT => {
            method.is_idempotent() || asked.is_some()
        }
        _ => false,
    };
    let seconds = asked.and_then(|value| value.to_str().ok()?.parse().ok());
    let pause = seconds.map_or(growing, Duration::from_secs);
    (is_safe && pause <= LONGEST_PAUSE).then_some(pause)
}
