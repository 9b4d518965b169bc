//! Meshes a floor plan as walls, floors, ramps and lights.
//!
//! A lane along X through the middle of every room is kept clear. A room's ramp is on one side of the
//! lane, and the hatch from the room below is on the other.

use std::collections::BTreeSet;

use glam::{IVec3, Vec2, Vec3};

use super::PlaceKind;
use super::floor_plan::{Cell, Entrance, Face, FloorPlan, Panel, neighbor};
use crate::space::{Pose, turn};
use crate::worldgen::material::Material;
use crate::worldgen::math::Y_AXIS;
use crate::worldgen::prefab::PrefabBuilder;
use crate::worldgen::rng::Rng;
use crate::worldgen::theme::{Colors, LAMP_GLOW};

/// Half the thickness of a wall or a floor, in metres.
pub(super) const HALF_THICKNESS: f32 = 0.25;
/// The height of the first floor above the ground, in metres. The hatch underneath is an entrance.
pub(super) const STILT_HEIGHT: f32 = 3.2;

/// The distance from the middle of a room to the near edge of its ramp, in metres.
const RAMP_INNER_EDGE: f32 = 1.3;
/// The distance from the middle of a room to the far edge of its ramp, in metres.
const RAMP_OUTER_EDGE: f32 = 3.6;
/// The minimum distance from a ramp's side to the wall, in metres.
const RAMP_SIDE_CLEARANCE: f32 = 1.6;
/// The minimum distance from each end of a ramp to the wall, in metres.
const RAMP_END_CLEARANCE: f32 = 2.5;
/// The headroom on a ramp, in metres.
const RAMP_HEADROOM: f32 = 3.0;
/// The thickness of a ramp, in metres.
const RAMP_THICKNESS: f32 = 0.3;
/// The slope of a ramp in a room that is long enough, as rise over run.
const PREFERRED_RAMP_SLOPE: f32 = 0.55;
/// The maximum slope of a ramp, as rise over run.
const MAX_RAMP_SLOPE: f32 = 0.75;

/// The plane of a panel. Its normal is `u × v`, and in a wall `v` is up.
struct PanelFrame {
    center: Vec3,
    u: Vec3,
    v: Vec3,
    half_size: Vec2,
}

impl PanelFrame {
    /// Converts a point of the panel, `depth` metres along its normal, to the frame of the place.
    fn point(&self, uv: Vec2, depth: f32) -> Vec3 {
        self.center + self.u * uv.x + self.v * uv.y + self.u.cross(self.v) * depth
    }
}

/// A rectangle in the plane of a panel.
#[derive(Clone, Copy)]
struct Rect {
    min: Vec2,
    max: Vec2,
}

impl Rect {
    fn center(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    /// Returns the corners anticlockwise, starting with the minimum.
    fn corners(self) -> [Vec2; 4] {
        let Self { min, max } = self;
        [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
    }
}

/// One of the two surfaces of a panel.
#[derive(Clone, Copy)]
struct PanelSide {
    face: Face,
    /// The door or the hatch, if there is one.
    opening: Option<Rect>,
    /// The offset from the panel's middle along its normal, in metres.
    depth: f32,
    /// Whether this surface faces a room.
    is_interior: bool,
}

/// The edge of the grid that runs along `axis` from the minimum corner of `cell`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    cell: Cell,
    axis: usize,
}

/// The mesh of a place's rooms, in the place's own frame.
pub(super) struct RoomMesher<'a> {
    pub(super) kind: &'a PlaceKind,
    pub(super) plan: &'a FloorPlan,
    pub(super) prefab: PrefabBuilder,
    pub(super) wall: Material,
    pub(super) lamp: Material,
    colors: &'a Colors,
}

