//! Crouching.

use super::require;
use crate::motion::{Button, Move, MoveContext, MoveId, MoveRole, MoveStatus, Reason};

/// Lowers the capsule while crouch is held, and afterwards until there is room to stand.
pub(super) struct Crouch;

impl Move for Crouch {
    type State = ();

    fn role(&self) -> MoveRole {
        MoveRole::Modifier
    }

    /// A knockdown under a low roof must not make the capsule grow into it.
    fn works_knocked_down(&self) -> bool {
        true
    }

    fn is_relevant(&self, context: &MoveContext<'_, '_>) -> bool {
        context.input().held.contains(Button::Crouch)
    }

    fn start(&self, (): &mut (), context: &mut MoveContext<'_, '_>) -> Result<(), Reason> {
        require(wants_to_crouch(context))
    }

    fn update(&self, (): &mut (), context: &mut MoveContext<'_, '_>) -> MoveStatus {
        // A mantle has found room only for the height that it began with, and a ragdoll may roll
        // under a roof.
        let keeps_height =
            context.driver() == Some(MoveId::Mantle) || context.controller().is_none();
        let may_stand = !wants_to_crouch(context) && !keeps_height;
        if may_stand && context.set_height(None) {
            return MoveStatus::Finished;
        }
        context.set_height(Some(context.settings().crouched_height()));
        if context.character().ground.is_some() {
            context.scale_speed(context.settings().crouch_factor);
        }
        MoveStatus::Active
    }
}

fn wants_to_crouch(context: &MoveContext<'_, '_>) -> bool {
    let button_has_other_use = matches!(context.driver(), Some(MoveId::Swim | MoveId::Climb));
    context.input().held.contains(Button::Crouch) && context.is_on_foot() && !button_has_other_use
}
