//! The structure at the centre of a sphere: the sun, whatever surrounds it, and the rings.

use glam::Vec3;

use super::SphereParams;
use crate::scene::Pattern;
use crate::shape::Shape;
use crate::space::Pose;
use crate::worldgen::material::Material;
use crate::worldgen::math::{polygon_vertex, pose_toward};
use crate::worldgen::mesh_builder::MeshBuilder;
use crate::worldgen::occupancy::Capsule;
use crate::worldgen::prefab::PrefabBuilder;
use crate::worldgen::rng::Rng;
use crate::worldgen::scene_builder::{Fade, SceneBuilder};
use crate::worldgen::theme::{Colors, Core};

/// The number of straight segments in a ring.
pub(super) const RING_SEGMENTS: usize = 48;
/// The heights above a ring or a spindle between which its own gravity fades.
const GRAVITY_FADE: Fade = Fade {
    start: 7.0,
    end: 16.0,
};
/// The radius of the sun, as a fraction of the sphere's.
const SUN_RADIUS: f32 = 0.05;
/// The radius of the sun in a crystal core, as a fraction of the sphere's.
const CRYSTAL_SUN_RADIUS: f32 = 0.035;
/// The glow of the sun, as a multiple of its colour.
const SUN_GLOW: f32 = 14.0;
/// The gap that is kept clear around the core, in metres.
const CORE_CLEARANCE: f32 = 6.0;

/// A torus around the core, which can be walked on.
pub(super) struct Ring {
    pub(super) pose: Pose,
    major_radius: f32,
    pub(super) minor_radius: f32,
}

impl Ring {
    /// Returns the point in the middle of the tube at which `segment` starts.
    pub(super) fn point(&self, segment: usize) -> Vec3 {
        self.pose.to_world(polygon_vertex(
            segment,
            RING_SEGMENTS,
            self.major_radius,
            0.0,
        ))
    }
}

/// Adds the core and its rings to the scene as one solid, and returns the rings.
pub(super) fn add_core(params: &SphereParams<'_>, builder: &mut SceneBuilder<'_>) -> Vec<Ring> {
    let mut rng = params.rng.fork("core", 0);
    let colors = &params.theme.colors;
    let polar_pose = pose_toward(Vec3::ZERO, params.polar_axis());
    let sun_radius = match params.theme.core {
        Core::Crystal => params.radius * CRYSTAL_SUN_RADIUS,
        _ => params.radius * SUN_RADIUS,
    };
    let sunlight = Material::from(colors.sun).with_glow(SUN_GLOW);
    let mut mesh = MeshBuilder::default();
    mesh.sphere(
        polar_pose,
        6,
        |direction| direction * sun_radius,
        |_| sunlight,
    );
    match params.theme.core {
        Core::Sun => {}
        Core::Spindle => add_spindle(&mut mesh, polar_pose, params.radius, builder),
        Core::Furnace => add_hoops(&mut mesh, sun_radius, colors, &mut rng),
        Core::Crystal => add_shards(&mut mesh, sun_radius, params.radius, colors, &mut rng),
    }
    let extent_in_sun_radii = match params.theme.core {
        Core::Sun | Core::Spindle => 1.2,
        Core::Furnace => 2.1,
        Core::Crystal => 4.0,
    };
    let reserved_radius = sun_radius * extent_in_sun_radii + CORE_CLEARANCE;
    builder
        .occupancy
        .reserve(Capsule::sphere(Vec3::ZERO, reserved_radius));

    let rings = lay_out_rings(params, polar_pose, &mut rng);
    for ring in &rings {
        add_ring(ring, &mut mesh, builder);
    }
    let prefab = PrefabBuilder::with_body(mesh).build("core", Pattern::Tiles, 4.0);
    builder.instantiate(&prefab, Pose::IDENTITY);
    rings
}

