//! The state of one tick, and the phases of it that all controllers share.
//!
//! A controller's step has this outline:
//!
//! 1. [`Tick::begin`] samples gravity, depenetrates the capsule, and handles dodges and powers.
//! 2. The controller turns, and calls [`Tick::run_moves`]. A move may do steps 3 and 4 itself.
//! 3. The controller jumps and moves, on the ground or in the air, in [`Tick::substeps`].
//! 4. [`Tick::align_body`] rotates the capsule toward its new up.
//! 5. [`Tick::finish`] resolves impacts and triggers, and writes the result back to the character.

mod facing;
mod grounding;
mod orientation;
mod placement;
mod pulls;
mod running;
mod substep;

use glam::Vec3;

use super::body::Body;
use super::ground_probe::GroundProbe;
use super::landing::Impact;
use super::moves::MoveEffects;
use super::{Button, Character, Events, Input, Settings, Surroundings};
use crate::field::Sample;
use crate::space::turn::across;

/// Gravity weaker than this leaves the up direction unchanged, in m/s².
const MIN_GRAVITY: f32 = 1e-3;

/// Returns what is left of a timer after `dt`. It expires on the nearest tick, despite rounding.
pub(super) fn count_down(seconds: f32, dt: f32) -> f32 {
    let expires_on_a_later_tick = seconds > dt * 1.5;
    if expires_on_a_later_tick {
        seconds - dt
    } else {
        0.0
    }
}

/// The working state of one character during one tick.
pub(super) struct Tick<'a> {
    pub(super) settings: &'a Settings,
    pub(super) surroundings: &'a Surroundings<'a>,
    pub(super) input: Input,
    /// The character. Its position, up and gravity are stale until [`Self::finish`].
    pub(super) character: &'a mut Character,
    pub(super) body: Body<'a>,
    pub(super) probe: GroundProbe,
    /// The result of the latest [`Self::sample_gravity`].
    pub(super) gravity_sample: Sample,
    pub(super) events: Events,
    /// The length of the tick, in seconds.
    pub(super) dt: f32,
    /// The hardest impact of the tick so far.
    pub(super) impact: Impact,
    /// The centre of the lower sphere at the start of the tick.
    pub(super) start_center: Vec3,
    /// What the moves have asked of the rest of the tick.
    pub(super) effects: MoveEffects,
}

impl<'a> Tick<'a> {
    /// Sanitizes the character and the input, and runs no phase yet. Returns `None` if the
    /// position, the time or the length of the tick is invalid.
    pub(super) fn new(
        settings: &'a Settings,
        character: &'a mut Character,
        input: &Input,
        surroundings: &'a Surroundings<'a>,
    ) -> Option<Self> {
        let dt = surroundings.dt as f32;
        if !character.sanitize() || !surroundings.has_valid_time() {
            return None;
        }
        let body = Body::new(surroundings, character, settings);
        Some(Self {
            settings,
            surroundings,
            input: input.sanitized(),
            probe: GroundProbe::new(character, settings),
            character,
            start_center: body.center,
            body,
            gravity_sample: Sample::default(),
            events: Events::default(),
            dt,
            impact: Impact::default(),
            effects: MoveEffects::default(),
        })
    }

    /// Creates the tick of a kinematic controller, and runs its first phases: it samples gravity,
    /// depenetrates the body, and handles dodges and powers.
    pub(super) fn begin(
        settings: &'a Settings,
        character: &'a mut Character,
        input: &Input,
        surroundings: &'a Surroundings<'a>,
    ) -> Option<Self> {
        let mut tick = Self::new(settings, character, input, surroundings)?;
        tick.character.hull = None;
        tick.settle();
        tick.update_abilities();
        Some(tick)
    }

    /// Handles the dodge and the powers, which work the same way with every controller. It also
    /// runs the moves of a character that is knocked down, for which no controller does.
    pub(super) fn update_abilities(&mut self) {
        self.update_timers();
        self.update_dodge();
        self.update_powers();
        if self.character.is_knocked_down() {
            self.run_each_move();
        }
    }

    /// Samples gravity at the body's current position and time. An active power replaces the field.
    pub(super) fn sample_gravity(&mut self) {
        self.gravity_sample = match self.power_gravity().or_else(|| self.move_gravity()) {
            Some(gravity) => Sample::from(gravity),
            None => self.break_tie(self.field_at(self.body.center)),
        };
        if !self.gravity().length().is_finite() {
            self.gravity_sample = Sample::default();
        }
        if self.gravity().length() > MIN_GRAVITY {
            self.probe.up = -self.gravity().normalize();
        }
    }

    /// Returns the gravity that was last sampled.
    pub(super) fn gravity(&self) -> Vec3 {
        self.gravity_sample.gravity
    }

    /// Returns the unit vector opposite to gravity. The body's own up may lag behind it.
    pub(super) fn gravity_up(&self) -> Vec3 {
        self.probe.up
    }

    /// Returns the velocity relative to the last ground that the character stood on.
    pub(super) fn relative_velocity(&self) -> Vec3 {
        self.character.velocity - self.character.ground_velocity
    }

    /// Returns the horizontal velocity that the player asks for.
    pub(super) fn wish_velocity(&self) -> Vec3 {
        if let Some(velocity) = self.effects.forced_velocity {
            return velocity;
        }
        let speed_factor = if self.input.held.contains(Button::Sprint) {
            self.settings.sprint_factor
        } else {
            1.0
        };
        self.stick() * (self.settings.walk_speed * speed_factor * self.effects.speed_factor)
    }

    /// Resolves any impact, writes the body back to the character, and returns the tick's events.
    pub(super) fn finish(mut self) -> Events {
        self.resolve_impact();
        self.update_triggers();
        self.character.wall = self.find_wall();
        self.keep_forward_through_flip();
        self.remember_rise();
        let character = self.character;
        let body = self.body;
        // Adding the change keeps the position of a character that stands still exact.
        let change = (body.center - self.start_center) + (character.up - body.up) * body.radius;
        character.frame_memory.remainder = body.remainder;
        character.position = (character.frame_memory.remainder).add(character.position, change);
        character.facing = across(character.facing, body.up);
        character.up = body.up;
        character.gravity_up = self.probe.up;
        character.gravity = self.gravity_sample.gravity;
        character.jump_buffer_timer = (character.jump_buffer_timer - self.dt).max(0.0);
        if character.ground.is_none() {
            character.coyote_timer = (character.coyote_timer - self.dt).max(0.0);
        }
        self.events
    }
}
