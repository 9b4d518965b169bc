//! A* on a uniform 3D grid of blocked cells, such as the Moving AI Lab's voxel maps.
//!
//! A move goes to any of 26 neighbours, and needs every cell of its bounding box to be free, so it
//! never cuts a corner. The heuristic is the 3D octile distance.
//!
//! 1. Search from the two ends in turn, and take whichever search finishes first.
//! 2. For [`GridSearch::Quick`], use weighted A*, and stop early on line of sight to the other end.
//! 3. For [`GridSearch::Quick`], smooth the path by string pulling, testing each line by voxel
//!    traversal (3D DDA).

mod frontier;

use glam::IVec3;

use self::frontier::Frontier;
use crate::invalid::{Invalid, between};

/// What a quick search multiplies its guess at the rest of the way by.
const BOLDNESS: f64 = 2.0;
/// Costs are whole numbers, so that equal paths tie exactly. This many of them make a cell.
const UNIT: f64 = (1_u64 << 36) as f64;

/// A 3D grid of cells, each of which is free or blocked.
#[derive(Clone)]
pub struct VoxelMap {
    size: IVec3,
    /// A bit for each cell, and for each of a blocked border round them.
    blocked: Vec<u64>,
}

impl std::fmt::Debug for VoxelMap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "VoxelMap({})", self.size)
    }
}

/// The algorithm by which [`VoxelMap::route`] finds a path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum GridSearch {
    /// Weighted A* followed by string pulling. It is fast, and its path may run at any angle, but
    /// is not always the shortest.
    #[default]
    Quick,
    /// A* with an admissible heuristic, which finds the shortest path from cell to neighbouring
    /// cell.
    Exact,
}

/// A path through a [`VoxelMap`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GridPath {
    /// The path's cells, from the start to the goal. It runs straight between their centres.
    pub cells: Vec<IVec3>,
    /// The path's length, in cells.
    pub length: f64,
}

/// The neighbour with this number, from 0 to 26; 13 is the cell itself.
fn neighbour(number: usize) -> IVec3 {
    IVec3::new(number as i32 % 3, number as i32 / 3 % 3, number as i32 / 9) - 1
}

/// The length of the shortest path with nothing in the way, in [`UNIT`]s.
fn open_length(span: IVec3) -> u64 {
    let span = span.abs();
    let (least, most) = (span.min_element() as u64, span.max_element() as u64);
    let middle = span.element_sum() as u64 - least - most;
    let [edge, face, corner] =
        [UNIT, UNIT * std::f64::consts::SQRT_2, UNIT * 3.0_f64.sqrt()].map(|length| length as u64);
    corner * least + face * (middle - least) + edge * (most - middle)
}

impl VoxelMap {
    /// The largest number of cells that a map may have.
    pub const MAX_CELLS: u64 = 1 << 30;

    /// Creates a map of `size` cells, all of them free.
    ///
    /// # Errors
    /// Fails if a side is not from 1 to 4,096 cells long, or if there are more than
    /// [`Self::MAX_CELLS`] cells.
    pub fn new(size: impl Into<[i32; 3]>) -> Result<Self, Invalid> {
        let size = IVec3::from(size.into());
        size.to_array()
            .into_iter()
            .try_for_each(|side| between("size", side as f32, 1.0, 4096.0))?;
        between(
            "cells",
            size.as_vec3().element_product(),
            1.0,
            Self::MAX_CELLS as f32,
        )?;
        let mut map = Self {
            size,
            blocked: vec![0; (size + 2).as_usizevec3().element_product().div_ceil(64)],
        };
        for (y, z) in (-1..=size.y).flat_map(|y| (-1..=size.z).map(move |z| (y, z))) {
            let is_wall = y < 0 || z < 0 || y == size.y || z == size.z;
            (-1..=size.x)
                .step_by(if is_wall { 1 } else { size.x as usize + 1 })
                .for_each(|x| map.set(IVec3::new(x, y, z)));
        }
        Ok(map)
    }

    fn set(&mut self, cell: IVec3) {
        let index = self.index(cell);
        self.blocked[index / 64] |= 1 << (index % 64);
    }

    #[inline]
    fn index(&self, cell: IVec3) -> usize {
        let (cell, size) = ((cell + 1).as_usizevec3(), (self.size + 2).as_usizevec3());
        (cell.z * size.y + cell.y) * size.x + cell.x
    }

    #[inline]
    fn is_set(&self, cell: IVec3) -> bool {
        let index = self.index(cell);
        self.blocked[index / 64] >> (index % 64) & 1 == 1
    }

    /// Returns whether `cell` is in the map.
    pub fn contains(&self, cell: impl Into<[i32; 3]>) -> bool {
        let cell = IVec3::from(cell.into());
        cell.cmpge(IVec3::ZERO).all() && cell.cmplt(self.size).all()
    }

    /// Blocks `cell`, and returns whether it is in the map.
    pub fn block(&mut self, cell: impl Into<[i32; 3]>) -> bool {
        let cell = cell.into();
        self.contains(cell).then(|| self.set(cell.into())).is_some()
    }

