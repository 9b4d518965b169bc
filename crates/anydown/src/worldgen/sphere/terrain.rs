//! The height field on the inside of a sphere. Every `direction` is a unit vector from the centre.

use std::f32::consts::PI;

use glam::{FloatExt, Vec3};

use super::SphereParams;
use crate::worldgen::math::M2_PER_KM2;
use crate::worldgen::noise::Noise;
use crate::worldgen::place::{GroundPoint, Pad, Terrain};
use crate::worldgen::rng::Rng;
use crate::worldgen::theme::Relief;

/// The length of an edge of the shell's mesh, in metres.
pub(super) const EDGE_LENGTH: f32 = 12.0;
/// The preferred height of a floating place above the highest ground, in metres.
const PREFERRED_ALTITUDE: f32 = 102.0;
/// The minimum gap between a floating place and the highest ground, in metres.
const MIN_AIR_GAP: f32 = 8.0;
/// The fraction of the air's volume, around the centre, in which no place floats.
const EMPTY_CORE_FRACTION: f32 = 0.05;
/// How far above sea level a pad must be, as a fraction of the terrain's height.
const PAD_FREEBOARD: f32 = 0.05;
/// The lowest elevation on which a place is built, as a fraction of sea level.
const MIN_SITE_ELEVATION: f32 = 0.8;
/// How much a pad adds to the dryness, as a multiple of sea level. Above one, a pad is always dry.
const PAD_DRYNESS: f32 = 1.5;
/// The key objective's minimum distance from the entry, in radii.
const MIN_KEY_DISTANCE: f32 = 1.25;

pub(super) struct SphereTerrain {
    /// The distance from the centre to the lowest ground, in metres.
    pub(super) radius: f32,
    pub(super) relief: Relief,
    pub(super) noise: Noise,
    pub(super) pads: Vec<Pad>,
    entry_direction: Vec3,
}

/// The terrain in one direction, including the pads.
struct HeightSample {
    /// The distance from the centre to the ground, in metres.
    distance: f32,
    /// How much of that is decided by pads, from 0 to 1.
    pad_influence: f32,
}

impl SphereTerrain {
    pub(super) fn new(params: &SphereParams<'_>) -> Self {
        // A small sphere has much lower hills, which leaves it room for its places.
        let scale = params.scale().min(1.0);
        let relief = params.theme.relief;
        Self {
            radius: params.radius,
            relief: Relief {
                height: relief.height * scale * scale,
                ..relief
            },
            noise: Noise::new(&params.rng.fork("land", 0)),
            pads: Vec::new(),
            entry_direction: params.entry_direction,
        }
    }

    /// Returns the distance from the centre to the highest possible ground, in metres.
    pub(super) fn air_radius(&self) -> f32 {
        self.radius - self.relief.height
    }

    /// Returns the terrain's height from 0 to 1, ignoring the sea and the pads.
    pub(super) fn elevation(&self, direction: Vec3) -> f32 {
        self.relief.elevation(&self.noise, direction * self.radius)
    }

    /// Returns the point of the ground in this `direction`.
    pub(super) fn ground(&self, direction: Vec3) -> Vec3 {
        direction * self.sample(direction).distance
    }

    /// Returns a value that is positive on dry land and negative at sea. A pad makes its own shore.
    pub(super) fn dryness(&self, direction: Vec3) -> f32 {
        let sea_level = self.relief.sea;
        let from_pads = self.sample(direction).pad_influence * sea_level * PAD_DRYNESS;
        self.elevation(direction) - sea_level + from_pads
    }

    pub(super) fn is_sea(&self, direction: Vec3) -> bool {
        self.dryness(direction) < 0.0
    }

    fn sample(&self, direction: Vec3) -> HeightSample {
        let elevation = self.elevation(direction).max(self.relief.sea);
        let mut distance = self.radius - self.relief.height * elevation;
        let mut total_weight = 1.0;
        for pad in &self.pads {
            let projection = pad.pose.position.dot(direction);
            let length_squared = pad.pose.position.length_squared();
            // A pad that is more than about 60° away has no effect, even if it is on the same axis.
            if projection <= length_squared * 0.5 / self.radius {
                continue;
            }
            let weight = pad.weight((length_squared - projection * projection).max(0.0).sqrt());
            if weight > 0.0 {
                // This is a running mean, because the weights differ too much to be summed first.
                let distance_to_plane = length_squared / projection;
                total_weight += weight;
                distance += (distance_to_plane - distance) * (weight / total_weight);
            }
        }
        HeightSample {
            distance,
            pad_influence: 1.0 - 1.0 / total_weight,
        }
    }
}

impl Terrain for SphereTerrain {
    const PAD_MARGIN: f32 = EDGE_LENGTH;

    fn area_km2(&self) -> f32 {
        4.0 * PI * self.radius * self.radius / M2_PER_KM2
    }

    fn sample_ground(&self, _radius: f32, rng: &mut Rng) -> Option<GroundPoint> {
        let direction = rng.unit_vector();
        let elevation = self.elevation(direction);
        if elevation <= self.relief.sea * MIN_SITE_ELEVATION {
            return None;
        }
        let pad_elevation = elevation.max(self.relief.sea + PAD_FREEBOARD);
        Some(GroundPoint {
            position: direction * (self.radius - self.relief.height * pad_elevation),
            up: -direction,
        })
    }

    fn sample_air(&self, radius: f32, relaxation: f32, rng: &mut Rng) -> Option<Vec3> {
        // A place's own origin may be half its radius from its centre.
        let preferred_altitude = PREFERRED_ALTITUDE + radius * 0.5;
        let altitude = preferred_altitude.lerp(radius + MIN_AIR_GAP, relaxation);
        let max_distance = self.air_radius() - altitude;
        let direction = rng.unit_vector();
        // The cube root spreads the points evenly through the volume.
        Some(direction * max_distance * libm::cbrtf(rng.range(EMPTY_CORE_FRACTION, 1.0)))
    }

    fn is_far_from_entry(&self, point: Vec3) -> bool {
        point.distance(self.entry_direction * self.radius) > self.radius * MIN_KEY_DISTANCE
    }

    fn flatten(&mut self, pad: Pad) {
        self.pads.push(pad);
    }
}
