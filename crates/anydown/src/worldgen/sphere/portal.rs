//! A portal is where a bridge meets the shell: a flat plaza, a rounded lip, and a tube.
//!
//! Gravity turns with the ground all the way, so a bridge is entered by walking over the lip, and is
//! crossed on any of its walls. A sphere has collision for the whole of each bridge, but draws only its
//! own half.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use super::terrain::SphereTerrain;
use super::{SphereParams, distance_to_bridge_middle};
use crate::field::Bounds;
use crate::scene::{Color, Spawn};
use crate::shape::Shape;
use crate::space::{Pose, quat, turn};
use crate::worldgen::material::Material;
use crate::worldgen::math::{polygon_vertex, unit_circle};
use crate::worldgen::mesh_builder::MeshBuilder;
use crate::worldgen::occupancy::Capsule;
use crate::worldgen::place::{Pad, Terrain};
use crate::worldgen::prefab::{Prefab, PrefabBuilder};
use crate::worldgen::scene_builder::{Fade, SceneBuilder};
use crate::worldgen::theme::Colors;

/// The number of flat sides of a bridge's tube.
pub(super) const TUBE_SIDES: usize = 16;
/// The radius of a bridge's tube, in metres.
pub(super) const TUBE_RADIUS: f32 = 7.0;
/// The radius of the curve from the plaza into the tube, in metres.
const LIP_RADIUS: f32 = 8.0;
/// The distance from the portal's axis to where the plaza starts to curve, in metres.
const MOUTH_RADIUS: f32 = TUBE_RADIUS + LIP_RADIUS;
/// The radius of the flat ground around a portal, in metres.
const PLAZA_RADIUS: f32 = 40.0;
/// The depth of the exit's gate below the plaza, in metres.
const GATE_DEPTH: f32 = LIP_RADIUS + 3.0;
/// The number of pylons around a plaza.
const PYLONS: usize = 6;
/// The colour of the entry's lamps, in sRGB. It is blue.
const ENTRY_COLOR: u32 = 0x58b8ff;
/// The colour of the exit's lamps, in sRGB. It is green.
const EXIT_COLOR: u32 = 0x4dff9a;
/// The colour of the rings on a gate or a bulkhead, in sRGB. It is red.
const WARNING_COLOR: u32 = 0xff5a3c;

/// A door that slides across a bridge. It starts open.
///
/// To close it, give its solid the pose [`Self::shut`] with `Level::place_solid`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gate {
    /// The index of the gate's solid in the scene.
    pub solid: usize,
    /// The gate's pose when it is clear of the bridge.
    pub open: Pose,
    /// The gate's pose when it blocks the bridge.
    pub shut: Pose,
}

pub(super) struct Portal {
    /// The unit vector from the sphere's centre to the portal.
    pub(super) direction: Vec3,
    /// The centre of the plaza, with Y toward the sphere's centre.
    pub(super) pose: Pose,
    /// The distance from the plaza to the middle of the bridge, in metres.
    pub(super) half_length: f32,
    /// Whether the chain ends here, so that the bridge stops at a bulkhead.
    pub(super) is_dead_end: bool,
    is_exit: bool,
}

impl Portal {
    pub(super) fn entry(params: &SphereParams<'_>) -> Self {
        let direction = params.entry_direction;
        Self {
            is_dead_end: params.index == 0,
            ..Self::new(
                params.radius,
                direction,
                quat::from_arc(Vec3::Y, -direction),
            )
        }
    }

    pub(super) fn exit(params: &SphereParams<'_>) -> Self {
        // This is the rotation of the next sphere's entry, flipped over, so that the tubes' sides line up.
        let direction = params.exit_direction;
        let flip = quat::about_axis(0, PI);
        let rotation = quat::product(quat::from_arc(Vec3::Y, direction), flip);
        Self {
            is_dead_end: params.is_last,
            is_exit: true,
            ..Self::new(params.radius, direction, rotation)
        }
    }

    fn new(sphere_radius: f32, direction: Vec3, rotation: Quat) -> Self {
        Self {
            direction,
            pose: Pose {
                position: direction * sphere_radius,
                rotation: quat::normalize(rotation),
            },
            half_length: distance_to_bridge_middle(sphere_radius) - sphere_radius,
            is_dead_end: false,
            is_exit: false,
        }
    }

    /// Returns the material of the lamps, whose colour tells the exit from the entry.
    pub(super) fn lamp(&self) -> Material {
        let color = if self.is_exit {
            EXIT_COLOR
        } else {
            ENTRY_COLOR
        };
        Material::from(Color::hex(color)).with_glow(4.0)
    }

