//! What the dashboard serves among the Pact Broker's URLs: badges, and signposts for browsers.

use std::sync::LazyLock;

use actix_web::{
    Route,
    dev::ResourceDef,
    guard::{GuardContext, fn_guard},
    http::Method,
    middleware::from_fn,
    web::{self, ServiceConfig, get},
};

use super::{badges, pages::failure, signposts};

const PAIR: &str = "/pacts/provider/{provider}/consumer/{consumer}";
const APPLICATION: &str = "/pacticipants/{application}";
const BRANCH_QUESTION: &str =
    "/branches/{branch}/latest-version/can-i-deploy/to-environment/{environment}";
const TAG_QUESTION: &str = "/latest-version/{tag}/can-i-deploy/to/{to}";

type Table = Vec<(Vec<String>, Route)>;

fn under(start: &str, ends: &[&str]) -> Vec<String> {
    ends.iter().map(|end| format!("{start}{end}")).collect()
}

fn badges() -> Table {
    let badge = |start: &str, middles: &[&str]| {
        under(start, middles)
            .iter()
            .flat_map(|path| under(path, &["/badge", "/badge.svg"]))
            .collect()
    };
    let tags = "/matrix/provider/{provider}/latest/{provider_tag}/consumer/{consumer}/latest/{tag}";
    vec![
        (
            badge(PAIR, &["/latest", "/latest/{tag}", "/{untagged:latest-untagged}"]),
            get().to(badges::of_pact),
        ),
        (
            badge(APPLICATION, &[BRANCH_QUESTION, TAG_QUESTION, "/main-branch/can-i-merge"]),
            get().to(badges::of_gate),
        ),
        (badge(tags, &[""]), get().to(badges::of_tags)),
    ]
}

fn signposts() -> Table {
    let contracts = [
        "/version/{version}",
        "/versions/{version}",
        "/version/{version}/{diff:diff}/previous-distinct",
        "/version/{before}/previous-distinct",
        "/pact-version/{digest}",
        "/pact-version/{digest}/metadata/{metadata}",
        "/latest",
        "/latest/{tag}",
        "/{untagged:latest-untagged}",
        "/branch/{branch}/latest",
    ];
    let results = [
        r"/pact-version/{digest}/verification-results/{result:\d+}",
        r"/pact-version/{digest}/metadata/{metadata}/verification-results/{result:\d+}",
    ];
    let pairs = [
        "/matrix/provider/{provider}/consumer/{consumer}",
        "/dashboard/provider/{provider}/consumer/{consumer}",
    ];
    let networks = ["/pacticipants/{application}/network", "/groups/{application}"];
    vec![
        (under("", &["/", "/dashboard"]), get().to(signposts::overview)),
        (under("", &["/hal-browser", "/hal-browser/browser.html"]), get().to(signposts::api)),
        (under("", &["/matrix"]), get().to(signposts::matrix)),
        (under("", &["/can-i-deploy"]), get().to(signposts::can_i_deploy)),
        (under("", &pairs), get().to(signposts::pair)),
        (under("", &networks), get().to(signposts::network)),
        (under(PAIR, &contracts), get().to(signposts::contract)),
        (under(PAIR, &results), get().to(signposts::result)),
        (under(APPLICATION, &["", "/branches/{branch}"]), get().to(signposts::application)),
        (
            under(APPLICATION, &["/versions/{version}", BRANCH_QUESTION, TAG_QUESTION]),
            get().to(signposts::gate),
        ),
    ]
}

/// A scope keeps every request that enters it, so only those that it has a route for may enter.
/// The cheap tests come first: every request of the protocol passes here.
fn is_borrowed(request: &GuardContext) -> bool {
    static SIGNPOSTS: LazyLock<ResourceDef> = LazyLock::new(|| paths(signposts()));
    let (method, path) = (&request.head().method, request.head().uri.path());
    (method == Method::GET && is_badge(path))
        || (signposts::is_browser(request) && SIGNPOSTS.is_match(path))
}

pub fn routes(config: &mut ServiceConfig) {
    let all = badges().into_iter().chain(signposts());
    let scope = all.fold(web::scope(""), |scope, (paths, route)| {
        scope.service(web::resource(paths).route(route))
    });
    config.service(scope.guard(fn_guard(is_borrowed)).wrap(from_fn(failure::as_page)));
}

/// By its whole shape, since `badge` can also be the name of a tag or a version.
pub fn is_badge(path: &str) -> bool {
    static BADGES: LazyLock<ResourceDef> = LazyLock::new(|| paths(badges()));
    (path.ends_with("/badge") || path.ends_with("/badge.svg")) && BADGES.is_match(path)
}

fn paths(table: Table) -> ResourceDef {
    ResourceDef::new(Vec::from_iter(table.into_iter().flat_map(|(paths, _)| paths)))
}
