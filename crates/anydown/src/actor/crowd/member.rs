//! One character of a crowd, during one tick.

use std::cmp::Ordering;

use glam::Vec3;

use super::SURFACE_FLAG;
use super::frame::MemberFrame;
use super::pair::{Path, translated};
use crate::actor::Controller;
use crate::collision::{Capsule, Groups};
use crate::motion::{Character, ControllerKind, Settings, Stance, Surroundings};

/// A contact is on a character's underside if its normal has less than this cosine (120°) with
/// that character's up. Two who meet feet first must not each stand on the other.
const UNDERSIDE_COSINE: f32 = -0.5;

/// How a [`Crowd`](super::Crowd) may change a member.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The crowd changes the member's position and velocity.
    #[default]
    Free,
    /// The crowd changes only the velocity. This is for a ragdoll, which a physics engine moves.
    Simulated,
    /// The crowd changes nothing, and takes the member to move at its velocity. This is for a
    /// character that another machine controls.
    Obstacle,
}

/// A character at the start of a tick, for [`Crowd::begin`](super::Crowd::begin).
#[derive(Clone, Debug)]
pub struct Member {
    pub(super) id: u64,
    pub(super) role: Role,
    pub(super) controller: Controller,
    /// The state at the start of the tick.
    pub(super) start: Character,
    /// The latest state.
    pub(super) character: Character,
    pub(super) frame: MemberFrame,
    /// Where the path begins, if the capsule has appeared in this tick; see [`Self::is_continuous`].
    appeared_at: Option<Capsule>,
    layers: u32,
    collides_with: u32,
}

impl Member {
    /// Creates a member. Its `id` must be unique, and less than 2⁶². It should be the same on each
    /// tick, as it names the ground of a character that stands on this one.
    pub fn new(id: u64, character: &Character, controller: &Controller) -> Self {
        Self {
            id: id % SURFACE_FLAG,
            role: Role::Free,
            controller: *controller,
            start: *character,
            character: *character,
            frame: MemberFrame::default(),
            appeared_at: None,
            layers: u32::MAX,
            collides_with: u32::MAX,
        }
    }

    /// Sets how the crowd may change the member.
    #[must_use]
    pub fn role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    /// Finds the moving frame that carries the member, from the surroundings of its tick. Without
    /// it, characters ride and push one another wrongly in a ship that accelerates or turns.
    #[must_use]
    pub fn within(self, surroundings: &Surroundings<'_>) -> Self {
        let center = self.start_capsule().a;
        Self {
            frame: MemberFrame::at(center, surroundings),
            ..self
        }
    }

    /// Sets two bit masks, as for teams. Two members collide only if each is in a layer that the
    /// other collides with. By default, both masks are full.
    #[must_use]
    pub fn layers(self, layers: u32, collides_with: u32) -> Self {
        Self {
            layers,
            collides_with,
            ..self
        }
    }

    pub(super) fn settings(&self) -> &Settings {
        self.controller.settings()
    }

    pub(super) fn takes_part(&self) -> bool {
        let start = &self.start;
        let is_valid = start.position.is_finite() && start.up.is_finite();
        is_valid && start.vehicle().is_none() && !start.ignores.intersects(Groups::CHARACTERS)
    }

    pub(super) fn collides_with(&self, other: &Self) -> bool {
        self.layers & other.collides_with != 0 && other.layers & self.collides_with != 0
    }

    /// Orders members by their states. Ids decide only between members that are alike.
    pub(super) fn compare(&self, other: &Self) -> Ordering {
        let key = |member: &Self| {
            let start = &member.start;
            let settings = member.settings();
            let build = Vec3::new(settings.mass, settings.radius, settings.height);
            [start.position, start.velocity, start.facing, build]
                .map(|vector| vector.to_array().map(f32::to_bits))
        };
        key(self).cmp(&key(other)).then(self.id.cmp(&other.id))
    }

    /// Returns the shape that the crowd collides with. A character that is knocked down lies on the
    /// ground, so only its lower sphere counts.
    fn capsule(&self, character: &Character) -> Capsule {
        let mut capsule = character.capsule(self.settings());
        if character.stance == Stance::Ragdoll {
            capsule.b = capsule.a;
        }
        capsule
    }

    /// Returns the velocity at the start of the tick, or zero if it is invalid.
    pub(super) fn start_velocity(&self) -> Vec3 {
        if self.start.velocity.length_squared().is_finite() {
            self.start.velocity
        } else {
            Vec3::ZERO
        }
    }

    /// Returns the velocity at the start of the tick, relative to the member's frame.
    pub(super) fn relative_velocity(&self) -> Vec3 {
        self.start_velocity() - self.frame.start_velocity()
    }

