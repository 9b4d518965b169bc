//! The flying controller.

use glam::Vec3;

use super::frame::step_on_stage;
use super::landing::Impact;
use super::tick::Tick;
use super::{Character, ControllerKind, Events, Input, Settings, Surroundings};
use crate::invalid::Invalid;

/// A controller for a drone that ignores gravity, flies where it is aimed, and slides along what it
/// hits.
///
/// It flies along [`Input::aim`], at `fly_speed` times the forward movement. Its body never turns
/// upright, so give it a `height` of twice its `radius`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flyer {
    settings: Settings,
}

impl Flyer {
    /// Creates a flyer with these settings.
    ///
    /// # Errors
    /// Returns an error if a setting is invalid.
    pub fn new(settings: Settings) -> Result<Self, Invalid> {
        settings.check()?;
        Ok(Self { settings })
    }

    /// Returns the flyer's settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Advances `character` by one tick. A character that has been knocked down falls.
    pub fn step(
        &self,
        character: &mut Character,
        input: &Input,
        surroundings: &Surroundings<'_>,
    ) -> Events {
        step_on_stage(
            character,
            &self.settings,
            surroundings,
            |character, local| self.step_in_frame(character, input, local),
        )
    }

    fn step_in_frame(
        &self,
        character: &mut Character,
        input: &Input,
        surroundings: &Surroundings<'_>,
    ) -> Events {
        let weightless = Surroundings {
            gravity: &Vec3::ZERO,
            ..*surroundings
        };
        let surroundings = if character.is_knocked_down() {
            surroundings
        } else {
            &weightless
        };
        let Some(mut tick) = Tick::begin(&self.settings, character, input, surroundings) else {
            return Events::default();
        };
        if tick.character.is_knocked_down() {
            return tick.finish_knocked_down();
        }
        tick.leave_ground();
        tick.update_facing();
        if tick.run_moves(ControllerKind::Flyer) {
            return tick.finish();
        }

        let aim = tick.input.aim.unwrap_or(tick.character.facing);
        let wish_velocity = aim * tick.input.movement.y * self.settings.fly_speed;
        let max_change = self.settings.air_acceleration * tick.dt;
        let velocity = (tick.character.velocity).move_towards(wish_velocity, max_change);
        tick.character.velocity = tick.body.slide_velocity(velocity);
        tick.move_and_slide(|_| false);
        // Flying is not falling, so a bump does no damage.
        tick.impact = Impact::default();
        tick.finish()
    }
}
