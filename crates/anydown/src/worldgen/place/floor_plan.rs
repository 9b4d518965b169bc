//! Which rooms a place has, and what stands between them.

use std::collections::BTreeMap;

use glam::IVec3;

use super::Kind;
use crate::worldgen::dice::Dice;

/// The chance of a door between two rooms that are joined some other way.
const SPARE_DOOR: f32 = 0.45;

pub(super) type Cell = [i32; 3];

/// The face of a cell that looks along an axis. It is the far face of the cell before.
pub(super) type Side = (Cell, usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Panel {
    Closed,
    /// With a door, or in a floor, a hatch.
    Open,
}

pub(super) struct Plan {
    /// Each room's mark.
    pub(super) cells: BTreeMap<Cell, char>,
    pub(super) panels: BTreeMap<Side, Panel>,
    /// The open panels that nothing else of the place stands in front of, each with the way out.
    pub(super) ways_in: Vec<(Side, i32)>,
    /// The middle of the plan's rooms, in cells.
    pub(super) middle: glam::Vec3,
}

pub(super) fn step(cell: Cell, axis: usize, by: i32) -> Cell {
    (IVec3::from(cell) + IVec3::AXES[axis] * by).to_array()
}

impl Plan {
    pub(super) fn new(kind: &Kind, dice: &mut Dice) -> Self {
        let rows = (0..)
            .zip(&kind.floors)
            .flat_map(|(y, floor)| (0..).zip(floor).map(move |(z, row)| (y, z, row)));
        let marks = rows.flat_map(|(y, z, row)| {
            (0..)
                .zip(row.chars())
                .map(move |(x, mark)| ([x, y, z], mark))
        });
        let marks = Vec::from_iter(marks.filter(|(_, mark)| !". ".contains(*mark)));
        let corners = marks.iter().map(|&(cell, _)| IVec3::from(cell).as_vec3());
        let middle = (crate::space::Aabb::around(corners).center() + 0.5).with_y(0.0);
        let mut cells = BTreeMap::from_iter(marks.iter().copied().filter(|&(_, mark)| mark != '?'));
        for &(cell, _) in marks.iter().filter(|&&(_, mark)| mark == '?') {
            let is_held = (0..3).any(|axis| {
                [-1, 1]
                    .iter()
                    .any(|&by| cells.contains_key(&step(cell, axis, by)))
            });
            if dice.chance(0.55) && is_held {
                cells.insert(cell, '#');
            }
        }
        let mut plan = Self {
            cells,
            panels: BTreeMap::new(),
            ways_in: Vec::new(),
            middle,
        };
        plan.join_rooms(dice);
        plan.close_outside(kind, dice);
        plan
    }

    /// Every room can be reached from every other. Doors are tried before stairs.
    fn join_rooms(&mut self, dice: &mut Dice) {
        let sides = self
            .cells
            .keys()
            .flat_map(|&cell| (0..3).map(move |axis| (cell, axis)));
        let mut inner = Vec::from_iter(
            sides.filter(|&(cell, axis)| self.cells.contains_key(&step(cell, axis, -1))),
        );
        let is_hall = |&(cell, axis): &Side| {
            self.cells[&cell] != '#' && self.cells[&cell] == self.cells[&step(cell, axis, -1)]
        };
        dice.shuffle(&mut inner);
        inner.sort_by_key(|side| (!is_hall(side), side.1 == 1));
        let mut group = BTreeMap::from_iter(self.cells.keys().copied().zip(0..));
        for side @ (cell, axis) in inner {
            let (a, b): (usize, usize) = (group[&cell], group[&step(cell, axis, -1)]);
            group
                .values_mut()
                .filter(|of| **of == a)
                .for_each(|of| *of = b);
            if !is_hall(&side) {
                let is_open = a != b || (axis != 1 && dice.chance(SPARE_DOOR));
                self.panels
                    .insert(side, if is_open { Panel::Open } else { Panel::Closed });
            }
        }
    }

    /// Each of the six sides has a way in, as low down as it can be.
    fn close_outside(&mut self, kind: &Kind, dice: &mut Dice) {
        for (axis, out) in (0..3).flat_map(|axis| [(axis, -1), (axis, 1)]) {
            let is_clear = |cell: Cell, far: i32| {
                (1..=far).all(|by| !self.cells.contains_key(&step(cell, axis, out * by)))
            };
            let mut outer =
                Vec::from_iter(self.cells.keys().copied().filter(|&cell| is_clear(cell, 1)));
            dice.shuffle(&mut outer);
            outer.sort_by_key(|&cell| {
                (
                    !is_clear(cell, 16),
                    self.cells[&cell] == 'H',
                    if axis == 1 { 0 } else { cell[1] },
                )
            });
            for (rank, &cell) in outer.iter().enumerate() {
                let side = (step(cell, axis, out.max(0)), axis);
                let is_spared = rank == 0 || self.cells[&cell] == 'H' || (axis, out) == (1, -1);
                if dice.chance(kind.ruin) && !is_spared {
                    continue;
                }
                let is_open = rank == 0 || (dice.chance(kind.openings) && self.cells[&cell] != 'H');
                self.panels
                    .insert(side, if is_open { Panel::Open } else { Panel::Closed });
                self.ways_in
                    .extend((is_open && is_clear(cell, 16)).then_some((side, out)));
            }
        }
    }

    pub(super) fn has_floor(&self, cell: Cell) -> bool {
        self.panels.contains_key(&(cell, 1))
    }
}
