//! A body's matching rules, looked up once for all the items of an array.
//!
//! pact_matching searches and copies its rules several times for each value in a body, which
//! takes longer than the matching does.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    sync::Mutex,
};

use pact_matching::{CommonMismatch, CoreMatchingContext, DiffConfig, MatchingContext};
use pact_models::{
    matchingrules::{MatchingRule, MatchingRuleCategory, RuleList},
    path_exp::{DocPath, PathToken},
};

#[derive(Debug)]
pub struct BodyRules {
    all: CoreMatchingContext,
    /// Some rule is for one item alone.
    tells_items_apart: bool,
    /// Some rule is about the keys of an object.
    rules_on_keys: bool,
    /// By path; `None` where there is no rule.
    found: Mutex<HashMap<String, Option<RuleList>>>,
}

impl BodyRules {
    pub fn new(rules: &MatchingRuleCategory) -> Self {
        let is_index = |token: &PathToken| token.to_string().parse::<usize>().is_ok();
        let is_on_keys = |rule: &MatchingRule| {
            matches!(
                rule,
                MatchingRule::Values | MatchingRule::EachKey(_) | MatchingRule::EachValue(_)
            )
        };
        Self {
            all: CoreMatchingContext::new(DiffConfig::AllowUnexpectedKeys, rules),
            tells_items_apart: rules.rules.keys().flat_map(DocPath::tokens).any(is_index),
            rules_on_keys: rules.rules.values().flat_map(|list| &list.rules).any(is_on_keys),
            found: Mutex::default(),
        }
    }

    fn with_rules_at<T>(&self, path: &DocPath, read: impl FnOnce(&Option<RuleList>) -> T) -> T {
        let mut key = String::with_capacity(64);
        for token in path.tokens() {
            match token {
                PathToken::Root => key.push('$'),
                PathToken::Index(_) if !self.tells_items_apart => key.push('i'),
                PathToken::Field(name)
                    if !self.tells_items_apart && name.parse::<usize>().is_ok() =>
                {
                    key.push('i')
                }
                PathToken::Field(name) if !name.contains('"') => key.extend(["\"", name, "\""]),
                other => key += &format!("({other:?})"),
            }
        }
        let search =
            || self.all.matcher_is_defined(path).then(|| self.all.select_best_matcher(path));
        read(self.found.lock().expect("one thread matches").entry(key).or_insert_with(search))
    }
}

impl MatchingContext for BodyRules {
    fn matcher_is_defined(&self, path: &DocPath) -> bool {
        self.with_rules_at(path, Option::is_some)
    }

    fn select_best_matcher(&self, path: &DocPath) -> RuleList {
        self.with_rules_at(path, Clone::clone).unwrap_or_default()
    }

    fn type_matcher_defined(&self, path: &DocPath) -> bool {
        self.all.type_matcher_defined(path)
    }

    fn values_matcher_defined(&self, path: &DocPath) -> bool {
        self.rules_on_keys && self.all.values_matcher_defined(path)
    }

    fn direct_matcher_defined(&self, path: &DocPath, matchers: &HashSet<&str>) -> bool {
        self.all.direct_matcher_defined(path, matchers)
    }

    fn match_keys(
        &self,
        path: &DocPath,
        expected: &BTreeSet<String>,
        actual: &BTreeSet<String>,
    ) -> Result<(), Vec<CommonMismatch>> {
        if !self.rules_on_keys && expected.is_subset(actual) {
            return Ok(());
        }
        self.all.match_keys(path, expected, actual)
    }

    fn matchers(&self) -> &MatchingRuleCategory {
        self.all.matchers()
    }

    fn config(&self) -> DiffConfig {
        self.all.config()
    }

    fn clone_with(
        &self,
        matchers: &MatchingRuleCategory,
    ) -> Box<dyn MatchingContext + Send + Sync> {
        Box::new(Self::new(matchers))
    }
}