impl<'a> RoomMesher<'a> {
    pub(super) fn build(
        kind: &'a PlaceKind,
        plan: &'a FloorPlan,
        colors: &'a Colors,
        is_on_ground: bool,
        rng: &mut Rng,
    ) -> Self {
        /// How far a kind's own wall colour is blended toward the theme's, from 0 to 1.
        const THEME_TINT: f32 = 0.2;

        let wall = match kind.color {
            Some(color) => Material::from(color).lerp(colors.wall.into(), THEME_TINT),
            None => colors.wall.into(),
        };
        let mut mesher = Self {
            kind,
            plan,
            prefab: PrefabBuilder::default(),
            wall,
            lamp: Material::from(kind.lamp.unwrap_or(colors.lamp)).with_glow(LAMP_GLOW),
            colors,
        };
        for (&face, &panel) in &plan.panels {
            mesher.add_panel(face, panel, rng);
        }
        for edge in panel_edges(plan) {
            mesher.add_edge_beam(edge);
        }
        for &entrance in &plan.entrances {
            if !entrance.face.is_horizontal() {
                mesher.add_porch(entrance, is_on_ground);
            }
        }
        if is_on_ground {
            mesher.add_stilts();
        }
        mesher
    }

    /// Returns the centre of the top surface of a cell's floor.
    pub(super) fn floor_center(&self, cell: Cell) -> Vec3 {
        self.min_corner(cell) + (self.kind.room_size * 0.5).with_y(HALF_THICKNESS)
    }

    /// Returns the centre of an entrance, with −Z pointing in.
    pub(super) fn entrance_pose(&self, Entrance { face, outward }: Entrance) -> Pose {
        let frame = self.panel_frame(face);
        let inward = Vec3::AXES[face.axis] * -outward as f32;
        Pose {
            position: frame.point(self.opening(face).center(), 0.0),
            rotation: turn::looking(inward, frame.v),
        }
    }

    fn min_corner(&self, cell: Cell) -> Vec3 {
        (IVec3::from(cell).as_vec3() - self.plan.origin) * self.kind.room_size
    }

    fn panel_frame(&self, Face { cell, axis }: Face) -> PanelFrame {
        let u = [Vec3::NEG_Z, Vec3::X, Vec3::X][axis];
        let v = [Vec3::Y, Vec3::NEG_Z, Vec3::Y][axis];
        let half_room = self.kind.room_size * 0.5;
        PanelFrame {
            center: self.min_corner(cell) + half_room - Vec3::AXES[axis] * half_room,
            u,
            v,
            half_size: Vec2::new(half_room.dot(u).abs(), half_room.dot(v).abs()),
        }
    }

    /// Returns the horizontal length of a ramp in metres, or `None` if the rooms are too small for one.
    fn ramp_run(&self) -> Option<f32> {
        let room = self.kind.room_size;
        let run = (room.x - RAMP_END_CLEARANCE * 2.0).min(room.y / PREFERRED_RAMP_SLOPE);
        let is_long_enough = room.y <= run * MAX_RAMP_SLOPE;
        let is_wide_enough = room.z >= RAMP_OUTER_EDGE * 2.0 + RAMP_SIDE_CLEARANCE * 2.0;
        (is_long_enough && is_wide_enough).then_some(run)
    }

    /// Returns where the door or the hatch is in an open panel.
    fn opening(&self, face: Face) -> Rect {
        /// Half the length of a hatch that has no ramp, in metres.
        const HATCH_HALF_LENGTH: f32 = 1.4;
        /// The minimum distance from the wall to the near edge of a hatch, in metres.
        const MIN_WALL_TO_INNER_EDGE: f32 = 2.3;
        /// The minimum distance from the wall to the far edge of a hatch, in metres.
        const MIN_WALL_TO_OUTER_EDGE: f32 = 0.5;

        let half_size = self.panel_frame(face).half_size;
        if !face.is_horizontal() {
            let door = self.kind.door_size;
            let sill = HALF_THICKNESS - half_size.y;
            return Rect {
                min: Vec2::new(-door.x * 0.5, sill),
                max: Vec2::new(door.x * 0.5, sill + door.y),
            };
        }
        let [start, end] = match self.ramp_run() {
            Some(run) => [
                run * (0.5 - RAMP_HEADROOM / self.kind.room_size.y),
                run * 0.5,
            ],
            None => [-HATCH_HALF_LENGTH, HATCH_HALF_LENGTH],
        };
        let inner = RAMP_INNER_EDGE.min(half_size.y - MIN_WALL_TO_INNER_EDGE);
        let outer = RAMP_OUTER_EDGE.min(half_size.y - MIN_WALL_TO_OUTER_EDGE);
        // Hatches change sides of the lane from one floor to the next.
        let is_even_floor = face.cell[Y_AXIS] % 2 == 0;
        Rect {
            min: Vec2::new(start, if is_even_floor { inner } else { -outer }),
            max: Vec2::new(end, if is_even_floor { outer } else { -inner }),
        }
    }

