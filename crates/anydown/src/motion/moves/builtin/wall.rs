//! Sliding down a wall, and jumping off it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::require;
use crate::motion::{Move, MoveContext, MoveRole, MoveStatus, Reason, RestFrame, Stance, Wall};

/// A wall is steep enough to slide on and jump off if it is within this sine (30°) of upright.
const MAX_LEAN_SINE: f32 = 0.5;
/// A slide ends when the stick points away from the wall by more than this.
const RELEASE_STICK: f32 = 0.3;
/// The deceleration of a faster fall to the speed of a slide, in multiples of gravity.
const SLIDE_BRAKING_GRAVITIES: f32 = 5.0;
/// The time after a wall jump in which the stick cannot steer back to that wall, in seconds.
const STEERING_LOCK_TIME: f32 = 0.3;

/// Returns the steep wall that a character in free flight touches.
fn wall_in_flight(context: &MoveContext<'_, '_>) -> Option<Wall> {
    let wall = context.character().wall?;
    let is_steep = wall.normal.dot(context.up()).abs() < MAX_LEAN_SINE;
    (is_steep && is_in_free_flight(context)).then_some(wall)
}

fn is_in_free_flight(context: &MoveContext<'_, '_>) -> bool {
    context.is_on_foot()
        && context.character().stance == Stance::Airborne
        && context.driver().is_none()
        && !context.can_jump()
}

/// Limits a fall along a touched wall to `wall_slide_speed`.
pub(super) struct WallSlide;

impl WallSlide {
    /// Returns the speed of the fall relative to the wall, if the character slides on one.
    fn fall_speed(context: &MoveContext<'_, '_>) -> Option<f32> {
        let wall = wall_in_flight(context)?;
        let fall_speed = (wall.velocity - context.velocity()).dot(context.up());
        let is_sliding = context.settings().wall_slide_speed > 0.0
            && fall_speed > 0.0
            && context.stick().dot(wall.normal) < RELEASE_STICK;
        is_sliding.then_some(fall_speed)
    }
}

impl Move for WallSlide {
    type State = ();

    fn role(&self) -> MoveRole {
        MoveRole::Modifier
    }

    fn is_relevant(&self, context: &MoveContext<'_, '_>) -> bool {
        context.settings().wall_slide_speed > 0.0
    }

    fn start(&self, (): &mut (), context: &mut MoveContext<'_, '_>) -> Result<(), Reason> {
        require(Self::fall_speed(context).is_some())
    }

    fn update(&self, (): &mut (), context: &mut MoveContext<'_, '_>) -> MoveStatus {
        let Some(fall_speed) = Self::fall_speed(context) else {
            return MoveStatus::Finished;
        };
        let slide_speed = context.settings().wall_slide_speed;
        let gain = context.gravity().length() * context.dt();
        if fall_speed + gain <= slide_speed {
            return MoveStatus::Active;
        }

        let new_fall_speed = (fall_speed - gain * SLIDE_BRAKING_GRAVITIES).max(slide_speed);
        context.set_velocity(context.velocity() + context.up() * (fall_speed - new_fall_speed));
        context.steer_in_air();
        let lost_speed = context.slide();
        context.impact(lost_speed);
        if context.land(0.0) {
            return MoveStatus::Finished;
        }
        MoveStatus::Active
    }
}

/// Jumps up at `jump_speed`, and away from a touched wall at `wall_jump_speed`.
pub(super) struct WallJump;

/// The wall that was last touched in this flight.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct LastWall {
    /// The horizontal unit vector away from the wall.
    outward: Vec3,
    velocity: Vec3,
    /// The seconds left in which the wall can be jumped off.
    coyote_timer: f32,
    /// The seconds left in which the stick cannot steer toward the wall.
    lock_timer: f32,
}

impl LastWall {
    fn lock_steering(&self, context: &mut MoveContext<'_, '_>) {
        if self.lock_timer > 0.0 && context.stick().dot(self.outward) < 0.0 {
            context.scale_speed(0.0);
        }
    }
}

impl Move for WallJump {
    type State = LastWall;

    fn role(&self) -> MoveRole {
        MoveRole::Modifier
    }

    fn is_relevant(&self, context: &MoveContext<'_, '_>) -> bool {
        context.settings().wall_jump_speed > 0.0
    }

    fn idle(&self, last: &mut LastWall, context: &mut MoveContext<'_, '_>) {
        last.coyote_timer -= context.dt();
        last.lock_timer -= context.dt();
        if let Some(wall) = wall_in_flight(context) {
            let outward = wall.normal.reject_from_normalized(context.up()).normalize();
            // The hover controller reports its wall one step late.
            let is_just_left = last.lock_timer > 0.0 && outward.dot(last.outward) > 0.0;
            if !is_just_left || (context.velocity() - wall.velocity).dot(outward) <= 0.0 {
                *last = LastWall {
                    outward,
                    velocity: wall.velocity,
                    coyote_timer: context.settings().coyote_time.max(f32::MIN_POSITIVE),
                    lock_timer: 0.0,
                };
            }
        }
        if !is_in_free_flight(context) || last.coyote_timer.max(last.lock_timer) <= 0.0 {
            *last = LastWall::default();
        }
        last.lock_steering(context);
    }

    fn start(&self, last: &mut LastWall, context: &mut MoveContext<'_, '_>) -> Result<(), Reason> {
        let settings = context.settings();
        require(settings.wall_jump_speed > 0.0 && last.coyote_timer > 0.0 && context.wants_jump())?;
        let up = context.up();
        let relative = context.velocity() - last.velocity;
        let along_wall = relative
            .reject_from_normalized(up)
            .reject_from_normalized(last.outward);
        let upward = up * relative.dot(up).max(settings.jump_speed);
        let outward = last.outward * settings.wall_jump_speed;
        context.jump(last.velocity + along_wall + upward + outward);
        context.set_ground_velocity(last.velocity);
        last.coyote_timer = 0.0;
        last.lock_timer = STEERING_LOCK_TIME;
        Ok(())
    }

    fn carry(&self, last: &mut LastWall, frame: &RestFrame, time: f64) {
        last.outward = frame.rotation(time) * last.outward;
        last.velocity = frame.rotation(time) * last.velocity;
    }

    fn update(&self, last: &mut LastWall, context: &mut MoveContext<'_, '_>) -> MoveStatus {
        last.lock_steering(context);
        MoveStatus::Finished
    }
}
