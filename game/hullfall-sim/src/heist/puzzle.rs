//! The gyre's puzzle. A core falls with the chamber's field until a block or a wall stops it, and
//! must be brought through its socket.

use std::collections::VecDeque;

use anydown::glam::{IVec3, Vec3};
use rand::RngExt;
use rand_pcg::Pcg64;
use serde::{Deserialize, Serialize};

use super::{Chamber, Way};
use crate::tuning::{self, DT, ticks};

/// Cells along each side of the chamber.
const SIDE: i32 = 4;

/// One of the chamber's cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell(u8);

impl Cell {
    fn all() -> impl Iterator<Item = Self> {
        (0..(SIDE * SIDE * SIDE) as u8).map(Self)
    }

    fn grid(self) -> IVec3 {
        IVec3::new(1, SIDE, SIDE * SIDE).map(|step| i32::from(self.0) / step % SIDE)
    }

    fn next(self, way: Way) -> Option<Self> {
        let grid = self.grid() + way.vector().as_ivec3();
        (grid.min_element() >= 0 && grid.max_element() < SIDE)
            .then(|| Self(grid.dot(IVec3::new(1, SIDE, SIDE * SIDE)) as u8))
    }

    /// Metres along its side.
    pub fn size(chamber: &Chamber) -> f32 {
        chamber.half.x * 2.0 / SIDE as f32
    }

    /// In the world.
    pub fn center(self, chamber: &Chamber) -> Vec3 {
        chamber
            .pose
            .to_world((self.grid().as_vec3() + 0.5) * Self::size(chamber) - chamber.half)
    }

    /// The doors are on the floor, and the hatches are near the middle of it and of the ceiling.
    fn is_at_a_way_in(self) -> bool {
        let (grid, is_inner) = (self.grid(), |at: i32| (1..SIDE - 1).contains(&at));
        grid.y == 0 || (grid.y == SIDE - 1 && is_inner(grid.x) && is_inner(grid.z))
    }
}

/// Where the blocks are. From wherever the core can come to rest, it can be brought to the socket.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    /// The cells that are solid.
    pub blocks: Vec<Cell>,
    /// Where the core begins.
    pub cradle: Cell,
    /// Where it belongs.
    pub socket: Cell,
}

impl Puzzle {
    pub(super) fn new(dice: &mut Pcg64) -> Self {
        loop {
            let mut free = Vec::from_iter(Cell::all().filter(|cell| !cell.is_at_a_way_in()));
            let mut draw = || free.swap_remove(dice.random_range(0..free.len() as u32) as usize);
            let (socket, blocks) = (draw(), (0..tuning::PUZZLE.0).map(|_| draw()).collect());
            // On the floor, and clear of the doors.
            let cradle = Cell([5, 6][dice.random_range(0..2u32) as usize] + 12);
            let puzzle = Self {
                blocks,
                cradle,
                socket,
            };
            let length = puzzle.solve(cradle).map_or(0, |ways| ways.len());
            let has_no_trap = || {
                puzzle
                    .explore(cradle)
                    .iter()
                    .all(|(cell, _)| puzzle.solve(*cell).is_some())
            };
            if (tuning::PUZZLE.1..=tuning::PUZZLE.1 + 1).contains(&length) && has_no_trap() {
                return puzzle;
            }
        }
    }

    /// Where a core in `cell` stops if it falls this `way`.
    pub fn slide(&self, mut cell: Cell, way: Way) -> Cell {
        while let Some(next) = cell
            .next(way)
            .filter(|next| cell != self.socket && !self.blocks.contains(next))
        {
            cell = next;
        }
        cell
    }

    /// Each cell in which it can come to rest, with the fewest switches that bring it there.
    fn explore(&self, from: Cell) -> Vec<(Cell, Vec<Way>)> {
        let (mut found, mut open) = (Vec::new(), VecDeque::from([(from, Vec::new())]));
        while let Some((cell, ways)) = open.pop_front() {
            if found.iter().all(|(known, _)| *known != cell) {
                open.extend(
                    Way::all().map(|way| (self.slide(cell, way), [&ways[..], &[way]].concat())),
                );
                found.push((cell, ways));
            }
        }
        found
    }

    /// The fewest switches that bring a core from `from` to the socket.
    pub fn solve(&self, from: Cell) -> Option<Vec<Way>> {
        self.explore(from)
            .into_iter()
            .find(|(cell, _)| *cell == self.socket)
            .map(|(_, ways)| ways)
    }
}

/// The core's last fall. Between falls it is held where it stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Core {
    /// Where it began.
    pub from: Cell,
    /// Where it ends.
    pub to: Cell,
    /// The tick at which it began.
    pub since: u64,
}

impl Core {
    /// At `tick`.
    pub fn position(&self, chamber: &Chamber, tick: f64) -> Vec3 {
        let seconds = ((tick - self.since as f64).max(0.0) * DT) as f32;
        let fallen = 0.5 * tuning::CHAMBER_PULL * seconds * seconds;
        self.from
            .center(chamber)
            .move_towards(self.to.center(chamber), fallen)
    }

    /// The tick at which it stops.
    pub(crate) fn rests_at(&self, chamber: &Chamber) -> u64 {
        let metres = self.from.center(chamber).distance(self.to.center(chamber));
        self.since + ticks((2.0 * metres / tuning::CHAMBER_PULL).sqrt())
    }
}
