//! Seeded faults in HTTP traffic, the same for a client as for a mock.

use std::{
    collections::HashMap,
    str::FromStr,
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use contract_model::{Digest, text::did_you_mean};
use itertools::Itertools;
use serde_json::json;

use crate::http::{Exchange, Response};

/// The header that names the fault in a response.
const LABEL: &str = "x-contract-chaos";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mishap {
    Delay,
    Error,
    Drop,
    Corrupt,
}

#[derive(Clone)]
pub struct Chaos {
    pub mishaps: Vec<Mishap>,
    /// The share of requests that meet one.
    pub rate: f64,
    pub seed: u64,
    pub delay: Duration,
    pub ledger: Arc<Mutex<Ledger>>,
}

#[derive(Default)]
pub struct Ledger {
    turns: HashMap<String, u64>,
    pub injected: usize,
}

impl Mishap {
    pub const ALL: [Self; 4] = [Self::Delay, Self::Error, Self::Drop, Self::Corrupt];

    pub fn name(self) -> &'static str {
        ["delay", "error", "drop", "corrupt"][self as usize]
    }
}

impl FromStr for Mishap {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let names = Self::ALL.map(Self::name);
        let found = Self::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name.trim()));
        found
            .ok_or_else(|| format!("choose from {}{}", names.join(", "), did_you_mean(name, names)))
    }
}

impl Chaos {
    /// What befalls the next request of a series. Other series do not affect it.
    pub(crate) fn draw(&self, series: &str) -> Option<Mishap> {
        let mut ledger = self.ledger.lock().expect("drawing does not panic");
        let turn = ledger.turns.entry(series.to_owned()).or_default();
        *turn += 1;
        let digits = format!("{:.16}", Digest::of_json(&(self.seed, series, *turn)));
        let dice = u64::from_str_radix(&digits, 16).expect("hex digits");
        let is_hit = ((dice >> 32) as f64) < self.rate * 2_f64.powi(32);
        let choice = (dice as u32 as usize).checked_rem(self.mishaps.len()).filter(|_| is_hit)?;
        ledger.injected += 1;
        Some(self.mishaps[choice])
    }

    /// The response as the mishap leaves it, for one who waits no longer than `patience`. With an
    /// error or a drop, `answer` is not asked.
    pub(crate) fn inflict(
        &self,
        mishap: Mishap,
        patience: Duration,
        answer: impl FnOnce() -> Result<Response, String>,
    ) -> Result<Response, String> {
        let mut response = match mishap {
            Mishap::Drop => return Err("chaos (drop): the connection was dropped".to_owned()),
            Mishap::Error => Response::json(503, &json!({"error": "injected by --chaos"})),
            Mishap::Delay => {
                thread::sleep(self.delay.min(patience));
                if self.delay >= patience {
                    return Err("chaos (delay): there was no answer in time".to_owned());
                }
                answer().map(|it| Response { time: it.time + self.delay, ..it })?
            }
            Mishap::Corrupt => {
                let mut response = answer()?;
                let body = &mut response.content.body;
                // Half of a number would still be JSON.
                *body = [&body[..body.len() / 2], b"\0chaos"].concat().into();
                response
            }
        };
        response.content.headers.insert(LABEL.to_owned(), vec![mishap.name().to_owned()]);
        Ok(response)
    }
}

/// Names the faults in the exchanges of a case that passed all the same.
pub fn unnoticed(exchanges: &[Exchange]) -> Option<String> {
    let labels = exchanges.iter().filter_map(|it| it.response.as_ref().ok()?.content.header(LABEL));
    let labels = labels.unique().join(", ");
    (!labels.is_empty()).then(|| format!("chaos went unnoticed: {labels}"))
}
