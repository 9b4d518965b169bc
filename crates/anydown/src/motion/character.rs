//! The state of a character.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::frame::FrameMemory;
use super::hover::HullState;
use super::memory::ContactMemory;
use super::skater::VertAir;
use super::triggers::TriggerMemory;
use super::{FrameVelocity, Moves, Powers, Settings, Timers, Wall};
use crate::collision::{Capsule, Groups, SurfaceId};
use crate::space::turn::{Turn, across, looking};
use crate::space::{FrameId, quat, vector};

/// The health of a new character.
const FULL_HEALTH: f32 = 100.0;
/// The limit on each component of a velocity, in m/s, so that its square stays finite.
const MAX_VELOCITY_COMPONENT: f32 = 1e6;
/// A placeholder for ground whose surface has not been looked up in the current level.
const UNKNOWN_SURFACE: SurfaceId = SurfaceId(u64::MAX);

/// A character's movement state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stance {
    /// The character is on ground that supports it.
    Grounded,
    /// The character is in the air, or is sliding on something too steep to support it.
    Airborne,
    /// The character is a skater in the air above a ramp, and is locked to that ramp.
    Vert,
    /// The character has been knocked down.
    Ragdoll,
    /// The character is in water that is too deep to wade in.
    Swimming,
    /// The character is carried along a rail, or grinds on one.
    Rail,
    /// The character holds on to a climbable wall.
    Climbing,
    /// The character is pulling itself up onto a ledge.
    Mantling,
    /// The character is in the seat of a vehicle, which moves it. Controllers leave it alone.
    Seated,
}

/// The ground that a character stands on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ground {
    /// The surface that is stood on.
    pub surface: SurfaceId,
    /// The contact point, in world space.
    pub point: Vec3,
    /// The unit normal of the plane that the character moves along.
    pub normal: Vec3,
    /// Whether the surface is marked as vert.
    pub vert: bool,
}

/// All the state that a controller keeps from one tick to the next.
///
/// Change `velocity` freely to push or launch the character. To move it, use [`Self::teleport`].
///
/// It is serialized with a format version, and can be deserialized from any earlier release.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Character {
    /// The position of the feet.
    pub position: Vec3,
    /// The velocity in world space, which includes the motion of the ground.
    pub velocity: Vec3,
    /// The unit vector from feet to head. It follows gravity as fast as there is room to turn.
    pub up: Vec3,
    /// The forward direction: a unit vector at right angles to `up`.
    pub facing: Vec3,
    /// The gravity at the centre of the capsule's lower sphere, or that of the active power.
    pub gravity: Vec3,
    /// The movement state.
    pub stance: Stance,
    /// The health left, from 100 down to zero.
    pub health: f32,
    /// The ground that the character stands on, if it is grounded.
    pub ground: Option<Ground>,
    /// The velocity of the last ground stood on, or of the last frame entered since. Speed limits
    /// are relative to it.
    pub ground_velocity: Vec3,
    /// The motion of the planet or the ship that the character is with.
    pub frame: FrameVelocity,
    /// The active power, the energy pool and the cooldowns.
    pub powers: Powers,
    /// The timers for dodging, rolling and being knocked down.
    pub timers: Timers,
    /// The collision groups that the character passes through.
    pub ignores: Groups,
    /// The wall that the character touches, if any.
    pub wall: Option<Wall>,
    /// The state of the character's moves, such as crouching, swimming and the game's own.
    pub moves: Moves,
    /// The part of `velocity` that other characters cause by pushing. It lasts for one tick.
    pub(crate) push_velocity: Vec3,
    /// The height of the capsule in metres, if a move has changed it.
    pub(super) height_override: Option<f32>,
    /// The angle about `up` from `facing` to the heading, in radians.
    pub(super) heading_offset: f32,
    /// The triggers that the character is in.
    pub(super) triggers: TriggerMemory,
    /// The unit vector opposite to the last gravity that was not zero.
    pub(super) gravity_up: Vec3,
    /// The seconds left in which a jump works without ground.
    pub(super) coyote_timer: f32,
    /// The seconds left in which an earlier press of jump still counts.
    pub(super) jump_buffer_timer: f32,
    /// Whether the character is rising from a jump that releasing the button would cut short.
    pub(super) can_cut_jump: bool,
    /// The upward speed with which such a jump ended the last tick, in m/s.
    pub(super) jump_rise: Option<f32>,
    /// The squared speed that air control has added since leaving the ground, in m²/s².
    pub(super) steering_gain: f32,
    /// Whether a tick has stood the character upright and clear of solids since it was created or
    /// teleported.
    pub(crate) is_placed: bool,
    /// The speed at which a skater's ground has curved away, less what gravity has made up, in m/s.
    pub(super) lift_speed: f32,
    /// The state of a skater's vert air.
    pub(super) vert: Option<VertAir>,
    /// Whether a skater has crossed a spine since leaving the ground.
    pub(super) has_transferred: bool,
    /// The state of a hover character's rigid body.
    pub(super) hull: Option<HullState>,
    /// What collision handling remembers of the last tick.
    pub(super) contact_memory: ContactMemory,
    /// The frame of the vehicle that the character drives while it is seated.
    pub(super) vehicle: Option<FrameId>,
    /// What the character remembers of frames and planes.
    pub(super) frame_memory: FrameMemory,
}

