//! The parameters that an animation graph needs, measured from a character's state.
//!
//! They are in the character's own frame and relative to its ground. Standing on a turning platform
//! is therefore no motion, and walking a great circle round a planet is no turn.

mod state;
mod touchdown;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

pub use self::state::{MovementState, Transition};
pub use self::touchdown::Touchdown;

use super::easing;
use crate::motion::{Character, MoveId, Settings, Surroundings};
use crate::space::quat;
use crate::space::turn::Turn;

/// What a character is doing, for choosing and blending its clips.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Parameters {
    /// The state that the character is in.
    pub state: MovementState,
    /// The time since the state began, in seconds.
    pub state_time: f32,
    /// The change of state in the last update, if there was one.
    pub transition: Option<Transition>,
    /// Whether the character is crouching, which it may be in several states.
    pub is_crouching: bool,
    /// The speed across the ground, in m/s.
    pub speed: f32,
    /// The speed in the direction that the character faces, in m/s.
    pub forward_speed: f32,
    /// The speed toward the character's right, in m/s.
    pub right_speed: f32,
    /// The speed along the character's up, in m/s.
    pub vertical_speed: f32,
    /// The rate of turning to the left, in degrees a second.
    pub turn_rate: f32,
    /// The smoothed forward lean that would balance the character's acceleration, in degrees.
    pub forward_lean: f32,
    /// The smoothed lean to the right that would balance the character's acceleration, in degrees.
    pub right_lean: f32,
    /// The ground's angle of ascent in the direction that the character faces, in degrees.
    pub slope: f32,
    /// The coming landing, if the character is in the air and will land within the look-ahead.
    pub touchdown: Option<Touchdown>,
}

/// The character's motion at the last update.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct LastTick {
    up: Vec3,
    facing: Vec3,
    /// The speeds to the right and forward, in m/s.
    planar_velocity: Vec2,
}

/// Measures a character's [`Parameters`] from one tick to the next. It never affects the character.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Animator {
    /// The time constant with which the lean is smoothed, in seconds.
    pub lean_time: f32,
    /// The greatest lean, in degrees.
    pub max_lean: f32,
    /// How far ahead a landing is looked for, in seconds. Each second costs ten sweeps on each tick
    /// in the air, and zero turns it off.
    pub look_ahead: f32,
    parameters: Parameters,
    last_tick: Option<LastTick>,
}

impl Default for Animator {
    fn default() -> Self {
        Self {
            lean_time: 0.15,
            max_lean: 45.0,
            look_ahead: 2.0,
            parameters: Parameters::default(),
            last_tick: None,
        }
    }
}

impl Animator {
    /// Returns the parameters from the last update.
    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    /// Updates the parameters after a tick. Pass the surroundings that the controller had.
    pub fn update(
        &mut self,
        character: &Character,
        settings: &Settings,
        surroundings: &Surroundings<'_>,
    ) -> &Parameters {
        let dt = surroundings.dt as f32;
        let sum = character.position + character.velocity + character.ground_velocity;
        if !(dt > 0.0 && sum.is_finite()) {
            self.parameters.transition = None;
            return &self.parameters;
        }
        self.measure_velocity(character);
        let now = LastTick {
            up: character.up,
            facing: character.facing,
            planar_velocity: Vec2::new(self.parameters.right_speed, self.parameters.forward_speed),
        };
        let last = self.last_tick.replace(now);
        self.parameters.turn_rate =
            last.map_or(0.0, |last| turn_rate(&last, character, surroundings));
        self.update_lean(&last.unwrap_or(now), &now, character, dt);
        self.update_state(character, settings, dt);
        self.parameters.touchdown = if self.parameters.state.is_in_flight() {
            touchdown::predict(character, settings, surroundings, self.look_ahead)
        } else {
            None
        };
        &self.parameters
    }

    fn measure_velocity(&mut self, character: &Character) {
        let parameters = &mut self.parameters;
        let velocity = character.velocity - character.ground_velocity;
        parameters.forward_speed = velocity.dot(character.facing);
        parameters.right_speed = velocity.dot(character.facing.cross(character.up));
        parameters.vertical_speed = velocity.dot(character.up);
        let normal = character.ground.map_or(character.up, |g| g.normal);
        parameters.speed = velocity.reject_from_normalized(normal).length();
        let ascent = -normal.dot(character.facing);
        parameters.slope = libm::atan2f(ascent, normal.dot(character.up)).to_degrees();
    }

    /// Leans so that gravity and acceleration together act along the body, as a cyclist does.
    fn update_lean(&mut self, last: &LastTick, now: &LastTick, character: &Character, dt: f32) {
        let parameters = &mut self.parameters;
        let gravity = character.gravity.length();
        let mut target = Vec2::ZERO;
        if character.ground.is_some() && gravity > 0.0 {
            // The character's frame turns, which adds the centripetal term.
            let velocity = last.planar_velocity.midpoint(now.planar_velocity);
            let acceleration = (now.planar_velocity - last.planar_velocity) / dt
                + velocity.perp() * parameters.turn_rate.to_radians();
            let angle = libm::atan2f(acceleration.length(), gravity).to_degrees();
            target = acceleration.normalize_or_zero() * angle.min(self.max_lean);
        }
        let fraction = easing(dt, self.lean_time);
        parameters.right_lean += (target.x - parameters.right_lean) * fraction;
        parameters.forward_lean += (target.y - parameters.forward_lean) * fraction;
    }

    fn update_state(&mut self, character: &Character, settings: &Settings, dt: f32) {
        let parameters = &mut self.parameters;
        let from = parameters.state;
        let to = MovementState::of(character, settings, parameters);
        parameters.state = to;
        parameters.is_crouching = character.moves.is_active(MoveId::Crouch);
        parameters.transition = (from != to).then_some(Transition { from, to });
        parameters.state_time = match parameters.transition {
            Some(_) => 0.0,
            None => parameters.state_time + dt,
        };
    }
}

/// Returns the rate of turning about up, in degrees a second. The last facing is first carried by
/// the ground's rotation, and then by parallel transport to the new up.
fn turn_rate(last: &LastTick, character: &Character, surroundings: &Surroundings<'_>) -> f32 {
    let dt = surroundings.dt as f32;
    let end_time = surroundings.time + surroundings.dt;
    let frame = character
        .ground
        .and_then(|ground| surroundings.collision.frame(ground.surface, end_time));
    let spin = frame.map_or(character.frame.spin, |frame| frame.spin);
    let (axis, spin_rate) = spin.normalize_and_length();
    let carry = quat::from_axis_angle(axis, spin_rate * dt);
    let facing = carry * last.facing;
    let facing = Turn::between(carry * last.up, character.up, facing).whole() * facing;
    let sine = facing.cross(character.facing).dot(character.up);
    libm::atan2f(sine, facing.dot(character.facing)).to_degrees() / dt
}
