//! Makes a failing sequence shorter and plainer, for as long as it still fails.

use serde_json::Value;

use super::{api::Api, call::Call};

const MAX_REPLAYS: usize = 400;

/// `replay` gives the calls up to the same failure, if that comes again.
pub fn shrink(
    api: &Api,
    mut calls: Vec<Call>,
    mut replay: impl FnMut(&[Call]) -> Option<Vec<Call>>,
) {
    let mut tried = Vec::new();
    'smaller: loop {
        for candidate in shorter(&calls).into_iter().chain(plainer(api, &calls)) {
            if tried.len() == MAX_REPLAYS {
                return;
            } else if candidate != calls && !tried.contains(&candidate) {
                let failing = replay(&candidate);
                tried.push(candidate);
                if let Some(failing) = failing {
                    calls = failing;
                    continue 'smaller;
                }
            }
        }
        return;
    }
}

/// Without runs of calls, the longest first, and then without pairs, which may undo one another.
fn shorter(calls: &[Call]) -> Vec<Vec<Call>> {
    let last = calls.len().saturating_sub(1);
    let sizes = std::iter::successors(Some(last), |size| (*size > 1).then_some(size / 2));
    let starts = |size: usize| (0..last).step_by(size.max(1)).map(move |start| (start, size));
    let runs =
        sizes.flat_map(starts).map(|(start, size)| Vec::from_iter(start..last.min(start + size)));
    let pairs =
        (0..last).flat_map(|first| (first + 1..last).map(move |second| vec![first, second]));
    let without = |removed: Vec<usize>| {
        let mut kept = Vec::<Call>::new();
        for (at, call) in calls.iter().enumerate() {
            let has_target = call.target.is_none_or(|it| kept.iter().any(|call| call.number == it));
            kept.extend((has_target && !removed.contains(&at)).then(|| call.clone()));
        }
        (kept.last() == calls.last()).then_some(kept)
    };
    runs.chain(pairs.take(MAX_REPLAYS / 8)).filter_map(without).collect()
}

/// With the plainest values in one call, or in one member of its body.
fn plainer(api: &Api, calls: &[Call]) -> Vec<Vec<Call>> {
    let mut candidates = Vec::new();
    for (at, call) in calls.iter().enumerate() {
        let Call { values, body, .. } = Call::plain(api, call.operation, call.target);
        let mut bodies = vec![body.clone()];
        let members = call.body.as_ref().and_then(Value::as_object);
        for name in members.into_iter().flat_map(|members| members.keys()) {
            let mut members = members.cloned().unwrap_or_default();
            match body.as_ref().and_then(|body| body.get(name)) {
                Some(plain) => members.insert(name.clone(), plain.clone()),
                None => members.remove(name),
            };
            bodies.push(Some(members.into()));
        }
        let generator = api.operations[call.operation].body.as_ref().map(|(_, it)| it);
        bodies.retain(|body| body.as_ref().zip(generator).is_some_and(|(it, of)| of.accepts(it)));
        let changed = bodies.into_iter().map(|body| Call { body, ..call.clone() });
        for plain in changed.chain([Call { values, ..call.clone() }]) {
            candidates.push([&calls[..at], &[plain], &calls[at + 1..]].concat());
        }
    }
    candidates
}
