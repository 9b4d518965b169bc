//! The dash: a move that belongs to the game, and not to the toolkit.

use anydown::glam::Vec3;
use anydown::motion::{
    Button, Limits, Move, MoveContext, MoveId, MoveRole, MoveStatus, Reason, RestFrame, Stance,
};

use crate::tuning::{DASH_COOLDOWN, DASH_SPEED, DASH_TIME};

/// The id that the dash has in a character's moves and events.
pub const DASH: MoveId = MoveId::Custom(0);

/// A short burst of level flight along the stick, or straight ahead.
pub(super) struct Dash;

impl Dash {
    pub(super) const BUTTON: Button = Button::Custom1;
}

impl Move for Dash {
    /// The direction of the dash.
    type State = Vec3;

    fn role(&self) -> MoveRole {
        MoveRole::Driver
    }

    fn button(&self) -> Option<Button> {
        Some(Self::BUTTON)
    }

    fn limits(&self) -> Limits {
        Limits::default()
            .duration(DASH_TIME)
            .cooldown(DASH_COOLDOWN)
    }

    fn start(&self, direction: &mut Vec3, context: &mut MoveContext<'_, '_>) -> Result<(), Reason> {
        if !context.is_on_foot() {
            return Err(Reason::Unavailable);
        }
        *direction = context.stick().normalize_or(context.forward());
        Ok(())
    }

    fn update(&self, direction: &mut Vec3, context: &mut MoveContext<'_, '_>) -> MoveStatus {
        // Keeping the direction level takes the dash round a planet.
        *direction = direction
            .reject_from_normalized(context.up())
            .normalize_or(context.forward());
        context.leave_ground(Stance::Airborne);
        context.set_velocity(context.character().ground_velocity + *direction * DASH_SPEED);
        context.face(*direction);
        context.slide();
        MoveStatus::Active
    }

    fn carry(&self, direction: &mut Vec3, frame: &RestFrame, time: f64) {
        *direction = frame.rotation(time) * *direction;
    }

    fn end(&self, direction: &mut Vec3, context: &mut MoveContext<'_, '_>, _: Reason) {
        let ground_velocity = context.character().ground_velocity;
        let relative = context.velocity() - ground_velocity;
        let walk_speed = context.settings().walk_speed;
        context.set_velocity(ground_velocity + relative.clamp_length_max(walk_speed));
        *direction = Vec3::ZERO;
    }
}
