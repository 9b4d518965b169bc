//! Root motion: following a displacement that an animation gives on each tick.

use glam::Vec3;

use super::require;
use crate::motion::{Move, MoveContext, MoveRole, MoveStatus, Reason, Stance};

/// Root motion that rises or sinks more slowly than this is level, in body radii per second.
const MAX_LEVEL_SPEED_RADII: f32 = 0.01;

/// Follows [`Input::root_motion`](crate::motion::Input::root_motion).
///
/// Level motion replaces the stick, so that it follows slopes and steps, and falls off edges.
/// Motion that rises, or that sinks in the air, is followed exactly, with no gravity.
pub(super) struct RootMotion;

impl RootMotion {
    fn displacement(context: &MoveContext<'_, '_>) -> Option<Vec3> {
        let is_free = context.is_on_foot() && context.driver().is_none();
        context.input().root_motion.filter(|_| is_free)
    }
}

impl Move for RootMotion {
    type State = ();

    fn role(&self) -> MoveRole {
        MoveRole::Modifier
    }

    fn is_relevant(&self, context: &MoveContext<'_, '_>) -> bool {
        context.input().root_motion.is_some()
    }

    fn start(&self, (): &mut (), context: &mut MoveContext<'_, '_>) -> Result<(), Reason> {
        require(Self::displacement(context).is_some())
    }

    fn update(&self, (): &mut (), context: &mut MoveContext<'_, '_>) -> MoveStatus {
        let Some(displacement) = Self::displacement(context) else {
            return MoveStatus::Finished;
        };
        let local = displacement / context.dt();
        let up = context.up();
        let level_facing = context.character().facing.reject_from_normalized(up);
        let forward = level_facing.normalize_or(context.forward());
        let velocity = forward.cross(up) * local.x + up * local.y - forward * local.z;

        let max_level_speed = context.settings().radius * MAX_LEVEL_SPEED_RADII;
        let is_rising = local.y > max_level_speed;
        let is_sinking = local.y < -max_level_speed && context.character().ground.is_none();
        if !is_rising && !is_sinking {
            context.run_at(velocity);
            return MoveStatus::Active;
        }
        context.leave_ground(Stance::Airborne);
        context.set_velocity(context.character().ground_velocity + velocity);
        context.slide();
        if is_sinking {
            context.land(0.0);
        }
        MoveStatus::Active
    }
}
