//! Agent types: the moves that each has, and what they cost.

use serde::{Deserialize, Serialize};

use super::mesh::Gait;
use crate::collision::Groups;
use crate::invalid::{Checked, not_negative};
use crate::motion::{Limits, Power, Settings};

/// The part of its acceleration that an agent plans with. The rest is for steering.
const PLANNED_THRUST: f32 = 0.8;
/// A flight is mostly not straight at the nearest surface, so it may be as fast as with this many
/// times the room.
const LEEWAY: f32 = 2.2;
/// The cost of a metre along a surface that a power holds the agent to, against one on a floor.
const CLINGING_FACTOR: f32 = 1.3;
/// Flight is no faster with more than this many metres of room.
const WIDE_OPEN: f32 = 32.0;
/// An agent that dodges counts this fraction of a landing's damage, for the dodges that fail.
const DODGED_DAMAGE_FRACTION: f32 = 0.05;
/// A landing that would take this much health is never planned.
const FATAL_DAMAGE: f32 = 100.0;
/// An agent plans to use at most this fraction of its energy, or of a power's duration.
const PLANNED_ENDURANCE: f32 = 0.9;

/// The way in which an agent gets from one point of a route to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Move {
    /// A walk on ground that the field holds the agent to, or on a flat surface that a power has
    /// made its floor.
    Walk,
    /// A walk up or down a step.
    Step,
    /// A jump, whose arc follows the field's gravity.
    Jump,
    /// A fall off an edge, whose arc follows the field's gravity.
    Drop,
    /// A run along any surface and round its corners, with [`Power::SurfaceRun`].
    SurfaceRun,
    /// A fall onto another surface, with [`Power::Plane`].
    PlaneShift,
    /// A fall with [`Power::Directional`]. If that power has no limits, the agent steers and brakes
    /// by using it repeatedly.
    DirectionalShift,
    /// A fall to a point on a surface, with [`Power::Tether`].
    Tether,
    /// A fall to the surface overhead, with [`Power::Flip`].
    Flip,
    /// A flight with the [`Flyer`](crate::motion::Flyer) controller. An agent that has this move
    /// uses no other.
    Fly,
    /// A crouched walk under something low.
    Crouch,
    /// A jump and a pull up onto a ledge, which needs a `mantle_height`; or the climb out of water.
    Mantle,
    /// A climb up a climbable wall.
    Climb,
    /// A swim across deep water. The step's position is on the bottom.
    Swim,
    /// A wait for a lift or another mover, and a step onto it or off it. Every agent that walks can.
    Ride,
    /// A link of the scene along which the game itself moves the character. Every agent can use one.
    Custom,
}

impl Move {
    /// Every move, in the order of declaration.
    pub const ALL: &[Self] = &[
        Self::Walk,
        Self::Step,
        Self::Jump,
        Self::Drop,
        Self::SurfaceRun,
        Self::PlaneShift,
        Self::DirectionalShift,
        Self::Tether,
        Self::Flip,
        Self::Fly,
        Self::Crouch,
        Self::Mantle,
        Self::Climb,
        Self::Swim,
        Self::Ride,
        Self::Custom,
    ];

    /// Returns the power that the move uses, if any.
    pub fn power(self) -> Option<Power> {
        match self {
            Self::SurfaceRun => Some(Power::SurfaceRun),
            Self::PlaneShift => Some(Power::Plane),
            Self::DirectionalShift => Some(Power::Directional),
            Self::Tether => Some(Power::Tether),
            Self::Flip => Some(Power::Flip),
            _ => None,
        }
    }

    fn bit(self) -> u16 {
        1 << self as u16
    }
}

