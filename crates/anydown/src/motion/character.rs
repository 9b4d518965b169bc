use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::hover::Hull;
use super::skater::Vert;
use super::{Powers, Timers};
use crate::collision::SurfaceId;
use crate::space::turn::{Turn, across, looking};
use crate::space::{quat, vector};

/// What a character is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stance {
    /// On ground that holds it.
    Grounded,
    /// In the air, or sliding on something too steep to hold it.
    Airborne,
    /// In the air over a ramp, and locked to it.
    Vert,
    /// Knocked down.
    Ragdoll,
}

/// What a character stands on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ground {
    /// Which surface.
    pub surface: SurfaceId,
    /// Where it is touched.
    pub point: Vec3,
    /// The unit normal of the plane that is moved along.
    pub normal: Vec3,
    /// The surface is marked as vert.
    pub vert: bool,
}

/// All that a controller remembers from one tick to the next.
///
/// Change `velocity` freely, to push or launch it. To move it, use [`Self::teleport`].
///
/// serde writes it with a format version, and reads what any earlier release wrote.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Character {
    /// The feet.
    pub position: Vec3,
    /// In the world, the motion of the ground included.
    pub velocity: Vec3,
    /// The unit vector from feet to head. It follows gravity as fast as there is room to turn.
    pub up: Vec3,
    /// A unit vector at right angles to `up`.
    pub facing: Vec3,
    /// What it feels, at the centre of the capsule's lower sphere.
    pub gravity: Vec3,
    /// What it is doing.
    pub stance: Stance,
    /// From 100 down to zero.
    pub health: f32,
    /// What it stands on, if it is grounded.
    pub ground: Option<Ground>,
    /// The velocity of the last ground stood on. Speed limits are relative to it.
    pub ground_velocity: Vec3,
    /// Which power it is using, and what limits it.
    pub powers: Powers,
    /// Its dodge, its roll and its time on the floor.
    pub timers: Timers,
    /// The unit vector against the last gravity that had a direction.
    pub(super) gravity_up: Vec3,
    /// Seconds left in which a jump works without ground.
    pub(super) coyote: f32,
    /// Seconds left in which a press of jump still counts.
    pub(super) jump_wanted: f32,
    /// It is on the way up from a jump that letting go would cut short.
    pub(super) rising: bool,
    /// What steering has added to the square of its speed since it left the ground.
    pub(super) steering_gain: f32,
    /// False until a tick has stood it upright and clear of walls.
    pub(super) placed: bool,
    /// Metres a second by which a skater's ground has fallen away, beyond what gravity has made up.
    pub(super) lift: f32,
    pub(super) vert: Option<Vert>,
    /// It has crossed a spine since it left the ground.
    pub(super) transferred: bool,
    pub(super) hull: Option<Hull>,
}

impl Character {
    /// At rest, with its feet at `position`.
    ///
    /// Its first tick stands it upright in the gravity there, and moves it out of any wall.
    /// If it is then on ground and its velocity is still zero, it rides along with that ground.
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
            health: 100.0,
            ground: None,
            ground_velocity: Vec3::ZERO,
            gravity_up: up,
            coyote: 0.0,
            jump_wanted: 0.0,
            rising: false,
            steering_gain: 0.0,
            placed: false,
            powers: Powers::default(),
            timers: Timers::default(),
            lift: 0.0,
            vert: None,
            transferred: false,
            hull: None,
        }
    }

    /// At rest, with its feet at `position` and its head along `up`, whatever gravity is there.
    ///
    /// This is how to begin on a wall or under a ceiling: it turns upright only as there is room.
    pub fn leaning(position: impl Into<[f32; 3]>, up: impl Into<[f32; 3]>) -> Self {
        let up = vector(up).normalize_or(Vec3::Y);
        Self {
            up,
            gravity_up: up,
            placed: true,
            ..Self::new(position, up.any_orthonormal_vector())
        }
    }

    /// Puts the feet at `position`, keeping velocity, health and powers. The next tick is like a first one.
    ///
    /// Also call it, with the present position, after replacing the level round a character.
    pub fn teleport(&mut self, position: impl Into<[f32; 3]>) {
        (self.position, self.placed) = (vector(position), false);
        (self.stance, self.ground, self.coyote, self.rising) = (Stance::Airborne, None, 0.0, false);
        (self.timers.down, self.vert, self.hull) = (0.0, None, None);
    }

    /// Hands the character, in mid-stride, to another level that has the same ground and gravity
    /// here, and in which every position is greater by `offset`. Surfaces have other names there, so
    /// a power that holds on to one goes on pulling the way that it pulls now.
    pub fn rebase(&mut self, offset: impl Into<[f32; 3]>) {
        let offset = vector(offset);
        (self.position, self.vert, self.hull) = (self.position + offset, None, None);
        self.powers.let_go_of_surface(-self.gravity_up);
        if let Some(ground) = &mut self.ground {
            (ground.point, ground.surface) = (ground.point + offset, SurfaceId(u64::MAX));
        }
    }

    /// The rotation that takes Y to `up` and −Z to `facing`.
    pub fn rotation(&self) -> Quat {
        looking(self.facing, self.up)
    }

    /// For drawing between ticks: the state `part` of the way, from 0 to 1, to `next`.
    #[must_use]
    pub fn toward(&self, next: &Self, part: f32) -> Self {
        if !self.placed || !next.placed {
            return *next;
        }
        let rotation = quat::slerp(self.rotation(), next.rotation(), part);
        let turn = Turn::between(self.gravity_up, next.gravity_up, next.facing);
        Self {
            position: self.position.lerp(next.position, part),
            velocity: self.velocity.lerp(next.velocity, part),
            up: rotation * Vec3::Y,
            facing: rotation * Vec3::NEG_Z,
            // A change of gravity in the air is a jump, which a camera must see whole.
            gravity_up: match self.ground.and(next.ground) {
                Some(_) => turn.at_most(turn.angle * part) * self.gravity_up,
                None => next.gravity_up,
            },
            ..*next
        }
    }

    /// Mends what a caller may have spoilt. False if the position is past mending.
    pub(super) fn mend(&mut self) -> bool {
        let sane = |v: Vec3| {
            if v.is_finite() {
                v.clamp(Vec3::splat(-1e6), Vec3::splat(1e6))
            } else {
                Vec3::ZERO
            }
        };
        (self.velocity, self.ground_velocity) = (sane(self.velocity), sane(self.ground_velocity));
        if !self.gravity_up.is_normalized() {
            self.gravity_up = Vec3::Y;
        }
        if !self.up.is_normalized() {
            self.up = self.up.normalize_or(self.gravity_up);
        }
        if !self.facing.is_normalized() {
            self.facing = across(self.facing.normalize_or_zero(), self.up);
        }
        self.position.is_finite()
    }
}
