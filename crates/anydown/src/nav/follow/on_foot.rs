//! Steering on a surface. The character seeks a point ahead on the step's line (pure pursuit), and
//! never one beyond its end, since only that line is known to be clear. Once others have pushed it off
//! the line, it heads straight for the end, and the borders of the mesh limit it.

use glam::Vec3;

use super::pilot::{Pilot, across};
use super::view::{Leg, UPRIGHT_COSINE, View};
use crate::motion::{Button, Input, Stance};
use crate::nav::links::max_ride_gap;
use crate::nav::mesh::Dimensions;
use crate::nav::route::Manner;
use crate::nav::{Move, Step};
use crate::space::quat;

/// The following lengths are in radii. A point counts as reached within this one.
const NEAR_RADII: f32 = 0.4;
/// It also does when the character is level with it, within this one.
const ABREAST_RADII: f32 = 2.5;
/// The character steers for the point this far ahead on its line.
const LOOKAHEAD_RADII: f32 = 3.0;
/// It may swing this wide of a corner.
const SWING_RADII: f32 = 0.7;
/// It crouches this far before it must.
const CROUCH_LEAD_RADII: f32 = 4.0;
/// It can run over a surface this narrow, and this many steps of its route, without standing on them.
const SKIPPED_RADII: f32 = 4.0;
const MAX_SKIPPED_STEPS: usize = 5;
/// It never goes slower than this fraction of its speed.
const MIN_THROTTLE: f32 = 0.2;
/// It plans to brake with this fraction of its acceleration.
const BRAKING_FRACTION: f32 = 0.5;
/// It boards a mover that will stay alongside for this many seconds.
const BOARDING_SECONDS: f64 = 0.25;

impl Pilot {
    pub(super) fn walk(&self, view: &View<'_>, leg: &Leg) -> Option<Input> {
        let settings = &view.agent.settings;
        let radius = settings.radius;
        let character = view.character;
        let step = &leg.to;
        let offset = step.center() - view.center();
        let flat = across(offset, step.axis);
        let distance = flat.length();
        let (way, length) =
            across(step.position - leg.from.position, step.axis).normalize_and_length();
        let left = if length > 0.0 { flat.dot(way) } else { 0.0 };

        let speed = (character.velocity - character.ground_velocity).length();
        let is_near = distance
            < (radius * NEAR_RADII)
                .max(speed.min(settings.walk_speed) * view.around.dt as f32 * 0.75)
            || (distance < radius * ABREAST_RADII && left <= 0.0);
        if is_near
            && (offset.dot(step.axis).abs() < settings.height
                || character.stance == Stance::Swimming)
        {
            return None;
        }
        let next = view.step(self.index + 1);
        if !step.is_held && must_rest(view, &leg.from) {
            return Some(Input::default());
        }

        let is_free = self.is_off_line && view.vicinity().is_some();
        let way = if is_free {
            flat.normalize_or_zero()
        } else {
            way
        };
        let mut heading = if left > 0.0 && length > 0.0 && !is_free {
            flat - way * (left - radius * LOOKAHEAD_RADII).clamp(0.0, length)
        } else {
            flat
        };
        let is_cornering = !view.is_upright_on(step) && character.ground.is_some();
        if is_cornering {
            // It has run onto a wall, or is not yet round a corner, so it heads for the step itself.
            heading = if character.powers.active().is_some() {
                quat::from_arc(step.axis, view.up()) * flat + across(offset, view.up())
            } else {
                offset
            };
        }
        let turn = match next {
            Some(next) if next.manner == Manner::Straight => {
                way.distance(across(next.position - step.position, step.axis).normalize_or_zero())
            }
            Some(Step {
                manner: Manner::Hinge { .. },
                ..
            }) => 1.0,
            Some(Step {
                manner: Manner::Steered { .. },
                ..
            }) => 1.0,
            _ => f32::INFINITY,
        };
        let acceleration = settings.acceleration;
        let exit_squared =
            2.0 * acceleration * radius * SWING_RADII / (turn * turn).max(f32::EPSILON);
        let allowed = (exit_squared
            + 2.0 * acceleration * BRAKING_FRACTION * (distance - radius * NEAR_RADII).max(0.0))
        .sqrt();
        let throttle = (allowed / settings.walk_speed).clamp(MIN_THROTTLE, 1.0);
        let mut input = if is_cornering && (!is_free || character.powers.active().is_some()) {
            view.walking(heading, throttle)
        } else {
            view.giving_way(self, step, heading, throttle)
        };
        if step.kind == Move::Crouch
            || (next.is_some_and(|next| next.kind == Move::Crouch)
                && distance < radius * CROUCH_LEAD_RADII)
        {
            input = input.hold(Button::Crouch);
        }
        Some(view.holding(step, input))
    }

    /// Runs across `edge` until the character stands on the surface beyond it.
    pub(super) fn turn_corner(&self, view: &View<'_>, leg: &Leg, edge: Vec3) -> Option<Input> {
        let step = &leg.to;
        let character = view.character;
        // It may have run over a narrow surface between two corners, without ever standing on it.
        let is_on = |later: Step| {
            view.up().dot(later.axis) > UPRIGHT_COSINE.max(leg.from.axis.dot(later.axis))
                && later.center().distance(step.center())
                    < view.agent.settings.radius * SKIPPED_RADII
        };
        let mut later =
            (self.index..self.index + MAX_SKIPPED_STEPS).map_while(|index| view.step(index));
        let has_gone_by =
            view.center().distance(step.center()) > view.agent.settings.radius * SKIPPED_RADII;
        if character.ground.is_some() && (has_gone_by || later.any(is_on)) {
            return None;
        }
        if leg.from.is_held && !step.is_held && must_rest(view, &leg.from) {
            return Some(Input::default());
        }
        let drift = edge * (step.position - character.position).dot(edge)
            / (view.agent.settings.radius * LOOKAHEAD_RADII);
        let input = view.walking(edge.cross(view.up()) + drift.clamp_length_max(1.0), 0.7);
        Some(view.holding(step, input))
    }

    /// Waits until the far end is alongside, and then steps across.
    pub(super) fn board(&mut self, view: &View<'_>, leg: &Leg) -> Option<Input> {
        let dimensions = Dimensions::of(view.agent);
        let is_alongside = |delay: f64| {
            let [from, to] = [leg.from, leg.to]
                .map(|step| step.at_time(view.around.collision, view.around.time + delay));
            let offset = to.position - from.position;
            offset.dot(to.axis).abs() < dimensions.step_height
                && across(offset, to.axis).length() < max_ride_gap(&dimensions)
        };
        self.has_left |= is_alongside(0.0) && is_alongside(BOARDING_SECONDS);
        let target = if self.has_left {
            leg.to.position
        } else {
            leg.from.position
        };
        let (way, distance) =
            across(target - view.character.position, leg.to.axis).normalize_and_length();
        if distance > dimensions.radius * NEAR_RADII * 2.0 {
            return Some(view.walking(way, if self.has_left { 1.0 } else { MIN_THROTTLE }));
        }
        (!self.has_left).then(Input::default)
    }
}

/// Returns whether the character should stand at the end of `last`, until it has the energy to go on under a power.
fn must_rest(view: &View<'_>, last: &Step) -> bool {
    let powers = &view.character.powers;
    let settings = &view.agent.settings;
    last.is_held
        && powers.active().is_none()
        && view.character.ground.is_some()
        && view.agent.clinging_power().is_some_and(|power| {
            powers.cooldown(power) > 0.0
                || (settings.limits(power).drain > 0.0
                    && settings.power_recharge > 0.0
                    && powers.energy() < 1.0)
        })
}
