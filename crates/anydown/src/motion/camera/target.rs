//! What the camera follows: a character, or anything else that has a pose and a velocity.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::collision::{Filter, Groups, SurfaceId};
use crate::motion::character::sanitize_velocity;
use crate::motion::{Character, Settings};
use crate::space::{Moving, Pose, vector};

/// Something other than a character for the camera to follow, such as a vehicle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CameraTarget {
    /// The point that the camera orbits, with up along its Y and forward along its −Z.
    pub pose: Pose,
    /// The radius round that point that walls stay out of, in metres.
    pub radius: f32,
    /// The velocity in world space.
    pub velocity: Vec3,
    /// The frame that counts as still, such as the planet that a car drives on. Lag, look-ahead
    /// and recentring are relative to it, and the view turns with it.
    pub rest_frame: Moving,
    /// The surfaces that the camera passes through, such as the target's own.
    pub filter: Filter,
}

impl CameraTarget {
    /// Creates a target that is at rest in a still world.
    pub fn new(pose: Pose, radius: f32) -> Self {
        Self {
            pose,
            radius,
            velocity: Vec3::ZERO,
            rest_frame: Moving::default(),
            filter: Filter::default(),
        }
    }

    /// Sets the velocity in world space.
    #[must_use]
    pub fn velocity(self, velocity: impl Into<[f32; 3]>) -> Self {
        Self {
            velocity: vector(velocity),
            ..self
        }
    }

    /// Sets the frame that counts as still.
    #[must_use]
    pub fn rest_frame(self, rest_frame: Moving) -> Self {
        Self { rest_frame, ..self }
    }

    /// Sets the surfaces that the camera passes through.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }
}

/// How a subject is supported.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Footing {
    Grounded(SurfaceId),
    Airborne,
    /// The subject is a [`CameraTarget`].
    Unknown,
}

/// What the rig knows of a character or a target in one frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Subject {
    /// The centre of a character's lower sphere, or a target's position.
    pub(super) center: Vec3,
    /// The height of the eyes above `center`, in metres.
    pub(super) eye_height: f32,
    pub(super) radius: f32,
    pub(super) step_height: f32,
    /// The unit up direction. A character's is that of its gravity.
    pub(super) up: Vec3,
    pub(super) facing: Vec3,
    /// The velocity in world space.
    pub(super) velocity: Vec3,
    /// The velocity relative to the ground or the rest frame.
    pub(super) own_velocity: Vec3,
    /// The angular velocity of the rest frame, in radians a second.
    pub(super) frame_spin: Vec3,
    pub(super) footing: Footing,
    pub(super) is_knocked_down: bool,
    pub(super) is_placed: bool,
}

impl Subject {
    /// Returns `None` if the character is nowhere.
    pub(super) fn of_character(character: &Character, body: &Settings) -> Option<Self> {
        let mut character = *character;
        if !character.sanitize() {
            return None;
        }
        let ground = character.ground;
        Some(Self {
            center: character.position + character.up * body.radius,
            eye_height: character.eye_height(body) - body.radius,
            radius: body.radius,
            step_height: body.step_height,
            up: character.gravity_up,
            facing: character.facing,
            velocity: character.velocity,
            own_velocity: character.velocity - character.ground_velocity,
            frame_spin: sanitize_velocity(character.frame.spin),
            footing: ground.map_or(Footing::Airborne, |at| Footing::Grounded(at.surface)),
            is_knocked_down: character.is_knocked_down(),
            is_placed: character.is_placed,
        })
    }

    /// Returns `None` if the target has no valid pose or radius.
    pub(super) fn of_target(target: &CameraTarget) -> Option<Self> {
        let Pose { position, rotation } = target.pose;
        if !(position.is_finite() && target.radius.is_finite() && target.radius > 0.0) {
            return None;
        }
        let own_velocity = target.velocity - target.rest_frame.velocity_at(position);
        Some(Self {
            center: position,
            eye_height: 0.0,
            radius: target.radius,
            step_height: 0.0,
            up: (rotation * Vec3::Y).try_normalize()?,
            facing: (rotation * Vec3::NEG_Z).try_normalize()?,
            velocity: sanitize_velocity(target.velocity),
            own_velocity: sanitize_velocity(own_velocity),
            frame_spin: sanitize_velocity(target.rest_frame.spin),
            footing: Footing::Unknown,
            is_knocked_down: false,
            is_placed: true,
        })
    }

    pub(super) fn is_grounded(&self) -> bool {
        matches!(self.footing, Footing::Grounded(_))
    }

    pub(super) fn is_character(&self) -> bool {
        self.footing != Footing::Unknown
    }
}

/// Returns `filter`, changed to pass through every character too.
pub(super) fn through_characters(mut filter: Filter) -> Filter {
    filter.ignores = filter.ignores.union(Groups::CHARACTERS);
    filter
}