impl Character {
    /// Creates a character at rest, with its feet at `position`.
    ///
    /// Its first tick stands it upright in the gravity there, and moves it out of any solid.
    /// If its velocity is still zero, it takes that of the ground under it, or else of its frame.
    pub fn new(position: impl Into<[f32; 3]>, facing: impl Into<[f32; 3]>) -> Self {
        let facing = vector(facing).normalize_or(Vec3::NEG_Z);
        let up = across(Vec3::Y, facing);
        Self {
            position: vector(position),
            velocity: Vec3::ZERO,
            up,
            facing,
            gravity: Vec3::ZERO,
            stance: Stance::Airborne,
            health: FULL_HEALTH,
            ground: None,
            ground_velocity: Vec3::ZERO,
            powers: Powers::default(),
            timers: Timers::default(),
            gravity_up: up,
            coyote_timer: 0.0,
            jump_buffer_timer: 0.0,
            can_cut_jump: false,
            jump_rise: None,
            steering_gain: 0.0,
            is_placed: false,
            lift_speed: 0.0,
            vert: None,
            has_transferred: false,
            hull: None,
            ignores: Groups::NONE,
            wall: None,
            moves: Moves::default(),
            push_velocity: Vec3::ZERO,
            height_override: None,
            heading_offset: 0.0,
            triggers: TriggerMemory::default(),
            contact_memory: ContactMemory::default(),
            vehicle: None,
            frame: FrameVelocity::default(),
            frame_memory: FrameMemory::default(),
        }
    }

    /// Creates a character at rest, with its feet at `position` and its head along `up`, whatever
    /// the gravity there.
    ///
    /// Use it to spawn on a wall or a ceiling: the character turns upright only as there is room.
    pub fn leaning(position: impl Into<[f32; 3]>, up: impl Into<[f32; 3]>) -> Self {
        let up = vector(up).normalize_or(Vec3::Y);
        Self {
            up,
            gravity_up: up,
            is_placed: true,
            ..Self::new(position, up.any_orthonormal_vector())
        }
    }

    /// Moves the feet to `position`, keeping velocity, health and powers. The next tick places the
    /// character as it would a new one.
    ///
    /// Also call this, with the current position, after replacing the level around a character.
    pub fn teleport(&mut self, position: impl Into<[f32; 3]>) {
        self.position = vector(position);
        self.is_placed = false;
        self.stance = Stance::Airborne;
        self.ground = None;
        self.coyote_timer = 0.0;
        self.can_cut_jump = false;
        self.timers.down = 0.0;
        self.wall = None;
        self.push_velocity = Vec3::ZERO;
        self.moves.interrupt();
        self.triggers.teleport();
        self.contact_memory = ContactMemory::default();
        self.frame_memory = FrameMemory::default();
        self.vert = None;
        self.hull = None;
    }

    /// Shifts the origin: moves the character into another level without interrupting its motion.
    ///
    /// That level must have the same ground and gravity here, with `offset` added to every
    /// position. Its surfaces have different ids, so a power that is attached to a surface keeps
    /// pulling in its current direction, and a move that has taken over the motion starts afresh.
    pub fn rebase(&mut self, offset: impl Into<[f32; 3]>) {
        let offset = vector(offset);
        self.position += offset;
        self.vert = None;
        self.hull = None;
        self.wall = None;
        self.moves.interrupt();
        self.triggers.rebase(offset);
        self.frame_memory = FrameMemory::default();
        self.powers.detach_from_surface(-self.gravity_up);
        if let Some(ground) = &mut self.ground {
            ground.point += offset;
            ground.surface = UNKNOWN_SURFACE;
        }
    }

