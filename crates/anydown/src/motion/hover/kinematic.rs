//! The steps in which a hover character moves as a walker does, and its hull only follows.
//!
//! A physics engine lets a fast mover pass through a rigid body, and shoots out one that is
//! squeezed. It cannot be left to resolve either.

use glam::Vec3;

use super::Thrust;
use crate::collision::Hit;
use crate::motion::tick::Tick;
use crate::motion::walker::locomotion;
use crate::space::turn::looking;
use crate::space::{Moving, Pose};

/// Returns whether a kinematic mover is about to hit the character fast, or to squeeze it.
pub(super) fn is_threatened(tick: &Tick<'_>) -> bool {
    if !tick.body.crushers.is_empty() {
        return true;
    }
    // A mover that is already pushing the character is no slower for that.
    let mut sweep = tick.sweep_ahead();
    sweep.displacement = tick.character.ground_velocity * tick.dt;
    let mover_travel = tick.body.collision.mover_speed(&sweep) * tick.dt;
    let is_carried = tick.character.ground_velocity != tick.gravity_sample.drag_velocity;
    if mover_travel <= 0.0 && !is_carried {
        return false;
    }
    let level_velocity = tick.gravity_sample.drag_velocity;
    let is_mover = |hit: &Hit| !hit.loose && hit.velocity != level_velocity;

    let max_travel = tick.body.max_substep() * 0.5;
    if mover_travel > max_travel {
        // The hull's lower end is used, since the feet may be in the ground.
        let mut hull_sweep = sweep.clone();
        hull_sweep.capsule.a += tick.body.up * super::ride_height(tick.settings);
        let is_fast = |hit: &Hit| {
            (hit.velocity - tick.character.ground_velocity).dot(hit.normal) * tick.dt > max_travel
        };
        let first = tick.body.collision.sweep(&hull_sweep);
        if first.is_some_and(|first| is_mover(&first.hit) && is_fast(&first.hit)) {
            return true;
        }
    }

    let mut ahead = tick.body.clone();
    ahead.time = sweep.time.end;
    ahead.translate(tick.character.ground_velocity * tick.dt);
    let meets_obstacle = ahead
        .overlapping()
        .any(|hit| !hit.loose && !tick.probe.is_walkable(hit.normal));
    meets_obstacle && ahead.contacts.iter().any(is_mover) && {
        let start = ahead.center;
        let max_distance = ahead.max_push_speed(tick.character.velocity) * tick.dt;
        let depth = ahead.penetration_depth();
        !ahead.depenetrate() || ahead.center.distance(start) > depth + max_distance
    }
}

/// Moves the character for the rest of the tick, as a walker.
pub(super) fn walk(tick: &mut Tick<'_>) {
    tick.settle();
    locomotion::check_ground(tick);
    tick.update_jump();
    locomotion::advance(tick);
    tick.stand_upright();
}

/// Finishes a tick that has moved the body from `start_center`. The thrust carries the hull along,
/// so that it still pushes loose bodies.
pub(super) fn carry_hull(tick: Tick<'_>, start_center: Vec3) -> Thrust {
    tick.character.hull = None;
    let start = Moving {
        pose: Pose {
            position: start_center,
            rotation: looking(tick.character.facing, tick.body.up),
        },
        velocity: (tick.body.center - start_center) / tick.dt,
        spin: Vec3::ZERO,
    };
    Thrust {
        start,
        force: Vec3::ZERO,
        torque: Vec3::ZERO,
        reaction: None,
        events: tick.finish(),
    }
}
