use glam::Vec3;

use super::tick::Tick;
use super::{Character, Events, Input, Settings, Surroundings};
use crate::invalid::Invalid;

/// A drone that flies where it is aimed, and slides along what it meets. Gravity does not move it.
///
/// It flies along [`Input::aim`], at the part of `fly_speed` that forward movement asks for. Its
/// body never turns upright, so give it a `height` of twice its `radius`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flyer {
    settings: Settings,
}

impl Flyer {
    /// A flyer with this tuning.
    ///
    /// # Errors
    /// If a setting has no meaning.
    pub fn new(settings: Settings) -> Result<Self, Invalid> {
        settings.check().map(|()| Self { settings })
    }

    /// Advances `character` by one tick. One that has been knocked down falls.
    pub fn step(
        &self,
        character: &mut Character,
        input: &Input,
        around: &Surroundings<'_>,
    ) -> Events {
        let weightless = Surroundings {
            gravity: &Vec3::ZERO,
            ..*around
        };
        let around = if character.is_down() {
            around
        } else {
            &weightless
        };
        let Some(mut tick) = Tick::begin(&self.settings, character, input, around) else {
            return Events::default();
        };
        if tick.character.is_down() {
            return tick.lie();
        }
        tick.leave_ground();
        tick.steer();
        let wish = tick.input.aim.unwrap_or(tick.character.facing)
            * tick.input.movement.y
            * self.settings.fly_speed;
        tick.character.velocity = tick
            .character
            .velocity
            .move_towards(wish, self.settings.air_acceleration * tick.dt);
        tick.fly(|_| false);
        tick.finish()
    }
}
