use askama::Template;
use contract_model::{
    registry::{Client, Profile, RECENT_DAYS, Reason, Registry, Resolution, Schema, Status},
    schema::SchemaName,
};
use itertools::Itertools;

use super::ROWS;
use crate::{
    app::{
        overview::registry::{self, Demand},
        registry::snapshot,
    },
    http::Reply,
    ui::{Ui, marks::Mark, paging::Pager, views::timeline::Axis, visit::render},
};

const PROFILES: usize = 12;

#[derive(Template)]
#[template(path = "registry/schemas.html")]
struct Schemas<'a> {
    ui: &'a Ui,
    registry: &'a Registry,
    rows: Vec<(&'a SchemaName, &'a Schema)>,
    pager: Pager,
}

impl Schemas<'_> {
    fn profiles_with(&self, name: &SchemaName) -> usize {
        self.registry.live_profiles().filter(|it| it.declared_capabilities().contains(name)).count()
    }

    fn description<'a>(&self, schema: &'a Schema) -> &'a str {
        schema.content["description"].as_str().unwrap_or_default()
    }
}

pub async fn schemas(ui: Ui) -> Reply {
    let registry = &ui.read(snapshot::current).await?.registry;
    let found = registry.schemas.iter().filter(|(name, _)| ui.finds(&name.to_string()));
    let (rows, pager) = ui.paging(2 * ROWS).cut(found);
    render(&Schemas { ui: &ui, registry, rows, pager })
}

#[derive(Template)]
#[template(path = "registry/profiles.html")]
struct Profiles<'a> {
    ui: &'a Ui,
    profiles: Vec<&'a Profile>,
    capabilities: Vec<&'a SchemaName>,
    pager: Pager,
}

impl Profiles<'_> {
    fn cell(&self, profile: &Profile, name: &SchemaName) -> Mark {
        let is_given = profile.capabilities.contains(name);
        match (profile.lifecycle.status, profile.declared_capabilities().contains(name)) {
            (Status::Retired, true) => Mark::quiet("Retired"),
            (Status::Active | Status::Deprecated, _) if is_given => Mark::good("Supported"),
            (_, true) => Mark::waiting("Waiting to be enabled"),
            _ => Mark { tone: "blank", word: "Not supported" },
        }
    }
}

pub async fn profiles(ui: Ui) -> Reply {
    let registry = &ui.read(snapshot::current).await?.registry;
    let found = registry.profiles.values().filter(|it| ui.finds(&it.name));
    let (profiles, pager) =
        ui.paging(PROFILES).cut(found.sorted_by_key(|it| it.lifecycle.status == Status::Retired));
    let capabilities =
        profiles.iter().flat_map(|it| it.capabilities.union(it.declared_capabilities()));
    let capabilities = capabilities.sorted().dedup().collect();
    render(&Profiles { ui: &ui, profiles, capabilities, pager })
}

#[derive(Template)]
#[template(path = "registry/deprecations.html")]
struct Deprecations<'a> {
    ui: &'a Ui,
    axis: Axis,
    rows: Vec<Demand>,
    pager: Pager,
}

pub async fn deprecations(ui: Ui) -> Reply {
    let paging = ui.paging(ROWS);
    let window = paging.lookahead();
    let mut rows = ui.read_with_traffic(move |db| registry::deprecations(db, window)).await?;
    let pager = paging.trim(&mut rows);
    render(&Deprecations { ui: &ui, axis: Axis::over(&rows, ui.now.date_naive()), rows, pager })
}

#[derive(Template)]
#[template(path = "registry/resolve.html")]
struct Resolve<'a> {
    ui: &'a Ui,
    registry: &'a Registry,
    surfaces: Vec<&'a str>,
    platforms: Vec<&'a str>,
    resolution: Option<Resolution<'a>>,
}

impl Resolve<'_> {
    fn why(&self, reason: &Reason) -> &'static str {
        match reason {
            Reason::Exact => "The version is this profile's minimum.",
            Reason::NearestLower => "It is the newest profile whose minimum the version reaches.",
            Reason::LatestWeb => {
                "Web clients are always up to date, so they get the newest profile."
            }
            Reason::Candidate => "The client asked for this profile by its token.",
            Reason::BelowMinimum => "The version is older than every enabled profile.",
            Reason::UnknownPlatform => "No profile is enabled for this surface and platform.",
            Reason::MissingVersion => "The client gave no version.",
            Reason::MalformedVersion => "The version cannot be read.",
        }
    }
}

/// A trial is not counted as traffic, which would keep the profile from being retired.
pub async fn resolve(ui: Ui) -> Reply {
    let stored = ui.read(snapshot::current).await?;
    let [surface, platform, version] = ["surface", "platform", "version"].map(|key| ui.text(key));
    let client = Client { surface, platform, version, ..Client::default() };
    let profiles = || stored.registry.profiles.values();
    render(&Resolve {
        ui: &ui,
        registry: &stored.registry,
        surfaces: profiles().map(|it| it.surface.as_str()).sorted().dedup().collect(),
        platforms: profiles().map(|it| it.platform.as_str()).sorted().dedup().collect(),
        resolution: (!surface.is_empty()).then(|| stored.resolver.resolve(&client)),
    })
}
