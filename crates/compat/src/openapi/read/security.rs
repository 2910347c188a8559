use contract_model::Fault;
use serde_json::Value;

use super::Reader;
use crate::{
    openapi::operation::Credential,
    shape::{items, members},
};

impl Reader<'_> {
    pub(super) fn security(&self, listed: Option<&Value>) -> Result<Vec<Vec<Credential>>, Fault> {
        let each =
            |needed| members(needed).map(|(name, _)| self.credential(name, needed)).collect();
        listed.into_iter().flat_map(items).map(each).collect()
    }

    fn credential(&self, name: &str, user: &Value) -> Result<Credential, Fault> {
        let schemes = self.root.get("securityDefinitions");
        let scheme =
            self.follow(&schemes.unwrap_or(&self.root["components"]["securitySchemes"])[name])?;
        let text = |key: &str| scheme[key].as_str().unwrap_or_default();
        match (text("type").to_lowercase().as_str(), text("in").to_lowercase().parse()) {
            ("basic", _) => Ok(Credential::Http("basic".to_owned())),
            ("http", _) => Ok(Credential::Http(text("scheme").to_lowercase())),
            ("apikey", Ok(location)) => Ok(Credential::Key(location, text("name").to_owned())),
            ("oauth2" | "openidconnect", _) => Ok(Credential::Token),
            ("mutualtls", _) => Ok(Credential::Certificate),
            _ => {
                Err(self
                    .fault(user, format!("the security scheme `{name}` is missing or incomplete")))
            }
        }
    }
}
