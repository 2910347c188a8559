//! Deprecations on one axis of time, and recent traffic as bars. Positions are percentages.

use chrono::NaiveDate;
use itertools::Itertools;

use crate::app::overview::registry::Demand;

pub struct Axis {
    pub first: NaiveDate,
    pub last: NaiveDate,
    pub today: NaiveDate,
}

pub struct Span {
    pub start: i64,
    pub length: i64,
    pub today: i64,
    pub is_overdue: bool,
}

impl Axis {
    pub fn over(all: &[Demand], today: NaiveDate) -> Self {
        let lives = all.iter().map(|it| &it.retirement.lifecycle);
        let days = lives.flat_map(|it| [it.deprecated_at, it.sunset]).flatten().chain([today]);
        let (first, last) = days.minmax().into_option().unwrap_or((today, today));
        Self { first, last, today }
    }

    pub fn span(&self, demand: &Demand) -> Span {
        let position = |day: NaiveDate| {
            1 + (day - self.first).num_days() * 98 / (self.last - self.first).num_days().max(1)
        };
        let life = &demand.retirement.lifecycle;
        let [start, end] = [life.deprecated_at, life.sunset].map(|day| day.unwrap_or(self.today));
        Span {
            start: position(start),
            length: (position(end) - position(start)).max(1),
            today: position(self.today),
            is_overdue: end < self.today,
        }
    }
}

pub struct Bar {
    pub day: NaiveDate,
    pub count: u64,
    pub height: u64,
}

impl Demand {
    pub fn total(&self) -> u64 {
        self.traffic.iter().map(|(_, count)| count).sum()
    }

    pub fn bars(&self) -> Vec<Bar> {
        let most = self.traffic.iter().map(|(_, count)| *count).max().unwrap_or(0).max(1);
        // A day with any traffic at all must be told from one with none.
        let height = |count: u64| if count == 0 { 4 } else { 15 + count * 85 / most };
        self.traffic.iter().map(|&(day, count)| Bar { day, count, height: height(count) }).collect()
    }
}
