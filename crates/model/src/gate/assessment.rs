//! What one pair's runs come to.

use chrono::{DateTime, TimeDelta, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Method, OnConflict, Outcome, Policy, Run, Verdict};

/// How far replicas' clocks may disagree.
const CLOCK_SKEW: TimeDelta = TimeDelta::minutes(5);

/// The state of the evidence, apart from what it says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Available,
    Missing,
    /// Unreadable, or dated in the future.
    Unavailable,
    /// Older than the policy allows.
    Stale,
    /// Less was checked than is required.
    OutsideScope,
    /// Only other content, or another provider version, was verified.
    RevisionMismatch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Assessment {
    pub verdict: Verdict,
    pub state: State,
    /// The run that counts.
    pub run: Option<Run>,
    /// The latest run that it contradicts: a failure beside a pass, or a pass beside a failure.
    pub contradicts: Option<Run>,
}

impl Assessment {
    /// Of runs in any order. The latest live one counts, and without one the latest static one.
    pub fn of(
        runs: impl Iterator<Item = Run> + Clone,
        policy: &Policy,
        now: DateTime<Utc>,
    ) -> Self {
        let Some(run) = runs.clone().max_by_key(Run::rank) else {
            return Self {
                verdict: Verdict::Unknown,
                state: State::Missing,
                run: None,
                contradicts: None,
            };
        };
        let is_opposite = |other: &Run| {
            matches!(
                (run.outcome, other.outcome),
                (Outcome::Passed, Outcome::Failed) | (Outcome::Failed, Outcome::Passed)
            )
        };
        let contradicts = runs.filter(is_opposite).max_by_key(Run::rank);
        let is_blocked = contradicts.is_some() && policy.on_conflict == OnConflict::Block;
        let state = State::of(&run, policy, now);
        let verdict = match (run.outcome, state) {
            (Outcome::Failed, _) => Verdict::No,
            _ if is_blocked => Verdict::No,
            (Outcome::Passed, State::Available) => Verdict::Yes,
            _ => Verdict::Unknown,
        };
        Self { verdict, state, run: Some(run), contradicts }
    }
}

impl State {
    fn of(run: &Run, policy: &Policy, now: DateTime<Utc>) -> Self {
        let age = now - run.at;
        if run.outcome == Outcome::Unreadable || age < -CLOCK_SKEW {
            Self::Unavailable
        } else if run.outcome == Outcome::Partial
            || (run.method == Method::Static && !policy.accept_static_evidence)
        {
            Self::OutsideScope
        } else if policy.max_evidence_age.is_some_and(|most| age > most.duration()) {
            Self::Stale
        } else {
            Self::Available
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Available => "available",
            Self::Missing => "missing",
            Self::Unavailable => "unavailable",
            Self::Stale => "stale",
            Self::OutsideScope => "outside_scope",
            Self::RevisionMismatch => "revision_mismatch",
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{
        Method::{Live, Static},
        Outcome::{Failed, Partial, Passed, Unreadable},
        *,
    };

    const NOW: DateTime<Utc> = DateTime::UNIX_EPOCH;

    /// Takes (outcome, method, age in days), oldest id first.
    fn assess(runs: &[(Outcome, Method, i64)], policy: &str) -> Assessment {
        let runs = (1..).zip(runs).map(|(id, &(outcome, method, days))| Run {
            id,
            outcome,
            method,
            at: NOW - TimeDelta::days(days),
        });
        Assessment::of(runs, &Policy::parse(&format!("version: 1\n{policy}")).unwrap(), NOW)
    }

    #[test]
    fn each_state_is_told_apart_from_the_outcome() {
        let cases: [(&[_], _, _, _); 11] = [
            (&[], "", Verdict::Unknown, State::Missing),
            (&[(Failed, Live, 2), (Passed, Live, 1)], "", Verdict::Yes, State::Available),
            (
                &[(Failed, Live, 2), (Passed, Live, 1)],
                "on_conflict: block",
                Verdict::No,
                State::Available,
            ),
            (&[(Failed, Live, 2), (Passed, Static, 1)], "", Verdict::No, State::Available),
            (&[(Passed, Static, 1)], "", Verdict::Yes, State::Available),
            (
                &[(Passed, Static, 1)],
                "accept_static_evidence: false",
                Verdict::Unknown,
                State::OutsideScope,
            ),
            (&[(Passed, Live, 2), (Partial, Live, 1)], "", Verdict::Unknown, State::OutsideScope),
            (&[(Passed, Live, 8)], "max_evidence_age: 7d", Verdict::Unknown, State::Stale),
            (&[(Failed, Live, 8)], "max_evidence_age: 7d", Verdict::No, State::Stale),
            (&[(Passed, Live, -1)], "", Verdict::Unknown, State::Unavailable),
            (&[(Unreadable, Live, 1)], "", Verdict::Unknown, State::Unavailable),
        ];
        for (runs, policy, verdict, state) in cases {
            let found = assess(runs, policy);
            assert_eq!((found.verdict, found.state), (verdict, state), "{runs:?} {policy}");
        }
    }

    fn runs() -> impl Strategy<Value = Vec<(Outcome, Method, i64)>> {
        let outcome = prop::sample::select(&[Passed, Failed, Partial, Unreadable][..]);
        prop::collection::vec((outcome, any::<bool>().prop_map(Method::from), -1..10_i64), 0..6)
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn a_policy_never_turns_anything_into_a_yes(runs in runs()) {
            for policy in ["on_conflict: block", "max_evidence_age: 5d", "accept_static_evidence: false"] {
                let is_yes = assess(&runs, policy).verdict == Verdict::Yes;
                prop_assert!(!is_yes || assess(&runs, "").verdict == Verdict::Yes);
            }
        }

        /// A decision keeps only these two runs.
        #[test]
        fn the_run_that_counts_and_the_one_it_contradicts_say_it_all(runs in runs()) {
            let all = assess(&runs, "");
            let kept = all.run.into_iter().chain(all.contradicts);
            prop_assert_eq!(Assessment::of(kept, &Policy::default(), NOW), all);
        }
    }
}
