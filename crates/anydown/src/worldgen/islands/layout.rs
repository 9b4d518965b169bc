//! Positions the islands by rejection sampling.
//!
//! 1. A candidate is drawn beside one of the latest islands, so that their bounding spheres touch.
//! 2. If it overlaps any island, it is rejected, and the next candidate is a metre farther out.
//! 3. An accepted island gets a random tilt. Later islands may tilt more.

use glam::Vec3;

use super::{Island, RIM_RADIUS};
use crate::space::Pose;
use crate::worldgen::rng::Rng;

/// One island in this many is large, starting with the second.
pub(super) const LARGE_ISLAND_INTERVAL: usize = 3;
/// The room that is left around an island for whatever stands on it, in metres.
const CLEARANCE: f32 = 38.0;
/// How many of the latest islands a new one may be beside.
const NEIGHBOR_CHOICES: usize = 4;
/// Scales the direction to a new island, so that the world is wider than it is tall.
const DIRECTION_SCALE: Vec3 = Vec3::new(1.0, 0.55, 1.0);
/// Biases the direction to a new island toward −Z, which the spawn faces.
const FORWARD_BIAS: f32 = 0.35;
/// The length of the random vector that is added to Y to give an island's up, before it grows.
const BASE_TILT: f32 = 0.1;
/// How much the length of that vector grows with each island.
const TILT_PER_ISLAND: f32 = 0.2;
/// The maximum length of that vector. Above one, an island can be upside down.
const MAX_TILT: f32 = 1.6;

/// Returns the radius of the sphere that holds an island of this `radius`, and all that stands on it.
pub(super) fn bounding_radius(radius: f32) -> f32 {
    radius + RIM_RADIUS + CLEARANCE
}

/// Lays out `count` islands. The first is at the origin, and has `max_radius`.
pub(super) fn lay_out(count: usize, max_radius: f32, rng: &mut Rng) -> Vec<Island> {
    let mut islands = vec![Island {
        pose: Pose::IDENTITY,
        radius: max_radius,
    }];
    let mut gap = 0.0;
    while islands.len() < count {
        let index = islands.len();
        let radius = if index % LARGE_ISLAND_INTERVAL == 1 {
            max_radius * rng.range(0.85, 1.0)
        } else {
            max_radius * rng.range(0.45, 0.8)
        };
        let min_distance = |other: &Island| bounding_radius(other.radius) + bounding_radius(radius);
        let neighbor = islands[index - 1 - rng.index(index.min(NEIGHBOR_CHOICES))];
        let direction =
            (rng.unit_vector() * DIRECTION_SCALE + Vec3::NEG_Z * FORWARD_BIAS).normalize();
        let position = neighbor.pose.position + direction * (min_distance(&neighbor) + gap);
        let is_clear = islands
            .iter()
            .all(|other| other.pose.position.distance(position) >= min_distance(other));
        if !is_clear {
            gap += 1.0;
            continue;
        }
        let tilt = (BASE_TILT + TILT_PER_ISLAND * index as f32).min(MAX_TILT);
        let up = (Vec3::Y + rng.unit_vector() * tilt).normalize_or(Vec3::Y);
        let rotation = rng.rotation_with_up(up);
        islands.push(Island {
            pose: Pose { position, rotation },
            radius,
        });
        gap = 0.0;
    }
    islands
}
