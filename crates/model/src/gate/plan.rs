//! An order in which several versions can go out, one safe step at a time.

use std::collections::BTreeSet;

use itertools::Itertools;

/// A version's part in a plan. Moves are numbered from 0, one for each application that changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// This move brings it.
    Arriving(usize),
    /// It is there until this move. A provider's absence counts as such a version.
    Leaving(usize),
    /// It is there throughout.
    Staying,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Order {
    /// Each step's moves must be made together.
    pub steps: Vec<Vec<usize>>,
    /// The moves that no order makes safe, and those that wait for them.
    pub blocked: Vec<usize>,
}

/// Takes the pairs of versions that must never be there at once.
pub fn order(moves: usize, clashes: impl IntoIterator<Item = [Role; 2]>) -> Order {
    let (mut waits_for, mut impossible) = (vec![Vec::new(); moves], BTreeSet::new());
    for [one, other] in clashes.into_iter().flat_map(|[a, b]| [[a, b], [b, a]]) {
        match (one, other) {
            (Role::Arriving(this), Role::Leaving(that)) => waits_for[this].push(that),
            (Role::Arriving(this), _) => drop(impossible.insert(this)),
            _ => {}
        }
    }
    let needs = (0..moves).map(|start| reachable(start, &waits_for)).collect_vec();
    let (blocked, mut free): (Vec<_>, Vec<_>) =
        (0..moves).partition(|it| !needs[*it].is_disjoint(&impossible));
    // A move needs more than any that it waits for, unless they wait for each other.
    free.sort_by_key(|it| (needs[*it].len(), &needs[*it]));
    let steps = free.chunk_by(|a, b| needs[*a] == needs[*b]).map(<[usize]>::to_vec).collect();
    Order { steps, blocked }
}

fn reachable(start: usize, edges: &[Vec<usize>]) -> BTreeSet<usize> {
    let (mut found, mut unvisited) = (BTreeSet::from([start]), vec![start]);
    while let Some(node) = unvisited.pop() {
        unvisited.extend(edges[node].iter().filter(|next| found.insert(**next)));
    }
    found
}

#[cfg(test)]
mod tests {
    use super::{Role::*, *};

    #[test]
    fn moves_that_wait_for_each_other_go_together_after_what_they_need() {
        let clashes =
            [[Arriving(0), Leaving(1)], [Leaving(0), Arriving(1)], [Arriving(1), Leaving(2)]];
        assert_eq!(order(3, clashes), Order { steps: vec![vec![2], vec![0, 1]], blocked: vec![] });
    }

    #[test]
    fn what_waits_for_a_blocked_move_is_blocked() {
        let clashes = [[Staying, Arriving(0)], [Arriving(1), Leaving(0)], [Leaving(2), Staying]];
        assert_eq!(order(3, clashes), Order { steps: vec![vec![2]], blocked: vec![0, 1] });
    }
}
