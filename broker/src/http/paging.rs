use actix_web::http::StatusCode;
use contract_store::{Db, Window};
use serde_json::{Value, json};
use url::form_urlencoded;

use super::{Context, Fields, Link, Links, Reply, to_json};
use crate::error::Result;

const KEYS: [&str; 4] = ["page", "size", "pageNumber", "pageSize"];
const USUAL_SIZE: u32 = 100;
const LARGEST_SIZE: u32 = 10_000;

/// Where a list was asked for.
pub struct Address {
    pub links: Links,
    here: Link,
    query: String,
}

impl Address {
    pub fn here(&self) -> Link {
        self.here.clone()
    }
}

impl Context {
    /// A list can be long, so it is rendered as well as read away from the threads that serve the gate.
    pub async fn list(
        &self,
        work: impl FnOnce(&mut Db, &Address) -> Result<Value> + Send + 'static,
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

/// The page of a list that a client asked for. Asking for none gives the whole list.
#[derive(Clone, Copy)]
pub struct Paging(Option<Page>);

#[derive(Clone, Copy)]
struct Page {
    number: i64,
    size: i64,
}

impl Paging {
    pub fn read(query: &mut Fields) -> Self {
        let [number, size] = [("page", "pageNumber", u32::MAX), ("size", "pageSize", LARGEST_SIZE)]
            .map(|(key, older, most)| {
                query.number(key, most).or_else(|| query.number(older, most))
            });
        Self(number.or(size).map(|_| Page::new(number, size)))
    }

    pub fn or_first_page(self) -> Self {
        Self(self.0.or(Some(Page::new(None, None))))
    }

    pub fn window(self) -> Window {
        self.0.map_or(Window::ALL, |Page { number, size }| Window {
            offset: (number - 1) * size,
            limit: size,
        })
    }

    /// Adds the page's place in the list, and links to its neighbours that keep the other filters.
    pub fn describe(self, at: &Address, total: i64, mut list: Value) -> Value {
        let Some(Page { number, size }) = self.0 else { return list };
        let pages = (total + size - 1) / size;
        list["page"] =
            json!({"number": number, "size": size, "totalElements": total, "totalPages": pages});
        for (relation, page, exists) in
            [("previous", number - 1, number > 1), ("next", number + 1, number < pages)]
        {
            if exists {
                let mut link = at.here();
                let kept = form_urlencoded::parse(at.query.as_bytes());
                let mut query = form_urlencoded::Serializer::new(String::new());
                query.extend_pairs(kept.filter(|(key, _)| !KEYS.contains(&key.as_ref())));
                query.extend_pairs([("page", page.to_string()), ("size", size.to_string())]);
                link.href += &format!("?{}", query.finish());
                list["_links"][relation] = json!(link);
            }
        }
        list
    }
}

impl Page {
    fn new(number: Option<u32>, size: Option<u32>) -> Self {
        Self { number: number.unwrap_or(1).into(), size: size.unwrap_or(USUAL_SIZE).into() }
    }
}
