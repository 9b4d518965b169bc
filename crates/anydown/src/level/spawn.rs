//! Finds a spawn point in a scene that defines none.
//!
//! 1. Shape cast a sphere at each solid, from directions spread all round it.
//! 2. Accept the first hit that is on level ground and has room for a character to stand.
//! 3. If there is none, try again and accept slopes.
//! 4. If there is still none, spawn above every solid.

use glam::Vec3;

use super::Level;
use crate::collision::{Capsule, Collision, Hit, Ray};
use crate::scene::{Solid, Spawn};
use crate::space::turn::across;
use crate::space::{Aabb, Pose};

/// The radius of the capsule that must fit, in metres. It is a little over the default character's.
const CAPSULE_RADIUS: f32 = 0.4;
/// The height of the capsule that must fit, in metres. It is a little over the default character's.
const CAPSULE_HEIGHT: f32 = 2.0;
/// The gap between the ground and the spawn, in metres.
const GROUND_CLEARANCE: f32 = 0.05;
/// The height of the last-resort spawn above the bounds of every solid, in metres.
const FALLBACK_HEIGHT: f32 = 1.0;
/// The cosine of the steepest ground that counts as level, about 14°.
const LEVEL_COSINE: f32 = 0.97;
/// The cosine of the steepest ground that is accepted at all, about 41°.
const SLOPE_COSINE: f32 = 0.75;
/// An endless solid is searched within this many metres of its origin.
const ENDLESS_HALF_SIZE: f32 = 10.0;
/// The number of casts at a solid from outside its bounds. As many again start inside them.
const CASTS_PER_SIDE: u32 = 200;
/// The steps of the R3 low-discrepancy sequence, which spreads the casts' targets evenly.
const R3_STEPS: Vec3 = Vec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5);
/// The angle between successive directions of a Fibonacci sphere, in radians.
const GOLDEN_ANGLE: f32 = 2.399_963;

pub(super) fn find(level: &Level, time: f64) -> Spawn {
    for min_cosine in [LEVEL_COSINE, SLOPE_COSINE] {
        for solid in level.scene.solids.iter().filter(|solid| solid.collides) {
            if let Some(spawn) = find_on_solid(level, solid, min_cosine, time) {
                return spawn;
            }
        }
    }

    let position = match level.world.bounds() {
        Some(bounds) => bounds.center().with_y(bounds.max.y + FALLBACK_HEIGHT),
        None => Vec3::ZERO,
    };
    Spawn::new(position, Vec3::NEG_Z)
}

fn find_on_solid(level: &Level, solid: &Solid, min_cosine: f32, time: f64) -> Option<Spawn> {
    let pose = solid.placement.at_time(time).pose;
    let endless = Aabb::centered(Vec3::splat(ENDLESS_HALF_SIZE));
    let bounds = solid.shape.bounds().finite_or(endless);

    // A shell is meant to be stood in, so its first casts start inside it.
    let is_shell = solid.shell.is_some();
    for starts_inside in [is_shell, !is_shell] {
        for index in 0..CASTS_PER_SIDE {
            let ray = probe_ray(&bounds, &pose, index, starts_inside);
            if let Some(hit) = level.world.cast(&ray, time)
                && hit.distance > 0.0
                && let Some(up) = up_if_capsule_fits(level, &hit, time)
                && up.dot(hit.normal) > min_cosine
            {
                let position = hit.point + up * GROUND_CLEARANCE;
                let facing = across(pose.rotation * Vec3::NEG_Z, up);
                return Some(Spawn::new(position, facing));
            }
        }
    }
    None
}

/// Returns one of the casts through a solid's local `bounds`. The first goes down the solid's own
/// Y axis, through its middle.
fn probe_ray(bounds: &Aabb, pose: &Pose, index: u32, starts_inside: bool) -> Ray {
    let target = bounds.min + bounds.size() * (R3_STEPS * index as f32 + 0.5).fract();

    let y = 1.0 - 2.0 * index as f32 / CASTS_PER_SIDE as f32;
    let (sin, cos) = libm::sincosf(index as f32 * GOLDEN_ANGLE);
    let outward = (Vec3::new(cos, 0.0, sin) * (1.0 - y * y).sqrt()).with_y(y);

    let span = bounds.size().length() + CAPSULE_HEIGHT;
    let origin = if starts_inside {
        target
    } else {
        target + outward * span
    };
    Ray::new(pose.to_world(origin), pose.rotation * -outward, span * 2.0).radius(CAPSULE_RADIUS)
}

/// Returns the up direction at `ground`, if there is gravity and an upright capsule fits there.
fn up_if_capsule_fits(level: &Level, ground: &Hit, time: f64) -> Option<Vec3> {
    let foot = ground.point + ground.normal * (CAPSULE_RADIUS + GROUND_CLEARANCE);
    let up = -level.field.gravity(foot, time).try_normalize()?;
    let capsule = Capsule {
        a: foot,
        b: foot + up * (CAPSULE_HEIGHT - 2.0 * CAPSULE_RADIUS),
        radius: CAPSULE_RADIUS,
    };
    level.is_clear(&capsule, time).then_some(up)
}
