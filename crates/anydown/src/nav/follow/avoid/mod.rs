//! Local avoidance, by velocity obstacles with a right of way.
//!
//! A follower on foot avoids in its own tangent plane, and one in the air in all three dimensions.
//! Every velocity is relative to its ground, or to the frame that it flies in. Each tick:
//!
//! 1. Near oncoming traffic, bear right, so that lanes form.
//! 2. Each neighbour that has the [`right_of_way`] gives a half-space of velocities that miss it, as
//!    in ORCA (van den Berg and others, 2011). The closest velocity to the wanted one within them is
//!    the follower's *intent*, for which the others make room in the next tick.
//! 3. Each neighbour gives a half-space in which the follower can stop short of it. The closest
//!    velocity to the intent within those is the one that it takes.
//! 4. Both are checked by a raycast, along the mesh or through the air. A border that the ray meets
//!    becomes a limit that outranks all others, and the velocity is found again.

mod borders;
mod encounter;
mod foothold;
mod neighbours;
mod right_of_way;
mod solver;
mod traveller;

use std::cell::{Cell, OnceCell};

use glam::Vec3;

use self::borders::Borders;
use self::foothold::Foothold;
pub(super) use self::foothold::{Tracked, Vicinity, gait_of};
use self::neighbours::Limits;
pub(super) use self::right_of_way::{Intent, Role};
use self::solver::Limit;
pub(super) use self::traveller::Sightings;
pub use self::traveller::Traveller;
pub(in crate::nav) use self::traveller::{Company, MAX_NEIGHBOURS, Nearest, Post};
use super::pilot::across;
use crate::Level;
use crate::motion::{Character, Surroundings};
use crate::nav::mesh::{Gait, NavMesh};
use crate::nav::{Agent, AgentId, Navigation};

/// The following speeds are fractions of the walking speed. A follower claims room for this much more than the speed that it has.
const CLAIMED_SPEED: f32 = 0.35;
/// A speed under this one is standing still.
const REST_SPEED: f32 = 0.02;
/// A hard limit allows this much, so that rounding cannot make two of them conflict.
const ROUNDING_SPEED: f32 = 1e-4;
/// A flyer counts on this fraction of its thrust, since it turns and brakes with the same.
const AIR_THRUST_FRACTION: f32 = 0.7;
/// The tangent of the greatest angle by which a follower bears right near oncoming traffic.
const LANE_TANGENT: f32 = 2.0;
/// That angle shrinks within this many radii of a border on the right, and this many of the end of its step.
const LANE_PROBE_RADII: f32 = 2.0;
const LANE_RADII: f32 = 10.0;
/// A follower is held up if it makes less than this fraction of the progress that it wants.
const HELD_UP_PROGRESS: f32 = 0.5;

/// All that a follower knows in one tick, apart from its route.
#[derive(Clone, Copy)]
pub(super) struct Situation<'a> {
    pub(super) navigation: &'a Navigation,
    pub(super) level: &'a Level,
    pub(super) agent_id: AgentId,
    pub(super) agent: &'a Agent,
    pub(super) mesh: &'a NavMesh,
    pub(super) character: &'a Character,
    pub(super) around: &'a Surroundings<'a>,
    pub(super) company: Company<'a>,
    /// Where it was on the mesh when that was last needed.
    pub(super) last: Option<Tracked>,
    /// A bit for each type of area that its request forbids.
    pub(super) forbidden_areas: u32,
}

/// What a follower would do if it were alone.
#[derive(Clone, Copy)]
pub(super) struct Wish {
    pub(super) role: Role,
    pub(super) velocity: Vec3,
    /// The normal of the plane that it moves in, or `None` in the air.
    pub(super) axis: Option<Vec3>,
    pub(super) gait: Gait,
    /// The distance to the point that it is making for, in metres.
    pub(super) distance: f32,
    /// Whether it will stop there.
    pub(super) stops: bool,
    /// Whether the way there is known to be clear of walls and ledges.
    pub(super) is_clear: bool,
}

impl Wish {
    /// Returns the part of `vector` that lies in the plane in which the follower moves.
    fn flatten(&self, vector: Vec3) -> Vec3 {
        across(vector, self.axis.unwrap_or_default())
    }

    /// Returns the wish of a follower that is on no step of a route.
    pub(super) fn idle(velocity: Vec3, axis: Option<Vec3>) -> Self {
        Self {
            role: Role::Idle,
            velocity,
            axis,
            gait: Gait::Walk,
            distance: f32::INFINITY,
            stops: false,
            is_clear: axis.is_none() || velocity == Vec3::ZERO,
        }
    }
}

/// What came of a wish.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub(super) wish: Wish,
    /// The velocity for which the follower asks room.
    claimed: Vec3,
    /// How near it is to oncoming traffic, from 0 to 1.
    counterflow: f32,
    /// The fractions of the wished progress that others leave to its intent, and to its velocity.
    intended_progress: f32,
    progress: f32,
    /// Whether others are in its way, and neither it nor any of them moves.
    is_gridlocked: bool,
    /// Whether others changed its velocity.
    pub(super) is_deflected: bool,
    /// Whether standing still would be in another's way.
    pub(super) is_pushed: bool,
    /// Whether its wish is in conflict with a character that no follower is known to steer.
    pub(super) meets_stranger: bool,
}

