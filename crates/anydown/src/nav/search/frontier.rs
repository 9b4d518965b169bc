//! The nodes of an A* search, kept so that it can be paused and resumed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::nav::mesh::{NavMesh, PolygonId};

/// The number of nodes for which room is made at once. Most searches in a building need no more.
const INITIAL_CAPACITY: usize = 224;
/// Room is made for this many times as many cells, since a search visits only a part of each tile.
const CELLS_PER_NODE: usize = 4;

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

/// The place of a node in a [`Frontier`], whether or not there is a node for it yet.
#[derive(Clone, Copy)]
pub(super) struct Cell(u32);

const GOAL_CELL: Cell = Cell(0);
const NO_NODE: u32 = u32::MAX;

/// Ties go to the older node, and the map is never iterated over, so the result is always the same.
#[derive(Clone, Debug)]
pub(super) struct Frontier {
    pub(super) nodes: Vec<Node>,
    /// The index of the node in each cell.
    cells: Vec<u32>,
    /// The cell of each tile's first polygon, or zero if the search has not come to that tile.
    tile_cells: Vec<u32>,
    /// The cells of voxels, gates, and the further nodes of a polygon.
    other_cells: FxHashMap<u64, u32>,
    /// Each entry has the bits of an estimate above those of a node's index.
    open: BinaryHeap<Reverse<u64>>,
}

impl Frontier {
    pub(super) fn new(mesh: &NavMesh) -> Self {
        let mut cells = Vec::with_capacity(INITIAL_CAPACITY * CELLS_PER_NODE);
        cells.push(NO_NODE);
        Self {
            nodes: Vec::with_capacity(INITIAL_CAPACITY),
            cells,
            tile_cells: vec![0; mesh.tiles.len()],
            other_cells: FxHashMap::default(),
            open: BinaryHeap::with_capacity(INITIAL_CAPACITY),
        }
    }

    /// Returns the cell of a place. It has one for each `slot`.
    #[inline(always)]
    pub(super) fn cell(&mut self, mesh: &NavMesh, place: Place, slot: u32) -> Cell {
        match place {
            Place::Polygon(id) if slot == 0 => {
                let first = &mut self.tile_cells[usize::from(id.tile)];
                if *first == 0 {
                    *first = self.cells.len() as u32;
                    self.cells
                        .resize(self.cells.len() + mesh.tile(id).polygons.len(), NO_NODE);
                }
                Cell(*first + u32::from(id.index))
            }
            Place::Polygon(id) => {
                self.other_cell(slot << 2, u32::from(id.tile) << 16 | u32::from(id.index))
            }
            Place::Voxel(index) => self.other_cell(1, index),
            Place::Gate(index) => self.other_cell(2, u32::from(index)),
            Place::Start => self.other_cell(3, 0),
            Place::Goal => GOAL_CELL,
        }
    }

    fn other_cell(&mut self, kind: u32, id: u32) -> Cell {
        let cell = self
            .other_cells
            .entry(u64::from(kind) << 32 | u64::from(id));
        Cell(*cell.or_insert_with(|| {
            self.cells.push(NO_NODE);
            self.cells.len() as u32 - 1
        }))
    }

    /// Returns whether a polygon has a node in its first slot.
    pub(super) fn has(&self, id: PolygonId) -> bool {
        let first = self.tile_cells[usize::from(id.tile)] as usize;
        first != 0 && self.cells[first + usize::from(id.index)] != NO_NODE
    }

    /// Returns whether the node in a cell has been expanded, so that no other way there matters.
    #[inline(always)]
    pub(super) fn is_closed(&self, Cell(cell): Cell) -> bool {
        let node = self.nodes.get(self.cells[cell as usize] as usize);
        node.is_some_and(|node| node.estimate < 0.0)
    }

    /// Records a way to a place, if it is the best so far.
    #[inline(always)]
    pub(super) fn offer(&mut self, mesh: &NavMesh, node: Node, slot: u32) {
        let cell = self.cell(mesh, node.place, slot);
        self.offer_in(cell, node);
    }

    /// Does as [`Self::offer`] does, for a node whose cell is known.
    #[inline(always)]
    pub(super) fn offer_in(&mut self, Cell(cell): Cell, node: Node) {
        let index = &mut self.cells[cell as usize];
        match self.nodes.get_mut(*index as usize) {
            Some(old) if node.estimate < old.estimate => *old = node,
            None if node.estimate < f32::INFINITY => {
                *index = self.nodes.len() as u32;
                self.nodes.push(node);
            }
            _ => return,
        }
        self.open.push(Reverse(
            u64::from(node.estimate.abs().to_bits()) << 32 | u64::from(*index),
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
