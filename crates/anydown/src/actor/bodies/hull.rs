//! Drives the dynamic body of a hover character in any physics engine.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{LooseBodies, beyond_rounding};
use crate::motion::{Character, Events, Hover, Reaction, Surroundings, Thrust};
use crate::space::Moving;

/// The greatest acceleration that a character gives the body that it stands on, in m/s².
const MAX_REACTION_ACCELERATION: f32 = 60.0;

/// Pushes for `dt` seconds on the loose body that a hover character stands on, if it stands on one.
pub fn apply_reaction(bodies: &mut impl LooseBodies, reaction: &Reaction, dt: f32) {
    let Some(body) = bodies.body(reaction.surface) else {
        return;
    };
    let max_force = body.mass * MAX_REACTION_ACCELERATION;
    // The character matches the ground's velocity in one step. A lighter body would recoil by more
    // than the velocity that was matched, and the two would shake each other ever harder. Dividing
    // by the recoil once would leave them on the edge of that.
    let steadying = reaction.steadying.unwrap_or_default();
    let direction = steadying.normalize_or_zero();
    let recoil = reaction.mass * body.inverse_effective_mass(reaction.point, direction);
    let excess = steadying * (1.0 - (recoil * recoil).max(1.0).recip());
    let impulse = (reaction.force - excess).clamp_length_max(max_force) * dt;
    let weight = reaction.force - steadying;
    if reaction.steadying.is_some() && steadying.length() <= weight.length() {
        bodies.apply_load(reaction.surface, impulse, reaction.point);
    } else {
        bodies.apply_impulse(reaction.surface, impulse, reaction.point, true);
    }
}

/// What must be kept during a physics engine's step of a hover character's body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HullDrive {
    /// The velocity that is subtracted before the step and added back after it. An engine moves a
    /// body slightly too far under a constant force, and this makes the path an exact parabola.
    velocity_correction: Vec3,
    /// The velocity that the body will have after the step if it touches nothing.
    free_velocity: Vec3,
    /// The body's state at the start of the step.
    start: Moving,
}

impl HullDrive {
    /// Prepares a step of `dt` seconds under `thrust`, which the engine integrates in `substeps`
    /// steps of the semi-implicit Euler method.
    pub fn new(hover: &Hover, thrust: &Thrust, dt: f32, substeps: u32) -> Self {
        let velocity_change = thrust.force * (dt / hover.settings().mass);
        Self {
            velocity_correction: velocity_change * (0.5 / substeps.max(1) as f32),
            free_velocity: thrust.start.velocity + velocity_change,
            start: thrust.start,
        }
    }

    /// Returns the velocity to give the body before the step, in place of the thrust's own.
    pub fn start_velocity(&self, thrust: &Thrust) -> Vec3 {
        thrust.start.velocity - self.velocity_correction
    }

    /// Updates the character from its `body` after the step, and knocks it down if it was hit hard
    /// and `touches_loose_body`.
    pub fn follow(
        &self,
        hover: &Hover,
        character: &mut Character,
        body: &Moving,
        touches_loose_body: bool,
        surroundings: &Surroundings<'_>,
    ) -> Events {
        let mut body = Moving {
            velocity: body.velocity + self.velocity_correction,
            ..*body
        };
        self.undo_rounding(character, &mut body, surroundings.dt as f32);
        let mut events = hover.follow(character, &body, surroundings);
        let knockback = self.knockback(body.velocity, character.ground_velocity);
        let settings = hover.settings();
        if touches_loose_body && knockback.length() > settings.knock_down_speed {
            // The knockback is already in the velocity, and `shove` adds it.
            character.velocity -= knockback;
            events.extend(&character.shove(knockback, settings));
        }
        events
    }

    /// Gives back the travel that the engine has rounded away, far from the origin.
    fn undo_rounding(&self, character: &mut Character, body: &mut Moving, dt: f32) {
        let start = self.start.pose.position;
        let end = body.pose.position;
        let expected = self.start.velocity.midpoint(body.velocity) * dt;
        let travel = expected + beyond_rounding(end - start - expected, end);
        if travel.is_finite()
            && let Some(position) = character.far_position(start, travel)
        {
            body.pose.position = position;
        }
    }

    /// Returns the part of the step's collision response that sent the body moving over the ground.
    /// The part that only stopped it, as a wall would, does not count.
    fn knockback(&self, velocity: Vec3, ground_velocity: Vec3) -> Vec3 {
        let response = velocity - self.free_velocity;
        let direction = response.normalize_or_zero();
        let speed = (velocity - ground_velocity).dot(direction);
        direction * speed.min(response.length()).max(0.0)
    }
}
