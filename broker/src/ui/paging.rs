use contract_store::Window;

use super::Ui;

/// Links to the pages on either side.
pub struct Pager {
    pub previous: Option<String>,
    pub next: Option<String>,
}

/// One page of a list. Nothing is counted, as that would take longer the longer the list is.
pub struct Paging<'a> {
    ui: &'a Ui,
    key: &'static str,
    number: u32,
    size: usize,
}

impl Ui {
    pub fn paging(&self, size: usize) -> Paging<'_> {
        self.paging_by("page", size)
    }

    pub fn paging_by(&self, key: &'static str, size: usize) -> Paging<'_> {
        let number = self.text(key).parse::<u16>().unwrap_or(1).max(1).into();
        Paging { ui: self, key, number, size }
    }
}

impl Paging<'_> {
    pub fn window(&self) -> Window {
        let limit = self.size as i64;
        Window { offset: i64::from(self.number - 1) * limit, limit }
    }

    /// With one row more, which tells [`Self::trim`] that there is a next page.
    pub fn lookahead(&self) -> Window {
        Window { limit: self.size as i64 + 1, ..self.window() }
    }

    pub fn trim<T>(&self, rows: &mut Vec<T>) -> Pager {
        let has_more = rows.len() > self.size;
        rows.truncate(self.size);
        self.pager(has_more)
    }

    /// This page of a whole list.
    pub fn cut<T>(&self, all: impl IntoIterator<Item = T>) -> (Vec<T>, Pager) {
        let rows = all.into_iter().skip(self.window().offset as usize);
        let mut rows = rows.take(self.size + 1).collect();
        let pager = self.trim(&mut rows);
        (rows, pager)
    }

    pub fn pager(&self, has_more: bool) -> Pager {
        let link = |number: u32| self.ui.changed(&[self.key], (self.key, &number.to_string()));
        Pager {
            previous: (self.number > 1).then(|| link(self.number - 1)),
            next: has_more.then(|| link(self.number + 1)),
        }
    }
}