/// A type of character to plan routes for: its size, its moves and their costs.
///
/// Costs are in seconds, so that they can be added to travel time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Agent {
    /// The controller settings, which give the agent's size, its speeds and the limits of its
    /// powers.
    pub settings: Settings,
    /// Whether the agent rolls out of hard landings.
    pub dodges: bool,
    /// The cost of leaving the ground by a power, which keeps the agent from shifting on a short
    /// walk.
    pub shift_cost: f32,
    /// The cost of each point of health that a landing would take. An agent that dodges counts a
    /// twentieth of it.
    pub damage_cost: f32,
    /// The cost of each unit of energy that the agent's powers drain.
    pub energy_cost: f32,
    /// The collision groups that the agent passes through, as in [`Character::ignores`](crate::motion::Character::ignores).
    pub ignores: Groups,
    moves: u16,
}

/// What one fall by a power takes.
pub(super) struct Fall {
    /// The cost in seconds.
    pub(super) cost: f32,
    /// The fraction of the energy that the agent may plan with.
    pub(super) strain: f32,
}

impl Agent {
    /// Creates an agent that has `moves`, with default settings and costs.
    pub fn new(moves: impl IntoIterator<Item = Move>) -> Self {
        Self {
            settings: Settings::default(),
            dodges: true,
            shift_cost: 1.2,
            damage_cost: 0.25,
            energy_cost: 0.05,
            ignores: Groups::NONE,
            moves: moves.into_iter().fold(0, |bits, kind| bits | kind.bit()),
        }
    }

    /// Creates an agent with no powers. It has every other move that its settings allow.
    pub fn walker() -> Self {
        Self::new(
            Move::ALL
                .iter()
                .copied()
                .filter(|&kind| kind != Move::Fly && kind.power().is_none()),
        )
    }

    /// Creates an agent that has every move except flight.
    pub fn shifter() -> Self {
        Self::new(Move::ALL.iter().copied().filter(|&kind| kind != Move::Fly))
    }

    /// Creates a spherical agent that flies.
    pub fn flyer() -> Self {
        let mut flyer = Self::new([Move::Fly]);
        flyer.settings.height = flyer.settings.radius * 2.0;
        flyer
    }

    /// Returns the agent with these controller settings.
    #[must_use]
    pub fn settings(self, settings: Settings) -> Self {
        Self { settings, ..self }
    }

    /// Returns the agent without one of its moves.
    #[must_use]
    pub fn without(self, kind: Move) -> Self {
        Self {
            moves: self.moves & !kind.bit(),
            ..self
        }
    }

    /// Returns whether the agent can use a move: it was given it, and its settings allow it. One that
    /// flies can use no other.
    #[inline]
    pub fn has(&self, kind: Move) -> bool {
        let settings = &self.settings;
        let is_allowed = match kind {
            Move::Jump => settings.jump_speed > 0.0,
            Move::Crouch => settings.crouch_factor > 0.0,
            Move::Mantle => settings.mantle_height > 0.0,
            Move::Climb => settings.climb_speed > 0.0,
            Move::Swim => settings.swim_speed > 0.0,
            _ => true,
        };
        is_allowed
            && self.moves & kind.bit() != 0
            && (kind == Move::Fly || self.moves & Move::Fly.bit() == 0)
    }

    pub(super) fn check(&self) -> Checked {
        self.settings.check()?;
        not_negative("shift_cost", self.shift_cost)?;
        not_negative("damage_cost", self.damage_cost)?;
        not_negative("energy_cost", self.energy_cost)
    }

    pub(super) fn has_power(&self) -> bool {
        Move::ALL
            .iter()
            .any(|&kind| kind.power().is_some() && self.has(kind))
    }

    /// Returns whether it can go where it likes in the air.
    #[inline]
    pub(super) fn steers(&self) -> bool {
        let shifts =
            self.has(Move::DirectionalShift) && self.settings.directional == Limits::default();
        (self.has(Move::Fly) || shifts) && self.thrust() > 0.0
    }

    /// Returns the acceleration that it plans with in the air, in m/s².
    #[inline]
    pub(super) fn thrust(&self) -> f32 {
        let settings = &self.settings;
        PLANNED_THRUST
            * if self.has(Move::Fly) {
                settings.air_acceleration
            } else {
                settings.power_strength
            }
    }

