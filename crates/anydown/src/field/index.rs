//! Finds the sources of one tier that can matter at a point.

use super::pull::Extent;
use super::{Slot, Tier};
use crate::space::Aabb;
use crate::space::bvh::{Below, Bvh};

/// Moving sources stretch the tree's boxes, so it is rebuilt once each has moved this often.
const MOVES_BEFORE_REBUILD: usize = 64;

/// The greatest reach and mass under a node.
#[derive(Clone, Copy, Debug, Default)]
struct Most {
    reach: f32,
    mass: f32,
}

#[derive(Clone, Debug)]
pub(super) struct TierIndex {
    pub(super) tier: Tier,
    members: Vec<u32>,
    /// Members with no finite box: planes, and sources that travel for ever.
    boundless: Vec<u32>,
    /// The slot of each of the tree's items.
    boxed: Vec<u32>,
    tree: Bvh,
    most: Vec<Most>,
    parents: Vec<usize>,
    /// Each member's leaf if it has one, sorted by slot.
    leaves: Vec<(u32, Option<usize>)>,
    moves: usize,
}

fn extent(slots: &[Slot], slot: u32) -> Extent {
    let nowhere = Extent {
        bounds: Aabb::EVERYWHERE,
        reach: 0.0,
        mass: 0.0,
    };
    slots[slot as usize]
        .source
        .as_ref()
        .map_or(nowhere, |source| source.extent)
}

impl TierIndex {
    pub(super) fn new(tier: Tier, members: &[u32], slots: &[Slot]) -> Self {
        let (boxed, boundless): (Vec<u32>, Vec<u32>) = members
            .iter()
            .partition(|&&slot| extent(slots, slot).bounds.is_finite());
        let boxes: Vec<Aabb> = boxed
            .iter()
            .map(|&slot| extent(slots, slot).bounds)
            .collect();
        let tree = Bvh::new(&boxes, 1);
        let most = tree.summarize(
            |items| {
                let Extent { reach, mass, .. } = extent(slots, boxed[items[0] as usize]);
                Most { reach, mass }
            },
            |a, b| Most {
                reach: a.reach.max(b.reach),
                mass: a.mass.max(b.mass),
            },
        );
        let mut parents = vec![0; most.len()];
        let mut leaves: Vec<_> = boundless.iter().map(|&slot| (slot, None)).collect();
        for node in 0..most.len() {
            match tree.below(node) {
                Below::Items(items) => leaves.push((boxed[items[0] as usize], Some(node))),
                Below::Nodes(a, b) => (parents[a], parents[b]) = (node, node),
            }
        }
        leaves.sort_unstable();
        Self {
            tier,
            members: members.to_vec(),
            boundless,
            boxed,
            tree,
            most,
            parents,
            leaves,
            moves: 0,
        }
    }

    /// Catches up with a source that has moved, if it is a member.
    pub(super) fn moved(&mut self, slot: u32, slots: &[Slot]) {
        let Ok(place) = self.leaves.binary_search_by_key(&slot, |leaf| leaf.0) else {
            return;
        };
        let bounds = extent(slots, slot).bounds;
        self.moves += 1;
        match (self.leaves[place].1, bounds.is_finite()) {
            (None, false) => {}
            (Some(leaf), true) if self.moves < MOVES_BEFORE_REBUILD * self.members.len() => {
                self.refit(leaf, bounds);
            }
            _ => *self = Self::new(self.tier, &self.members, slots),
        }
    }

    fn refit(&mut self, mut node: usize, bounds: Aabb) {
        self.tree.set_bounds(node, bounds);
        while node != 0 {
            node = self.parents[node];
            if let Below::Nodes(a, b) = self.tree.below(node) {
                let joined = self.tree.nodes()[a]
                    .bounds
                    .join(&self.tree.nodes()[b].bounds);
                self.tree.set_bounds(node, joined);
            }
        }
    }

    /// Visits every source that may take part at some place. `distance` gives the metres from that to a box.
    #[inline]
    pub(super) fn in_reach(&self, distance: impl Fn(&Aabb) -> f32, mut visit: impl FnMut(u32)) {
        self.boundless.iter().for_each(|&slot| visit(slot));
        let reaches = |node: usize, bounds: &Aabb| distance(bounds) <= self.most[node].reach;
        self.tree.walk(reaches, |item| visit(self.boxed[item]));
    }

    /// Visits, nearest first, every source that may get a weight in a handover.
    ///
    /// `visit` returns the least distance per claim so far, `s`. A source has weight only if its
    /// distance is under `mass · s + blend`, which rules out whole branches.
    #[inline]
    pub(super) fn in_handover(
        &self,
        distance: impl Fn(&Aabb) -> f32,
        mut visit: impl FnMut(u32) -> f32,
    ) {
        let limit = self
            .boundless
            .iter()
            .fold(f32::INFINITY, |_, &slot| visit(slot));
        let floor = |node: usize, bounds: &Aabb| {
            let (distance, Most { reach, mass }) = (distance(bounds), self.most[node]);
            match distance <= reach {
                true => ((distance * 0.9999 - self.tier.blend) / mass).min(f32::MAX),
                false => f32::INFINITY,
            }
        };
        self.tree
            .search(limit, floor, |item| visit(self.boxed[item]));
    }
}
