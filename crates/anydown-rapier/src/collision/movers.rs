//! Upper bounds on the speeds of moving colliders.

use anydown::collision::Sweep;
use anydown::glam::Vec3;
use rapier3d::prelude::{Collider, ColliderSet, RigidBody};

use super::{RapierCollision, axis_bounds, surface_id};

/// Returns the highest speed of any point of these bodies, in m/s.
pub(crate) fn max_point_speed<'a>(
    bodies: impl Iterator<Item = &'a RigidBody>,
    colliders: &ColliderSet,
) -> f32 {
    let mut fastest = 0.0_f32;
    for body in bodies.filter(|body| is_moving(body)) {
        for collider in body
            .colliders()
            .iter()
            .filter_map(|&handle| colliders.get(handle))
        {
            fastest = fastest.max(point_speed(body, collider, Vec3::ZERO));
        }
    }
    fastest
}

pub(super) fn is_moving(body: &RigidBody) -> bool {
    body.linvel() != Vec3::ZERO || body.angvel() != Vec3::ZERO
}

/// Returns an upper bound on the speed of any point of a collider, relative to `velocity`.
fn point_speed(body: &RigidBody, collider: &Collider, velocity: Vec3) -> f32 {
    let speed = body.linvel().distance(velocity);
    let sphere = collider
        .shape()
        .compute_bounding_sphere(collider.position());
    let reach = sphere.center.distance(body.center_of_mass()) + sphere.radius;
    let turning_speed = body.angvel().length() * reach;
    // A half-space has no bound, so only its translation can count.
    if turning_speed.is_finite() {
        speed + turning_speed
    } else {
        speed
    }
}

impl RapierCollision<'_> {
    /// Answers [`Collision::mover_speed`](anydown::collision::Collision::mover_speed).
    pub(super) fn fastest_mover(&self, sweep: &Sweep) -> f32 {
        if self.max_speed == 0.0 {
            return 0.0;
        }
        let seconds_from_now = |time: f64| (time - self.now).abs() as f32;
        let seconds = seconds_from_now(sweep.time.start).max(seconds_from_now(sweep.time.end));
        let margin = sweep.capsule.radius * 2.0 + sweep.displacement.length();
        let region_within = |speed: f32| axis_bounds(&sweep.capsule, margin + speed * seconds);
        let mut fastest = 0.0_f32;
        for (handle, collider) in self
            .queries
            .intersect_aabb_conservative(region_within(self.max_speed))
        {
            let Some(body) = self.parent_body(collider).filter(|body| is_moving(body)) else {
                continue;
            };
            let region = region_within(point_speed(body, collider, Vec3::ZERO));
            let can_arrive = collider.compute_aabb().intersection(&region).is_some();
            if can_arrive
                && self.is_solid(collider)
                && sweep
                    .filter
                    .includes(surface_id(handle), self.groups(handle))
            {
                fastest = fastest.max(point_speed(body, collider, sweep.velocity()));
            }
        }
        fastest
    }
}