    #[inline]
    pub(super) fn top_speed(&self) -> f32 {
        if self.has(Move::Fly) {
            self.settings.fly_speed
        } else {
            self.settings.max_fall_speed
        }
    }

    /// Returns the speed at which flight with `room` metres round it is costed. It grows as a fall's
    /// does, which makes leaving a surface and coming to one take as long as they do.
    #[inline]
    pub(super) fn air_speed(&self, room: f32) -> f32 {
        let radius = self.settings.radius;
        let spare = (room.min(WIDE_OPEN) - radius).max(radius);
        (2.0 * LEEWAY * self.thrust() * spare)
            .sqrt()
            .min(self.top_speed())
    }

    /// Returns the seconds in which it flies a straight line from rest to rest.
    pub(super) fn flight_time(&self, metres: f32) -> f32 {
        let peak = (self.thrust() * metres)
            .sqrt()
            .min(self.top_speed())
            .max(f32::EPSILON);
        peak / self.thrust() + metres / peak
    }

    /// Returns the power that holds it to a surface that is not a floor.
    pub(super) fn clinging_power(&self) -> Option<Power> {
        let moves = [
            Move::SurfaceRun,
            Move::PlaneShift,
            Move::Flip,
            Move::DirectionalShift,
        ];
        moves.into_iter().find(|&kind| self.has(kind))?.power()
    }

    /// Returns the seconds that a metre costs in this gait. They are infinite if it has no move for it.
    pub(super) fn pace(&self, gait: Gait) -> f32 {
        let settings = &self.settings;
        if self.has(Move::Fly) {
            return self.air_speed(settings.radius * 2.0).recip();
        }
        let walk = if self.has(Move::Walk) || self.has(Move::SurfaceRun) {
            settings.walk_speed.recip()
        } else {
            f32::INFINITY
        };
        match gait {
            Gait::Walk => walk,
            Gait::Crouch => walk / settings.crouch_factor.min(1.0),
            Gait::Swim => walk.max(settings.swim_speed.recip()),
            Gait::Closed => f32::INFINITY,
            Gait::Cling => {
                let drain = self
                    .clinging_power()
                    .map_or(f32::INFINITY, |power| settings.limits(power).drain);
                walk * (CLINGING_FACTOR + drain * self.energy_cost)
            }
        }
    }

    /// Returns the fraction of its endurance that a second under `power` takes.
    pub(super) fn strain_rate(&self, power: Power) -> f32 {
        let limits = self.settings.limits(power);
        (limits.drain / self.settings.power_energy).max(limits.duration.map_or(0.0, f32::recip))
            / PLANNED_ENDURANCE
    }

    /// Returns the cost of a landing at `speed`, or `None` if it would kill the agent.
    pub(super) fn landing_cost(&self, speed: f32) -> Option<f32> {
        let settings = &self.settings;
        let damage = (speed - settings.safe_landing_speed).max(0.0) * settings.landing_damage;
        if self.dodges || damage == 0.0 {
            return Some(damage * self.damage_cost * DODGED_DAMAGE_FRACTION);
        }
        (damage < FATAL_DAMAGE).then_some(damage * self.damage_cost + settings.ragdoll_time)
    }

    /// Returns what a fall of `metres` from rest takes, if the agent has that move and its limits allow it.
    pub(super) fn fall(&self, kind: Move, metres: f32) -> Option<Fall> {
        let settings = &self.settings;
        let power = kind.power().filter(|_| self.has(kind))?;
        let limits = settings.limits(power);
        let speed = (2.0 * settings.power_strength * metres)
            .sqrt()
            .min(settings.max_fall_speed);
        let seconds = metres / speed + speed / (2.0 * settings.power_strength);
        let strain = seconds * self.strain_rate(power);
        if !seconds.is_finite() || strain > 1.0 || limits.range.is_some_and(|range| metres >= range)
        {
            return None;
        }
        let waiting = limits.cooldown * 0.5 + limits.drain * seconds * self.energy_cost;
        Some(Fall {
            cost: self.shift_cost + seconds + waiting + self.landing_cost(speed)?,
            strain,
        })
    }
}