    fn floor_material(&self) -> Material {
        Material::from(self.colors.frame).lerp(self.wall, 0.3)
    }

    fn add_panel(&mut self, face: Face, panel: Panel, rng: &mut Rng) {
        let opening = (panel == Panel::Open).then(|| self.opening(face));
        for (depth, facing_cell) in [
            (HALF_THICKNESS, face.cell),
            (-HALF_THICKNESS, face.back_cell()),
        ] {
            let side = PanelSide {
                face,
                opening,
                depth,
                is_interior: self.plan.has_room(facing_cell),
            };
            self.add_surface(side, rng);
            self.add_opening_lamps(side);
            if face.is_horizontal() {
                self.add_ceiling_light(side);
            } else if !side.is_interior && rng.chance(self.kind.window_chance) {
                self.add_windows(side, rng);
            }
        }
        if let Some(opening) = opening {
            self.add_jambs(face, opening);
            if face.is_horizontal() {
                self.add_hatch_ramp(face, opening);
            }
        }
    }

    fn add_surface(&mut self, side: PanelSide, rng: &mut Rng) {
        let faces_up = side.face.is_horizontal() && side.depth > 0.0;
        let material = match (faces_up, side.is_interior) {
            (true, true) => self.floor_material(),
            (true, false) => self.colors.roof.into(),
            (false, true) => self.wall.lerp(self.lamp, 0.1).shade(0.8),
            (false, false) => self.wall.shade(rng.range(0.82, 1.08)),
        };
        let frame = self.panel_frame(side.face);
        let mut add_quad = |corners: [Vec2; 4]| {
            let mut points = corners.map(|uv| frame.point(uv, side.depth));
            if side.depth < 0.0 {
                points.reverse();
            }
            self.prefab.body.polygon(&points, material);
        };
        let outline = Rect {
            min: -frame.half_size,
            max: frame.half_size,
        };
        let outer = outline.corners();
        let Some(inner) = side.opening.map(Rect::corners) else {
            add_quad(outer);
            return;
        };
        for i in 0..4 {
            let next = (i + 1) % 4;
            add_quad([outer[i], outer[next], inner[next], inner[i]]);
        }
    }

    /// Adds a coloured rectangle just in front of a panel's surface.
    fn add_decal(&mut self, side: PanelSide, center: Vec2, half_size: Vec2, material: Material) {
        /// Multiplies the surface's depth, to prevent z-fighting.
        const DEPTH_SCALE: f32 = 1.12;

        let frame = self.panel_frame(side.face);
        self.prefab.trim.rectangle(
            frame.point(center, side.depth * DEPTH_SCALE),
            frame.u * half_size.x * side.depth.signum(),
            frame.v * half_size.y,
            material,
        );
    }

