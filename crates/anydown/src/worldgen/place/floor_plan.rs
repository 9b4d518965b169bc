//! Generates a place's floor plan: which cells of its grid are rooms, and which panels enclose them.
//!
//! 1. The required rooms are read from the rules. Each optional room is kept by chance, if it touches
//!    another room.
//! 2. Randomized Kruskal's algorithm joins the rooms in a spanning tree, with doors preferred to
//!    hatches. Some extra doors add loops.
//! 3. The outside is closed with panels, leaving an entrance on each of the six sides.

use std::collections::BTreeMap;

use glam::{IVec3, Vec3};

use super::kind::{EMPTY, HEART, MAX_PLAN_SIZE, OPTIONAL_ROOM, PlaceKind, ROOM};
use crate::space::Aabb;
use crate::worldgen::math::Y_AXIS;
use crate::worldgen::rng::Rng;

/// The chance that an optional room is kept.
const OPTIONAL_ROOM_CHANCE: f32 = 0.55;
/// The chance of a door between two rooms that are already connected.
const EXTRA_DOOR_CHANCE: f32 = 0.45;

/// The coordinates of a cell in the grid. Y is the floor number.
pub(super) type Cell = [i32; 3];

/// Returns the cell that is `steps` cells from `cell` along `axis`.
pub(super) fn neighbor(cell: Cell, axis: usize, steps: i32) -> Cell {
    (IVec3::from(cell) + IVec3::AXES[axis] * steps).to_array()
}

/// The face on the negative side of `cell` along `axis`, which it shares with the cell behind it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Face {
    pub(super) cell: Cell,
    pub(super) axis: usize,
}

impl Face {
    /// Returns whether the face is a floor or a ceiling, rather than a wall.
    pub(super) fn is_horizontal(self) -> bool {
        self.axis == Y_AXIS
    }

    /// Returns the cell on the negative side of the face.
    pub(super) fn back_cell(self) -> Cell {
        neighbor(self.cell, self.axis, -1)
    }
}

/// The wall or floor that fills a face.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Panel {
    Closed,
    /// A wall with a door, or a floor with a hatch.
    Open,
}

/// An open outer panel with no room in front of it.
#[derive(Clone, Copy)]
pub(super) struct Entrance {
    pub(super) face: Face,
    /// The direction out of the place along the face's axis: 1 or -1.
    pub(super) outward: i32,
}

pub(super) struct FloorPlan {
    /// The symbol of each cell that is a room.
    pub(super) rooms: BTreeMap<Cell, char>,
    pub(super) panels: BTreeMap<Face, Panel>,
    pub(super) entrances: Vec<Entrance>,
    /// The origin of the place, in cells: the horizontal centre of the plan, on the first floor.
    pub(super) origin: Vec3,
}

impl FloorPlan {
    pub(super) fn generate(kind: &PlaceKind, rng: &mut Rng) -> Self {
        let symbols = read_symbols(kind);
        let corners = symbols.iter().map(|&(cell, _)| IVec3::from(cell).as_vec3());
        let mut plan = Self {
            rooms: BTreeMap::new(),
            panels: BTreeMap::new(),
            entrances: Vec::new(),
            origin: (Aabb::around(corners).center() + 0.5).with_y(0.0),
        };
        plan.add_rooms(&symbols, rng);
        plan.connect_rooms(rng);
        for axis in 0..3 {
            for outward in [-1, 1] {
                plan.close_side(axis, outward, kind, rng);
            }
        }
        plan
    }

    pub(super) fn has_room(&self, cell: Cell) -> bool {
        self.rooms.contains_key(&cell)
    }

    pub(super) fn has_floor(&self, cell: Cell) -> bool {
        self.panels.contains_key(&Face { cell, axis: Y_AXIS })
    }

    fn add_rooms(&mut self, symbols: &[(Cell, char)], rng: &mut Rng) {
        let required = symbols
            .iter()
            .filter(|(_, symbol)| *symbol != OPTIONAL_ROOM);
        self.rooms.extend(required.copied());
        for &(cell, symbol) in symbols {
            if symbol == OPTIONAL_ROOM
                && rng.chance(OPTIONAL_ROOM_CHANCE)
                && self.touches_room(cell)
            {
                self.rooms.insert(cell, ROOM);
            }
        }
    }

