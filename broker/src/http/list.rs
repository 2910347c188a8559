//! Lists in HAL. One can be long, so each item is written as soon as it is made, away from the
//! threads that serve the gate.

use std::{collections::BTreeMap, rc::Rc};

use actix_web::http::StatusCode;
use contract_store::Db;
use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

use super::{Context, Link, Links, Reply, to_json};
use crate::error::Result;

/// JSON that is written already. Clients old and new look for the same items under several names.
#[derive(Clone, Serialize)]
pub struct Written(Rc<RawValue>);

impl Written {
    pub fn one(value: &impl Serialize) -> Self {
        Self(to_raw_value(value).expect("views have a JSON form").into())
    }

    pub fn each<T, V: Serialize>(items: &[T], view: impl Fn(&T) -> V) -> Self {
        struct Each<'a, T, F>(&'a [T], F);

        impl<T, V: Serialize, F: Fn(&T) -> V> Serialize for Each<'_, T, F> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_seq(self.0.iter().map(&self.1))
            }
        }

        Self::one(&Each(items, view))
    }
}

type Members = BTreeMap<&'static str, Written>;

#[derive(Serialize)]
pub struct List {
    #[serde(flatten)]
    fields: Members,
    #[serde(rename = "_embedded", skip_serializing_if = "Members::is_empty")]
    embedded: Members,
    #[serde(rename = "_links")]
    links: Members,
}

impl List {
    pub fn at(here: Link) -> Self {
        Self { fields: Members::new(), embedded: Members::new(), links: Members::new() }
            .link(&["self"], here)
    }

    pub fn field(mut self, name: &'static str, value: Written) -> Self {
        self.fields.insert(name, value);
        self
    }

    pub fn embed(mut self, name: &'static str, items: Written) -> Self {
        self.embedded.insert(name, items);
        self
    }

    pub fn link(self, relations: &[&'static str], link: Link) -> Self {
        self.links(relations, Written::one(&link))
    }

    pub fn links(mut self, relations: &[&'static str], links: Written) -> Self {
        self.links.extend(relations.iter().map(|relation| (*relation, links.clone())));
        self
    }
}

/// Where a list was asked for.
pub struct Address {
    pub links: Links,
    here: Link,
    pub(super) query: String,
}

impl Address {
    pub fn here(&self) -> Link {
        self.here.clone()
    }
}

impl Context {
    pub async fn list(
        &self,
        work: impl FnOnce(&mut Db, &Address) -> Result<List> + Send + 'static,
    ) -> Reply {
        let at = Address {
            links: self.links.clone(),
            here: self.here(),
            query: self.query_string().to_owned(),
        };
        let json = self.store.scan(move |db| work(db, &at).map(|list| to_json(&list))).await?;
        self.reply_with_json(StatusCode::OK, json)
    }
}
