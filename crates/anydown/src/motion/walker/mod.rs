//! The walking controller: a kinematic character controller for any up direction.

mod ground_move;

use super::ground_probe::MAX_SEPARATION_SPEED;
use super::tick::Tick;
use super::{Character, Events, Input, Landing, Settings, Surroundings, prediction};
use crate::invalid::Invalid;

/// A kinematic capsule that walks, sprints and jumps over slopes, steps and moving platforms, with
/// any up direction.
///
/// Gravity is sampled at the centre of the capsule's lower sphere, and the body rotates about that
/// point. Walking around a sharp edge is therefore as smooth as walking around a ball.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Walker {
    settings: Settings,
}

impl Walker {
    /// Creates a walker with these settings.
    ///
    /// # Errors
    /// Returns an error if a setting is invalid.
    pub fn new(settings: Settings) -> Result<Self, Invalid> {
        settings.check()?;
        Ok(Self { settings })
    }

    /// Returns the walker's settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Advances `character` by one tick, without allocating.
    ///
    /// Input and gravity that are not finite count as zero. A tick of zero length does nothing.
    pub fn step(
        &self,
        character: &mut Character,
        input: &Input,
        surroundings: &Surroundings<'_>,
    ) -> Events {
        let Some(mut tick) = Tick::begin(&self.settings, character, input, surroundings) else {
            return Events::default();
        };
        if tick.character.is_knocked_down() {
            return tick.finish_knocked_down();
        }
        tick.update_facing();
        check_ground(&mut tick);
        tick.update_jump();
        if tick.character.ground.is_some() {
            ground_move::accelerate(&mut tick);
            ground_move::walk(&mut tick);
        }
        if tick.character.ground.is_none() {
            air_move(&mut tick);
        }
        tick.align_body(tick.gravity_up(), self.settings.righting_speed);
        tick.finish()
    }

    /// Predicts where and when an airborne character will land if `input` stays the same.
    ///
    /// The prediction uses ticks of the same length as `surroundings`. It returns `None` if the
    /// character is not in the air, or would not land within `max_seconds`.
    pub fn predict_landing(
        &self,
        character: &Character,
        input: &Input,
        surroundings: &Surroundings<'_>,
        max_seconds: f32,
    ) -> Option<Landing> {
        prediction::predict_landing(
            character,
            input,
            surroundings,
            max_seconds,
            |character, input, surroundings| self.step(character, input, surroundings),
        )
    }
}

/// Checks that a grounded character still is. Since the last tick the ground may have gone, gravity
/// may have turned, or the game may have launched the character.
fn check_ground(tick: &mut Tick<'_>) {
    let Some(old_ground) = tick.character.ground else {
        return;
    };
    if tick.relative_velocity().dot(old_ground.normal) > MAX_SEPARATION_SPEED {
        tick.leave_ground();
        tick.character.coyote_timer = 0.0;
        return;
    }
    let Some(contact) = tick.probe.find_ground(&tick.body) else {
        tick.leave_ground();
        return;
    };
    let along_ground = tick
        .relative_velocity()
        .reject_from_normalized(old_ground.normal);
    let horizontal = along_ground.reject_from_normalized(tick.gravity_up());
    let speed = if tick.probe.is_walkable(old_ground.normal) {
        along_ground.length()
    } else {
        horizontal.length()
    };
    ground_move::run_on(tick, contact, horizontal.normalize_or_zero() * speed);
}

/// Moves through the air. If the character lands, it walks for the rest of the tick.
fn air_move(tick: &mut Tick<'_>) {
    tick.apply_air_control(tick.wish_velocity(), tick.time_left());
    tick.move_and_slide(try_land);
    if tick.character.ground.is_some() {
        ground_move::walk(tick);
    }
}

/// Lands if the body touches ground and is not moving away from it. Returns whether it did.
fn try_land(tick: &mut Tick<'_>) -> bool {
    let Some(contact) = tick.probe.find_ground(&tick.body) else {
        return false;
    };
    let relative_velocity = tick.character.velocity - contact.velocity;
    if relative_velocity.dot(contact.ground.normal) > 0.0 {
        return false;
    }
    let up = tick.gravity_up();
    ground_move::run_on(tick, contact, relative_velocity.reject_from_normalized(up));
    tick.report_landing(-relative_velocity.dot(up));
    true
}