    /// Outlines a hatch with strips of light, or a door on all sides but the bottom.
    fn add_opening_lamps(&mut self, side: PanelSide) {
        /// The distance from the opening to the middle of a strip, in metres.
        const STRIP_OFFSET: f32 = 0.16;
        /// Half the width of a strip, in metres.
        const STRIP_HALF_WIDTH: f32 = 0.07;

        let Some(opening) = side.opening else { return };
        let half_size = (opening.max - opening.min) * 0.5 + STRIP_OFFSET;
        for direction in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
            if direction == Vec2::NEG_Y && !side.face.is_horizontal() {
                continue;
            }
            let center = opening.center() + direction * half_size;
            let strip = half_size * direction.perp().abs() + STRIP_HALF_WIDTH;
            self.add_decal(side, center, strip, self.lamp);
        }
    }

    /// Adds a strip of light along the lane, if this side of a horizontal panel is a room's ceiling.
    fn add_ceiling_light(&mut self, side: PanelSide) {
        /// The strip's length, as a fraction of the room's.
        const LENGTH_FRACTION: f32 = 0.6;
        /// Half the strip's width, in metres.
        const HALF_WIDTH: f32 = 0.22;

        if side.depth < 0.0 && side.is_interior {
            let half_length = self.panel_frame(side.face).half_size.x * LENGTH_FRACTION;
            let half_size = Vec2::new(half_length, HALF_WIDTH);
            self.add_decal(side, Vec2::ZERO, half_size, self.colors.lit_window());
        }
    }

    /// Adds a row of windows to the outside of a wall, with a gap for any door.
    fn add_windows(&mut self, side: PanelSide, rng: &mut Rng) {
        /// The distance between windows, in metres.
        const PITCH: f32 = 2.4;
        /// The height of a window's centre above the bottom of the wall, in metres.
        const CENTER_HEIGHT: f32 = 2.4;
        /// Half the size of a window, in metres.
        const HALF_SIZE: Vec2 = Vec2::new(0.75, 0.7);
        /// The minimum distance from a door to a window's centre, in metres.
        const DOOR_CLEARANCE: f32 = 1.1;
        const LIT_CHANCE: f32 = 0.7;

        let half_wall = self.panel_frame(side.face).half_size;
        let count = (half_wall.x * 2.0 / PITCH) as usize - 1;
        for index in 0..count {
            let x = (index as f32 - (count - 1) as f32 * 0.5) * PITCH;
            let material = if rng.chance(LIT_CHANCE) {
                self.colors.lit_window()
            } else {
                Material::from(self.colors.frame).shade(0.4)
            };
            if side.opening.is_none() || x.abs() > self.kind.door_size.x * 0.5 + DOOR_CLEARANCE {
                let center = Vec2::new(x, CENTER_HEIGHT - half_wall.y);
                self.add_decal(side, center, HALF_SIZE, material);
            }
        }
    }

    /// Closes the four edges of an opening, between the panel's two surfaces. The first is the sill.
    fn add_jambs(&mut self, face: Face, opening: Rect) {
        let frame = self.panel_frame(face);
        let corners = opening.corners();
        for (index, &start) in corners.iter().enumerate() {
            let end = corners[(index + 1) % 4];
            let material = if index == 0 {
                self.floor_material()
            } else {
                self.colors.frame.into()
            };
            let quad = [
                frame.point(start, HALF_THICKNESS),
                frame.point(end, HALF_THICKNESS),
                frame.point(end, -HALF_THICKNESS),
                frame.point(start, -HALF_THICKNESS),
            ];
            self.prefab.body.polygon(&quad, material);
        }
    }

    /// Adds a ramp up to a hatch, if there is a room below with a floor and enough space.
    fn add_hatch_ramp(&mut self, face: Face, hatch: Rect) {
        let Some(run) = self.ramp_run() else { return };
        let below = face.back_cell();
        if !self.plan.has_floor(below) || !self.plan.has_room(below) {
            return;
        }
        let top_edge = Vec2::new(hatch.max.x, hatch.min.y).midpoint(hatch.max);
        let top = self.panel_frame(face).point(top_edge, HALF_THICKNESS);
        let bottom = top - Vec3::new(run, self.kind.room_size.y, 0.0);
        self.add_ramp(bottom, top, hatch.max.y - hatch.min.y);
    }

    /// Adds a slab whose upper surface runs from `bottom` to `top`.
    fn add_ramp(&mut self, bottom: Vec3, top: Vec3, width: f32) {
        let rotation = turn::looking((top - bottom).normalize(), Vec3::Y);
        let position = bottom.midpoint(top) - rotation * Vec3::Y * (RAMP_THICKNESS * 0.5);
        let size = Vec3::new(width, RAMP_THICKNESS, bottom.distance(top));
        let material = self.floor_material().shade(1.35);
        self.prefab
            .body
            .cuboid(Pose { position, rotation }, size, material);
    }

    /// Adds a landing outside a door that does not open onto a roof. On the first floor of a place that
    /// stands on the ground, a ramp leads down from it.
    fn add_porch(&mut self, Entrance { face, outward }: Entrance, is_on_ground: bool) {
        /// How far the landing extends from the wall, in metres.
        const LANDING_DEPTH: f32 = 2.5;
        /// How much wider than the door the landing is, in metres.
        const EXTRA_WIDTH: f32 = 1.6;
        /// The horizontal length of the ramp for each metre of its height.
        const RUN_PER_RISE: f32 = 1.9;

        let outside = neighbor(face.cell, face.axis, outward.min(0));
        if self.plan.has_room(neighbor(outside, Y_AXIS, -1)) {
            return;
        }
        let normal = Vec3::AXES[face.axis] * outward as f32;
        let width = self.kind.door_size.x + EXTRA_WIDTH;
        let frame = self.panel_frame(face);
        let sill_uv = Vec2::new(0.0, HALF_THICKNESS - frame.half_size.y);
        let sill = frame.point(sill_uv, 0.0) + normal * HALF_THICKNESS;
        let landing_edge = sill + normal * LANDING_DEPTH;
        self.add_ramp(landing_edge, sill, width);
        if is_on_ground && face.cell[Y_AXIS] == 0 {
            // The ramp ends a little under the ground, so that there is no step onto it.
            let rise = STILT_HEIGHT + HALF_THICKNESS + RAMP_THICKNESS;
            let bottom = sill + normal * (LANDING_DEPTH + rise * RUN_PER_RISE) - Vec3::Y * rise;
            self.add_ramp(bottom, landing_edge, width);
        }
    }

    /// Covers `edge` with a beam if it is exposed. Panels have no faces on their own edges.
    fn add_edge_beam(&mut self, Edge { cell, axis }: Edge) {
        /// The thickness of the beam on the free edge of a single panel, in metres.
        const CAP_THICKNESS: f32 = HALF_THICKNESS * 2.0 + 0.06;
        /// The thickness of the beam on an outside corner, in metres.
        const CORNER_THICKNESS: f32 = HALF_THICKNESS + 0.2;
        /// How much longer than its edge a beam is, in metres. Its ends are just inside other panels.
        const OVERHANG: f32 = HALF_THICKNESS * 1.9;

        // Up to four panels meet at an edge. These are the directions in which they extend from it.
        let mut directions = Vec::new();
        let second_axis = (axis + 1) % 3;
        let third_axis = (axis + 2) % 3;
        for (extends_along, normal_axis) in [(second_axis, third_axis), (third_axis, second_axis)] {
            for (steps, sign) in [(0, 1.0), (-1, -1.0)] {
                let face = Face {
                    cell: neighbor(cell, extends_along, steps),
                    axis: normal_axis,
                };
                if self.plan.panels.contains_key(&face) {
                    directions.push(Vec3::AXES[extends_along] * sign);
                }
            }
        }
        let (offset, thickness) = match directions[..] {
            [_] => (Vec3::ZERO, CAP_THICKNESS),
            [a, b] if a != -b => ((a + b) * -CORNER_THICKNESS * 0.5, CORNER_THICKNESS),
            _ => return,
        };
        let direction = Vec3::AXES[axis];
        let length = self.kind.room_size[axis];
        let size = Vec3::splat(thickness) + direction * (length + OVERHANG - thickness);
        let center = self.min_corner(cell) + direction * length * 0.5 + offset;
        self.prefab
            .body
            .cuboid(Pose::at(center), size, self.colors.frame.into());
    }

    /// Adds a stilt under each corner of each room on the first floor.
    fn add_stilts(&mut self) {
        /// How far a stilt extends under the ground, in metres.
        const BURIED_DEPTH: f32 = 1.0;

        let mut corners = BTreeSet::new();
        for &[x, y, z] in self.plan.rooms.keys() {
            if y == 0 {
                corners.extend([[x, 0, z], [x + 1, 0, z], [x, 0, z + 1], [x + 1, 0, z + 1]]);
            }
        }
        for corner in corners {
            let top = self.min_corner(corner);
            let bottom = top - Vec3::Y * (STILT_HEIGHT + BURIED_DEPTH);
            self.prefab
                .body
                .beam([bottom, top], [0.45, 0.6], 4, self.colors.frame.into());
        }
    }
}

/// Returns the four edges of every panel, without duplicates.
fn panel_edges(plan: &FloorPlan) -> BTreeSet<Edge> {
    let mut edges = BTreeSet::new();
    for face in plan.panels.keys() {
        let second_axis = (face.axis + 1) % 3;
        let third_axis = (face.axis + 2) % 3;
        for (across, axis) in [(second_axis, third_axis), (third_axis, second_axis)] {
            for steps in [0, 1] {
                let cell = neighbor(face.cell, across, steps);
                edges.insert(Edge { cell, axis });
            }
        }
    }
    edges
}
