//! A plan as walls, floors, ramps and lights.
//!
//! Along X through the middle of every room runs a lane that nothing stands in. A room's ramp is on
//! one side of the lane, and the hatch from the room below is on the other.

use std::collections::BTreeSet;

use glam::{IVec3, Vec2, Vec3};

use super::Kind;
use super::plan::{Cell, Panel, Plan, Side, step};
use crate::space::{Pose, turn};
use crate::worldgen::dice::Dice;
use crate::worldgen::model::Coat;
use crate::worldgen::theme::Colors;
use crate::worldgen::works::Sketch;

/// Half the thickness of a wall or a floor, in metres.
pub(super) const HALF: f32 = 0.25;
/// Metres from the ground to the first floor. The space under it is a way in.
pub(super) const STILTS: f32 = 3.2;
/// Metres from the middle of a room to the two edges of its ramp.
const RAMP: [f32; 2] = [1.3, 3.6];
/// Metres of headroom on a ramp, and its steepest rise for each metre.
const HEADROOM: f32 = 3.0;
const STEEPEST: f32 = 0.75;

pub(super) struct Rooms<'a> {
    pub(super) kind: &'a Kind,
    pub(super) plan: &'a Plan,
    pub(super) sketch: Sketch,
    pub(super) wall: Coat,
    pub(super) lamp: Coat,
    colors: &'a Colors,
}

/// A panel's middle, and its two unit axes; `u × v` is its normal. In a wall, `v` is up.
struct Frame {
    center: Vec3,
    u: Vec3,
    v: Vec3,
    half: Vec2,
}

impl Frame {
    fn at(&self, flat: Vec2, depth: f32) -> Vec3 {
        self.center + self.u * flat.x + self.v * flat.y + self.u.cross(self.v) * depth
    }
}

fn corners([low, high]: [Vec2; 2]) -> [Vec2; 4] {
    [
        low,
        Vec2::new(high.x, low.y),
        high,
        Vec2::new(low.x, high.y),
    ]
}

impl<'a> Rooms<'a> {
    pub(super) fn build(
        kind: &'a Kind,
        plan: &'a Plan,
        colors: &'a Colors,
        on_ground: bool,
        dice: &mut Dice,
    ) -> Self {
        let wall = kind.color.map_or(colors.wall.into(), |own| {
            Coat::from(own).toward(colors.wall.into(), 0.2)
        });
        let lamp = kind
            .lamp
            .map_or(colors.lamp(), |own| Coat::from(own).shining(3.0));
        let mut rooms = Self {
            kind,
            plan,
            sketch: Sketch::default(),
            wall,
            lamp,
            colors,
        };
        plan.panels
            .iter()
            .for_each(|(&side, &panel)| rooms.panel(side, panel, dice));
        rooms.edges();
        plan.ways_in
            .iter()
            .filter(|(side, _)| side.1 != 1)
            .for_each(|&(side, out)| rooms.porch(side, out, on_ground));
        if on_ground {
            rooms.stilts();
        }
        rooms
    }

    /// A cell's least corner.
    fn corner(&self, cell: Cell) -> Vec3 {
        (IVec3::from(cell).as_vec3() - self.plan.middle) * self.kind.room
    }

    /// The middle of a cell's floor, on top of it.
    pub(super) fn floor(&self, cell: Cell) -> Vec3 {
        self.corner(cell) + (self.kind.room * 0.5).with_y(HALF)
    }

    fn frame(&self, (cell, axis): Side) -> Frame {
        let (u, v) = [
            (Vec3::NEG_Z, Vec3::Y),
            (Vec3::X, Vec3::NEG_Z),
            (Vec3::X, Vec3::Y),
        ][axis];
        let half = self.kind.room * 0.5;
        let center = self.corner(cell) + half - Vec3::AXES[axis] * half;
        Frame {
            center,
            u,
            v,
            half: Vec2::new(half.dot(u).abs(), half.dot(v).abs()),
        }
    }

    /// Metres of floor that a ramp covers, if the room is large enough for one.
    fn run(&self) -> Option<f32> {
        let room = self.kind.room;
        Some((room.x - 5.0).min(room.y / 0.55))
            .filter(|run| room.y <= run * STEEPEST && room.z >= RAMP[1] * 2.0 + 3.2)
    }

