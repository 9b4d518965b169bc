//! Jumping, with a jump buffer, coyote time and variable jump height.
//!
//! Releasing the button cuts only a jump. Once anything else has lifted the character, such as a
//! shove from the game, it does nothing.

use super::tick::Tick;
use super::{Button, Event};

/// The fraction of `jump_speed` that a jump always adds. A character running uphill is already
/// rising, and its jump must still leave the slope.
const MIN_JUMP_FRACTION: f32 = 0.5;
/// A jump that gains more upward speed than this between two ticks has been shoved, in m/s.
const MIN_SHOVE_SPEED: f32 = 0.25;

impl Tick<'_> {
    /// Leaves the ground if jump was pressed on this tick or is still buffered, and the character
    /// is grounded or within coyote time. Returns whether it did. The caller adds the velocity.
    pub(super) fn try_start_jump(&mut self) -> bool {
        let is_pressed = self.input.pressed.contains(Button::Jump);
        let character = &mut *self.character;
        if is_pressed {
            character.jump_buffer_timer = self.settings.jump_buffer;
        }
        let wants_jump = is_pressed || character.jump_buffer_timer > 0.0;
        let can_jump = character.ground.is_some() || character.coyote_timer > 0.0;
        if !wants_jump || !can_jump {
            return false;
        }
        character.jump_buffer_timer = 0.0;
        character.coyote_timer = 0.0;
        self.leave_ground();
        self.events.push(Event::Jumped);
        true
    }

    /// Starts a jump, or cuts the current one short if its button has been released.
    pub(super) fn update_jump(&mut self) {
        let up = self.gravity_up();
        let jump_speed = self.settings.jump_speed;
        let upward_speed = self.upward_speed();
        let was_grounded = self.character.ground.is_some();
        if self.try_start_jump() {
            let added_speed = (jump_speed - upward_speed).max(jump_speed * MIN_JUMP_FRACTION);
            self.character.velocity += up * added_speed;
            self.character.can_cut_jump = was_grounded || upward_speed < jump_speed;
            return;
        }
        let max_gain = MIN_SHOVE_SPEED * self.body.scale;
        if (self.character.jump_rise).is_some_and(|rise| upward_speed > rise + max_gain) {
            self.character.can_cut_jump = false;
        }
        let is_released = !self.input.held.contains(Button::Jump);
        if self.character.can_cut_jump && (upward_speed <= 0.0 || is_released) {
            let removed_speed = upward_speed.max(0.0) * (1.0 - self.settings.jump_cut);
            self.character.velocity -= up * removed_speed;
            self.character.can_cut_jump = false;
        }
    }

    /// Notes how fast a jump is rising at the end of the tick, so that the next can detect a shove.
    pub(super) fn remember_rise(&mut self) {
        self.character.jump_rise = self.character.can_cut_jump.then(|| self.upward_speed());
    }

    fn upward_speed(&self) -> f32 {
        self.relative_velocity().dot(self.gravity_up())
    }
}
