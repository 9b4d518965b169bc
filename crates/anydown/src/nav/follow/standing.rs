//! What a follower does at the end of its route, and when it has none.

use glam::Vec3;

use super::avoid::{Avoider, Situation, Wish};
use super::in_air::hovering;
use super::pilot::across;
use super::view::{View, up_of, walking_at};
use super::{DISPLACED_RADII, Follower, REST_SECONDS, Status};
use crate::Query;
use crate::motion::{Button, Input, Stance};
use crate::nav::Move;

/// A character has arrived within this many radii of the end of its route.
const ARRIVED_RADII: f32 = 3.5;
/// After others have moved it, it walks back to within this many, at this fraction of its speed.
const RETURN_RADII: f32 = 0.5;
const RETURN_THROTTLE: f32 = 0.25;
/// The seconds for which it waits at its goal to touch ground that may have gone.
const SETTLING_SECONDS: f32 = 1.0;

impl Follower {
    /// Returns the input at the end of the route, or `None` if the character has been moved away.
    pub(super) fn stay(&mut self, view: &View<'_>, avoider: &Avoider<'_>) -> Option<Input> {
        /// An agent in the air closes on its goal at this many m/s for each metre.
        const HOMING_RATE: f32 = 2.0;
        let last = view.step(view.route.steps.len().checked_sub(1)?)?;
        let character = view.character;
        let radius = view.agent.settings.radius;
        let is_landed = last.normal.is_some() && !view.agent.has(Move::Fly);
        let is_afloat = character.stance == Stance::Swimming;
        let end = if is_landed {
            last.position + last.axis * radius
        } else {
            last.center()
        };
        let distance = across(
            end - view.center(),
            if is_afloat { last.axis } else { Vec3::ZERO },
        )
        .length();
        self.widen_gathering(&avoider.situation.company, &last, distance);
        let radii_away = (distance - self.memory.gathering_radius) / radius;
        let is_away = radii_away > ARRIVED_RADII;
        if (is_away && self.status == Status::Moving)
            || radii_away > DISPLACED_RADII
            || self
                .memory
                .gives_up_returning(is_away, view.around.dt as f32)
        {
            self.forget_route();
            return None;
        }
        self.seconds_without_progress += view.around.dt as f32;
        let is_settled = !is_landed
            || character.ground.is_some()
            || self.seconds_without_progress > SETTLING_SECONDS;
        if is_settled && self.status == Status::Moving {
            self.status = if self.has_new_goal {
                Status::Planning
            } else if view.route.is_partial {
                Status::Unreachable
            } else {
                Status::Arrived
            };
            self.failures.clear();
            self.memory.strays = 0;
            self.close_up();
        }
        if view.route.is_partial && self.seconds_without_progress > REST_SECONDS {
            self.planned = None;
        }
        if is_landed {
            let (way, metres) = across(end - view.center(), last.axis).normalize_and_length();
            let is_returning = self.memory.return_seconds > 0.0 && metres > radius * RETURN_RADII;
            let speed = if is_returning {
                view.agent.settings.walk_speed * RETURN_THROTTLE
            } else {
                0.0
            };
            let mut input = shuffling(avoider, way * speed);
            input.held.set(Button::Crouch, last.kind == Move::Crouch);
            return Some(view.holding(&last, input));
        }
        let carried = character.velocity - view.velocity_toward(&last);
        let homing = (end - view.center()).normalize_or_zero()
            * (distance - self.memory.gathering_radius).max(0.0);
        Some(drifting(avoider, carried + homing * HOMING_RATE))
    }

    /// Returns the input with no route. The character backs away from where it was stuck, returns to
    /// the navigation's bounds if it has flown out of them, and does not fall meanwhile.
    pub(super) fn wait(&self, avoider: &Avoider<'_>) -> Input {
        /// Each failure backs away in another direction, from sines of these multiples of their count.
        const TWIST_RATES: [f32; 3] = [1.7, 2.9, 4.3];
        const TWIST: f32 = 0.7;
        /// It backs away through the air at this many radii a second.
        const BACKING_RADII: f32 = 10.0;
        /// It backs away on foot at this fraction of its speed.
        const BACKING_THROTTLE: f32 = 0.5;
        let Situation {
            navigation,
            agent,
            character,
            around,
            ..
        } = avoider.situation;
        let stuck = self
            .failures
            .last()
            .filter(|_| self.pause > 0.0 && self.status == Status::Planning);
        let twist =
            Vec3::from_array(TWIST_RATES.map(|rate| libm::sinf(self.failures.len() as f32 * rate)));
        let away = stuck.map(|failure| {
            (character.position - failure.place).normalize_or_zero() + twist * TWIST
        });
        let may_shift = || {
            !around
                .gravity
                .refuses_powers(Query::new(character.position, around.time))
        };
        if agent.steers() && (character.ground.is_none() || (away.is_some() && may_shift())) {
            let bounds = navigation.bounds();
            let homing = (bounds.center() - character.position).normalize_or_zero()
                * (agent.thrust() * bounds.distance(character.position)).sqrt();
            let backing = away.unwrap_or_default() * agent.settings.radius * BACKING_RADII;
            return drifting(avoider, character.frame.velocity + backing + homing * 2.0);
        }
        let way = across(away.unwrap_or_default(), character.up).normalize_or_zero();
        shuffling(
            avoider,
            way * (agent.settings.walk_speed * BACKING_THROTTLE),
        )
    }
}

/// Returns the input that walks at `velocity`, or stands, as far as others and the mesh allow.
fn shuffling(avoider: &Avoider<'_>, velocity: Vec3) -> Input {
    let Situation {
        agent, character, ..
    } = avoider.situation;
    if character.ground.is_none() && character.stance != Stance::Swimming {
        return walking_at(agent, velocity);
    }
    let up = up_of(character);
    walking_at(
        agent,
        avoider.velocity(Wish::idle(across(velocity, up), Some(up))),
    )
}

/// Returns the input that hovers at this velocity in the world, as far as others allow.
fn drifting(avoider: &Avoider<'_>, velocity: Vec3) -> Input {
    let Situation {
        agent,
        character,
        company,
        ..
    } = avoider.situation;
    let carried = company.own.carried;
    hovering(
        agent,
        character,
        carried + avoider.velocity(Wish::idle(velocity - carried, None)),
    )
}
