//! What physics materials do to a contact between rigid bodies.

use anydown::Material;
use anydown::glam::Vec3;

/// A contact is on the front of a one-way platform if its normal has more than this cosine (80°)
/// with the platform's direction.
const MIN_FRONT_COSINE: f32 = 0.17;
/// The depth to which a body can sink into a platform while it rests on it, in metres.
const RESTING_DEPTH: f32 = 0.01;
/// The longest step in which a falling body can sink into a platform unnoticed, in seconds.
const LONGEST_STEP: f32 = 1.0 / 30.0;
/// The speed along a platform's direction above which a body cannot be resting on it, in m/s.
const MIN_PASSING_SPEED: f32 = 2.0;

/// The combined material of two surfaces that touch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContactMaterial {
    /// The lower of the coefficients of friction that are given. With `None`, the engine's applies.
    pub friction: Option<f32>,
    /// The higher coefficient of restitution.
    pub bounce: f32,
    /// The velocity along the contact at which the belts carry the second body over the first.
    pub belt: Vec3,
}

impl ContactMaterial {
    /// Combines two materials, whose directions are in the world, at a contact with this unit normal.
    pub fn new(first: &Material, second: &Material, normal: Vec3) -> Self {
        let frictions = first.friction.into_iter().chain(second.friction);
        Self {
            friction: frictions.reduce(f32::min),
            bounce: first.bounce.max(second.bounce),
            belt: (first.belt - second.belt).reject_from_normalized(normal),
        }
    }
}

/// The state of a contact between a body and a one-way platform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OneWay {
    /// The body is passing through the platform, or does not touch it.
    #[default]
    Passing,
    /// The platform holds the body up.
    Blocking,
}

impl OneWay {
    /// Returns whether a body moves along a platform's unit `direction` so fast that the pair can be
    /// skipped. Continuous collision detection must skip it, or it would stop the body.
    ///
    /// `velocity` is relative to the platform.
    pub fn is_rushing_through(direction: Vec3, velocity: Vec3) -> bool {
        velocity.dot(direction) > MIN_PASSING_SPEED
    }

    /// Returns the state of the contact in this step. The platform blocks a body that has come from
    /// its front, and not one that has risen only part of the way through it.
    ///
    /// `normal` points from the platform to the body, `depth` is the deepest overlap in metres, and
    /// `velocity` is relative to the platform.
    #[must_use]
    pub fn next(self, direction: Vec3, normal: Vec3, depth: f32, velocity: Vec3) -> Self {
        let approach_speed = (-velocity.dot(normal)).max(0.0);
        let came_from_front = depth <= RESTING_DEPTH + approach_speed * LONGEST_STEP;
        let is_front = normal.dot(direction) > MIN_FRONT_COSINE;
        if is_front && (came_from_front || self == Self::Blocking) {
            Self::Blocking
        } else {
            Self::Passing
        }
    }
}