    /// Returns the height of the capsule now, in metres. It is lower while crouching.
    pub fn height(&self, settings: &Settings) -> f32 {
        match self.height_override {
            Some(height) => height.max(settings.radius * 2.0).min(settings.height),
            None => settings.height,
        }
    }

    /// Returns the direction that forward on the stick means: a unit vector at right angles to
    /// `up`. It differs from `facing` with [`Face::Movement`](super::Face), and during some moves.
    pub fn heading(&self) -> Vec3 {
        self.heading_about(self.up)
    }

    /// Returns the heading of a body whose up is the unit vector `up`.
    pub(super) fn heading_about(&self, up: Vec3) -> Vec3 {
        if self.heading_offset == 0.0 {
            return self.facing;
        }
        quat::from_axis_angle(up, self.heading_offset) * self.facing
    }

    /// Returns the height of the eyes above the feet now, in metres. The aim starts there.
    pub fn eye_height(&self, settings: &Settings) -> f32 {
        self.height(settings) - settings.radius
    }

    /// Returns the capsule in world space. Its first end is the lower one.
    pub fn capsule(&self, settings: &Settings) -> Capsule {
        Capsule {
            a: self.position + self.up * settings.radius,
            b: self.position + self.up * (self.height(settings) - settings.radius),
            radius: settings.radius,
        }
    }

    /// Returns the rotation that takes Y to `up` and −Z to `facing`.
    pub fn rotation(&self) -> Quat {
        looking(self.facing, self.up)
    }

    /// Interpolates from this state to `next`, for drawing between ticks. `fraction` runs from 0
    /// to 1.
    #[must_use]
    pub fn toward(&self, next: &Self, fraction: f32) -> Self {
        if !self.is_placed || !next.is_placed {
            return *next;
        }
        let rotation = quat::slerp(self.rotation(), next.rotation(), fraction);
        let gravity_up = if self.ground.is_some() && next.ground.is_some() {
            let turn = Turn::between(self.gravity_up, next.gravity_up, next.facing);
            turn.at_most(turn.angle * fraction) * self.gravity_up
        } else {
            // Gravity changes at once in the air, and the camera must see the whole change in one
            // frame to detect a shift.
            next.gravity_up
        };
        // A character who gets up is moved at once, and is still lying down on the way there.
        let stance = if self.is_knocked_down() && fraction < 1.0 {
            self.stance
        } else {
            next.stance
        };
        Self {
            position: self.position.lerp(next.position, fraction),
            velocity: self.velocity.lerp(next.velocity, fraction),
            ground_velocity: self.ground_velocity.lerp(next.ground_velocity, fraction),
            frame: FrameVelocity {
                velocity: self.frame.velocity.lerp(next.frame.velocity, fraction),
                spin: self.frame.spin.lerp(next.frame.spin, fraction),
            },
            up: rotation * Vec3::Y,
            facing: rotation * Vec3::NEG_Z,
            gravity_up,
            stance,
            ..*next
        }
    }

    /// Repairs invalid velocities and directions that a caller may have set. Returns false if the
    /// position is not finite, which cannot be repaired.
    pub(super) fn sanitize(&mut self) -> bool {
        self.velocity = sanitize_velocity(self.velocity);
        self.ground_velocity = sanitize_velocity(self.ground_velocity);
        if !self.gravity_up.is_normalized() {
            self.gravity_up = Vec3::Y;
        }
        if !self.up.is_normalized() {
            self.up = self.up.normalize_or(self.gravity_up);
        }
        if !self.facing.is_normalized() {
            self.facing = across(self.facing.normalize_or_zero(), self.up);
        }
        if !self.heading_offset.is_finite() {
            self.heading_offset = 0.0;
        }
        self.position.is_finite()
    }
}

pub(super) fn sanitize_velocity(velocity: Vec3) -> Vec3 {
    if !velocity.is_finite() {
        return Vec3::ZERO;
    }
    velocity.clamp(
        Vec3::splat(-MAX_VELOCITY_COMPONENT),
        Vec3::splat(MAX_VELOCITY_COMPONENT),
    )
}