    /// The least and greatest corners of a panel's door or hatch.
    fn hole(&self, side: Side) -> [Vec2; 2] {
        let (half, door) = (self.frame(side).half, self.kind.door);
        if side.1 != 1 {
            return [
                Vec2::new(-door.x * 0.5, HALF - half.y),
                Vec2::new(door.x * 0.5, HALF - half.y + door.y),
            ];
        }
        let along = self.run().map_or([-1.4, 1.4], |run| {
            [run * (0.5 - HEADROOM / self.kind.room.y), run * 0.5]
        });
        let across = [RAMP[0].min(half.y - 2.3), RAMP[1].min(half.y - 0.5)];
        let across = if side.0[1] % 2 == 0 {
            across
        } else {
            [-across[1], -across[0]]
        };
        [
            Vec2::new(along[0], across[0]),
            Vec2::new(along[1], across[1]),
        ]
    }

    /// The middle of a way in, with −Z looking in.
    pub(super) fn way_in(&self, side: Side, out: i32) -> Pose {
        let ([low, high], frame) = (self.hole(side), self.frame(side));
        let rotation = turn::looking(Vec3::AXES[side.1] * -out as f32, frame.v);
        Pose {
            position: frame.at(low.midpoint(high), 0.0),
            rotation,
        }
    }

    fn deck(&self) -> Coat {
        Coat::from(self.colors.frame).toward(self.wall, 0.3)
    }

    fn panel(&mut self, side @ (cell, axis): Side, panel: Panel, dice: &mut Dice) {
        let (frame, hole) = (
            self.frame(side),
            (panel == Panel::Open).then(|| corners(self.hole(side))),
        );
        let outline = corners([-frame.half, frame.half]);
        for (depth, beyond) in [(HALF, cell), (-HALF, step(cell, axis, -1))] {
            let is_inside = self.plan.cells.contains_key(&beyond);
            let coat = match (axis, depth > 0.0, is_inside) {
                (1, true, true) => self.deck(),
                (1, true, false) => self.colors.roof.into(),
                (_, _, true) => self.wall.toward(self.lamp, 0.1).shade(0.8),
                _ => self.wall.shade(dice.between(0.82, 1.08)),
            };
            let mut face = |flat: [Vec2; 4]| {
                let mut points = flat.map(|flat| frame.at(flat, depth));
                if depth < 0.0 {
                    points.reverse();
                }
                self.sketch.body.face(&points, coat);
            };
            match hole {
                Some(hole) => (0..4).for_each(|i| {
                    face([outline[i], outline[(i + 1) % 4], hole[(i + 1) % 4], hole[i]])
                }),
                None => face(outline),
            }
            self.light(side, hole, depth, is_inside, dice);
        }
        let Some(hole) = hole else { return };
        for (i, (a, b)) in (0..4).map(|i| (hole[i], hole[(i + 1) % 4])).enumerate() {
            let coat = if i == 0 {
                self.deck()
            } else {
                self.colors.frame.into()
            };
            self.sketch.body.face(
                &[
                    frame.at(a, HALF),
                    frame.at(b, HALF),
                    frame.at(b, -HALF),
                    frame.at(a, -HALF),
                ],
                coat,
            );
        }
        let below = step(cell, 1, -1);
        if let Some(run) = self.run().filter(|_| {
            axis == 1 && self.plan.has_floor(below) && self.plan.cells.contains_key(&below)
        }) {
            let top = frame.at(hole[1].midpoint(hole[2]), HALF);
            self.ramp(
                top - Vec3::new(run, self.kind.room.y, 0.0),
                top,
                hole[2].y - hole[1].y,
            );
        }
    }

