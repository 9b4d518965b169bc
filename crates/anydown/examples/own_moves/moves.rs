//! A dash and a sixth gravity power, written with the public API alone.
#![allow(unreachable_pub, reason = "nothing in a program is reachable")]

use anydown::glam::Vec3;
use anydown::motion::{
    Button, Limits, Move, MoveContext, MoveRole, MoveStatus, Reason, RestFrame, Stance,
    Surroundings,
};
use serde::{Deserialize, Serialize};

/// A level burst of speed along the stick, which ignores gravity. It works once in each flight.
pub struct Dash {
    /// The speed of the dash, in m/s.
    pub speed: f32,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct DashState {
    direction: Vec3,
    /// Whether the dash has been used since the character last stood on ground.
    pub is_spent: bool,
}

impl Dash {
    /// The code of the signal that a dash gives when it hits a wall. The value is the speed lost.
    pub const BUMPED: u32 = 0;
}

impl Move for Dash {
    type State = DashState;

    fn role(&self) -> MoveRole {
        MoveRole::Driver
    }

    fn button(&self) -> Option<Button> {
        Some(Button::Custom1)
    }

    fn limits(&self) -> Limits {
        Limits::default().duration(0.2).cooldown(0.5).drain(50.0)
    }

    fn idle(&self, state: &mut DashState, context: &mut MoveContext<'_, '_>) {
        if context.character().ground.is_some() {
            *state = DashState::default();
        }
    }

    fn start(
        &self,
        state: &mut DashState,
        context: &mut MoveContext<'_, '_>,
    ) -> Result<(), Reason> {
        if state.is_spent {
            return Err(Reason::Unavailable);
        }
        state.direction = context.stick().normalize_or(context.forward());
        state.is_spent = true;
        Ok(())
    }

    fn update(&self, state: &mut DashState, context: &mut MoveContext<'_, '_>) -> MoveStatus {
        // Levelling the direction on each tick bends the dash round a planet.
        let level = state.direction.reject_from_normalized(context.up());
        state.direction = level.normalize_or(context.forward());
        context.leave_ground(Stance::Airborne);
        context.set_velocity(context.character().ground_velocity + state.direction * self.speed);
        let lost_speed = context.slide();
        if lost_speed > self.speed * 0.5 {
            context.signal(Self::BUMPED, lost_speed);
            return MoveStatus::Finished;
        }
        MoveStatus::Active
    }

    fn carry(&self, state: &mut DashState, frame: &RestFrame, time: f64) {
        state.direction = frame.rotation(time) * state.direction;
    }

    fn end(&self, _: &mut DashState, context: &mut MoveContext<'_, '_>, _: Reason) {
        let ground_velocity = context.character().ground_velocity;
        let relative = context.velocity() - ground_velocity;
        let walk_speed = context.settings().walk_speed;
        context.set_velocity(ground_velocity + relative.clamp_length_max(walk_speed));
    }
}

/// A gravity power that pulls toward a point in the air along the aim, to swing around.
pub struct Well {
    /// The distance from the character at which the point is placed, in metres.
    pub distance: f32,
    /// The acceleration toward the point, in m/s².
    pub strength: f32,
}

impl Move for Well {
    /// The point that pulls.
    type State = Vec3;

    fn role(&self) -> MoveRole {
        MoveRole::Gravity
    }

    fn button(&self) -> Option<Button> {
        Some(Button::Custom2)
    }

    fn limits(&self) -> Limits {
        Limits::default().cooldown(1.0).drain(25.0)
    }

    fn start(&self, point: &mut Vec3, context: &mut MoveContext<'_, '_>) -> Result<(), Reason> {
        *point = context.center() + context.aim() * self.distance;
        Ok(())
    }

    fn end(&self, point: &mut Vec3, _: &mut MoveContext<'_, '_>, _: Reason) {
        *point = Vec3::ZERO;
    }

    /// In a ship, the point stays in its place in the cabin.
    fn carry(&self, point: &mut Vec3, frame: &RestFrame, time: f64) {
        *point = frame.point_to_world(*point, time);
    }

    fn gravity(&self, point: &Vec3, at: Vec3, _time: f64, _: &Surroundings<'_>) -> Option<Vec3> {
        Some((*point - at).normalize_or_zero() * self.strength)
    }
}
