//! Gives each client only the events that its profile has, as a real provider must.

use contract_compat::Validator;
use contract_model::{
    fixture::Events,
    registry::{
        CANDIDATE_HEADER, Catalog, Client, Event, PLATFORM_HEADER, Registry, Resolution, Resolver,
        VERSION_HEADER,
    },
};
use serde_json::json;

use crate::http::{Request, Response};

pub struct Profiles {
    registry: Registry,
    resolver: Resolver,
    catalog: Catalog<Validator>,
    /// That of the stubs that name no profile.
    surface: String,
}

impl Profiles {
    pub fn new(registry: Registry, surface: String) -> Self {
        Self {
            resolver: Resolver::new(&registry),
            catalog: Catalog::new(&registry),
            registry,
            surface,
        }
    }

    /// `None` for a client that does not say what it is.
    pub(super) fn of(&self, request: &Request, events: Option<&Events>) -> Option<Resolution<'_>> {
        let [platform, version, candidate] = [PLATFORM_HEADER, VERSION_HEADER, CANDIDATE_HEADER]
            .map(|name| request.content.header(&name.to_lowercase()));
        let named = events.and_then(|events| self.registry.profiles.get(&events.profile));
        Some(self.resolver.resolve(&Client {
            surface: named.map_or(&self.surface, |profile| &profile.surface),
            platform: &platform?,
            version: &version.unwrap_or_default(),
            candidate: &candidate.unwrap_or_default(),
        }))
    }

    pub(super) fn adapt(
        &self,
        response: &mut Response,
        events: Option<&Events>,
        client: &Resolution,
    ) {
        let content = &mut response.content;
        content.headers.insert("x-contract-profile".to_owned(), vec![client.profile.to_owned()]);
        if let Ok(Some(mut body)) = content.value()
            && let Some(list) = body.pointer_mut(events.map_or("/events", |events| &events.at))
            && let Ok(written) = Event::parse_list(&list.to_string())
        {
            *list = json!(self.catalog.filter_history(client, written).events);
            content.body = body.to_string().into();
        }
    }
}
