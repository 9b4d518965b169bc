//! The nodes of an A* search, kept so that it can be paused and resumed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::nav::mesh::PolygonId;

/// The number of nodes for which room is made at once. Most searches in a building need no more.
const INITIAL_CAPACITY: usize = 224;

/// What a node is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::nav) enum Place {
    Polygon(PolygonId),
    Voxel(u32),
    Gate(u8),
    /// A start that is in the air.
    Start,
    Goal,
}

/// How a node is reached from its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::nav) enum Via {
    /// Across the parent's polygon, and no farther.
    Walk,
    /// Through the parent polygon's portal with this index.
    Portal(u16),
    /// By the link with this index in the parent's tile.
    Link(u32),
    Flight,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::nav) struct Node {
    pub(in crate::nav) place: Place,
    /// Its position: in a polygon's own frame, or else in the world.
    pub(in crate::nav) point: Vec3,
    pub(in crate::nav) via: Via,
    /// The first node is its own parent.
    pub(super) parent: u32,
    /// The cost of the way here, in seconds.
    pub(super) cost: f32,
    /// That cost plus the heuristic. It is negative once the node has been expanded.
    pub(super) estimate: f32,
    /// The fraction of the agent's endurance that is used up here.
    pub(super) strain: f32,
}

/// Ties go to the older node, and the map is never iterated over, so the result is always the same.
#[derive(Clone, Debug)]
pub(super) struct Frontier {
    pub(super) nodes: Vec<Node>,
    indices: FxHashMap<u64, u32>,
    /// Each entry has the bits of an estimate above those of a node's index.
    open: BinaryHeap<Reverse<u64>>,
}

impl Frontier {
    pub(super) fn new() -> Self {
        Self {
            nodes: Vec::with_capacity(INITIAL_CAPACITY),
            indices: FxHashMap::with_capacity_and_hasher(INITIAL_CAPACITY, Default::default()),
            open: BinaryHeap::with_capacity(INITIAL_CAPACITY),
        }
    }

    /// Records a way to a place, if it is the best so far. A place has one node for each `slot`.
    #[inline(always)]
    pub(super) fn offer(&mut self, node: Node, slot: u32) {
        if node.estimate == f32::INFINITY || node.estimate.is_nan() {
            return;
        }
        let (kind, id) = match node.place {
            Place::Polygon(id) => (0, u32::from(id.tile) << 16 | u32::from(id.index)),
            Place::Voxel(index) => (1, index),
            Place::Gate(index) => (2, u32::from(index)),
            Place::Start => (3, 0),
            Place::Goal => (3, 1),
        };
        let index = match self
            .indices
            .entry(u64::from(slot << 2 | kind) << 32 | u64::from(id))
        {
            Entry::Occupied(entry) => {
                let old = &mut self.nodes[*entry.get() as usize];
                if old.estimate <= node.estimate {
                    return;
                }
                *old = node;
                *entry.get()
            }
            Entry::Vacant(entry) => {
                self.nodes.push(node);
                *entry.insert(self.nodes.len() as u32 - 1)
            }
        };
        self.open.push(Reverse(
            u64::from(node.estimate.abs().to_bits()) << 32 | u64::from(index),
        ));
    }

    /// Returns the index of the most promising node that has not been expanded, and closes it.
    #[inline]
    pub(super) fn take(&mut self) -> Option<u32> {
        loop {
            let index = self.open.pop()?.0 as u32;
            if std::mem::replace(&mut self.nodes[index as usize].estimate, -1.0) >= 0.0 {
                return Some(index);
            }
        }
    }

    /// Returns the nodes from the first to the one at `last`.
    pub(super) fn path(&self, last: u32) -> Vec<Node> {
        let parent = |&index: &u32| (index != 0).then(|| self.nodes[index as usize].parent);
        let indices = || std::iter::successors(Some(last), parent);
        let mut path = Vec::with_capacity(indices().count());
        path.extend(indices().map(|index| self.nodes[index as usize]));
        path.reverse();
        path
    }
}
