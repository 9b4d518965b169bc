//! The height fields of the islands' tops and undersides.

use std::f32::consts::TAU;

use glam::{Vec3, Vec3Swizzles};

use super::layout::{LARGE_ISLAND_INTERVAL, bounding_radius};
use super::{Island, RIM_RADIUS};
use crate::worldgen::math::{M2_PER_KM2, polygon_vertex, smoothstep};
use crate::worldgen::noise::Noise;
use crate::worldgen::place::{GroundPoint, Pad, Terrain};
use crate::worldgen::rng::Rng;
use crate::worldgen::theme::Relief;

/// The distance between the rings of an island's mesh, in metres.
pub(super) const RING_SPACING: f32 = 7.0;
/// The distance over which any pad on an island blends into the terrain, in metres.
pub(super) const PAD_BLEND: f32 = 25.0;
/// The width of an island's hills, relative to those in a sphere.
const HILL_SIZE_SCALE: f32 = 0.4;
/// The height of an island's hills, as a fraction of its radius.
const HILL_HEIGHT: f32 = 0.16;
/// The fraction of the radius beyond which the hills flatten toward the rim.
const INLAND_FRACTION: f32 = 0.55;
/// The depth of an island's underside, as a fraction of its radius.
const UNDERSIDE_DEPTH: f32 = 0.42;
/// The width of the bumps on an underside, in metres.
const UNDERSIDE_BUMP_SIZE: f32 = 30.0;
/// The maximum gap between an island's bounding sphere and an object that floats beside it, in metres.
const MAX_AIR_GAP: f32 = 50.0;
/// The key objective's minimum distance from the first island, as a fraction of the farthest large island's.
const MIN_KEY_DISTANCE: f32 = 0.7;

/// Draws a point uniformly from a disc around the origin, in the XZ plane.
pub(super) fn random_point_in_disc(radius: f32, rng: &mut Rng) -> Vec3 {
    /// How many different angles can be drawn.
    const ANGLES: usize = 997;

    let angle_index = rng.index(ANGLES);
    let distance = radius * rng.next_f32().sqrt();
    polygon_vertex(angle_index, ANGLES, distance, 0.0)
}

/// The terrain of all the islands. A `local` point is in the frame of its island.
pub(super) struct IslandTerrain {
    pub(super) islands: Vec<Island>,
    pub(super) noise: Noise,
    relief: Relief,
    /// The pads on each island.
    pads: Vec<Vec<Pad>>,
}

impl IslandTerrain {
    pub(super) fn new(islands: Vec<Island>, relief: Relief, rng: &Rng) -> Self {
        Self {
            pads: vec![Vec::new(); islands.len()],
            islands,
            noise: Noise::new(&rng.fork("land", 0)),
            relief: Relief {
                size: relief.size * HILL_SIZE_SCALE,
                ..relief
            },
        }
    }

    /// Returns the local Y of the top of island `index`, above `local`.
    pub(super) fn top_height(&self, index: usize, local: Vec3) -> f32 {
        let Island { pose, radius } = self.islands[index];
        let from_center = local.xz().length();
        let inland = smoothstep(radius, radius * INLAND_FRACTION, from_center);
        let elevation = self
            .relief
            .elevation(&self.noise, pose.to_world(local.with_y(0.0)));
        let mut height = elevation * inland * radius * HILL_HEIGHT;
        // The result is a running weighted mean of the terrain and the pads. No pad moves the rim.
        let rim_fade = smoothstep(radius, radius - RING_SPACING, from_center);
        let mut total_weight = 1.0;
        for pad in &self.pads[index] {
            let pad_center = pose.to_local(pad.pose.position);
            let weight = pad.weight(pad_center.xz().distance(local.xz())) * rim_fade;
            total_weight += weight;
            height += (pad_center.y - height) * (weight / total_weight);
        }
        height
    }

    /// Returns the local Y of the underside of island `index`, below `local`. It is a rough cone.
    pub(super) fn underside_height(&self, index: usize, local: Vec3) -> f32 {
        let Island { pose, radius } = self.islands[index];
        let inward = 1.0 - local.xz().length() / radius;
        let bumps = self
            .noise
            .fractal(pose.to_world(local) / UNDERSIDE_BUMP_SIZE);
        -RIM_RADIUS * 2.0 - inward * radius * UNDERSIDE_DEPTH * (0.7 + 0.3 * bumps)
    }

    /// Returns the point on top of island `index` above `local`, in world space.
    pub(super) fn ground_point(&self, index: usize, local: Vec3) -> GroundPoint {
        let pose = self.islands[index].pose;
        GroundPoint {
            position: pose.to_world(local.with_y(self.top_height(index, local))),
            up: pose.rotation * Vec3::Y,
        }
    }

    fn nearest_island(&self, point: Vec3) -> usize {
        let distance = |index: usize| {
            let island = &self.islands[index];
            island.pose.position.distance(point) - island.radius
        };
        (0..self.islands.len())
            .min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
            .unwrap_or(0)
    }
}

impl Terrain for IslandTerrain {
    const PAD_MARGIN: f32 = RING_SPACING;

    /// Counts both the tops and the undersides.
    fn area_km2(&self) -> f32 {
        self.islands
            .iter()
            .map(|island| TAU * island.radius * island.radius / M2_PER_KM2)
            .sum()
    }

    fn sample_ground(&self, radius: f32, rng: &mut Rng) -> Option<GroundPoint> {
        let index = rng.index(self.islands.len());
        let max_distance = self.islands[index].radius - RING_SPACING - radius;
        if max_distance < 0.0 {
            return None;
        }
        Some(self.ground_point(index, random_point_in_disc(max_distance, rng)))
    }

    fn sample_air(&self, radius: f32, _relaxation: f32, rng: &mut Rng) -> Option<Vec3> {
        let min_distance = |island: &Island| bounding_radius(island.radius) + radius;
        let neighbor = rng.choose(&self.islands);
        let direction = rng.unit_vector();
        let distance = min_distance(&neighbor) + rng.range(0.0, MAX_AIR_GAP);
        let point = neighbor.pose.position + direction * distance;
        let is_clear = self
            .islands
            .iter()
            .all(|island| island.pose.position.distance(point) >= min_distance(island));
        is_clear.then_some(point)
    }

    fn is_far_from_entry(&self, point: Vec3) -> bool {
        let large_islands = self.islands.iter().skip(1).step_by(LARGE_ISLAND_INTERVAL);
        let farthest = large_islands
            .map(|island| island.pose.position.length())
            .fold(0.0, f32::max);
        point.length() > farthest * MIN_KEY_DISTANCE && self.nearest_island(point) != 0
    }

    fn flatten(&mut self, pad: Pad) {
        let index = self.nearest_island(pad.pose.position);
        self.pads[index].push(Pad {
            blend: PAD_BLEND,
            ..pad
        });
    }
}