impl Outcome {
    pub(super) fn is_held_up(&self) -> bool {
        self.progress < HELD_UP_PROGRESS
    }
}

/// Avoidance for one follower in one tick.
pub(super) struct Avoider<'a> {
    pub(super) situation: Situation<'a>,
    foothold: OnceCell<Option<Foothold>>,
    outcome: Cell<Option<Outcome>>,
}

impl<'a> Avoider<'a> {
    pub(super) fn new(situation: Situation<'a>) -> Self {
        Self {
            situation,
            foothold: OnceCell::new(),
            outcome: Cell::new(None),
        }
    }

    /// Returns the mesh round the character, if it is on one. Its polygon is found on first use.
    pub(super) fn vicinity(&self) -> Option<Vicinity<'_>> {
        let foothold = self
            .foothold
            .get_or_init(|| Foothold::find(&self.situation));
        Some(Vicinity {
            foothold: foothold.as_ref()?,
            mesh: self.situation.mesh,
            forbidden_areas: self.situation.forbidden_areas,
        })
    }

    /// Returns the latest that is known of where it is.
    pub(super) fn tracked(&self) -> Option<Tracked> {
        match self.foothold.get() {
            Some(foothold) => foothold.map(|foothold| foothold.tracked),
            None => self.situation.last,
        }
    }

    /// Returns what came of the last call of [`Self::velocity`].
    pub(super) fn outcome(&self) -> Option<Outcome> {
        self.outcome.get()
    }

    /// Returns the velocity to take in place of the wished one.
    pub(super) fn velocity(&self, wish: Wish) -> Vec3 {
        let walk_speed = self.situation.agent.settings.walk_speed;
        let rest_speed = walk_speed * REST_SPEED;
        let mut limits = Limits::default();
        self.add_limits(&wish, &mut limits);
        let breaks = |limits: &[Limit], velocity: Vec3| {
            limits.iter().any(|limit| limit.is_broken_by(velocity))
        };
        let is_pushed = breaks(&limits.courtesies, Vec3::ZERO);
        let wanted = match wish.role {
            Role::Idle if is_pushed => Vec3::ZERO,
            _ => self.keeping_right(&wish, limits.counterflow),
        };
        let gives_way = breaks(&limits.courtesies, wanted);
        let mut is_deflected =
            gives_way || wanted != wish.velocity || breaks(&limits.standoffs, wanted);
        let mut intent = wanted;
        let mut velocity = wanted;
        if is_deflected || !wish.is_clear {
            let mut borders = Borders::new(self, &wish, is_deflected);
            if let Some(limit) = borders.way_back() {
                limits.courtesies.insert(0, limit);
                limits.max_speed = limits.max_speed.max(limit.offset);
            }
            intent = borders.solve(wanted, &limits.courtesies, limits.max_speed);
            velocity = intent;
            if breaks(&limits.standoffs, intent) {
                is_deflected = true;
                velocity = borders.solve(intent, &limits.standoffs, intent.length());
            }
            if is_deflected && velocity.length() < rest_speed {
                velocity = Vec3::ZERO;
            }
        }
        let progress = |velocity: Vec3| {
            if is_deflected && wanted != Vec3::ZERO {
                velocity.dot(wanted) / wanted.length_squared()
            } else {
                1.0
            }
        };
        let is_still =
            |traveller: &Traveller| traveller.velocity.length_squared() < rest_speed * rest_speed;
        let Company { own, others, .. } = self.situation.company;
        self.outcome.set(Some(Outcome {
            wish,
            claimed: if wish.role == Role::Idle && !is_pushed {
                Vec3::ZERO
            } else {
                intent.clamp_length_max(own.velocity.length() + walk_speed * CLAIMED_SPEED)
            },
            counterflow: limits.counterflow,
            intended_progress: if gives_way { progress(intent) } else { 1.0 },
            progress: progress(velocity),
            is_deflected,
            is_pushed,
            is_gridlocked: is_deflected
                && is_still(own)
                && others.iter().all(|other| is_still(other)),
            meets_stranger: limits.meets_stranger,
        }));
        velocity
    }

    /// Returns the wished velocity, turned to the right near oncoming traffic, so that lanes form.
    fn keeping_right(&self, wish: &Wish, counterflow: f32) -> Vec3 {
        let Some(axis) = wish
            .axis
            .filter(|_| counterflow > 0.0 && wish.role == Role::Travelling)
        else {
            return wish.velocity;
        };
        let radius = self.situation.agent.settings.radius;
        let way = wish.velocity.normalize_or_zero();
        let room = self.clear_fraction(wish, (way + way.cross(axis)) * radius * LANE_PROBE_RADII);
        let nearness = (wish.distance / (radius * LANE_RADII)).min(1.0);
        let tangent = LANE_TANGENT * counterflow * room * nearness;
        (wish.velocity + wish.velocity.cross(axis) * tangent) / (1.0 + tangent * tangent).sqrt()
    }

    /// Returns the acceleration that the follower can count on, in m/s².
    fn acceleration(&self, wish: &Wish) -> f32 {
        let agent = self.situation.agent;
        let acceleration = match wish.axis {
            Some(_) => agent.settings.acceleration.min(agent.settings.braking),
            None => agent.thrust() * AIR_THRUST_FRACTION,
        };
        acceleration.max(f32::EPSILON)
    }
}
