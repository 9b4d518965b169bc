//! The ship's handling: Newtonian flight, with assisted attitude and a way to match velocity.
//!
//! The attitude is a quaternion and the controls ask for rates about the ship's own axes, so there
//! is no gimbal lock. A ship that stands on the ground idles until it is asked to lift.

use glam::Vec3;

use super::substep::Substep;
use super::{ShipSettings, VehicleState};
use crate::collision::{Hit, Ray};
use crate::space::turn::Turn;

/// The rate at which the last of a difference in velocity decays while matching, per second.
const MATCH_RATE: f32 = 6.0;
/// A ship matches the velocity of ground that is within this many radii below it or ahead. The
/// ground's share fades in over the outer half of that distance.
const GROUND_RANGE_RADII: f32 = 12.0;
/// A ship on the ground that matches velocity takes off when this much of the stick is against gravity.
const MIN_LIFT_COMMAND: f32 = 0.3;
/// The turn rate toward an aim or toward level, in rad/s for each radian of error.
const ATTITUDE_GAIN: f32 = 5.0;
/// Leveling fades out in gravity that is weaker than this, in m/s².
const FULL_LEVELING_GRAVITY: f32 = 2.0;
/// Leveling fades out as the pitch rate rises to this fraction of `turn_speed`, so that it does
/// not roll a ship out of a loop.
const MAX_LEVELING_PITCH: f32 = 0.3;

/// Changes the velocities of a ship over one substep.
pub(super) fn accelerate(ship: &ShipSettings, substep: &mut Substep<'_>, state: &mut VehicleState) {
    substep.controls.brake |= ship.auto_hover && !substep.has_driver;
    state.follows_aim = substep.controls.aim.is_some();
    let command = substep.body.rotation * substep.controls.thrust;
    let is_idle = if substep.controls.brake {
        -command.dot(substep.gravity) <= substep.gravity.length() * MIN_LIFT_COMMAND
    } else {
        command == Vec3::ZERO
    };
    let mut thrust = Vec3::ZERO;
    if state.ground.is_none() || !is_idle {
        thrust = if substep.controls.brake {
            matching_thrust(ship, substep, command)
        } else {
            manual_thrust(ship, substep)
        };
        turn(ship, substep);
    }
    substep.body.velocity += (substep.gravity + thrust) * substep.dt;
    state.thrust = substep.body.rotation.conjugate() * thrust / ship.thrust;
}

/// Returns the acceleration that the controls ask for, less what would break the speed limit.
fn manual_thrust(ship: &ShipSettings, substep: &Substep<'_>) -> Vec3 {
    let mut command = substep.controls.thrust;
    let mut max_speed = ship.max_speed;
    if substep.controls.boost {
        command.z *= ship.boost_factor;
        max_speed *= ship.boost_factor;
    }
    let thrust = substep.body.rotation * command * ship.thrust;
    let coasting = substep.body.velocity + substep.gravity * substep.dt;
    let pushed = coasting + thrust * substep.dt;
    let max_speed = max_speed.max(coasting.length());
    if pushed.length() <= max_speed || thrust == Vec3::ZERO {
        return thrust;
    }
    (pushed.clamp_length_max(max_speed) - coasting) / substep.dt
}

/// Returns the acceleration that cancels gravity, and uses the thrust that is left to bring the
/// ship to the matched velocity plus `command` times `maneuver_speed`.
fn matching_thrust(ship: &ShipSettings, substep: &Substep<'_>, command: Vec3) -> Vec3 {
    let target = (substep.controls.target_velocity).unwrap_or_else(|| nearby_velocity(substep));
    let error = target + command * ship.maneuver_speed - substep.body.velocity;
    let hover = (-substep.gravity).clamp_length_max(ship.thrust);
    let (direction, speed) = error.normalize_and_length();
    // This is the root of |hover + direction × spare| = thrust.
    let along = hover.dot(direction);
    let margin = (ship.thrust * ship.thrust - hover.length_squared()).max(0.0);
    let spare = (along * along + margin).sqrt() - along;
    hover + direction * (speed * MATCH_RATE).min(spare)
}

/// Returns the velocity of the ground below the ship. Where there is neither that nor gravity, it
/// returns that of whatever the ship is heading for. Either fades to zero with its distance.
fn nearby_velocity(substep: &Substep<'_>) -> Vec3 {
    let body = &substep.body;
    let range = substep.vehicle.radius() * GROUND_RANGE_RADII;
    let cast = |direction: Vec3, radius: f32| {
        let ray = Ray::new(body.center(), direction, range)
            .radius(radius)
            .ignores(substep.vehicle.settings.ignores);
        substep.collision.cast(&ray, substep.time)
    };
    let frame_of = |hit: &Hit| substep.collision.frame(hit.surface, substep.time);
    let share = |hit: &Hit| (2.0 - 2.0 * hit.distance / range).min(1.0);
    let gravity_up = substep.gravity_up();
    if let Some(hit) = cast(-gravity_up.unwrap_or(body.up()), 0.0) {
        let velocity =
            frame_of(&hit).map_or(hit.velocity, |frame| frame.velocity_at(body.center()));
        return velocity * share(&hit);
    }
    if gravity_up.is_none()
        && let Some(hit) = cast(body.forward(), substep.vehicle.radius())
    {
        // The spin is left out, or the ship would be swept sideways, and lose sight of the planet.
        return frame_of(&hit).map_or(hit.velocity, |frame| frame.velocity) * share(&hit);
    }
    Vec3::ZERO
}

/// Accelerates the spin toward the rates that the controls, the aim and the leveling ask for.
fn turn(ship: &ShipSettings, substep: &mut Substep<'_>) {
    let controls = &substep.controls;
    let to_local = substep.body.rotation.conjugate();
    let turn_speed = ship.turn_speed.to_radians();
    let acceleration = ship.turn_acceleration.to_radians();
    // The square root is the fastest rate from which half the acceleration stops in time.
    let rate_toward = |radians: f32| {
        let distance = radians.abs();
        let rate = (distance * ATTITUDE_GAIN).min((distance * acceleration).sqrt());
        rate.copysign(radians)
    };

    let mut rates = controls.turn * turn_speed;
    if let Some(aim) = controls.aim {
        let to_aim = Turn::between(Vec3::NEG_Z, to_local * aim, Vec3::Y);
        rates += to_aim.axis * rate_toward(to_aim.angle).min(turn_speed);
    }
    if let Some(up) = substep.gravity_up().filter(|_| substep.has_driver) {
        let up = to_local * up;
        let strength = (substep.gravity.length() / FULL_LEVELING_GRAVITY).min(1.0);
        let max_rate = ship.leveling_speed.to_radians() * strength;
        let pitching = rates.x.abs() / (turn_speed * MAX_LEVELING_PITCH);
        if controls.turn.z == 0.0 {
            // With the nose straight up or down, no roll is more level than another.
            let weight = up.truncate().length() * (1.0 - pitching).max(0.0);
            let roll = rate_toward(libm::atan2f(-up.x, up.y));
            rates.z += roll.clamp(-max_rate, max_rate) * weight;
        }
        if controls.brake && controls.aim.is_none() && controls.turn.x == 0.0 {
            let pitch = rate_toward(libm::atan2f(up.z, up.truncate().length()));
            rates.x += pitch.clamp(-max_rate, max_rate) * up.y.signum();
        }
    }
    let rates = rates.clamp(Vec3::splat(-turn_speed), Vec3::splat(turn_speed));
    let body = &mut substep.body;
    body.spin = (body.spin).move_towards(body.rotation * rates, acceleration * substep.dt);
}