/// Adds a cage of randomly tilted hoops around the sun.
fn add_hoops(mesh: &mut MeshBuilder, sun_radius: f32, colors: &Colors, rng: &mut Rng) {
    /// The radius of each hoop, in sun radii.
    const HOOP_RADII: [f32; 3] = [1.35, 1.65, 1.95];
    /// The radius of a hoop's tube, in sun radii.
    const TUBE_RADIUS: f32 = 0.13;

    let material = |band: usize, _| match band {
        1 => colors.lit_lamp(),
        _ => colors.frame.into(),
    };
    for hoop_radius in HOOP_RADII {
        let pose = Pose {
            position: Vec3::ZERO,
            rotation: rng.rotation(),
        };
        mesh.torus(
            pose,
            sun_radius * hoop_radius,
            sun_radius * TUBE_RADIUS,
            24,
            4,
            material,
        );
    }
}

/// Adds shards that point away from the sun.
fn add_shards(
    mesh: &mut MeshBuilder,
    sun_radius: f32,
    sphere_radius: f32,
    colors: &Colors,
    rng: &mut Rng,
) {
    const SHARDS: usize = 22;
    /// The distance from the centre to the base of a shard, in sun radii.
    const BASE_DISTANCE: f32 = 1.15;

    let material = |_, side: usize| match side {
        0 => colors.lit_lamp().with_glow(1.6),
        _ => colors.leaf.into(),
    };
    for _ in 0..SHARDS {
        let direction = rng.unit_vector();
        let length = sun_radius * rng.range(1.2, 2.8);
        let pose = pose_toward(
            direction * sun_radius * BASE_DISTANCE,
            direction * sphere_radius,
        );
        let profile = [[0.0, 0.0], [length * 0.11, length * 0.3], [0.0, length]];
        mesh.lathe(pose, 5, &profile, material);
    }
}

/// Adds a shaft from pole to pole of a sphere of this `radius`, with gravity on each side of the sun.
fn add_spindle(
    mesh: &mut MeshBuilder,
    polar_pose: Pose,
    radius: f32,
    builder: &mut SceneBuilder<'_>,
) {
    const SHAFT_BANDS: usize = 44;
    /// The radius of the shaft, as a fraction of the sphere's.
    const SHAFT_RADIUS: f32 = 0.026;
    /// Half the length of the straight part of the shaft, as a fraction of the sphere's radius.
    const SHAFT_HALF_LENGTH: f32 = 0.8;
    /// How far the flared ends extend under the lowest ground, in metres.
    const BURIED_DEPTH: f32 = 6.0;

    let shaft_radius = radius * SHAFT_RADIUS;
    let flare = [
        [shaft_radius * 3.4, radius + BURIED_DEPTH],
        [shaft_radius * 1.6, radius * 0.9],
    ];
    let mut profile = flare.map(|[x, y]| [x, -y]).to_vec();
    for band in 0..=SHAFT_BANDS {
        let from_middle = band as f32 / SHAFT_BANDS as f32 * 2.0 - 1.0;
        profile.push([shaft_radius, radius * SHAFT_HALF_LENGTH * from_middle]);
    }
    profile.extend(flare.into_iter().rev());
    let colors = builder.theme.colors;
    let material = |band: usize, side: usize| match band % 4 {
        1 if !side.is_multiple_of(3) && band > 2 && band < SHAFT_BANDS => {
            Material::from(colors.sun).with_glow(5.0)
        }
        3 => colors.frame.into(),
        _ => colors.wall.into(),
    };
    mesh.lathe(polar_pose, 12, &profile, material);

    let north_pole = polar_pose.rotation * Vec3::Y * radius;
    let shaft_bounds = Capsule::new(-north_pole, north_pole, shaft_radius + GRAVITY_FADE.start);
    builder.occupancy.reserve(shaft_bounds);
    for sign in [1.0, -1.0] {
        let pole = north_pole * sign;
        let flare_bounds = Capsule::new(pole * 0.86, pole, shaft_radius * 3.6);
        builder.occupancy.reserve(flare_bounds);
        let half_shaft = Shape::Capsule {
            radius: shaft_radius,
            height: radius * 0.7,
        };
        let pose = Pose {
            position: pole * 0.44,
            ..polar_pose
        };
        let source = builder.new_source("spindle", half_shaft, GRAVITY_FADE);
        builder.add_local_gravity(source.placed(pose));
    }
}

