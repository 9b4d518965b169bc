//! The broad phase, which finds the colliders that a query may touch.
//!
//! Static and moving colliders are kept apart, so that a search for moving ones costs nothing in a
//! level that has none. Each kind has a tree, and a list of those that have no finite box.

use arrayvec::ArrayVec;

use super::tree::{LeafId, Tree};
use crate::space::Aabb;

/// The number of colliders that an ordered query sorts at once. With more, it takes several passes.
const SORT_CAPACITY: usize = 256;

/// Names a collider. Keys sort by solid, and then by piece.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ColliderKey(u64);

impl ColliderKey {
    const MIN: Self = Self(0);
    const MAX: Self = Self(u64::MAX);

    pub(super) fn new(solid: usize, piece: usize) -> Self {
        Self((solid as u64) << u32::BITS | piece as u64)
    }

    /// The index of the solid in its world.
    pub(super) fn solid(self) -> usize {
        (self.0 >> u32::BITS) as usize
    }

    /// The index of the collider in its solid.
    pub(super) fn piece(self) -> usize {
        self.0 as u32 as usize
    }
}

/// A collider, as the broad phase sees it.
pub(super) struct Entry {
    pub(super) key: ColliderKey,
    /// A world box that holds the collider at every time.
    pub(super) bounds: Aabb,
    pub(super) is_moving: bool,
}

/// Where the broad phase keeps a collider.
#[derive(Clone, Copy, Debug)]
pub(super) struct Proxy {
    key: ColliderKey,
    is_moving: bool,
    /// The collider's leaf, or `None` if it has no finite box.
    leaf: Option<LeafId>,
}

/// The static colliders, or the moving ones.
#[derive(Clone, Debug, Default)]
struct Partition {
    tree: Tree<ColliderKey>,
    /// The colliders that every query must try, in order.
    unbounded: Vec<ColliderKey>,
}

impl Partition {
    #[inline]
    fn visit_overlapping(&self, region: &Aabb, mut visit: impl FnMut(ColliderKey)) {
        for &key in &self.unbounded {
            visit(key);
        }
        self.tree.visit_overlapping(region, visit);
    }

    fn add_unbounded(&mut self, key: ColliderKey) {
        let position = self.unbounded.partition_point(|&other| other < key);
        self.unbounded.insert(position, key);
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct BroadPhase {
    fixed: Partition,
    moving: Partition,
}

impl BroadPhase {
    /// Builds the trees from the top down, and returns the proxy of each entry.
    pub(super) fn new(entries: &[Entry]) -> (Self, Vec<Proxy>) {
        let mut broad_phase = Self::default();
        let add = |entry| broad_phase.add_with(entry, Tree::add_unlinked);
        let proxies = entries.iter().map(add).collect();
        broad_phase.fixed.tree.link_all();
        broad_phase.moving.tree.link_all();
        (broad_phase, proxies)
    }

    pub(super) fn insert(&mut self, entry: &Entry) -> Proxy {
        self.add_with(entry, Tree::insert)
    }

    fn add_with(
        &mut self,
        entry: &Entry,
        add_leaf: fn(&mut Tree<ColliderKey>, Aabb, ColliderKey) -> LeafId,
    ) -> Proxy {
        let partition = self.partition_mut(entry.is_moving);
        let leaf = if entry.bounds.is_finite() {
            Some(add_leaf(&mut partition.tree, entry.bounds, entry.key))
        } else {
            partition.add_unbounded(entry.key);
            None
        };
        Proxy {
            key: entry.key,
            is_moving: entry.is_moving,
            leaf,
        }
    }

    pub(super) fn remove(&mut self, proxy: &Proxy) {
        let partition = self.partition_mut(proxy.is_moving);
        if let Some(leaf) = proxy.leaf {
            partition.tree.remove(leaf);
        } else if let Ok(position) = partition.unbounded.binary_search(&proxy.key) {
            partition.unbounded.remove(position);
        }
    }

    /// Records the new box and motion of the collider behind `proxy`.
    pub(super) fn update(&mut self, proxy: &mut Proxy, entry: &Entry) {
        let stays_in_place =
            proxy.is_moving == entry.is_moving && proxy.leaf.is_some() == entry.bounds.is_finite();
        if !stays_in_place {
            self.remove(proxy);
            *proxy = self.insert(entry);
        } else if let Some(leaf) = proxy.leaf {
            let tree = &mut self.partition_mut(proxy.is_moving).tree;
            tree.set_bounds(leaf, entry.bounds);
        }
    }

    fn partition_mut(&mut self, is_moving: bool) -> &mut Partition {
        if is_moving {
            &mut self.moving
        } else {
            &mut self.fixed
        }
    }

    /// Returns the box around every collider that has a finite one.
    pub(super) fn bounds(&self) -> Option<Aabb> {
        let boxes = [self.fixed.tree.bounds(), self.moving.tree.bounds()];
        boxes.into_iter().flatten().reduce(|a, b| a.join(&b))
    }

    /// Visits each moving collider that may reach into `region`, in no particular order.
    #[inline]
    pub(super) fn visit_moving(&self, region: &Aabb, visit: impl FnMut(ColliderKey)) {
        self.moving.visit_overlapping(region, visit);
    }

    /// Visits each collider that may reach into `region`, in the order of their keys.
    ///
    /// The shape of a tree depends on its edits. Sorting keeps that out of the simulation, so that a
    /// client who joins late, or who rolls back, gets the same bits as the host.
    #[inline]
    pub(super) fn visit_in_order(&self, region: &Aabb, mut visit: impl FnMut(ColliderKey)) {
        let mut keys = ArrayVec::<ColliderKey, SORT_CAPACITY>::new();
        let mut start = ColliderKey::MIN;
        while start < ColliderKey::MAX {
            // Each pass collects the keys in `start..end`, and lowers `end` when they do not fit.
            let mut end = ColliderKey::MAX;
            let mut collect = |key: ColliderKey| {
                if keys.is_full() {
                    end = *keys.select_nth_unstable(SORT_CAPACITY / 2).1;
                    keys.truncate(SORT_CAPACITY / 2);
                }
                if (start..end).contains(&key) {
                    keys.push(key);
                }
            };
            self.fixed.visit_overlapping(region, &mut collect);
            self.moving.visit_overlapping(region, &mut collect);
            keys.sort_unstable();
            for &key in &keys {
                visit(key);
            }
            keys.clear();
            start = end;
        }
    }

    /// Visits the colliders whose boxes have a `cost` of at most `limit`, roughly cheapest first.
    /// `visit` returns the limit for the rest of the search.
    #[inline]
    pub(super) fn visit_cheapest(
        &self,
        mut limit: f32,
        cost: impl Fn(&Aabb) -> f32,
        mut visit: impl FnMut(ColliderKey) -> f32,
    ) {
        for partition in [&self.fixed, &self.moving] {
            for &key in &partition.unbounded {
                limit = visit(key);
            }
            limit = partition.tree.search(limit, &cost, &mut visit);
        }
    }
}
