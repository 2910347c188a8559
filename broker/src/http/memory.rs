//! Answers that were given since the last write. Pipelines that wait for a result ask the same
//! question again and again, and a provider's parallel builds select and fetch the same pacts.

use std::sync::{Mutex, MutexGuard};

use actix_web::web::Bytes;
use chrono::Utc;
use contract_store::Db;
use indexmap::IndexMap;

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
    moment: Moment,
    by_request: IndexMap<Vec<u8>, Bytes>,
    bytes: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Moment {
    /// One that the database had before any of the answers was worked out. If it still has it,
    /// nothing has changed since.
    revision: Option<i64>,
    period: i64,
}

pub enum Lasts {
    UntilWrite,
    /// Time alone can change it.
    NotAtAll,
}

impl Context {
    /// The answer to this URL and body, which must be the same for every caller. The database is
    /// asked for its revision before one is given again, so a write on any replica is seen at once.
    pub async fn remembered(
        &self,
        body: &[u8],
        work: impl AsyncFnOnce() -> Result<(Vec<u8>, Lasts)>,
    ) -> Result<Bytes> {
        let (memory, here) = (&self.shared().memory, self.here().href);
        let request = [here.as_bytes(), b"?", self.query_string().as_bytes(), b" ", body].concat();
        let (mut moment, known) = memory.recall(&request);
        if let Some(known) = known {
            let revision = Some(self.store.look_up(Db::revision).await?);
            if revision == moment.revision {
                return Ok(known);
            }
            moment.revision = revision;
            memory.answers().move_to(moment);
        }
        let (answer, lasts) = work().await?;
        if matches!(lasts, Lasts::UntilWrite) {
            memory.keep(moment, request, &answer);
        }
        Ok(answer.into())
    }
}

impl Memory {
    fn answers(&self) -> MutexGuard<'_, Answers> {
        self.0.lock().expect("nothing panics under this lock")
    }

    fn recall(&self, request: &[u8]) -> (Moment, Option<Bytes>) {
        let mut answers = self.answers();
        let moment = Moment { period: Utc::now().timestamp() / PERIOD_SECONDS, ..answers.moment };
        answers.move_to(moment);
        (moment, answers.by_request.get(request).cloned())
    }

    fn keep(&self, moment: Moment, request: Vec<u8>, answer: &[u8]) {
        let (mut answers, size) = (self.answers(), request.len() + answer.len());
        if answers.moment == moment
            && size <= LARGEST_ANSWER
            && !answers.by_request.contains_key(&request)
        {
            answers.make_room(size);
            answers.by_request.insert(request, Bytes::copy_from_slice(answer));
        }
    }
}

impl Answers {
    fn move_to(&mut self, moment: Moment) {
        if moment != self.moment {
            *self = Self { moment, ..Self::default() };
        }
    }

    /// At random: forgetting the oldest would serve nobody who asks in a circle.
    fn make_room(&mut self, size: usize) {
        self.bytes += size;
        while self.bytes > MOST_BYTES {
            let index = rand::random_range(..self.by_request.len());
            let (request, answer) =
                self.by_request.swap_remove_index(index).expect("it is in range");
            self.bytes -= request.len() + answer.len();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_memory_takes_new_answers_and_does_not_grow() {
        let (memory, answer) = (Memory::default(), vec![0; 100_000]);
        for request in (0..=u8::MAX).flat_map(|byte| [vec![byte], vec![byte]]) {
            memory.keep(Moment::default(), request.clone(), &answer);
            assert!(memory.answers().by_request.contains_key(&request));
        }
        assert_eq!(memory.answers().by_request.len(), MOST_BYTES / 100_001);
    }
}
