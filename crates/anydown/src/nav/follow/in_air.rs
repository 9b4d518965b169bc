//! Steering in the air. The character accelerates along the step's line, brakes in time to arrive,
//! and steers back to the line all the while. A shifter does all that by aiming its own gravity.

use glam::Vec3;

use super::pilot::Pilot;
use super::view::{Leg, View};
use crate::collision::Ray;
use crate::motion::{Button, Character, Input, Power};
use crate::nav::{Agent, Move};

/// The following lengths are in radii. The end of a flight counts as reached within this one.
const NEAR_RADII: f32 = 0.5;
/// It does when the character is level with it, within this range as its room allows.
const ABREAST_RADII: [f32; 2] = [1.5, 10.0];
/// Within this, the character makes straight for the end.
const HOMING_RADII: f32 = 3.3;
/// It stops this far short of what drifts into its way.
const STANDOFF_RADII: f32 = 7.0;
/// A flight comes to its end at this many radii a second.
const CREEP_RADII: f32 = 3.3;
/// The character looks out for movers above this many radii a second.
const LOOKOUT_RADII: f32 = 20.0;
/// It closes on its line at this many m/s for each metre that it is off.
const HOMING_RATE: f32 = 3.0;
/// A shifter corrects its sideways velocity at this rate, per second.
const SIDEWAYS_GAIN: f32 = 7.0;
/// It spends at most this fraction of its gravity sideways: when it brakes, and when it does not.
const MAX_SIDEWAYS: [f32; 2] = [0.7, 0.92];
/// Once it brakes, it goes on until it is this fraction under its speed, so that it does not turn over on every tick.
const BRAKING_HYSTERESIS: f32 = 0.12;
const MIN_BRAKING_HYSTERESIS: f32 = 0.4;
/// Gravity is aimed again when it is out by more than the angle with this cosine (4°).
const AIMED_COSINE: f32 = 0.9976;

impl Pilot {
    pub(super) fn steer(
        &mut self,
        view: &View<'_>,
        leg: &Leg,
        room: f32,
        exit_speed: f32,
    ) -> Option<Input> {
        let agent = view.agent;
        let radius = agent.settings.radius;
        let dt = view.around.dt as f32;
        let center = view.center();
        let velocity = view.velocity_toward(&leg.to);
        let to = leg.to.center();
        let distance = to.distance(center);
        let mut way = (to - leg.from.center()).normalize_or_zero();
        let is_level =
            (to - center).dot(way) < (velocity.dot(way) * dt).max(radius * NEAR_RADII * 0.7);
        let abreast = (room * 0.8).clamp(radius * ABREAST_RADII[0], radius * ABREAST_RADII[1])
            + exit_speed * dt * 3.0;
        if distance < radius * NEAR_RADII || (is_level && distance < abreast) {
            return None;
        }
        // A line between two frames does not stay clear, so it is no guide.
        let is_line_moving = leg.from.carrier.map(|carrier| carrier.solid)
            != leg.to.carrier.map(|carrier| carrier.solid);
        if (to - center).dot(way) < (distance * 0.3).min(radius * HOMING_RADII) || is_line_moving {
            way = (to - center) / distance;
        }
        let left = (to - center).dot(way);
        let speed = velocity.dot(way);
        let stopping_from =
            |metres: f32, last: f32| (last * last + 2.0 * agent.thrust() * metres.max(0.0)).sqrt();
        let mut allowed = stopping_from(left - speed * dt, exit_speed.max(radius * CREEP_RADII))
            .min(agent.top_speed());
        let standoff = radius * STANDOFF_RADII;
        let lookout =
            (speed * speed / (2.0 * agent.thrust()) + standoff * 1.5).min(left - standoff * 0.5);
        if speed > radius * LOOKOUT_RADII
            && lookout > 0.0
            && let Some(hit) = view.around.collision.cast(
                &Ray::new(center, way, lookout).radius(radius),
                view.around.time,
            )
            && hit.velocity != Vec3::ZERO
        {
            allowed = allowed.min(stopping_from(
                hit.distance - standoff,
                radius * CREEP_RADII * 3.0,
            ));
        }
        let back = to - way * left - center;
        let astray = back.length();
        let homing =
            back.normalize_or_zero() * (astray * HOMING_RATE).min((agent.thrust() * astray).sqrt());
        let wanted = view.giving_way_in_air(self, &leg.to, way * allowed + homing);
        if agent.has(Move::Fly) {
            return Some(flying(
                agent,
                view.character,
                wanted + view.character.velocity - velocity,
            ));
        }

        let hysteresis = (MIN_BRAKING_HYSTERESIS + BRAKING_HYSTERESIS * allowed).min(allowed * 0.6);
        self.is_braking = speed > allowed - if self.is_braking { hysteresis } else { 0.0 };
        let strength = agent.settings.power_strength;
        let max_sideways = strength * MAX_SIDEWAYS[usize::from(!self.is_braking)];
        let sideways = ((wanted - velocity).reject_from_normalized(way) * SIDEWAYS_GAIN)
            .clamp_length_max(max_sideways);
        let onward = (strength * strength - sideways.length_squared())
            .max(0.0)
            .sqrt();
        let down =
            (sideways + way * if self.is_braking { -onward } else { onward }).normalize_or(way);
        let input = if view.character.ground.is_some() {
            view.walking(wanted, 1.0)
        } else {
            Input::default()
        };
        let is_aimed = view.character.powers.active() == Some(Power::Directional)
            && -view.up().dot(down) > AIMED_COSINE;
        Some(if is_aimed {
            input
        } else {
            input.aiming(down).press(Button::Directional)
        })
    }
}

/// Returns the input with which a flyer reaches this velocity in the world.
fn flying(agent: &Agent, character: &Character, velocity: Vec3) -> Input {
    let own = velocity - character.frame.velocity;
    Input::default()
        .heading(own)
        .aiming(own)
        .moving([0.0, own.length() / agent.top_speed()])
}

/// Returns the input that keeps an agent that steers near this velocity in the world.
pub(super) fn hovering(agent: &Agent, character: &Character, wanted: Vec3) -> Input {
    /// A shifter lets its velocity be out by this many m/s.
    const TOLERANCE: f32 = 0.8;
    /// It leaves its gravity as it is if that pulls within the angle with this cosine of the right way.
    const HELPFUL_COSINE: f32 = 0.9;
    if agent.has(Move::Fly) {
        return flying(agent, character, wanted);
    }
    let error = wanted - character.velocity;
    if error.length() < TOLERANCE
        || error.normalize().dot(character.gravity.normalize_or_zero()) > HELPFUL_COSINE
    {
        return Input::default();
    }
    Input::default().aiming(error).press(Button::Directional)
}
