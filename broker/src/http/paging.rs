use contract_store::Window;
use serde_json::json;
use url::form_urlencoded;

use super::{Fields, List, Written, list::Address};

const KEYS: [&str; 4] = ["page", "size", "pageNumber", "pageSize"];
const USUAL_SIZE: u32 = 100;
const LARGEST_SIZE: u32 = 10_000;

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
    pub fn describe(self, at: &Address, total: i64, mut list: List) -> List {
        let Some(Page { number, size }) = self.0 else { return list };
        let pages = (total + size - 1) / size;
        let page =
            json!({"number": number, "size": size, "totalElements": total, "totalPages": pages});
        list = list.field("page", Written::one(&page));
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
                list = list.link(&[relation], link);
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
