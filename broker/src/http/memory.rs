//! Answers that were given since the last write. Pipelines that wait for a result ask the same
//! question again and again, and every provider build fetches the same few pacts.

use std::{collections::HashMap, sync::Mutex};

use actix_web::web::Bytes;
use chrono::Utc;

use super::Context;
use crate::error::Result;

const MOST_BYTES: usize = 8 << 20;
const LARGEST_ANSWER: usize = 256 << 10;
/// Divides a day, so that nothing is remembered across a sunset.
const PERIOD_SECONDS: i64 = 10;

#[derive(Default)]
pub struct Memory(Mutex<Answers>);

#[derive(Default)]
struct Answers {
    /// The database's revision, and the period.
    moment: (i64, i64),
    by_url: HashMap<String, Bytes>,
    bytes: usize,
}

pub enum Lasts {
    UntilWrite,
    /// Time alone can change it.
    NotAtAll,
}

impl Context {
    /// The answer to this URL, which must be the same for every caller. The database is asked for
    /// its revision each time, so a write on any replica is seen at once.
    pub async fn remembered(
        &self,
        work: impl AsyncFnOnce() -> Result<(Vec<u8>, Lasts)>,
    ) -> Result<Bytes> {
        let moment = (self.store.revision().await?, Utc::now().timestamp() / PERIOD_SECONDS);
        let url = [&self.here().href, "?", self.query_string()].concat();
        let answers = || self.shared().memory.0.lock().expect("nothing panics under this lock");
        if let Some(known) = answers().at(moment).and_then(|it| it.by_url.get(&url).cloned()) {
            return Ok(known);
        }
        // If a write comes between, this is kept under a revision that nobody will see again.
        let (mut answer, lasts) = work().await?;
        answer.shrink_to_fit();
        let (size, answer) = (url.len() + answer.len(), Bytes::from(answer));
        if matches!(lasts, Lasts::UntilWrite)
            && size <= LARGEST_ANSWER
            && let Some(kept) = answers().at(moment).filter(|it| it.bytes + size <= MOST_BYTES)
        {
            kept.bytes += size;
            kept.by_url.insert(url, answer.clone());
        }
        Ok(answer)
    }
}

impl Answers {
    /// `None` for a request that a later one has overtaken.
    fn at(&mut self, moment: (i64, i64)) -> Option<&mut Self> {
        if moment.0 > self.moment.0 || moment.1 > self.moment.1 {
            *self = Self { moment, ..Self::default() };
        }
        (moment == self.moment).then_some(self)
    }
}
