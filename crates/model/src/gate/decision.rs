//! What the gate said at one moment, frozen so that anyone can check it later.

use std::fmt;

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Assessment, Pair, Policy, State, Tally, Verdict};
use crate::Digest;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Decision {
    /// The SHA-256 of the record's canonical form.
    pub id: Digest,
    /// The same without the time: equal for two decisions between which nothing else moved.
    pub timeless_id: Digest,
    pub record: Record,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Record {
    pub action: Action,
    /// The versions that were asked about.
    pub versions: Vec<Named>,
    pub environment: String,
    pub ignored: Vec<Named>,
    pub policy: Policy,
    pub at: DateTime<Utc>,
    /// Who asked, as the broker knew them.
    pub publisher: String,
    /// The versions that they would meet.
    pub live: Vec<Named>,
    pub pairs: Vec<Pair>,
    /// What else stood against it.
    pub objections: Vec<String>,
    pub verdict: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Question,
    Deployment,
    Release,
}

/// An application, or one version of it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Named {
    pub application: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
}

impl fmt::Display for Named {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.application)?;
        self.version.iter().try_for_each(|number| write!(f, " {number}"))
    }
}

impl Record {
    pub fn seal(mut self) -> Decision {
        for list in [&mut self.versions, &mut self.ignored, &mut self.live] {
            list.sort();
            list.dedup();
        }
        self.objections.sort();
        self.pairs.sort_by_cached_key(|it| {
            (
                it.consumer.clone(),
                it.consumer_version.clone(),
                it.provider.clone(),
                it.provider_version.clone(),
                it.kind,
            )
        });
        let mut timeless = serde_json::to_value(&self).expect("a record has a JSON form");
        let id = Digest::of_json(&timeless);
        timeless.as_object_mut().map(|members| members.remove("at"));
        Decision { id, timeless_id: Digest::of_json(&timeless), record: self }
    }
}

impl Decision {
    /// Works out the ids and the verdict again, and says where the document disagrees.
    pub fn faults(&self) -> Vec<String> {
        let Record { pairs, policy, at, objections, verdict, .. } = &self.record;
        let (mut faults, mut tally) = (Vec::new(), Tally::default());
        let sealed = self.record.clone().seal();
        for (name, stated, actual) in
            [("id", self.id, sealed.id), ("timelessId", self.timeless_id, sealed.timeless_id)]
        {
            if stated != actual {
                faults.push(format!("{name} is {stated}, but the record's is {actual}"));
            }
        }
        for (index, Pair { evidence, ignored, .. }) in pairs.iter().enumerate() {
            let mut actual =
                Assessment::of(evidence.run.into_iter().chain(evidence.contradicts), policy, *at);
            if actual.run.is_none() && evidence.state == State::RevisionMismatch {
                actual.state = State::RevisionMismatch;
            }
            if actual != *evidence {
                faults.push(format!("pairs[{index}] does not follow from its runs"));
            }
            if !ignored {
                tally.count(actual.verdict);
            }
        }
        let actual = tally.verdict(objections);
        if actual != *verdict {
            faults.push(format!(
                "the verdict is {}, but the evidence says {}",
                verdict.word(),
                actual.word()
            ));
        }
        faults
    }
}
