//! The hover car's handling.
//!
//! Over ground, each substep has these steps:
//!
//! 1. Bend the velocity with the ground plane, so that a loop or a planet costs no speed.
//! 2. Hold the hover height with a critically damped spring.
//! 3. Apply the throttle or the brakes, and turn a sideways slide into forward speed.
//! 4. Tilt toward the plane, and yaw by the steering.
//!
//! In the air, the car falls, steers, and rights itself against gravity.

mod ground;

use glam::{Vec2, Vec3};

use self::ground::GroundPlane;
use super::substep::Substep;
use super::{CarSettings, VehicleState};
use crate::space::turn::{Turn, across};

/// The rate at which the car's tilt from its ground decays, per second.
const GROUND_ALIGN_RATE: f32 = 20.0;
/// The rate at which the car's tilt from gravity decays in the air, per second.
const AIR_ALIGN_RATE: f32 = 2.5;
/// The spin that tilts the car follows what is asked of it this many times faster than the tilt decays.
const TILT_RESPONSE_FACTOR: f32 = 4.0;
/// The rate at which the yaw follows the steering, per second.
const STEERING_RESPONSE: f32 = 12.0;
/// The yaw rate toward an aim, in rad/s for each radian of error.
const AIM_GAIN: f32 = 3.0;
/// The factor on `turn_speed` while drifting.
const DRIFT_TURN_FACTOR: f32 = 1.3;
/// A car with no throttle brakes to a stop below this fraction of its `max_speed`.
const PARKING_SPEED_FRACTION: f32 = 0.08;
/// A car that hops ignores the ground until it would have risen this many times its `hover_height`.
const HOP_CLEARANCE_FACTOR: f32 = 3.0;
/// The longest that a car ignores the ground after a hop, in seconds.
const MAX_HOP_TIME: f32 = 0.5;

/// Changes the velocities of a car over one substep.
pub(super) fn accelerate(car: &CarSettings, substep: &mut Substep<'_>, state: &mut VehicleState) {
    state.hop_timer = (state.hop_timer - substep.dt).max(0.0);
    let ground = if state.hop_timer > 0.0 {
        None
    } else {
        GroundPlane::find(car, substep)
    };
    let previous_normal = state.ground_normal.take();
    state.ground = ground.as_ref().map(|ground| ground.surface);
    state.thrust = Vec3::Z * substep.controls.thrust.z * boost_factor(car, substep);

    let Some(ground) = ground else {
        substep.body.velocity += substep.gravity * substep.dt;
        let up = substep.gravity_up().unwrap_or(substep.body.up());
        turn(car, substep, up, Vec3::ZERO, AIR_ALIGN_RATE);
        return;
    };

    let velocity = substep.body.velocity - ground.velocity;
    let bent = previous_normal.map_or(velocity, |previous| {
        Turn::between(previous, ground.normal, substep.body.forward()).whole() * velocity
    });
    let mut climb = hover(car, substep, &ground, velocity, bent);
    if substep.controls.hop && car.hop_speed > 0.0 {
        substep.controls.hop = false;
        climb = climb.max(0.0) + car.hop_speed;
        let clearing_time = car.hover_height * HOP_CLEARANCE_FACTOR / car.hop_speed;
        state.hop_timer = clearing_time.min(MAX_HOP_TIME);
    }

    let forward = across(substep.body.forward(), ground.normal);
    let right = forward.cross(ground.normal);
    let in_plane = |vector: Vec3| Vec2::new(vector.dot(right), vector.dot(forward));
    let along = drive(car, substep, in_plane(bent), in_plane(substep.gravity));
    substep.body.velocity =
        ground.velocity + right * along.x + forward * along.y + ground.normal * climb;
    state.ground_normal = Some(ground.normal);
    turn(car, substep, ground.normal, ground.spin, GROUND_ALIGN_RATE);
}

fn boost_factor(car: &CarSettings, substep: &Substep<'_>) -> f32 {
    if substep.controls.boost {
        car.boost_factor
    } else {
        1.0
    }
}

