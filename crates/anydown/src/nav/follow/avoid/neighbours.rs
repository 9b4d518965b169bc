//! Turns a follower's neighbours into limits on its velocity.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::encounter::Encounter;
use super::solver::Limit;
use super::{
    Avoider, Company, HELD_UP_PROGRESS, MAX_NEIGHBOURS, REST_SPEED, ROUNDING_SPEED, Role,
    Traveller, Wish,
};

/// The most neighbours for which a follower checks that it has room to pass.
const MAX_PASSING_CHECKS: u32 = 2;
/// It steps aside at up to this fraction of its walking speed.
const SIDESTEP_SPEED: f32 = 0.8;
/// An idle follower passes on this fraction of the speed of another that jostles it, so that a crowd comes to rest.
const JOSTLE_FRACTION: f32 = 0.85;
/// Each one that comes the other way adds this to the counterflow, unless the follower is held up, when one is enough.
const COUNTERFLOW_PER_FOLLOWER: f32 = 0.25;
/// Counterflow fades in this many seconds, and along a queue this many times as fast.
const COUNTERFLOW_SECONDS: f32 = 2.0;
const QUEUE_FADE_FACTOR: f32 = 4.0;

/// The limits that a follower's neighbours put on its velocity.
#[derive(Default)]
pub(super) struct Limits {
    /// Those that make way for others.
    pub(super) courtesies: ArrayVec<Limit, { MAX_NEIGHBOURS * 2 + 1 }>,
    /// Those that prevent contact.
    pub(super) standoffs: ArrayVec<Limit, MAX_NEIGHBOURS>,
    /// The speed at which it may make way, in m/s.
    pub(super) max_speed: f32,
    pub(super) meets_stranger: bool,
    /// How near it is to oncoming traffic, from 0 to 1.
    pub(super) counterflow: f32,
    passing_checks: u32,
}

impl Avoider<'_> {
    /// Fills in `limits`, which is too large to be cheap to return.
    pub(super) fn add_limits(&self, wish: &Wish, limits: &mut Limits) {
        let Company { own, others, .. } = self.situation.company;
        let walk_speed = self.situation.agent.settings.walk_speed;
        let dt = self.situation.around.dt as f32;
        let current = wish.flatten(own.velocity);
        let acceleration = self.acceleration(wish);
        let fade = dt / COUNTERFLOW_SECONDS;
        limits.max_speed = wish.velocity.length();
        limits.counterflow = (own.intent.counterflow - fade).max(0.0);
        let is_held_up = current.length() < limits.max_speed * HELD_UP_PROGRESS;
        let mut oncoming = 0.0_f32;
        for other in others {
            let Some(encounter) = Encounter::new(own, other, wish.axis) else {
                continue;
            };
            let actual = wish.flatten(other.carried - own.carried + other.velocity);
            if !encounter.is_wide_miss(current - actual) {
                let mut standoff = encounter.standoff(actual, acceleration, dt);
                standoff.offset -= walk_speed * ROUNDING_SPEED;
                limits.standoffs.push(standoff);
            }
            if let Some(parting) = encounter.parting() {
                limits.courtesies.push(parting);
                limits.max_speed = limits.max_speed.max(parting.offset.min(walk_speed));
            }
            if encounter.is_ahead(own.intent.direction) {
                if own.intent.opposes(&other.intent) {
                    oncoming += if is_held_up {
                        1.0
                    } else {
                        COUNTERFLOW_PER_FOLLOWER
                    };
                } else if own.intent.goes_same_way(&other.intent) {
                    let passed_back = other.intent.counterflow - fade * QUEUE_FADE_FACTOR;
                    limits.counterflow = limits.counterflow.max(passed_back);
                }
            }
            if own.gives_way_to(other) {
                self.give_way(wish, other, &encounter, limits);
            }
        }
        limits.counterflow = limits.counterflow.max(oncoming.min(1.0));
    }

    /// Adds the limit that makes way for `other`, if one is needed.
    fn give_way(&self, wish: &Wish, other: &Traveller, encounter: &Encounter, limits: &mut Limits) {
        let own = self.situation.company.own;
        let walk_speed = self.situation.agent.settings.walk_speed;
        let other_speed = other.expected_velocity().length();
        let is_still = other_speed < walk_speed * REST_SPEED;
        let is_idle = wish.role == Role::Idle;
        let never_meet = match other.intent.role {
            Role::Travelling if is_idle => other.intent.stopping_distance < encounter.gap(),
            _ => is_still && (is_idle || wish.distance < encounter.gap()),
        };
        if never_meet {
            return;
        }
        let expected = wish.flatten(other.carried - own.carried + other.expected_velocity());
        // The wish picks the side on which to pass, and the current velocity keeps to that choice.
        let aim = if is_idle { Vec3::ZERO } else { wish.velocity };
        let relative = (aim + wish.flatten(own.velocity)) * 0.5 - expected;
        let cone = encounter.cone(relative, wish.axis.unwrap_or(own.up), own.horizon);
        let is_jostle = is_idle && other.intent.role == Role::Idle;
        let is_stranger = other.intent.role == Role::Stranger;
        let mut limit = match cone.side {
            // The nearest way out of the cone is often to slow down, which suits a queue but passes nobody.
            _ if is_jostle || own.intent.goes_same_way(&other.intent) => cone.nearest,
            Some(side) => {
                limits.passing_checks += 1;
                let has_room = |side: Vec3| self.has_room(wish, encounter.passing_point(side));
                let changes_side = limits.passing_checks <= MAX_PASSING_CHECKS
                    && !has_room(side)
                    && has_room(-side);
                encounter.passing(if changes_side { -side } else { side })
            }
            // One that brushes past is outside the cone, and yet may be wedged against a wall.
            None if !is_stranger && expected.dot(encounter.toward) < 0.0 => {
                encounter.backing_off().unwrap_or(cone.nearest)
            }
            None => cone.nearest,
        };
        limit.offset += limit.normal.dot(expected);
        limits.courtesies.push(limit);
        limits.meets_stranger |= is_stranger && limit.is_broken_by(wish.velocity);
        limits.max_speed = limits.max_speed.max(if is_jostle {
            other_speed * JOSTLE_FRACTION
        } else {
            walk_speed * SIDESTEP_SPEED
        });
    }
}
