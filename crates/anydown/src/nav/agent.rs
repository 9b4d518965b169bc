//! Who is travelling: which moves it has, and what each costs it.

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

/// One way of getting from a point to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Move {
    /// Along ground that the field holds the agent on, or a flat surface that a power has made its floor.
    Walk,
    /// The same, up or down a step.
    Step,
    /// A jump, in the field.
    Jump,
    /// Off an edge, in the field.
    Drop,
    /// Along any surface, and round its corners, with [`Power::SurfaceRun`].
    SurfaceRun,
    /// A fall against another surface, with [`Power::Plane`].
    PlaneShift,
    /// A fall with [`Power::Directional`]. If that has no limits, the fall is steered and braked by using it again.
    DirectionalShift,
    /// A fall to a point of a surface, with [`Power::Tether`].
    Tether,
    /// A fall to what is overhead, with [`Power::Flip`].
    Flip,
    /// Flight, with a [`Flyer`](crate::motion::Flyer). An agent that has this uses no other move.
    Fly,
}

impl Move {
    /// Every move.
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

    /// The power that it uses, if any.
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

/// A kind of traveller. Costs are in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Agent {
    /// Its controller's tuning, from which its size, its speeds and the limits of its powers come.
    pub settings: Settings,
    /// It rolls out of hard landings.
    pub dodges: bool,
    /// What it costs to leave the ground by a power. This keeps it from shifting for a short stroll.
    pub shift_cost: f32,
    /// What each point of health costs that a landing would take. One that dodges counts a twentieth of that.
    pub damage_cost: f32,
    /// What each unit of its powers' energy costs.
    pub energy_cost: f32,
    moves: u16,
}

impl Agent {
    /// With these moves, and default settings.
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

    /// One that obeys the field: it walks, steps, jumps and drops.
    pub fn walker() -> Self {
        Self::new([Move::Walk, Move::Step, Move::Jump, Move::Drop])
    }

    /// One that has every move but flight.
    pub fn shifter() -> Self {
        Self::new(Move::ALL.iter().copied().filter(|&one| one != Move::Fly))
    }

    /// A ball that flies.
    pub fn flyer() -> Self {
        let mut flyer = Self::new([Move::Fly]);
        flyer.settings.height = flyer.settings.radius * 2.0;
        flyer
    }

    /// With this tuning.
    #[must_use]
    pub fn settings(self, settings: Settings) -> Self {
        Self { settings, ..self }
    }

    /// Whether it has this move.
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
