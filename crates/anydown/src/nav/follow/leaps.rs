//! Steering through links: jumps, drops, climbs, and falls by a power.

use glam::Vec3;

use super::pilot::{Pilot, across};
use super::view::{Leg, View};
use crate::motion::{Button, Input, Power, Stance};
use crate::nav::Move;

/// A jump starts when the run is within this fraction of the agent's speed of the planned one.
const RUN_TOLERANCE: f32 = 0.12;
/// It starts at the latest this many radii past the planned point.
const LAST_TAKEOFF_RADII: f32 = 0.8;
/// Air control aims to correct an error in velocity within this many seconds.
const CORRECTION_SECONDS: f32 = 0.1;
/// The landing is steered for only if the agent's up has this cosine with the landing's.
const SAME_GRAVITY_COSINE: f32 = 0.8;
/// A drop is over when the agent is on ground within this many radii of the landing, even if it never fell.
const LANDED_RADII: f32 = 1.5;
/// The agent is at rest under this fraction of its speed.
const REST_FRACTION: f32 = 0.06;
/// A fall is given this many more seconds of energy than it should take.
const SPARE_FALL_SECONDS: f32 = 0.3;
/// A fall has ended on ground whose normal has this cosine with the planned one.
const LANDED_COSINE: f32 = 0.7;
/// The agent steps off the top of a ladder at this fraction of its speed.
const STEP_OFF_THROTTLE: f32 = 0.15;

impl Pilot {
    pub(super) fn leap(&mut self, view: &View<'_>, leg: &Leg, run: Vec3) -> Option<Input> {
        let character = view.character;
        let settings = &view.agent.settings;
        if matches!(character.stance, Stance::Swimming | Stance::Ragdoll) {
            return None;
        }
        if character.ground.is_none() {
            self.has_left = true;
            return Some(steering_to_land(view, leg).hold(Button::Jump));
        }
        let offset = leg.to.position - character.position;
        let is_there = across(offset, leg.to.axis).length() < settings.radius * LANDED_RADII
            && offset.dot(leg.to.axis).abs() < settings.radius;
        if self.has_left || is_there {
            return None;
        }
        let mut input = view.walking(run, run.length());
        input
            .pressed
            .set(Button::ResetGravity, character.powers.active().is_some());
        let error = across(
            character.velocity - character.ground_velocity - run * settings.walk_speed,
            view.up(),
        );
        let is_past = (character.position - leg.from.position).dot(run.normalize_or_zero())
            > settings.radius * LAST_TAKEOFF_RADII;
        let jumps = leg.to.kind == Move::Jump
            && (error.length() < settings.walk_speed * RUN_TOLERANCE || is_past);
        Some(if jumps {
            input.press(Button::Jump)
        } else {
            input
        })
    }

    /// Pushes into the wall, with a jump for a mantle, until the character stands on top. A climb may also lead down.
    pub(super) fn scramble(&mut self, view: &View<'_>, leg: &Leg) -> Option<Input> {
        let character = view.character;
        let settings = &view.agent.settings;
        let offset = leg.to.position - character.position;
        let is_level = offset.dot(leg.to.axis).abs() < settings.radius * LANDED_RADII;
        // The top of a ladder may stand above the landing.
        let has_fallen_back = self.has_left && offset.dot(leg.to.axis) > 0.0;
        if character.stance == Stance::Grounded && (is_level || has_fallen_back) {
            return None;
        }
        self.has_left |= character.stance != Stance::Grounded;
        let travel = leg.to.position - leg.from.position;
        let way = across(travel, leg.to.axis).normalize_or_zero();
        if leg.to.kind == Move::Climb && travel.dot(leg.to.axis) < 0.0 {
            return Some(climbing_down(view, leg, way));
        }
        let input = view.walking(way + across(offset, leg.to.axis).normalize_or_zero(), 1.0);
        Some(match (leg.to.kind, character.stance) {
            (Move::Mantle, Stance::Grounded) => input.press(Button::Jump),
            (Move::Mantle, Stance::Airborne) => input.hold(Button::Jump),
            _ => input,
        })
    }

    /// Stops, waits until the power is ready, uses it, and lets it do the rest.
    pub(super) fn fall(&mut self, view: &View<'_>, leg: &Leg) -> Option<Input> {
        let character = view.character;
        let settings = &view.agent.settings;
        let step = &leg.to;
        let power = step.kind.power()?;
        let normal = step.normal.unwrap_or_default();
        if self.has_left {
            let is_on_landing = character
                .ground
                .is_some_and(|ground| ground.normal.dot(normal) > LANDED_COSINE);
            let has_landed = is_on_landing
                && (view.center() - step.position).dot(normal)
                    < settings.height * 0.5 + settings.radius;
            return (!has_landed).then(Input::default);
        }
        let seconds =
            (2.0 * view.center().distance(step.position) / settings.power_strength).sqrt();
        let drain = settings.limits(power).drain;
        // On a floor the agent can rest, so it starts with all of its energy.
        let can_rest =
            character.powers.active().is_none() && settings.power_recharge > 0.0 && drain > 0.0;
        let needed = if can_rest {
            1.0
        } else {
            (drain * (seconds + SPARE_FALL_SECONDS) / settings.power_energy).min(1.0)
        };
        let is_ready =
            character.powers.cooldown(power) == 0.0 && character.powers.energy() >= needed;
        let is_running = character.ground.is_some()
            && (character.velocity - character.ground_velocity).length()
                > settings.walk_speed * REST_FRACTION;
        if !is_ready || is_running {
            return Some(Input::default());
        }
        self.has_left = true;
        let from = match power {
            Power::Directional => view.center() - normal * settings.radius,
            _ => character.position + character.up * settings.eye_height(),
        };
        Some(
            Input::default()
                .aiming(step.position - from)
                .press(power.button()),
        )
    }
}

/// Returns the input that steps off the top of a wall along `outward`, takes hold of it, and climbs down.
fn climbing_down(view: &View<'_>, leg: &Leg, outward: Vec3) -> Input {
    let character = view.character;
    let depth = (leg.from.position - character.position).dot(leg.to.axis);
    match character.stance {
        Stance::Climbing => view.walking(outward, 1.0),
        // Any sooner, it would get back on top.
        Stance::Airborne if depth > view.agent.settings.radius => view.walking(-outward, 1.0),
        _ => view.walking(outward, STEP_OFF_THROTTLE),
    }
}

/// Returns the air control that brings a parabola down on the step's end.
fn steering_to_land(view: &View<'_>, leg: &Leg) -> Input {
    let up = view.up();
    if up.dot(leg.to.axis) < SAME_GRAVITY_COSINE {
        return Input::default();
    }
    let offset = leg.to.position - view.character.position;
    let velocity = view.velocity_toward(&leg.to);
    let gravity = view.character.gravity.length();
    let climb = velocity.dot(up);
    let discriminant = climb * climb - 2.0 * gravity * offset.dot(up);
    let seconds = (climb + discriminant.max(0.0).sqrt()) / gravity;
    if !seconds.is_finite() || seconds < CORRECTION_SECONDS {
        return if discriminant < 0.0 {
            view.walking(offset, 1.0)
        } else {
            Input::default()
        };
    }
    let error = across(offset / seconds - velocity, up);
    view.walking(
        error,
        (error.length() / (view.agent.settings.air_acceleration * CORRECTION_SECONDS)).min(1.0),
    )
}