    /// Returns whether `cell` is in the map and not blocked.
    pub fn is_free(&self, cell: impl Into<[i32; 3]>) -> bool {
        let cell = cell.into();
        self.contains(cell) && !self.is_set(cell.into())
    }

    /// Finds a path between two cells. Returns `None` if there is none, or if either cell is not
    /// free.
    pub fn route(
        &self,
        from: impl Into<[i32; 3]>,
        to: impl Into<[i32; 3]>,
        search: GridSearch,
    ) -> Option<GridPath> {
        let ends = [from.into(), to.into()];
        ends.iter().all(|&end| self.is_free(end)).then_some(())?;
        let cells = match search {
            GridSearch::Exact => self.search(ends, 1.0)?,
            GridSearch::Quick => self.straightened(&self.search(ends, BOLDNESS)?),
        };
        let length = cells
            .windows(2)
            .map(|pair| pair[0].as_dvec3().distance(pair[1].as_dvec3()))
            .sum();
        Some(GridPath { cells, length })
    }

    /// Searches from each end in turn, and takes whichever finishes first. It is quicker out of a
    /// pocket than into one, and a sealed one is found out as soon as it is full.
    fn search(&self, ends: [[i32; 3]; 2], boldness: f64) -> Option<Vec<IVec3>> {
        // For each neighbour, the neighbours that its move's box holds.
        let boxes: [u32; 27] = std::array::from_fn(|to| {
            let holds = |&other: &usize| {
                (neighbour(other) * (neighbour(other) - neighbour(to))) == IVec3::ZERO
            };
            (0..27)
                .filter(holds)
                .fold(0, |bits, other| bits | 1 << other)
        });
        let lengths: [u64; 27] = std::array::from_fn(|to| open_length(neighbour(to)));
        let mut frontiers = ends.map(|end| {
            let mut frontier = Frontier::<[i16; 3], (), u64>::default();
            frontier.offer(end.map(|part| part as i16), (None, ()), 0, || 0);
            frontier
        });
        let wide = |cell: [i16; 3]| IVec3::from(cell.map(i32::from));
        for (looks, side) in (0..2).cycle().enumerate() {
            let (goal, (key, cost)) = (IVec3::from(ends[1 - side]), frontiers[side].take()?);
            let cell = wide(key);
            // A bold search is done as soon as it can see the other end.
            if cell == goal || (boldness > 1.0 && looks % 8 < 2 && self.is_clear(cell, goal)) {
                let mut cells = Vec::from_iter(
                    frontiers[side]
                        .path(key)
                        .into_iter()
                        .map(|(cell, ())| wide(cell)),
                );
                cells.extend((cell != goal).then_some(goal));
                if side == 1 {
                    cells.reverse();
                }
                return Some(cells);
            }
            let blocked = (0..27).fold(0, |bits, other| {
                bits | u32::from(self.is_set(cell + neighbour(other))) << other
            });
            for to in (0..27).filter(|&to| to != 13 && blocked & boxes[to] == 0) {
                let next = cell + neighbour(to);
                // Among equal paths, the one that is farther along goes first.
                let rest = || (open_length(goal - next) as f64 * (boldness + 1e-9)) as u64;
                frontiers[side].offer(
                    next.as_i16vec3().to_array(),
                    (Some(key), ()),
                    cost + lengths[to],
                    rest,
                );
            }
        }
        None
    }

    /// Whether the line between two cells' centres touches no blocked cell, not even at a corner.
    fn is_clear(&self, from: IVec3, to: IVec3) -> bool {
        let (span, mut cell) = ((to - from).abs().as_i64vec3(), from);
        let (step, mut crossed) = ((to - from).signum(), glam::I64Vec3::ZERO);
        // The line leaves its cell along an axis at (2·crossed + 1) / (2·span) of the way.
        let scale = span.max(glam::I64Vec3::ONE).element_product();
        while cell != to {
            let when = |axis: usize| {
                if span[axis] == 0 {
                    i64::MAX
                } else {
                    (2 * crossed[axis] + 1) * (scale / span[axis])
                }
            };
            let soonest = (0..3).map(when).min().unwrap_or(0);
            let moves = IVec3::from_array([0, 1, 2].map(|axis| i32::from(when(axis) == soonest)));
            if (1..8)
                .map(|part| IVec3::new(part & 1, part >> 1 & 1, part >> 2))
                .any(|part| part * moves == part && self.is_set(cell + part * step))
            {
                return false;
            }
            (cell, crossed) = (cell + moves * step, crossed + moves.as_i64vec3());
        }
        true
    }

    fn straightened(&self, cells: &[IVec3]) -> Vec<IVec3> {
        let (mut kept, mut at) = (vec![cells[0]], 0);
        while at + 1 < cells.len() {
            let (mut good, mut bad) = (at + 1, cells.len());
            while good + 1 < bad {
                let middle = good.midpoint(bad);
                *if self.is_clear(cells[at], cells[middle]) {
                    &mut good
                } else {
                    &mut bad
                } = middle;
            }
            kept.push(cells[good]);
            at = good;
        }
        kept
    }
}
