//! Bounds the speed of the moving solids near a sweep, relative to its capsule.
//!
//! A solid's motion gives each point of space a velocity. For each moving collider near the sweep:
//!
//! 1. Take that velocity at the capsule's centre, halfway through the sweep, less the capsule's own.
//! 2. Add the most that it can differ across the capsule, and change in half of the sweep.
//! 3. The gap to the collider closes no faster than that. Skip the collider if it cannot come near.

use glam::Vec3;

use super::{Slot, World};
use crate::collision::collider::Collider;
use crate::collision::{Capsule, SurfaceId, Sweep};
use crate::space::{Aabb, Placement};

/// A sweep, described from its middle.
struct Midpoint<'a> {
    sweep: &'a Sweep,
    capsule: Capsule,
    center: Vec3,
    time: f64,
    /// Half of the sweep's duration, in seconds.
    half_duration: f32,
    /// A surface that is within one radius of the capsule is within this many metres of `center`.
    reach: f32,
}

/// Upper bounds on how a solid moves relative to the capsule, throughout a sweep.
struct RelativeMotion {
    /// The speed of the solid's frame at any point within reach of the capsule, in m/s.
    speed_nearby: f32,
    /// The speed of the solid's origin, in m/s.
    origin_speed: f32,
    /// The angular speed, in rad/s.
    spin: f32,
    /// The least distance from the solid's origin to the capsule's centre, in metres.
    min_origin_distance: f32,
}

impl World {
    /// Answers [`Collision::mover_speed`](crate::collision::Collision::mover_speed) for the solids that `includes` accepts.
    pub(super) fn fastest_mover(&self, sweep: &Sweep, includes: impl Fn(SurfaceId) -> bool) -> f32 {
        let start = sweep.capsule;
        let end = sweep.capsule_at(1.0);
        let region = Aabb::around([start.a, start.b, end.a, end.b]).grown(2.0 * start.radius);
        let mut fastest = 0.0;
        self.broad_phase.visit_moving(&region, |key| {
            let (slot, collider) = self.collider(key);
            if sweep.filter.includes(slot.id, collider.groups)
                && includes(slot.id)
                && let Some(speed) = Midpoint::of(sweep).speed_above(fastest, slot, collider)
            {
                fastest = speed;
            }
        });
        fastest
    }
}

impl<'a> Midpoint<'a> {
    fn of(sweep: &'a Sweep) -> Self {
        let capsule = sweep.capsule_at(0.5);
        Self {
            sweep,
            capsule,
            center: capsule.a.midpoint(capsule.b),
            time: sweep.time_at(0.5),
            half_duration: sweep.duration().abs() * 0.5,
            reach: capsule.a.distance(capsule.b) * 0.5 + 2.0 * capsule.radius,
        }
    }

    /// Returns the bound on the speed of `collider`, if that is over `min_speed` and it may come near.
    fn speed_above(&self, min_speed: f32, slot: &Slot, collider: &Collider) -> Option<f32> {
        let motion = self.relative_motion(slot.placement.as_ref()?);
        let collider_radius = collider.bounds.radius();
        if motion.min_origin_distance > collider_radius + self.reach {
            return None;
        }
        let mut speed = motion.speed_nearby;
        if collider_radius.is_finite() {
            speed = speed.min(motion.origin_speed + motion.spin * collider_radius);
        }
        if speed <= min_speed {
            return None;
        }

        let frame = slot.collider_frame(collider, self.time);
        let max_gap = self.capsule.radius + motion.speed_nearby * self.half_duration;
        let mut is_near = false;
        let local = self.capsule.to_local(&frame.pose);
        collider.contacts(&local, max_gap, &mut |_| is_near = true);
        is_near.then_some(speed)
    }

    fn relative_motion(&self, placement: &Placement) -> RelativeMotion {
        let frame = placement.at_time(self.time);
        let limits = placement.motion_limits(&self.sweep.time);
        let velocity = self.sweep.velocity();

        let origin_speed =
            frame.velocity.distance(velocity) + limits.acceleration * self.half_duration;
        let origin_speed = origin_speed.min(limits.speed + velocity.length());
        let origin_distance = frame.pose.position.distance(self.center);
        let origin_travel = origin_speed * self.half_duration;
        let max_lever = origin_distance + origin_travel;

        // The frame's velocity at the centre is v + ω × lever, and these are the terms of its derivative.
        let max_change = limits.acceleration
            + limits.angular_acceleration * max_lever
            + limits.spin * origin_speed;
        let speed_now = frame.velocity_at(self.center).distance(velocity);
        let speed_at_center = (speed_now + max_change * self.half_duration)
            .min(origin_speed + limits.spin * max_lever);
        RelativeMotion {
            speed_nearby: speed_at_center + limits.spin * self.reach,
            origin_speed,
            spin: limits.spin,
            min_origin_distance: origin_distance - origin_travel,
        }
    }
}