/// Stacks the rings along a spindle, or nests them at random tilts around any other core.
fn lay_out_rings(params: &SphereParams<'_>, polar_pose: Pose, rng: &mut Rng) -> Vec<Ring> {
    /// A sphere has at most one ring for this many metres of radius, which leaves room for its places.
    const RADIUS_PER_RING: f32 = 160.0;
    /// The radius of a ring's tube, as a fraction of the sphere's radius.
    const TUBE_RADIUS: f32 = 0.016;
    /// The distance between stacked rings, as a fraction of the sphere's radius.
    const STACK_SPACING: f32 = 0.36;
    /// The radius of a stacked ring at the equator, as a fraction of the sphere's.
    const STACK_RADIUS: f32 = 0.44;
    /// How much smaller a stacked ring's radius is for each metre from the equator.
    const STACK_TAPER: f32 = 0.4;
    /// The radius of the outermost nested ring, as a fraction of the sphere's.
    const NEST_RADIUS: f32 = 0.56;
    /// The distance between nested rings, as a fraction of the sphere's radius.
    const NEST_SPACING: f32 = 0.11;

    let radius = params.radius;
    let count = usize::from(params.theme.counts.rings).min((radius / RADIUS_PER_RING) as usize);
    let minor_radius = (radius * TUBE_RADIUS).clamp(4.0, 14.0);
    let mut rings = Vec::new();
    for index in 0..count {
        rings.push(if params.theme.core == Core::Spindle {
            let height = (index as f32 - (count - 1) as f32 * 0.5) * radius * STACK_SPACING;
            Ring {
                pose: polar_pose.then(&Pose::at(Vec3::Y * height)),
                major_radius: radius * STACK_RADIUS - height.abs() * STACK_TAPER,
                minor_radius,
            }
        } else {
            Ring {
                pose: Pose {
                    position: Vec3::ZERO,
                    rotation: rng.rotation(),
                },
                major_radius: radius * (NEST_RADIUS - NEST_SPACING * index as f32),
                minor_radius,
            }
        });
    }
    rings
}

/// Adds a ring with its own gravity, and the struts that join it to its hub.
fn add_ring(ring: &Ring, mesh: &mut MeshBuilder, builder: &mut SceneBuilder<'_>) {
    const STRUTS: usize = 3;
    /// The gap that is kept clear around the ring, in metres.
    const RING_CLEARANCE: f32 = 3.0;
    /// The gap that is kept clear around a strut, in metres.
    const STRUT_CLEARANCE: f32 = 2.0;

    let Ring {
        pose,
        major_radius,
        minor_radius,
    } = *ring;
    let colors = builder.theme.colors;
    let material = |band: usize, side: usize| match (band, side % 4) {
        (_, 0) => colors.frame.into(),
        (1 | 6, _) => colors.lit_lamp().with_glow(1.8),
        _ => Material::from(colors.wall).shade(if band.is_multiple_of(2) { 1.0 } else { 0.8 }),
    };
    mesh.torus(
        pose,
        major_radius,
        minor_radius,
        RING_SEGMENTS,
        10,
        material,
    );
    for segment in 0..RING_SEGMENTS {
        builder.occupancy.reserve(Capsule::new(
            ring.point(segment),
            ring.point(segment + 1),
            minor_radius + RING_CLEARANCE,
        ));
    }
    for strut in 0..STRUTS {
        let end = ring.point(strut * RING_SEGMENTS / STRUTS);
        let start = pose.position.move_towards(end, minor_radius);
        let start_radius = minor_radius * 0.22;
        let end_radius = minor_radius * 0.34;
        mesh.beam(
            [start, end],
            [start_radius, end_radius],
            6,
            colors.frame.into(),
        );
        builder
            .occupancy
            .reserve(Capsule::new(start, end, end_radius + STRUT_CLEARANCE));
    }
    let source = builder.new_source(
        "ring",
        Shape::torus(major_radius, minor_radius),
        GRAVITY_FADE,
    );
    builder.add_local_gravity(source.placed(pose));
}