    /// Returns the pose on the bridge's axis that is `depth` metres below the plaza.
    fn pose_at_depth(&self, depth: f32) -> Pose {
        self.pose.then(&Pose::at(Vec3::NEG_Y * depth))
    }

    /// Returns the length of the straight tube between the lips of two spheres, in metres.
    fn tube_length(&self) -> f32 {
        let far_end = self.half_length * 2.0 - LIP_RADIUS;
        far_end - LIP_RADIUS
    }

    /// Flattens the plaza, and reserves the air above it.
    pub(super) fn reserve(&self, builder: &mut SceneBuilder<'_>, terrain: &mut SphereTerrain) {
        /// The distance over which the plaza blends into flat terrain, in metres.
        const MIN_BLEND: f32 = 30.0;
        /// How much longer that distance is for each metre of the terrain's height.
        const BLEND_PER_HEIGHT: f32 = 2.5;
        /// The distance from the centre at which the reserved air ends, as a fraction of the radius.
        const CLEAR_AIR_END: f32 = 0.78;

        terrain.flatten(Pad {
            pose: self.pose,
            radius: PLAZA_RADIUS,
            blend: MIN_BLEND + terrain.relief.height * BLEND_PER_HEIGHT,
        });
        let plaza = self.pose.position;
        builder
            .occupancy
            .reserve(Capsule::new(plaza, plaza * CLEAR_AIR_END, PLAZA_RADIUS));
    }

    /// Returns a vertex of the edge between the plaza and the lip. The index wraps.
    pub(super) fn lip_vertex(&self, index: usize) -> Vec3 {
        self.pose
            .to_world(polygon_vertex(index, TUBE_SIDES, MOUTH_RADIUS, 0.0))
    }

    /// Adds the lip to the shell's `mesh`.
    pub(super) fn add_lip(&self, mesh: &mut MeshBuilder, colors: &Colors) {
        /// The number of bands in the lip, whose profile is a quarter turn.
        const BANDS: usize = 6;

        let mut profile = vec![[MOUTH_RADIUS, 0.0]];
        for band in 1..BANDS {
            let arc = unit_circle(band as f32 / (BANDS * 4) as f32) * LIP_RADIUS;
            profile.push([MOUTH_RADIUS - arc.y, arc.x - LIP_RADIUS]);
        }
        profile.push([TUBE_RADIUS, -LIP_RADIUS]);
        let material = |band: usize, side: usize| match band {
            1 | 4 if side % 4 != 1 => self.lamp().with_glow(1.5),
            _ => Material::from(colors.wall).shade(0.6),
        };
        mesh.lathe(self.pose, TUBE_SIDES, &profile, material);
    }

    /// Adds the pylons, the bridge's collision and gravity, and the portal's marker.
    pub(super) fn add_to_scene(&self, builder: &mut SceneBuilder<'_>) {
        let colors = builder.theme.colors;
        builder.instantiate(&self.model_pylons(&colors), self.pose);
        // The visible walls of the bridge are part of the hull.
        let tube = builder.instantiate(&self.model_tube(&colors), self.pose);
        builder.scene.solids[tube].visible = false;
        if self.is_dead_end {
            let bulkhead = model_barrier("bulkhead", &colors);
            builder.instantiate(&bulkhead, self.pose_at_depth(self.half_length));
        }
        self.add_gravity(builder);
        let tag = if self.is_exit { "exit" } else { "entry" };
        builder.add_marker(tag, "", self.pose);
    }

    /// Models a circle of curved pylons with lit tips, and the halo between them.
    fn model_pylons(&self, colors: &Colors) -> Prefab {
        let lamp = self.lamp();
        let mut prefab = PrefabBuilder::default();
        for pylon in 0..PYLONS {
            let point = |radius: f32, height: f32| polygon_vertex(pylon, PYLONS, radius, height);
            let base = [point(31.0, -2.0), point(35.0, 20.0)];
            let arm = [point(35.0, 19.5), point(27.0, 44.0)];
            let tip = [point(27.3, 43.0), point(24.0, 53.0)];
            prefab.body.beam(base, [2.4, 1.5], 4, colors.frame.into());
            prefab.body.beam(arm, [1.5, 0.5], 4, colors.wall.into());
            prefab.trim.beam(tip, [1.2, 0.0], 4, lamp);
        }
        let halo = Pose::at(Vec3::Y * 36.0);
        prefab.trim.torus(halo, 28.0, 0.8, 36, 4, |_, _| lamp);
        prefab.build_panelled("portal")
    }

    fn model_tube(&self, colors: &Colors) -> Prefab {
        const BANDS: usize = 16;

        let length = self.tube_length();
        let profile: Vec<_> = (0..=BANDS)
            .map(|band| {
                [
                    TUBE_RADIUS,
                    -LIP_RADIUS - length * band as f32 / BANDS as f32,
                ]
            })
            .collect();
        let mut prefab = PrefabBuilder::default();
        prefab
            .body
            .lathe(Pose::IDENTITY, TUBE_SIDES, &profile, |_, _| {
                colors.wall.into()
            });
        prefab.build_panelled("bridge")
    }

