//! The visible outside of a sphere, and the visible walls of its bridges. None of it collides.

use std::ops::Range;

use glam::Vec3;

use super::SphereParams;
use super::portal::{Portal, TUBE_RADIUS, TUBE_SIDES};
use crate::scene::{Pattern, Scene};
use crate::space::Pose;
use crate::worldgen::material::Material;
use crate::worldgen::math::{polygon_vertex, pose_toward};
use crate::worldgen::mesh_builder::{CubeSphere, MeshBuilder};
use crate::worldgen::noise::Noise;
use crate::worldgen::prefab::{Prefab, PrefabBuilder};
use crate::worldgen::theme::Colors;

/// The distance from the lowest ground to the outer plates, in metres.
pub(super) const HULL_THICKNESS: f32 = 26.0;

pub(in crate::worldgen) fn generate_hull(params: &SphereParams<'_>) -> Scene {
    let mut builder = params.scene_builder();
    let portals = params.portals();
    let colors = &params.theme.colors;
    let mut hull = HullMesher {
        mesh: MeshBuilder::default(),
        radius: params.radius + HULL_THICKNESS,
        polar_axis: params.polar_axis(),
        colors,
    };
    hull.add_plates(&portals, &Noise::new(&params.rng.fork("hull", 0)));
    hull.add_hoops();
    hull.add_masts();
    for portal in &portals {
        hull.add_collar(portal);
        builder.instantiate(&model_bridge(portal, colors), portal.pose);
    }
    let prefab = PrefabBuilder::with_body(hull.mesh).build("hull", Pattern::Tiles, 11.0);
    builder.instantiate(&prefab, Pose::IDENTITY);
    for solid in &mut builder.scene.solids {
        solid.collides = false;
    }
    builder.scene
}

struct HullMesher<'a> {
    mesh: MeshBuilder,
    /// The distance from the centre to the outer plates, in metres.
    radius: f32,
    polar_axis: Vec3,
    colors: &'a Colors,
}

impl HullMesher<'_> {
    /// Covers the sphere with plates, except around the portals. Daylight shows through two belts of windows.
    fn add_plates(&mut self, portals: &[Portal; 2], noise: &Noise) {
        /// The number of plates along an edge of the cube sphere.
        const SUBDIVISIONS: usize = 18;
        /// The angle around a portal in which plates are left out, in radians.
        const PORTAL_HOLE_ANGLE: f32 = 0.09;
        /// The sines of the latitudes between which plates have windows.
        const WINDOW_BELT: Range<f32> = 0.22..0.46;
        /// The fraction of the plates in a belt that have no window.
        const BLANK_FRACTION: f32 = 0.2;
        /// How far a window's corners are from the plate's, as a fraction of the way to its centre.
        const WINDOW_INSET: f32 = 0.3;
        /// The height of a window above its plate, in metres.
        const WINDOW_HEIGHT: f32 = 1.5;

        let colors = self.colors;
        let CubeSphere { directions, quads } = CubeSphere::new(SUBDIVISIONS);
        for (index, quad) in (0..).zip(quads) {
            let unit_corners = quad.map(|corner| directions[corner as usize]);
            let normal = unit_corners.iter().sum::<Vec3>().normalize();
            if portals
                .iter()
                .any(|portal| normal.distance(portal.direction) < PORTAL_HOLE_ANGLE)
            {
                continue;
            }
            let variation = noise.hash([index, 0, 0]);
            let stain = noise.sample(normal * 3.0);
            let material = Material::from(colors.wall)
                .lerp(colors.frame.into(), stain * stain + 0.15)
                .shade(0.6 + 0.4 * variation);
            let corners = unit_corners.map(|corner| corner * self.radius);
            self.mesh.polygon(&corners, material);
            let is_in_belt = WINDOW_BELT.contains(&normal.dot(self.polar_axis).abs());
            if is_in_belt && variation > BLANK_FRACTION {
                let center = normal * self.radius;
                let window = corners
                    .map(|corner| corner.lerp(center, WINDOW_INSET) + normal * WINDOW_HEIGHT);
                self.mesh
                    .polygon(&window, Material::from(colors.haze).with_glow(2.2));
            }
        }
    }

    /// Adds structural hoops along four circles of latitude.
    fn add_hoops(&mut self) {
        /// The sine of each hoop's latitude.
        const LATITUDE_SINES: [f32; 4] = [-0.72, -0.52, 0.52, 0.72];
        /// The distance from the plates to the middle of a hoop's tube, in metres.
        const STANDOFF: f32 = 4.0;
        /// The radius of a hoop's tube, in metres.
        const MINOR_RADIUS: f32 = 16.0;

        let colors = self.colors;
        let material = |band: usize, side: usize| match band {
            3 if side.is_multiple_of(2) => colors.lit_lamp(),
            _ => colors.frame.into(),
        };
        let equator = pose_toward(Vec3::ZERO, self.polar_axis);
        for sine in LATITUDE_SINES {
            let pose = equator.then(&Pose::at(Vec3::Y * sine * self.radius));
            let major_radius = self.radius * (1.0 - sine * sine).sqrt() + STANDOFF;
            self.mesh
                .torus(pose, major_radius, MINOR_RADIUS, 64, 4, material);
        }
    }

    /// Adds a mast at each pole.
    fn add_masts(&mut self) {
        /// The mast's profile, in multiples of the hull's radius.
        const PROFILE: [[f32; 2]; 6] = [
            [0.2, 0.97],
            [0.16, 1.02],
            [0.05, 1.03],
            [0.03, 1.08],
            [0.07, 1.085],
            [0.0, 1.1],
        ];

        let colors = self.colors;
        let profile = PROFILE.map(|[x, y]| [x * self.radius, y * self.radius]);
        let material = |band: usize, _| match band {
            3 => colors.lit_lamp(),
            _ => colors.wall.into(),
        };
        for sign in [1.0, -1.0] {
            let pose = pose_toward(Vec3::ZERO, self.polar_axis * sign);
            self.mesh.lathe(pose, 12, &profile, material);
        }
    }

    /// Adds a collar around a bridge, which covers the hole that was left in the plates.
    fn add_collar(&mut self, portal: &Portal) {
        /// The collar's outer radius, as a fraction of the hull's.
        const OUTER_RADIUS: f32 = 0.19;
        /// The distance of its outer edge from the centre, along the bridge, as a fraction of the hull's
        /// radius. That edge is just under the plates.
        const EDGE_DISTANCE: f32 = 0.978;

        let outer_radius = self.radius * OUTER_RADIUS;
        let profile = [
            [TUBE_RADIUS + 0.5, -HULL_THICKNESS - 14.0],
            [15.0, -HULL_THICKNESS - 14.0],
            [22.0, -HULL_THICKNESS - 6.0],
            [outer_radius * 0.8, -HULL_THICKNESS + 1.0],
            [
                outer_radius,
                self.radius * (1.0 - EDGE_DISTANCE) - HULL_THICKNESS,
            ],
        ];
        let frame = Material::from(self.colors.frame);
        let materials = [frame, portal.lamp(), frame, frame];
        self.mesh
            .lathe(portal.pose, TUBE_SIDES, &profile, |band, _| materials[band]);
    }
}

