//! The routes, limits and faults of Pact Broker 2.122.0, put on our own answers.

use std::{
    collections::{HashMap, HashSet},
    sync::Mutex,
};

use chrono::{DateTime, TimeDelta};
use reqwest::blocking::Client;
use serde_json::{Value, json};
use url::form_urlencoded;

const ROUTES: [&str; 17] = [
    "/environments",
    "/environments/*/deployed-versions/currently-deployed",
    "/environments/*/released-versions/currently-supported",
    "/deployed-versions/*",
    "/released-versions/*",
    "/integrations",
    "/matrix",
    "/pacticipants",
    "/pacticipants/*/branches",
    "/pacticipants/*/branches/*/versions/*",
    "/pacticipants/*/labels/*",
    "/pacticipants/*/versions",
    "/pacticipants/*/versions/*/tags/*",
    "/pacts/provider/*/consumer/*/pact-version/*/verification-results/*",
    "/pacts/provider/*/consumer/*/version/*",
    "/pacts/provider/*/consumer/*/versions",
    "/webhooks",
];

const OUR_FIELDS: [&str; 8] = [
    "kind",
    "method",
    "outcome",
    "skipped",
    "deployed_at",
    "undeployed_at",
    "released_at",
    "support_ended_at",
];

pub struct Disguise {
    http: Client,
    upstream: String,
    /// Where links lead: as with a wrong base URL, to nothing.
    elsewhere: String,
    age: TimeDelta,
    /// Our digests, by the 40 digits that are shown of them.
    digests: Mutex<HashMap<String, String>>,
}

impl Disguise {
    pub fn new(http: Client, upstream: &str, url: &str, days: i64) -> Self {
        let (upstream, elsewhere) = (upstream.to_owned(), format!("{url}/elsewhere"));
        Self { http, upstream, elsewhere, age: TimeDelta::days(days), digests: Mutex::default() }
    }

    pub fn has_route(target: &str) -> bool {
        let path = Vec::from_iter(target.split('?').next().unwrap().split('/'));
        ROUTES.iter().map(|route| Vec::from_iter(route.split('/'))).any(|route| {
            route.len() == path.len() && route.iter().zip(&path).all(|(a, b)| *a == "*" || a == b)
        })
    }

    pub fn answer(&self, target: &str) -> (u16, String) {
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let (status, mut body) = match path {
            "/matrix" => self.matrix(query),
            "/webhooks" => {
                (200, json!({"_links": {"pb:webhooks": [{"name": "Build api", "href": "/w"}]}}))
            }
            _ => self.get(target),
        };
        let versions = body.pointer_mut("/_embedded/versions").and_then(Value::as_array_mut);
        for version in versions.into_iter().flatten() {
            version["_links"]["self"]["href"] = format!("{}{path}", self.upstream).into();
            version["_links"].as_object_mut().unwrap().retain(|_, links| *links != json!([]));
        }
        self.hide("", &mut body);
        (status, body.to_string())
    }

    fn get(&self, target: &str) -> (u16, Value) {
        let digests = self.digests.lock().unwrap();
        let whole = |segment| digests.get(segment).map_or(segment, String::as_str);
        let target = Vec::from_iter(target.split('/').map(whole)).join("/");
        drop(digests);
        let response = self.http.get(format!("{}{target}", self.upstream)).send().unwrap();
        (response.status().as_u16(), response.json().unwrap_or_default())
    }

    fn matrix(&self, query: &str) -> (u16, Value) {
        let options: HashMap<_, _> = form_urlencoded::parse(query.as_bytes()).collect();
        let latest_by = options.get("latestby");
        let kept = query.split('&').filter(|pair| !pair.starts_with(['l']));
        let every = if latest_by.is_some() { "&latestby=cvpv" } else { "" };
        let query = Vec::from_iter(kept).join("&");
        let (status, mut body) = self.get(&format!("/matrix?{query}{every}&limit=1000000"));
        let Value::Array(mut rows) = body["matrix"].take() else { return (status, body) };
        let pact = |row: &Value| row["pact"]["_links"]["self"]["href"].to_string();
        let success = |row: &Value| row["verificationResult"]["success"].as_bool();
        // A provider version without a result has no row if another has one.
        let verified: HashSet<_> =
            rows.iter().filter(|row| success(row).is_some()).map(pact).collect();
        rows.retain(|row| success(row).is_some() || !verified.contains(&pact(row)));
        if latest_by.is_none() {
            rows.extend(rows.iter().find(|row| success(row) == Some(false)).map(replaced_content));
        }
        rows.truncate(options.get("limit").map_or(100, |limit| limit.parse().unwrap()));
        if latest_by.is_some_and(|by| by == "cvp") {
            let mut seen = HashSet::new();
            rows.retain(|row| seen.insert(pact(row)));
        }
        let deployable = rows.iter().try_fold(true, |all, row| Some(success(row)? && all));
        (status, json!({"summary": {"deployable": deployable}, "matrix": rows}))
    }

    fn hide(&self, key: &str, value: &mut Value) {
        match value {
            Value::Object(fields) => {
                fields.retain(|key, _| !OUR_FIELDS.contains(&key.as_str()));
                let is_users = |key: &str| matches!(key, "interactions" | "testResults");
                let own = fields.iter_mut().filter(|(key, _)| !is_users(key));
                own.for_each(|(key, value)| self.hide(key, value));
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide(key, item)),
            Value::String(link) if key == "href" => *link = self.link(link),
            Value::String(time) if key.ends_with("At") => {
                *time = (DateTime::parse_from_rfc3339(time).unwrap() - self.age).to_rfc3339();
            }
            _ => {}
        }
    }

    fn link(&self, href: &str) -> String {
        let href = href.replace(&self.upstream, &self.elsewhere);
        let Some((start, rest)) = href.split_once("/pact-version/") else { return href };
        let Some((digest, rest)) = rest.split_at_checked(64) else { return href };
        self.digests.lock().unwrap().insert(digest[..40].to_owned(), digest.to_owned());
        let rest =
            rest.replace("/verification-results/", "/metadata/Y3ZuPTE/verification-results/");
        format!("{start}/pact-version/{}{rest}", &digest[..40])
    }
}

/// The row that stays behind when a merge replaces content: here a late pass beside a failure.
fn replaced_content(failure: &Value) -> Value {
    let mut row = failure.clone();
    let href = format!("/pact-version/{}/verification-results/999999999", "0".repeat(64));
    row["verificationResult"]["success"] = true.into();
    row["verificationResult"]["_links"]["self"]["href"] = href.into();
    row
}
