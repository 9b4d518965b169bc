//! Double jumps, and further jumps in the air.

use super::require;
use crate::motion::{Button, Move, MoveContext, MoveRole, MoveStatus, Reason, Stance};

/// Jumps in the air, up to `air_jumps` times in one flight.
pub(super) struct AirJump;

impl Move for AirJump {
    /// The number of air jumps that have been made in this flight.
    type State = u32;

    fn role(&self) -> MoveRole {
        MoveRole::Modifier
    }

    fn is_relevant(&self, context: &MoveContext<'_, '_>) -> bool {
        context.settings().air_jumps > 0
    }

    fn idle(&self, used: &mut u32, context: &mut MoveContext<'_, '_>) {
        if context.character().stance != Stance::Airborne {
            *used = 0;
        }
    }

    fn start(&self, used: &mut u32, context: &mut MoveContext<'_, '_>) -> Result<(), Reason> {
        require(context.input().pressed.contains(Button::Jump))?;
        require(context.is_on_foot() && context.driver().is_none() && !context.can_jump())?;
        require(*used < context.settings().air_jumps)?;
        *used += 1;

        let up = context.up();
        let upward_speed = (context.velocity() - context.character().ground_velocity).dot(up);
        let added_speed = (context.settings().jump_speed - upward_speed).max(0.0);
        context.jump(context.velocity() + up * added_speed);
        if added_speed > 0.0 {
            context.allow_jump_cut();
        }
        Ok(())
    }

    fn update(&self, _: &mut u32, _: &mut MoveContext<'_, '_>) -> MoveStatus {
        MoveStatus::Finished
    }
}
