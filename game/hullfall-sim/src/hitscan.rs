//! Hitscan for pings and the sandbox's shots.
//!
//! 1. Each hitbox is tested by sphere tracing: the ray advances by the shape's signed distance until
//!    it touches the shape or passes its own end.
//! 2. The level is tested with a raycast.
//! 3. The nearest hit wins.

use anydown::collision::{Collision, Ray};
use anydown::glam::Vec3;
use anydown::{Level, Pose, Shape};
use serde::{Deserialize, Serialize};

use crate::{DummyId, PlayerId};

/// Steps of sphere tracing after which a grazing ray counts as a miss.
const MAX_TRACE_STEPS: usize = 64;
/// Metres from a shape at which sphere tracing counts a hit.
const HIT_TOLERANCE: f32 = 0.01;

/// A ray from a player's eyes, with what lag compensation needs to know.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AimRay {
    /// The ray's direction in the world.
    pub direction: Vec3,
    /// How many ticks in the past the player saw everyone else.
    pub ticks_ago: u8,
}

/// What a shot or a ping hit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    /// The scene's solid with this index, at this point in the solid's own frame.
    Ground(usize, Vec3),
    /// The scene's loose body with this index.
    Body(usize),
    /// A player.
    Player(PlayerId),
    /// A dummy.
    Dummy(DummyId),
}

/// A shape that stands for a character or a loose body.
pub(crate) struct Hitbox {
    pub(crate) target: Target,
    pub(crate) shape: Shape,
    pub(crate) pose: Pose,
}

impl Hitbox {
    /// Returns the metres along `ray` to this hitbox, if the ray hits it.
    fn sphere_trace(&self, ray: &Ray) -> Option<f32> {
        let mut distance = 0.0;
        for _ in 0..MAX_TRACE_STEPS {
            let local_point = self.pose.to_local(ray.at(distance));
            let gap = self.shape.distance(local_point).distance;
            let is_in_range = distance <= ray.length;
            if !is_in_range {
                return None;
            }
            if gap < HIT_TOLERANCE {
                return Some(distance);
            }
            distance += gap;
        }
        None
    }
}

pub(crate) struct HitscanHit {
    /// Metres along the ray.
    pub(crate) distance: f32,
    pub(crate) target: Target,
}

/// Returns the first thing that `ray` hits among `hitboxes` and the level's solids.
pub(crate) fn hitscan(
    level: &Level,
    ray: &Ray,
    time: f64,
    hitboxes: &[Hitbox],
) -> Option<HitscanHit> {
    let hitbox_hits = hitboxes.iter().filter_map(|hitbox| {
        Some(HitscanHit {
            distance: hitbox.sphere_trace(ray)?,
            target: hitbox.target,
        })
    });
    hitbox_hits
        .chain(raycast_ground(level, ray, time))
        .min_by(|a, b| a.distance.total_cmp(&b.distance))
}

fn raycast_ground(level: &Level, ray: &Ray, time: f64) -> Option<HitscanHit> {
    let hit = level.world.cast(ray, time)?;
    let frame = level.world.frame(hit.surface, time)?;
    Some(HitscanHit {
        distance: hit.distance,
        target: Target::Ground(
            level.world.index(hit.surface)?,
            frame.pose.to_local(hit.point),
        ),
    })
}
