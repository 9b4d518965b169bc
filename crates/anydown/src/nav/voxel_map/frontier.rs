//! The open and closed sets of an A* search, kept so that the search can be paused and resumed.
//!
//! The open set is a binary heap, ordered by the cost so far plus the heuristic.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;
use std::hash::Hash;

use rustc_hash::FxHashMap;

/// What a way costs. It is never negative.
pub(super) trait Cost: Copy + PartialOrd + std::ops::Add<Output = Self> {
    /// In the same order as the costs are; none for one that cannot be paid.
    fn rank(self) -> Option<u64>;
}

impl Cost for f32 {
    fn rank(self) -> Option<u64> {
        self.is_finite().then(|| self.abs().to_bits().into())
    }
}

impl Cost for u64 {
    fn rank(self) -> Option<u64> {
        Some(self)
    }
}

#[derive(Clone, Copy, Debug)]
struct Visit<K, V, C> {
    cost: C,
    from: Option<K>,
    via: V,
    is_closed: bool,
}

/// `K` names a state, and `V` says how one was come to. Ties go to the lesser state, and the map is
/// never walked through, so the result is always the same.
#[derive(Clone, Debug)]
pub(super) struct Frontier<K, V, C = f32> {
    /// By the rank of the estimate of the whole way.
    open: BinaryHeap<Reverse<(u64, K)>>,
    visits: FxHashMap<K, Visit<K, V, C>>,
}

impl<K, V, C> Default for Frontier<K, V, C> {
    fn default() -> Self {
        Self {
            open: BinaryHeap::new(),
            visits: FxHashMap::default(),
        }
    }
}

impl<K: Copy + Ord + Hash, V: Copy, C: Cost> Frontier<K, V, C> {
    /// Notes a way to `state`, if it is the best so far. `rest` guesses the cost from there on.
    #[inline]
    pub(super) fn offer(
        &mut self,
        state: K,
        (from, via): (Option<K>, V),
        cost: C,
        rest: impl FnOnce() -> C,
    ) {
        let visit = Visit {
            cost,
            from,
            via,
            is_closed: false,
        };
        match self.visits.entry(state) {
            _ if cost.rank().is_none() => return,
            Entry::Occupied(old) if old.get().is_closed || old.get().cost <= cost => return,
            Entry::Occupied(mut old) => _ = old.insert(visit),
            Entry::Vacant(new) => _ = new.insert(visit),
        }
        self.open
            .push(Reverse(((cost + rest()).rank().unwrap_or(u64::MAX), state)));
    }

    /// The most promising state that has not been given yet, and the cost of the way to it.
    #[inline]
    pub(super) fn take(&mut self) -> Option<(K, C)> {
        loop {
            let Reverse((_, state)) = self.open.pop()?;
            let visit = self.visits.get_mut(&state)?;
            if !std::mem::replace(&mut visit.is_closed, true) {
                return Some((state, visit.cost));
            }
        }
    }

    /// The states from the first to `last`, each with how it was come to.
    pub(super) fn path(&self, last: K) -> Vec<(K, V)> {
        let back = std::iter::successors(Some(last), |state| self.visits[state].from);
        let mut path = Vec::from_iter(back.map(|state| (state, self.visits[&state].via)));
        path.reverse();
        path
    }
}
