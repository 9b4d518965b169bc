//! The walking controller: a kinematic character controller for any up direction.

mod ground_move;
pub(super) mod locomotion;

use super::frame::step_on_stage;
use super::tick::Tick;
use super::{
    Character, ControllerKind, Events, Input, Landing, Settings, Surroundings, prediction,
};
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
        let Some(mut tick) = Tick::begin(&self.settings, character, input, surroundings) else {
            return Events::default();
        };
        if tick.character.is_knocked_down() {
            return tick.finish_knocked_down();
        }
        tick.update_facing();
        locomotion::check_ground(&mut tick);
        if tick.run_moves(ControllerKind::Walker) {
            return tick.finish();
        }
        tick.update_jump();
        locomotion::advance(&mut tick);
        tick.stand_upright();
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