    /// Returns the capsule at the start of the tick.
    pub(super) fn start_capsule(&self) -> Capsule {
        self.capsule(&self.start)
    }

    /// Returns the path that the member takes if it keeps its velocity in its frame for `seconds`.
    pub(super) fn predicted_path(&self, seconds: f32) -> Path {
        let start = self.start_capsule();
        let in_frame = translated(&start, self.relative_velocity() * seconds);
        Path {
            start,
            end: self.frame.carry_capsule(&in_frame, seconds),
        }
    }

    /// Returns how far the member would have moved in this tick of `dt` seconds, had its frame kept
    /// its final velocity throughout. Only that can be compared with its velocities.
    pub(super) fn steady_displacement(&self, dt: f32) -> Vec3 {
        let path = self.path(dt);
        path.displacement() + self.frame.lag(path.start.a, dt)
    }

    /// Returns the up that the member would have after `seconds` if only its frame turned it.
    pub(super) fn carried_up(&self, seconds: f32) -> Vec3 {
        self.frame.turn(self.start.up, seconds)
    }

    /// Returns the velocity of `other` relative to this member that is due to the frame's turning.
    pub(super) fn turning_velocity_of(&self, other: &Self) -> Vec3 {
        let center = |member: &Self| member.capsule(&member.character).a;
        self.character
            .frame
            .spin
            .cross(center(other) - center(self))
    }

    /// Returns the path that the member has taken in this tick of `dt` seconds.
    pub(super) fn path(&self, dt: f32) -> Path {
        let end = self.capsule(&self.character);
        if self.role == Role::Obstacle || !(end.a + end.b).is_finite() {
            return self.predicted_path(dt);
        }
        let start = self.appeared_at.unwrap_or_else(|| self.start_capsule());
        Path { start, end }
    }

    /// Records the state after the member's controller has run for `dt` seconds.
    pub(super) fn set_character(&mut self, character: &Character, dt: f32) {
        self.character = *character;
        let appeared_at = translated(&self.capsule(character), -character.velocity * dt);
        let has_appeared = !self.is_continuous() && appeared_at.a.is_finite();
        self.appeared_at = has_appeared.then_some(appeared_at);
    }

    /// Returns false if the member has been placed, been knocked down or got up in this tick. Its
    /// capsule has then appeared, and has not travelled to where it is.
    pub(super) fn is_continuous(&self) -> bool {
        let is_down = |character: &Character| character.stance == Stance::Ragdoll;
        self.start.has_been_placed() && is_down(&self.start) == is_down(&self.character)
    }

    /// Returns whether something holds the member up, so that another can land on it.
    fn is_supported(&self) -> bool {
        let is_falling = matches!(self.start.stance, Stance::Airborne | Stance::Vert);
        let is_flyer = self.controller.kind() == ControllerKind::Flyer;
        self.start.has_been_placed() && (!is_falling || is_flyer)
    }

    /// Returns whether the member's controller may see other characters as ground.
    ///
    /// One who stands on the level pushes even the smallest character, and does not climb it. One
    /// who climbs, swims, flies or rides a rail needs no ground, and pushes too.
    pub(super) fn can_land(&self) -> bool {
        let is_held_up = matches!(
            self.start.stance,
            Stance::Climbing | Stance::Swimming | Stance::Rail
        ) || self.controller.kind() == ControllerKind::Flyer;
        !is_held_up && self.floor_normal().is_none()
    }

    /// Returns whether the member rides `other`, or could land on it.
    pub(super) fn can_be_carried_by(&self, other: &Self) -> bool {
        let surface = super::Crowd::surface(other.id);
        let is_ridden = (self.start.ground).is_some_and(|ground| ground.surface == surface);
        other.id != self.id && (is_ridden || other.is_supported()) && self.collides_with(other)
    }

    /// Returns whether the part of `other` that has this `normal` is ground for the member.
    pub(super) fn can_stand_on(&self, other: &Self, normal: Vec3) -> bool {
        let min_cosine = libm::cosf(self.settings().max_slope.to_radians());
        normal.dot(self.start.up) >= min_cosine && normal.dot(other.start.up) > UNDERSIDE_COSINE
    }

    /// Returns the normal of the ground that the member is pushed along, unless it is in the air or
    /// on another character.
    pub(super) fn floor_normal(&self) -> Option<Vec3> {
        let ground = self.character.ground?;
        let is_on_character = super::Crowd::member_id(ground.surface).is_some();
        (!is_on_character).then_some(ground.normal)
    }

    /// Returns whether the member's feet grip the ground, so that its legs set its velocity.
    pub(super) fn has_grip(&self) -> bool {
        self.floor_normal().is_some() && self.controller.kind() != ControllerKind::Skater
    }
}