/// Returns the new speed away from the ground. `velocity` is relative to the ground, and `bent` is
/// that velocity after it has turned with the ground plane.
fn hover(
    car: &CarSettings,
    substep: &Substep<'_>,
    ground: &GroundPlane,
    velocity: Vec3,
    bent: Vec3,
) -> f32 {
    let dt = substep.dt;
    let stiffness = car.ride_spring * car.ride_spring;
    let damping = 2.0 * car.ride_spring;
    let error = ground.height - car.hover_height;
    // The spring is integrated implicitly, so it is stable however stiff it is.
    let sprung = (bent.dot(ground.normal) - stiffness * error * dt)
        / (1.0 + damping * dt + stiffness * dt * dt * 0.5);
    let falling = (velocity + substep.gravity * dt).dot(ground.normal);
    sprung.max(falling - car.adhesion * dt)
}

/// Returns the new velocity in the ground plane. In each vector, X is right and Y is forward.
fn drive(car: &CarSettings, substep: &Substep<'_>, velocity: Vec2, gravity: Vec2) -> Vec2 {
    let dt = substep.dt;
    let controls = &substep.controls;
    let throttle = -controls.thrust.z;
    let is_slow = velocity.length() <= car.max_speed * PARKING_SPEED_FRACTION;
    if throttle == 0.0 && (controls.brake || is_slow || !substep.has_driver) {
        return (velocity + gravity * dt).move_towards(Vec2::ZERO, car.braking * dt);
    }

    let grip = if controls.brake {
        car.drift_grip
    } else {
        car.grip
    };
    let slide = velocity.x * libm::expf(-grip * dt);
    // Grip keeps the energy of a shallow slide, and loses that of a broadside one.
    let lost_energy = (velocity.x * velocity.x - slide * slide) * 0.5;
    let gained_speed = lost_energy * velocity.y / velocity.length_squared().max(f32::MIN_POSITIVE);
    let speed = velocity.y + gained_speed + gravity.y * dt;

    let boost = boost_factor(car, substep);
    let top_speed = if throttle > 0.0 {
        car.max_speed * boost
    } else {
        car.reverse_speed
    };
    let wanted = throttle * top_speed;
    // The slide counts toward that speed, or a drift would be faster than a straight.
    let target = (wanted * wanted - slide * slide)
        .max(0.0)
        .sqrt()
        .copysign(wanted);
    let engine = car.acceleration * boost;
    let rate = if speed * wanted < 0.0 {
        // The brakes act only as far as a stop.
        car.braking.min(speed.abs() / dt).max(engine)
    } else if speed.abs() < target.abs() {
        engine
    } else {
        car.coast_braking
    };
    Vec2::new(slide, speed + (target - speed).clamp(-rate * dt, rate * dt))
}

/// Tilts the car toward `up` at `align_rate` per second, and yaws it by the steering, relative to
/// ground that turns at `ground_spin`.
fn turn(
    car: &CarSettings,
    substep: &mut Substep<'_>,
    up: Vec3,
    ground_spin: Vec3,
    align_rate: f32,
) {
    let body = &substep.body;
    let controls = &substep.controls;
    let own_up = body.up();
    let mut steering = controls.turn.y;
    let mut turn_speed = car.turn_speed.to_radians();
    if controls.brake {
        turn_speed *= DRIFT_TURN_FACTOR;
    }
    if let Some(aim) = controls.aim {
        let left = own_up.cross(body.forward());
        let error = libm::atan2f(aim.dot(left), aim.dot(body.forward()));
        steering = (steering + error * AIM_GAIN / turn_speed).clamp(-1.0, 1.0);
    }

    let follow = |rate: f32| 1.0 - libm::expf(-rate * substep.dt);
    let spin = body.spin - ground_spin;
    let yaw = spin.dot(own_up);
    let yaw = yaw + (steering * turn_speed - yaw) * follow(STEERING_RESPONSE);
    let to_upright = Turn::between(own_up, up, body.forward());
    let tilt = spin.reject_from_normalized(own_up).lerp(
        to_upright.axis * (to_upright.angle * align_rate),
        follow(align_rate * TILT_RESPONSE_FACTOR),
    );
    substep.body.spin = ground_spin + tilt + own_up * yaw;
}
