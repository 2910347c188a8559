//! Slows the guessing of passwords. Each replica counts for itself.

use std::{
    collections::HashMap,
    net::IpAddr,
    sync::{Mutex, MutexGuard},
    time::{Duration, Instant},
};

use actix_web::HttpRequest;

const MOST_FAILURES: u32 = 20;
const WINDOW: Duration = Duration::from_secs(60);
/// Bounds the memory. Past it, all further addresses share one count.
const MOST_ADDRESSES: usize = 100_000;

#[derive(Default)]
pub struct Throttle(Mutex<Failures>);

#[derive(Default)]
struct Failures {
    since: Option<Instant>,
    by_address: HashMap<Option<IpAddr>, u32>,
}

impl Throttle {
    pub fn is_shut(&self, request: &HttpRequest) -> bool {
        let failures = self.current();
        failures.by_address.get(&failures.key(request)).is_some_and(|count| *count >= MOST_FAILURES)
    }

    pub fn count_failure(&self, request: &HttpRequest) {
        let mut failures = self.current();
        let key = failures.key(request);
        failures.since.get_or_insert_with(Instant::now);
        *failures.by_address.entry(key).or_default() += 1;
    }

    fn current(&self) -> MutexGuard<'_, Failures> {
        let mut failures = self.0.lock().expect("nothing panics under this lock");
        if failures.since.is_some_and(|since| since.elapsed() > WINDOW) {
            *failures = Failures::default();
        }
        failures
    }
}

impl Failures {
    fn key(&self, request: &HttpRequest) -> Option<IpAddr> {
        address(request).filter(|ip| {
            self.by_address.len() < MOST_ADDRESSES || self.by_address.contains_key(&Some(*ip))
        })
    }
}

/// The peer's address or, if that is a private one and so may be a proxy's, the one that it added.
fn address(request: &HttpRequest) -> Option<IpAddr> {
    let peer = request.peer_addr()?.ip().to_canonical();
    let is_near = match peer {
        IpAddr::V4(ip) => ip.is_loopback() || ip.is_private(),
        IpAddr::V6(ip) => ip.is_loopback() || ip.is_unique_local(),
    };
    let forwarded = request.headers().get_all("x-forwarded-for").last().filter(|_| is_near);
    forwarded
        .and_then(|list| list.to_str().ok()?.rsplit(',').next()?.trim().parse().ok())
        .or(Some(peer))
}