/// Models a sphere's half of a bridge, in the portal's frame. Four decks run its length, and the gaps
/// between them look like glass.
fn model_bridge(portal: &Portal, colors: &Colors) -> Prefab {
    /// The distance between the ribs, in metres.
    const RIB_SPACING: f32 = 8.0;
    /// The depth below the plaza down to which the walls have no gaps, in metres.
    const OPAQUE_DEPTH: f32 = HULL_THICKNESS + 16.0;
    /// The inner radius of a rib, in metres. It is just inside the walls, to prevent z-fighting.
    const RIB_INNER_RADIUS: f32 = TUBE_RADIUS - 0.03;
    /// The outer radius of a rib, in metres.
    const RIB_OUTER_RADIUS: f32 = TUBE_RADIUS + 0.9;
    /// The length of a rib along the bridge, in metres.
    const RIB_WIDTH: f32 = 0.5;
    /// The profile of the dock at the end of the chain, in metres from the middle of the bridge.
    const DOCK_PROFILE: [[f32; 2]; 6] = [
        [0.0, -30.0],
        [9.0, -26.0],
        [13.0, -14.0],
        [13.0, -11.0],
        [13.0, -0.6],
        [0.0, -0.6],
    ];

    let frame = Material::from(colors.frame);
    let deck = Material::from(colors.wall).shade(0.7);
    let bays = (portal.half_length / RIB_SPACING).round() as usize;
    let rib_y =
        |rib: usize| -RIB_SPACING - (portal.half_length - RIB_SPACING) * rib as f32 / bays as f32;
    let vertex = |side: usize, y: f32| polygon_vertex(side, TUBE_SIDES, TUBE_RADIUS, y);
    let mut mesh = MeshBuilder::default();
    for bay in 0..bays {
        let top = rib_y(bay);
        let bottom = rib_y(bay + 1);
        for side in 0..TUBE_SIDES {
            let corners = [
                vertex(side, top),
                vertex(side + 1, top),
                vertex(side + 1, bottom),
                vertex(side, bottom),
            ];
            if side % 4 == 3 {
                mesh.polygon(&corners, deck);
            } else if top > -OPAQUE_DEPTH {
                mesh.polygon(&corners, frame);
            }
        }
        let rib = [
            [RIB_OUTER_RADIUS, bottom + RIB_WIDTH],
            [RIB_INNER_RADIUS, bottom + RIB_WIDTH],
            [RIB_INNER_RADIUS, bottom + RIB_WIDTH * 0.5],
            [RIB_INNER_RADIUS, bottom],
            [RIB_OUTER_RADIUS, bottom],
            [RIB_OUTER_RADIUS, bottom + RIB_WIDTH],
        ];
        let materials = [frame, portal.lamp().with_glow(2.0), frame, frame, frame];
        mesh.lathe(Pose::IDENTITY, TUBE_SIDES, &rib, |band, _| materials[band]);
    }
    if portal.is_dead_end {
        let wall = Material::from(colors.wall);
        let materials = [wall, wall, portal.lamp(), wall, wall];
        let pose = Pose::at(Vec3::NEG_Y * portal.half_length);
        mesh.lathe(pose, 8, &DOCK_PROFILE, |band, _| materials[band]);
    }
    PrefabBuilder::with_body(mesh).build_panelled("bridge walls")
}
