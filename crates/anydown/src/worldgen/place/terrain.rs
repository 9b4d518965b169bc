//! What placing a place needs to know about the ground, whether of a sphere or of islands.

use glam::Vec3;

use crate::space::Pose;
use crate::worldgen::math::smoothstep;
use crate::worldgen::rng::Rng;

/// Keeps a pad's weight finite where the pad is fully flat.
const WEIGHT_EPSILON: f32 = 1e-6;

/// A point on the ground, and the unit vector that is up there.
#[derive(Clone, Copy)]
pub(in crate::worldgen) struct GroundPoint {
    pub(in crate::worldgen) position: Vec3,
    pub(in crate::worldgen) up: Vec3,
}

/// A disc of terrain that is flattened for something to stand on.
#[derive(Clone, Copy, Debug)]
pub(in crate::worldgen) struct Pad {
    /// The centre of the disc, with Y up.
    pub(in crate::worldgen) pose: Pose,
    /// The radius of the flat part, in metres.
    pub(in crate::worldgen) radius: f32,
    /// The width of the ring in which the pad blends into the terrain, in metres.
    pub(in crate::worldgen) blend: f32,
}

impl Pad {
    /// Returns the weight of the pad's height at `distance` from its axis. The terrain's weight is one.
    pub(in crate::worldgen) fn weight(&self, distance: f32) -> f32 {
        let flatness = smoothstep(self.radius + self.blend, self.radius, distance);
        flatness / (1.0 - flatness + WEIGHT_EPSILON)
    }
}

/// The ground and the air in which places can be put.
pub(in crate::worldgen) trait Terrain {
    /// How far a pad must extend beyond a place for every triangle under the place to be flat, in metres.
    const PAD_MARGIN: f32;

    /// Returns the area of the ground, in square kilometres.
    fn area_km2(&self) -> f32;

    /// Draws a point with `radius` metres of ground all around it. Returns `None` if the draw is unsuitable.
    fn sample_ground(&self, radius: f32, rng: &mut Rng) -> Option<GroundPoint>;

    /// Draws a point at which an object of this `radius` floats well clear of the ground. Returns
    /// `None` if the draw is unsuitable. As `relaxation` goes from 0 to 1, less clearance is needed.
    fn sample_air(&self, radius: f32, relaxation: f32, rng: &mut Rng) -> Option<Vec3>;

    /// Returns whether `point` is far enough from where players enter to hold the key objective.
    fn is_far_from_entry(&self, point: Vec3) -> bool;

    fn flatten(&mut self, pad: Pad);
}
