//! Holds a parked vehicle to its ground, so that it does not creep in an hour on a planet that orbits.
//!
//! A parked vehicle is still simulated. While its velocity relative to the ground stays tiny, each
//! tick ends by putting it back where it stopped. That velocity is kept aside and builds up, so a
//! vehicle that starts to slide or tip breaks free, and nothing has to wake it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::contacts::slop_at;
use super::{Vehicle, VehicleState};
use crate::collision::SurfaceId;
use crate::motion::Surroundings;
use crate::space::{Pose, quat};

/// A vehicle is at rest if no point of it moves over the ground faster than this many thicknesses
/// of its hull a second.
const MAX_REST_SPEED: f32 = 0.2;

/// The place on a surface to which a parked vehicle is held.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Anchor {
    surface: SurfaceId,
    /// The vehicle's pose in the surface's frame.
    pose: Pose,
    /// The velocity relative to the surface that has built up, in m/s.
    velocity: Vec3,
    /// The angular velocity relative to the surface that has built up, in rad/s.
    spin: Vec3,
}

/// Begins a tick: gives back the velocity that was kept aside, and drops the anchor if the vehicle
/// or its ground has been moved.
pub(super) fn release(
    vehicle: &Vehicle,
    state: &mut VehicleState,
    surroundings: &Surroundings<'_>,
) {
    let Some(anchor) = state.anchor else {
        return;
    };
    let ground = (surroundings.collision).frame(anchor.surface, surroundings.time);
    let is_in_place = ground.is_some_and(|ground| {
        let expected = ground.pose.then(&anchor.pose);
        let turn = quat::product(expected.rotation, state.pose.rotation.conjugate());
        let error = expected.position.distance(state.pose.position)
            + quat::to_rotation_vector(turn).length() * vehicle.radius();
        error <= slop_at(expected.position, vehicle.settings.hull.thickness())
    });
    if is_in_place && (anchor.velocity + anchor.spin).is_finite() {
        state.velocity += anchor.velocity;
        state.spin += anchor.spin;
    } else {
        state.anchor = None;
    }
}

/// Ends a tick: holds the vehicle to its ground if it `may_park` and is at rest there.
pub(super) fn hold(
    vehicle: &Vehicle,
    state: &mut VehicleState,
    may_park: bool,
    surroundings: &Surroundings<'_>,
) {
    let previous = state.anchor.take();
    let Some(surface) = state.ground.filter(|_| may_park) else {
        return;
    };
    // A vehicle that spans two solids may report either as its ground.
    let surface = previous.map_or(surface, |anchor| anchor.surface);
    let Some(ground) = surroundings
        .collision
        .frame(surface, surroundings.end_time())
    else {
        return;
    };
    let velocity = state.velocity - ground.velocity_at(state.pose.position);
    let spin = state.spin - ground.spin;
    let speed = velocity.length() + spin.length() * vehicle.radius();
    if speed > vehicle.settings.hull.thickness() * MAX_REST_SPEED {
        return;
    }

    let pose = match previous {
        Some(anchor) => anchor.pose,
        None => ground.pose.inverse().then(&state.pose),
    };
    state.pose = ground.pose.then(&pose);
    state.rounding = Vec3::ZERO;
    state.velocity = ground.velocity_at(state.pose.position);
    state.spin = ground.spin;
    state.anchor = Some(Anchor {
        surface,
        pose,
        velocity,
        spin,
    });
}