    fn touches_room(&self, cell: Cell) -> bool {
        (0..3).any(|axis| {
            self.has_room(neighbor(cell, axis, -1)) || self.has_room(neighbor(cell, axis, 1))
        })
    }

    /// Returns whether the rooms on both sides of `face` are one hall, and so have no panel between them.
    fn is_inside_hall(&self, face: Face) -> bool {
        let symbol = self.rooms[&face.cell];
        symbol != ROOM && symbol == self.rooms[&face.back_cell()]
    }

    /// Adds the panels between rooms, with enough open that every room can be reached from every other.
    fn connect_rooms(&mut self, rng: &mut Rng) {
        let mut inner_faces: Vec<Face> = self
            .rooms
            .keys()
            .flat_map(|&cell| (0..3).map(move |axis| Face { cell, axis }))
            .filter(|face| self.has_room(face.back_cell()))
            .collect();
        rng.shuffle(&mut inner_faces);
        // Halls are joined first, then walls, and then floors.
        inner_faces.sort_by_key(|&face| (!self.is_inside_hall(face), face.is_horizontal()));
        // Rooms that are already connected have the same component number.
        let mut components: BTreeMap<Cell, usize> = self.rooms.keys().copied().zip(0..).collect();
        for face in inner_faces {
            let front = components[&face.cell];
            let back = components[&face.back_cell()];
            for component in components.values_mut() {
                if *component == front {
                    *component = back;
                }
            }
            if !self.is_inside_hall(face) {
                let is_open =
                    front != back || (!face.is_horizontal() && rng.chance(EXTRA_DOOR_CHANCE));
                self.add_panel(face, is_open);
            }
        }
    }

    /// Adds the outer panels that face `outward` along `axis`. At least one is an entrance.
    fn close_side(&mut self, axis: usize, outward: i32, kind: &PlaceKind, rng: &mut Rng) {
        let mut outer_rooms: Vec<Cell> = self
            .rooms
            .keys()
            .copied()
            .filter(|&cell| !self.has_room(neighbor(cell, axis, outward)))
            .collect();
        rng.shuffle(&mut outer_rooms);
        // The first room gets the main entrance. It is best unobstructed, outside the heart, and low.
        outer_rooms.sort_by_key(|&cell| {
            let is_obstructed = self.is_obstructed(cell, axis, outward);
            let floor = if axis == Y_AXIS { 0 } else { cell[Y_AXIS] };
            (is_obstructed, self.rooms[&cell] == HEART, floor)
        });
        let is_underside = axis == Y_AXIS && outward < 0;
        for (rank, &cell) in outer_rooms.iter().enumerate() {
            let is_main_entrance = rank == 0;
            let is_heart = self.rooms[&cell] == HEART;
            let is_essential = is_main_entrance || is_heart || is_underside;
            if rng.chance(kind.ruin_chance) && !is_essential {
                continue;
            }
            let face = Face {
                cell: neighbor(cell, axis, outward.max(0)),
                axis,
            };
            let is_open = is_main_entrance || (rng.chance(kind.opening_chance) && !is_heart);
            self.add_panel(face, is_open);
            if is_open && !self.is_obstructed(cell, axis, outward) {
                self.entrances.push(Entrance { face, outward });
            }
        }
    }

    /// Returns whether there is a room at any distance from `cell`, going `outward` along `axis`.
    fn is_obstructed(&self, cell: Cell, axis: usize, outward: i32) -> bool {
        (1..=MAX_PLAN_SIZE as i32).any(|steps| self.has_room(neighbor(cell, axis, outward * steps)))
    }

    fn add_panel(&mut self, face: Face, is_open: bool) {
        let panel = if is_open { Panel::Open } else { Panel::Closed };
        self.panels.insert(face, panel);
    }
}

/// Returns each cell of the rules' plan that is not empty, with its symbol, in reading order.
fn read_symbols(kind: &PlaceKind) -> Vec<(Cell, char)> {
    let mut symbols = Vec::new();
    for (y, floor) in (0..).zip(&kind.floors) {
        for (z, row) in (0..).zip(floor) {
            for (x, symbol) in (0..).zip(row.chars()) {
                if !EMPTY.contains(&symbol) {
                    symbols.push(([x, y, z], symbol));
                }
            }
        }
    }
    symbols
}
