//! Agent types: the moves that each has, the links that it can traverse, and their costs.

use serde::{Deserialize, Serialize};

use super::survey::{Link, Node};
use crate::motion::{Limits, Power, Settings};

/// The part of its acceleration that an agent plans with. The rest is for steering.
const PLANNED_THRUST: f32 = 0.8;
/// A flight is mostly not straight at the nearest surface, so it may be as fast as with this many
/// times the room. With this, flights in generated spheres take about as long as they were costed.
const LEEWAY: f32 = 2.2;
/// What a metre along a surface that a power holds the agent to costs, against one that the field does.
const CLINGING: f32 = 1.3;
/// Metres of room beyond which flight is no faster.
const WIDE_OPEN: f32 = 32.0;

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

    pub(super) fn is_on_foot(self) -> bool {
        matches!(self, Self::Walk | Self::Step | Self::SurfaceRun)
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
    moves: u16,
}

impl Agent {
    /// Creates an agent that has `moves`, with default settings and costs.
    pub fn new(moves: impl IntoIterator<Item = Move>) -> Self {
        let moves = moves
            .into_iter()
            .fold(0, |bits, one| bits | 1 << one as u16);
        Self {
            settings: Settings::default(),
            dodges: true,
            shift_cost: 1.2,
            damage_cost: 0.25,
            energy_cost: 0.05,
            moves,
        }
    }

    /// Creates an agent with no powers: it walks, steps, jumps and drops.
    pub fn walker() -> Self {
        Self::new([Move::Walk, Move::Step, Move::Jump, Move::Drop])
    }

    /// Creates an agent that has every move except flight.
    pub fn shifter() -> Self {
        Self::new(Move::ALL.iter().copied().filter(|&one| one != Move::Fly))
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

    /// Returns whether the agent can use a move. One that flies can use no other.
    #[inline]
    pub fn has(&self, one: Move) -> bool {
        self.moves >> one as u16 & 1 == 1
            && (one == Move::Fly || self.moves >> Move::Fly as u16 & 1 == 0)
    }

    /// Whether it can go where it likes in the air.
    #[inline]
    pub(super) fn steers(&self) -> bool {
        let shifts =
            self.has(Move::DirectionalShift) && self.settings.directional == Limits::default();
        (self.has(Move::Fly) || shifts) && self.thrust() > 0.0
    }

    /// The acceleration that it plans with in the air.
    #[inline]
    pub(super) fn thrust(&self) -> f32 {
        PLANNED_THRUST
            * if self.has(Move::Fly) {
                self.settings.air_acceleration
            } else {
                self.settings.power_strength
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

    /// The speed at which flight with `room` metres round it is costed. It grows as a fall does, which
    /// makes leaving a surface and coming to one take as long as they do.
    #[inline]
    pub(super) fn air_speed(&self, room: f32) -> f32 {
        (2.0 * LEEWAY * self.thrust() * (room.min(WIDE_OPEN) - self.settings.radius).max(0.3))
            .sqrt()
            .min(self.top_speed())
    }

    /// The least seconds in which it flies `metres`, from one speed to another.
    #[inline]
    pub(super) fn flight_time(&self, metres: f32, [from, to]: [f32; 2]) -> f32 {
        let (thrust, ends) = (LEEWAY * self.thrust(), (from * from + to * to) * 0.5);
        let peak = (thrust * metres + ends)
            .sqrt()
            .min(self.air_speed(WIDE_OPEN));
        match peak > from.max(to) {
            true => {
                (2.0 * peak - from - to) / thrust + (metres - (peak * peak - ends) / thrust) / peak
            }
            false => metres / from.max(to),
        }
    }

    #[inline]
    pub(super) fn can_fly(&self, link: &Link) -> bool {
        let width = if self.settings.radius > 0.55 {
            link.width.max(link.stride.chest)
        } else {
            link.width
        };
        f32::from(width) > self.settings.radius * 100.0 + 3.0
            && (!link.is_warded || self.has(Move::Fly))
    }

    /// Whether the field holds it on this surface.
    #[inline]
    pub(super) fn stands_on(&self, node: &Node) -> bool {
        node.normal.dot(node.up) >= libm::cosf(self.settings.max_slope.to_radians()).max(0.01)
    }

    /// Whether it can stay on this surface at all.
    pub(super) fn can_be_on(&self, node: &Node) -> bool {
        let holds = || {
            Move::ALL
                .iter()
                .any(|&one| one.power().is_some() && self.has(one))
        };
        node.is_surface()
            && node.room >= self.settings.radius.min(0.55)
            && (self.stands_on(node) || (!node.is_warded && holds()))
    }

    /// How it would go along the surface from `a` to `b`, and the seconds that each metre costs.
    #[inline]
    pub(super) fn on_foot(&self, link: &Link, a: &Node, b: &Node) -> Option<(Move, f32)> {
        let (settings, stride) = (&self.settings, link.stride);
        (link.has_headroom(settings.radius, settings.height)
            && f32::from(stride.rise) <= settings.step_height * 100.0 + 0.5)
            .then_some(())?;
        let (gait, pace) = (
            if stride.rise > 8 {
                Move::Step
            } else {
                Move::Walk
            },
            settings.walk_speed.max(1e-3).recip(),
        );
        let powered = |one: Move, limits: &Limits| {
            Some((one, pace * (CLINGING + limits.drain * self.energy_cost)))
        };
        match f32::from(stride.slope) <= settings.max_slope && self.has(gait) {
            true => Some((gait, pace)),
            false if link.is_warded => None,
            false if self.has(Move::SurfaceRun) => powered(Move::SurfaceRun, &settings.surface_run),
            false if self.has(gait) && a.normal.dot(b.normal) > 0.999 => {
                let held = [Move::PlaneShift, Move::Flip, Move::DirectionalShift]
                    .into_iter()
                    .find(|&one| self.has(one))?;
                powered(gait, settings.limits(held.power()?))
            }
            false => None,
        }
    }

    /// What a landing at `speed` costs; none if it would be the end of the agent.
    pub(super) fn landing_cost(&self, speed: f32) -> Option<f32> {
        let damage =
            (speed - self.settings.safe_landing_speed).max(0.0) * self.settings.landing_damage;
        match self.dodges {
            true => Some(damage * self.damage_cost * 0.05),
            false => (damage < 100.0).then_some(
                damage * self.damage_cost
                    + if damage > 0.0 {
                        self.settings.ragdoll_time
                    } else {
                        0.0
                    },
            ),
        }
    }

    /// What a fall of `metres` from rest by this move costs, if the agent has it and its limits allow.
    pub(super) fn fall_cost(&self, one: Move, metres: f32) -> Option<f32> {
        let (settings, limits) = (
            &self.settings,
            self.settings.limits(one.power().filter(|_| self.has(one))?),
        );
        let speed = (2.0 * settings.power_strength * metres)
            .sqrt()
            .min(settings.max_fall_speed);
        let seconds = metres / speed + speed / (2.0 * settings.power_strength);
        let energy = limits.drain * seconds;
        let is_allowed = limits.range.is_none_or(|range| metres < range)
            && limits.duration.is_none_or(|most| seconds < most);
        (is_allowed && energy < settings.power_energy && seconds.is_finite()).then_some(())?;
        Some(
            self.shift_cost
                + seconds
                + limits.cooldown * 0.5
                + energy * self.energy_cost
                + self.landing_cost(speed)?,
        )
    }
}
