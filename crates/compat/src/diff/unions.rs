//! Alternatives: each of the writer's must fit, and one of the reader's must take it.

use itertools::Itertools;
use serde_json::{Value, json};

use super::{
    assumption::Declared,
    compare::Comparison,
    gap::{Gap, Gaps},
    glance::Glance,
};
use crate::shape::{Kind, Shape, Union, only};

/// Several unions on one value multiply. Past this many cases, the later ones stay unsplit.
const MAX_CASES: usize = 64;

impl<'a> Comparison<'a> {
    pub fn by_cases(&mut self, writer: &Shape<'a>, reader: &'a Value) -> Gaps<'a> {
        // A reader that only points elsewhere may point at the writer's own union.
        if let Some(target) = self.catalog.target(reader)
            && reader.as_object().is_some_and(|keywords| keywords.len() == 1)
        {
            return self.compare(writer, target);
        }
        let mut cases = vec![writer.clone()];
        let mut gaps = Vec::new();
        let mut count = 1;
        while let Some(case) = cases.pop() {
            self.steps += 1;
            match case.unions.first().map(|union| union.branches.len()) {
                _ if case.kinds().is_empty() || self.contradicts_itself(&case) => {}
                _ if gaps.len() >= self.max_gaps => break,
                _ if self.is_spent() => gaps.push(Gap::at_limit(&case)),
                Some(branches) if count < MAX_CASES || case.unions.len() == 1 => {
                    count += branches;
                    cases.extend((0..branches).rev().map(|branch| case.choose(branch)));
                }
                _ => {
                    gaps.extend(self.by_keywords(&case, reader));
                    cases.extend(case.subtypes().into_iter().map(|it| case.clone().and(it)));
                }
            }
        }
        gaps
    }

    pub fn union(&mut self, writer: &Shape<'a>, reader: &'a Value, union: Union<'a>) -> Gaps<'a> {
        let keyword = if union.is_exclusive { "oneOf" } else { "anyOf" };
        let catalogs = [writer.catalog, self.catalog];
        if writer.parts.iter().any(|part| self.same.holds_for(catalogs, (part, reader), keyword)) {
            return Vec::new();
        }
        let kinds = writer.kinds();
        if kinds.len() > 1 && !writer.is_full() {
            let cases = kinds.into_iter().map(|kind| writer.clone().and(kind.schema()));
            return cases.flat_map(|case| self.union(&case, reader, union)).collect();
        }
        let near = self.near(writer, union.branches);
        if let [only] = near[..] {
            return self.compare(writer, only);
        }
        let mut nearest: Option<Gaps> = None;
        for (index, branch) in near.iter().enumerate() {
            let gaps = self.trial(writer, branch);
            if gaps.is_empty() {
                let mut others = near[..index].iter().chain(&near[index + 1..]);
                if !union.is_exclusive || others.all(|other| self.avoids(writer, other)) {
                    return gaps;
                }
            } else if nearest.as_ref().is_none_or(|nearest| gaps.len() < nearest.len()) {
                nearest = Some(gaps);
            }
        }
        match (self.whole(writer, keyword, only(reader, &[keyword])), nearest) {
            (None, _) => Vec::new(),
            (Some(whole), gaps) => gaps.into_iter().flatten().chain([whole]).collect(),
        }
    }

    /// Each side of the reader's `if` must take the writer's values that go to it.
    pub fn condition(&mut self, writer: &Shape<'a>, reader: &'a Value) -> Gaps<'a> {
        let Some(condition) = reader.get("if") else { return Vec::new() };
        let catalogs = [writer.catalog, self.catalog];
        let twin =
            writer.parts.iter().find(|part| self.same.holds_for(catalogs, (part, reader), "if"));
        let mut gaps = Vec::new();
        for (side, known) in [("then", &["if", "then"][..]), ("else", &["else"])] {
            let Some(demand) = reader.get(side) else { continue };
            let is_never_taken = match side {
                "then" => self.near(writer, std::slice::from_ref(condition)).is_empty(),
                _ => self.trial(writer, condition).is_empty(),
            };
            if !is_never_taken {
                let known =
                    twin.into_iter().flat_map(|twin| known.iter().filter_map(|key| twin.get(key)));
                gaps.extend(self.trial(&known.fold(writer.clone(), Shape::and), demand));
            }
        }
        if gaps.is_empty() {
            return gaps;
        }
        let whole = self.whole(writer, "if", only(reader, &["if", "then", "else"]));
        whole.map(|whole| gaps.into_iter().chain([whole]).collect()).unwrap_or_default()
    }

    /// Whether the writer excludes one of the very schemas that it meets.
    fn contradicts_itself(&mut self, writer: &Shape<'a>) -> bool {
        let mut pairs =
            writer.keyword("not").flat_map(|not| writer.parts.iter().map(move |part| (*part, not)));
        pairs.any(|pair| self.same.holds([writer.catalog; 2], pair))
    }

    /// The branches that types and tags do not rule out.
    fn near(&mut self, writer: &Shape<'a>, branches: &'a [Value]) -> Vec<&'a Value> {
        self.steps += branches.len() / 64;
        let glance = |branch| Glance::new(&Shape::new(self.catalog, [branch]));
        let glances = self
            .glances
            .entry(branches.as_ptr())
            .or_insert_with(|| branches.iter().map(glance).collect());
        let writer = Glance::new(writer);
        let paired = branches.iter().zip(glances.iter());
        paired
            .filter(|(_, glance)| !writer.is_apart_from(glance))
            .map(|(branch, _)| branch)
            .collect()
    }

    /// Whether no value of the writer's fits the branch.
    fn avoids(&mut self, writer: &Shape<'a>, branch: &'a Value) -> bool {
        let catalogs = [writer.catalog, self.catalog];
        writer.excluded().any(|excluded| self.same.holds(catalogs, (excluded, branch)))
            || self.avoids_each_case(writer, Shape::new(self.catalog, [branch]))
            || self.whole(writer, "oneOf", json!({"not": branch})).is_none()
    }

    fn avoids_each_case(&mut self, writer: &Shape<'a>, branch: Shape<'a>) -> bool {
        let (glance, declared) = (Glance::new(writer), Declared::of_shape(writer));
        let (is_object, strict) = (writer.kinds() == [Kind::Object], self.strict);
        let is_never_sent =
            |name| writer.member(name).kinds().is_empty() || (!strict && !declared.may_send(name));
        let (mut cases, mut splits) = (vec![branch], 0..MAX_CASES);
        while let Some(case) = cases.pop() {
            self.steps += 4;
            if self.is_spent() {
                return false;
            }
            if glance.is_apart_from(&Glance::new(&case))
                || (is_object && case.required().into_iter().any(is_never_sent))
            {
                continue;
            }
            if let Some(union) = case.unions.first().filter(|_| splits.next().is_some()) {
                cases.extend((0..union.branches.len()).map(|index| case.choose(index)));
                continue;
            }
            // The writer's own `oneOf` may keep it out of a schema that covers this case.
            let case = writer
                .kinds()
                .into_iter()
                .exactly_one()
                .into_iter()
                .fold(case, |case, kind| case.and(kind.schema()));
            if !writer
                .excluded()
                .any(|excluded| self.holds_conversely(&case, (excluded, writer.catalog)))
            {
                return false;
            }
        }
        true
    }
}