    /// Adds a torus that pulls toward the lip, and a cylinder that pulls toward the tube's walls.
    fn add_gravity(&self, builder: &mut SceneBuilder<'_>) {
        const LIP_FADE: Fade = Fade {
            start: 3.5,
            end: TUBE_RADIUS + 1.0,
        };
        const TUBE_FADE: Fade = Fade {
            start: TUBE_RADIUS,
            end: TUBE_RADIUS + 1.0,
        };

        let cylinder = |radius: f32, height: f32| Shape::Cylinder {
            radius,
            height,
            rounding: 0.0,
        };
        let lip_bounds = Bounds::new(
            cylinder(MOUTH_RADIUS, LIP_RADIUS * 3.0),
            Pose::at(Vec3::Y * (LIP_RADIUS * 1.5)),
            0.0,
        );
        let lip = builder
            .new_source("lip", Shape::torus(MOUTH_RADIUS, LIP_RADIUS), LIP_FADE)
            .placed(self.pose_at_depth(LIP_RADIUS))
            .bounds(lip_bounds);
        builder.add_local_gravity(lip);

        // The cylinder is longer than its bounds, so that its end caps never pull.
        let length = self.tube_length();
        let shape = cylinder(TUBE_RADIUS, length + TUBE_RADIUS * 4.0);
        let tube_bounds = Bounds::new(cylinder(TUBE_RADIUS + 1.0, length), Pose::IDENTITY, 0.0);
        let tube = builder
            .new_source("bridge", shape, TUBE_FADE)
            .inside()
            .placed(self.pose_at_depth(self.half_length))
            .bounds(tube_bounds);
        builder.add_local_gravity(tube);
    }

    /// Adds a gate to the bridge, in its open position.
    pub(super) fn add_gate(&self, builder: &mut SceneBuilder<'_>) -> Gate {
        /// How far the gate slides, in metres.
        const TRAVEL: f32 = TUBE_RADIUS * 2.0 + 1.0;

        let shut = self.pose_at_depth(GATE_DEPTH);
        let open = shut.then(&Pose::at(Vec3::X * TRAVEL));
        let prefab = model_barrier("gate", &builder.theme.colors);
        let solid = builder.instantiate(&prefab, open);
        Gate { solid, open, shut }
    }

    /// Returns a spawn on the plaza that faces away from the portal, in the gap between pylons that
    /// points most nearly at `target`.
    pub(super) fn spawn_facing(&self, target: Vec3) -> Spawn {
        /// The spawn's distance from the portal's axis, in metres.
        const DISTANCE: f32 = 33.0;
        /// The spawn's height above the plaza, in metres.
        const GROUND_GAP: f32 = 0.05;

        let to_target = self.pose.rotation.conjugate() * turn::across(target, self.direction);
        let facing = (0..PYLONS)
            .map(|gap| unit_circle(gap as f32 / PYLONS as f32))
            .map(|direction| Vec3::new(direction.x, 0.0, direction.y))
            .max_by(|a, b| a.dot(to_target).total_cmp(&b.dot(to_target)))
            .unwrap_or(Vec3::X);
        let position = self.pose.to_world(facing * DISTANCE + Vec3::Y * GROUND_GAP);
        Spawn::new(position, self.pose.rotation * facing)
    }
}

/// Models the disc that blocks a tube as a gate or a bulkhead. Each face has two warning rings.
fn model_barrier(name: &str, colors: &Colors) -> Prefab {
    /// The radii between the bands of each face, in metres.
    const RADII: [f32; 6] = [0.0, 1.6, 2.0, 5.2, 5.6, TUBE_RADIUS + 0.6];
    /// Half the thickness of the disc, in metres.
    const HALF_THICKNESS: f32 = 0.4;

    let mut profile = RADII.map(|radius| [radius, -HALF_THICKNESS]).to_vec();
    profile.extend(RADII.iter().rev().map(|&radius| [radius, HALF_THICKNESS]));
    let material = |band: usize, side: usize| match band {
        1 | 3 | 7 | 9 => Material::from(Color::hex(WARNING_COLOR)).with_glow(2.5),
        _ => Material::from(colors.frame).shade(if side.is_multiple_of(2) { 1.0 } else { 1.5 }),
    };
    let mut prefab = PrefabBuilder::default();
    prefab
        .body
        .lathe(Pose::IDENTITY, TUBE_SIDES, &profile, material);
    prefab.build_panelled(name)
}