    /// Lamps round each hole and across each ceiling, and windows in outer walls.
    fn light(
        &mut self,
        side: Side,
        hole: Option<[Vec2; 4]>,
        depth: f32,
        is_inside: bool,
        dice: &mut Dice,
    ) {
        let (frame, trim) = (self.frame(side), &mut self.sketch.trim);
        let mut pane = |center: Vec2, half: Vec2, coat: Coat| {
            trim.pane(
                frame.at(center, depth * 1.12),
                frame.u * half.x * depth.signum(),
                frame.v * half.y,
                coat,
            );
        };
        if let Some([low, _, high, _]) = hole {
            let (center, half) = (low.midpoint(high), (high - low) * 0.5 + 0.16);
            for way in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y]
                .into_iter()
                .take(if side.1 == 1 { 4 } else { 3 })
            {
                pane(
                    center + way * half,
                    half * way.perp().abs() + 0.07,
                    self.lamp,
                );
            }
        }
        if side.1 == 1 && depth < 0.0 && is_inside {
            pane(
                Vec2::ZERO,
                Vec2::new(frame.half.x * 0.6, 0.22),
                self.colors.window(),
            );
        }
        if side.1 != 1 && !is_inside && dice.chance(self.kind.windows) {
            let count = (frame.half.x * 2.0 / 2.4) as usize - 1;
            for x in (0..count).map(|i| (i as f32 - (count - 1) as f32 * 0.5) * 2.4) {
                let coat = if dice.chance(0.7) {
                    self.colors.window()
                } else {
                    Coat::from(self.colors.frame).shade(0.4)
                };
                if hole.is_none() || x.abs() > self.kind.door.x * 0.5 + 1.1 {
                    pane(Vec2::new(x, 2.4 - frame.half.y), Vec2::new(0.75, 0.7), coat);
                }
            }
        }
    }

    /// A slab whose top runs from `foot` to `top`.
    fn ramp(&mut self, foot: Vec3, top: Vec3, width: f32) {
        let (rotation, deck) = (
            turn::looking((top - foot).normalize(), Vec3::Y),
            self.deck(),
        );
        let pose = Pose {
            position: foot.midpoint(top) - rotation * Vec3::Y * 0.15,
            rotation,
        };
        self.sketch.body.block(
            pose,
            Vec3::new(width, 0.3, foot.distance(top)),
            deck.shade(1.35),
        );
    }

    /// Something to land on outside a door that has no roof there, and from the first floor a way down.
    fn porch(&mut self, side: Side, out: i32, on_ground: bool) {
        let outside = step(side.0, side.1, out.min(0));
        if self.plan.cells.contains_key(&step(outside, 1, -1)) {
            return;
        }
        let (out, width) = (Vec3::AXES[side.1] * out as f32, self.kind.door.x + 1.6);
        let frame = self.frame(side);
        let sill = frame.at(Vec2::new(0.0, HALF - frame.half.y), 0.0) + out * HALF;
        self.ramp(sill + out * 2.5, sill, width);
        if on_ground && side.0[1] == 0 {
            let drop = STILTS + HALF + 0.3;
            self.ramp(
                sill + out * (2.5 + drop * 1.9) - Vec3::Y * drop,
                sill + out * 2.5,
                width,
            );
        }
    }

    /// Panels have no edges of their own. A beam covers each that no other panel does.
    fn edges(&mut self) {
        let of_panel = |&(cell, axis): &Side| {
            [1, 2].into_iter().flat_map(move |turn| {
                [0, 1].map(|far| (step(cell, (axis + turn) % 3, far), (axis + 3 - turn) % 3))
            })
        };
        for (cell, along) in BTreeSet::from_iter(self.plan.panels.keys().flat_map(of_panel)) {
            let (a, b) = ((along + 1) % 3, (along + 2) % 3);
            let fins = [(a, b, 0), (a, b, -1), (b, a, 0), (b, a, -1)].into_iter();
            let fins = fins.filter(|&(way, normal, back)| {
                self.plan
                    .panels
                    .contains_key(&(step(cell, way, back), normal))
            });
            let ways =
                Vec::from_iter(fins.map(|(way, _, back)| Vec3::AXES[way] * (back * 2 + 1) as f32));
            let (shift, thickness) = match ways[..] {
                [_] => (Vec3::ZERO, HALF * 2.0 + 0.06),
                [one, other] if one != -other => ((one + other) * -(HALF + 0.2) * 0.5, HALF + 0.2),
                _ => continue,
            };
            let (way, length) = (Vec3::AXES[along], self.kind.room[along]);
            let size = Vec3::splat(thickness) + way * (length + HALF * 1.9 - thickness);
            let center = self.corner(cell) + way * length * 0.5 + shift;
            self.sketch
                .body
                .block(Pose::at(center), size, self.colors.frame.into());
        }
    }

    fn stilts(&mut self) {
        let first = self.plan.cells.keys().filter(|cell| cell[1] == 0);
        let feet = first
            .flat_map(|&[x, _, z]| [[x, 0, z], [x + 1, 0, z], [x, 0, z + 1], [x + 1, 0, z + 1]]);
        for top in BTreeSet::from_iter(feet)
            .into_iter()
            .map(|cell| self.corner(cell))
            .collect::<Vec<_>>()
        {
            self.sketch.body.beam(
                [top - Vec3::Y * (STILTS + 1.0), top],
                [0.45, 0.6],
                4,
                self.colors.frame.into(),
            );
        }
    }
}
