//! The broad phase of a query: a BVH over the sources of one tier.
//!
//! Each node also stores the greatest reach and mass under it, so that whole subtrees can be culled.
//! When a source moves, the tree is refitted, and after many moves it is rebuilt.

use super::prepared::Influence;
use super::{Slot, Tier};
use crate::space::Aabb;
use crate::space::bvh::{Bvh, Children};

/// Refitting loosens the tree, so it is rebuilt after this many moves for each of its sources.
const MOVES_BEFORE_REBUILD: usize = 64;
/// The distance to a box is scaled by this before culling, so that rounding never culls a source
/// that has a weight.
pub(super) const CULLING_SHRINK: f32 = 0.9999;

/// The greatest reach and mass of the sources under a node.
#[derive(Clone, Copy, Debug, Default)]
struct Maxima {
    reach: f32,
    mass: f32,
}

#[derive(Clone, Copy, Debug)]
struct Member {
    slot: u32,
    /// The node that holds the source, or `None` if the source is unbounded.
    leaf: Option<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct TierIndex {
    pub(super) tier: Tier,
    /// The slots of the tier's sources, in the order in which the tree is built from them.
    build_order: Vec<u32>,
    /// The slots of the sources with no finite bounds: planes, and sources that travel for ever.
    unbounded: Vec<u32>,
    /// The slot of each of the tree's items.
    bounded: Vec<u32>,
    /// The tree, which has one source in each leaf.
    tree: Bvh,
    /// The maxima of each node.
    maxima: Vec<Maxima>,
    /// The parent of each node but the root.
    parents: Vec<usize>,
    /// Every source of the tier, sorted by slot.
    members: Vec<Member>,
    moves_since_build: usize,
}

fn influence(slots: &[Slot], slot: u32) -> Influence {
    match &slots[slot as usize].source {
        Some(source) => source.influence,
        None => Influence {
            bounds: Aabb::EVERYWHERE,
            reach: 0.0,
            mass: 0.0,
        },
    }
}

impl TierIndex {
    /// Indexes the sources in `member_slots`.
    pub(super) fn new(tier: Tier, member_slots: &[u32], slots: &[Slot]) -> Self {
        let bounds_of = |&slot: &u32| influence(slots, slot).bounds;
        let (bounded, unbounded): (Vec<u32>, Vec<u32>) = member_slots
            .iter()
            .partition(|slot| bounds_of(slot).is_finite());
        let boxes: Vec<Aabb> = bounded.iter().map(bounds_of).collect();
        let tree = Bvh::new(&boxes, 1);

        let slot_in_leaf = |items: &[u32]| bounded[items[0] as usize];
        let maxima = tree.aggregate(
            |items| {
                let Influence { reach, mass, .. } = influence(slots, slot_in_leaf(items));
                Maxima { reach, mass }
            },
            |left, right| Maxima {
                reach: left.reach.max(right.reach),
                mass: left.mass.max(right.mass),
            },
        );

        let mut parents = vec![0; tree.nodes().len()];
        let mut members: Vec<Member> = unbounded
            .iter()
            .map(|&slot| Member { slot, leaf: None })
            .collect();
        for node in 0..tree.nodes().len() {
            match tree.children(node) {
                Children::Items(items) => members.push(Member {
                    slot: slot_in_leaf(items),
                    leaf: Some(node),
                }),
                Children::Nodes(left, right) => {
                    parents[left] = node;
                    parents[right] = node;
                }
            }
        }
        members.sort_unstable_by_key(|member| member.slot);

        Self {
            tier,
            build_order: member_slots.to_vec(),
            unbounded,
            bounded,
            tree,
            maxima,
            parents,
            members,
            moves_since_build: 0,
        }
    }

    /// Updates the index after the source in `slot` has moved or changed its reach, if it is in this tier.
    pub(super) fn update(&mut self, slot: u32, slots: &[Slot]) {
        let Ok(index) = self
            .members
            .binary_search_by_key(&slot, |member| member.slot)
        else {
            return;
        };
        let influence = influence(slots, slot);
        let Some(leaf) = self.members[index].leaf else {
            if influence.bounds.is_finite() {
                *self = Self::new(self.tier, &self.build_order, slots);
            }
            return;
        };
        if influence.bounds != self.tree.nodes()[leaf].bounds {
            self.moves_since_build += 1;
        }
        // A tree of two leaves has only one shape.
        let is_tight = self.bounded.len() <= 2
            || self.moves_since_build < MOVES_BEFORE_REBUILD * self.members.len();
        if influence.bounds.is_finite() && is_tight {
            self.refit(leaf, &influence);
        } else {
            *self = Self::new(self.tier, &self.build_order, slots);
        }
    }

    /// Sets the bounds and the reach of `leaf`, and recomputes those of its ancestors.
    fn refit(&mut self, leaf: usize, influence: &Influence) {
        self.tree.set_bounds(leaf, influence.bounds);
        self.maxima[leaf].reach = influence.reach;
        let mut node = leaf;
        while node != 0 {
            node = self.parents[node];
            if let Children::Nodes(left, right) = self.tree.children(node) {
                let nodes = self.tree.nodes();
                let bounds = nodes[left].bounds.join(&nodes[right].bounds);
                self.tree.set_bounds(node, bounds);
                self.maxima[node].reach = self.maxima[left].reach.max(self.maxima[right].reach);
            }
        }
    }

    /// Visits the slot of every source that may take part in a query. `distance_to` gives the distance
    /// from the query to a box.
    #[inline]
    pub(super) fn visit_in_reach(
        &self,
        distance_to: impl Fn(&Aabb) -> f32,
        mut visit: impl FnMut(u32),
    ) {
        for &slot in &self.unbounded {
            visit(slot);
        }
        self.tree.walk(
            |node, bounds| distance_to(bounds) <= self.maxima[node].reach,
            |item| visit(self.bounded[item]),
        );
    }

    /// Visits, nearest first, the slot of every source that may have a weight in a `nearest` tier.
    ///
    /// `visit` returns the best score so far, where a score is a distance over an effective mass. A
    /// source has weight only if its distance is under `mass · best_score + blend`, which culls whole
    /// subtrees.
    #[inline]
    pub(super) fn visit_nearest(
        &self,
        distance_to: impl Fn(&Aabb) -> f32,
        mut visit: impl FnMut(u32) -> f32,
    ) {
        let mut best_score = f32::INFINITY;
        for &slot in &self.unbounded {
            best_score = visit(slot);
        }

        let min_score = |node: usize, bounds: &Aabb| {
            let Maxima { reach, mass } = self.maxima[node];
            let distance = distance_to(bounds);
            if distance <= reach {
                ((distance * CULLING_SHRINK - self.tier.blend) / mass).min(f32::MAX)
            } else {
                f32::INFINITY
            }
        };
        self.tree
            .search(best_score, min_score, |item| visit(self.bounded[item]));
    }
}
