//! The hover controller's ground probe. Its foot is a sphere that finds ground as a walker does.
//!
//! 1. Shape cast the foot from the hull to a point above the target position.
//! 2. Depenetrate it horizontally, and snap it down to the ground.
//! 3. If that ground is too high or too shallow to step onto, snap down from the target position itself.

use glam::Vec3;

use super::ride_height;
use crate::collision::Hit;
use crate::motion::body::Body;
use crate::motion::ground_probe::GroundContact;
use crate::motion::tick::Tick;

/// The farthest that the foot moves without a shape cast, in body radii. It is less than one, so
/// that the foot's centre never crosses a surface.
const MAX_UNCAST_MOVE_RADII: f32 = 0.9;
/// The maximum speed at which the foot is pushed out of an obstacle, in m/s.
const MAX_DEPENETRATION_SPEED: f32 = 1.0;
/// The foot is blocked if it is deflected by more than this, in units of [`Body::slop`].
const MIN_DEFLECTION_SLOPS: f32 = 2.0;

/// The result of [`probe`].
pub(super) struct Foot<'a> {
    /// The sphere, where it came to rest.
    pub(super) sphere: Body<'a>,
    pub(super) contact: Option<GroundContact>,
}

/// Puts the foot on the ground under `target`, at most `max_drop` metres below it.
pub(super) fn probe<'a>(tick: &Tick<'a>, target: Vec3, max_drop: f32) -> Foot<'a> {
    let up = tick.gravity_up();
    let sphere_at = |center: Vec3| {
        let mut sphere = tick.body.sphere_at(center, tick.body.radius);
        sphere.update_contacts();
        sphere
    };
    let snap_down = |mut sphere: Body<'a>| {
        let contact = if tick.probe.depenetrate(&mut sphere, Some(up)) {
            let max_distance = (sphere.center - target).dot(up) + max_drop;
            tick.probe.snap_to_ground(&mut sphere, max_distance)
        } else {
            None
        };
        Foot { sphere, contact }
    };

    // The foot starts in the hull, which is known to be on the correct side of every surface.
    let ride_height = ride_height(tick.settings);
    let mut sphere = sphere_at(tick.body.center + tick.body.up * ride_height);
    let lift = if tick.character.ground.is_some() {
        ride_height + tick.body.radius
    } else {
        ride_height
    };
    for waypoint in [tick.body.center + up * lift, target + up * lift] {
        let offset = waypoint - sphere.center;
        sphere.shape_cast(offset.normalize_or_zero(), offset.length());
    }
    let remaining = (target - sphere.center).reject_from_normalized(up);
    sphere.translate(remaining.clamp_length_max(sphere.radius * MAX_UNCAST_MOVE_RADII));
    let foot = snap_down(sphere);

    if let Some(contact) = foot.contact
        && let Some(footing) = tick.probe.footing
    {
        let offset = contact.ground.point - footing.ground.point;
        let rise = offset.dot(up).min(offset.dot(footing.ground.normal));
        if rise > tick.probe.max_rise(&foot.sphere) {
            return snap_down(sphere_at(target));
        }
    }
    foot
}

/// Returns `velocity` without the part that would take the foot into fixed geometry that it cannot
/// climb. The hull floats above such obstacles, so the physics engine would not stop it.
pub(super) fn slide_along_obstacles(tick: &Tick<'_>, velocity: Vec3) -> Vec3 {
    let Some(ground) = tick.character.ground else {
        return velocity;
    };
    let along_ground =
        (velocity - tick.character.ground_velocity).reject_from_normalized(ground.normal);
    let displacement =
        (along_ground * tick.dt).clamp_length_max(tick.body.radius * MAX_UNCAST_MOVE_RADII);
    let sphere = probe(
        tick,
        tick.body.center + displacement,
        tick.settings.step_height,
    )
    .sphere;

    let deflection =
        (sphere.center - tick.body.center - displacement).reject_from_normalized(tick.gravity_up());
    let is_blocked = deflection.length() > sphere.slop() * MIN_DEFLECTION_SLOPS;
    let Some(outward) = deflection.try_normalize().filter(|_| is_blocked) else {
        return velocity;
    };
    let alignment = |hit: &Hit| hit.normal.dot(outward);
    let obstacle = sphere
        .contacts
        .iter()
        .max_by(|a, b| alignment(a).total_cmp(&alignment(b)));
    let Some(obstacle) = obstacle.filter(|hit| !hit.loose) else {
        return velocity;
    };
    // The velocity changes evenly through the step, so half of the present one also moves the body.
    let present_speed = (tick.character.velocity - obstacle.velocity).dot(outward);
    let depenetration_speed = ((displacement + deflection).dot(outward) / tick.dt
        - present_speed * 0.5)
        .min(MAX_DEPENETRATION_SPEED * tick.body.scale);
    let min_outward_speed = obstacle.velocity.dot(outward) + depenetration_speed;
    velocity + outward * (min_outward_speed - velocity.dot(outward)).max(0.0)
}
