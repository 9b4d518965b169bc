//! The skateboard controller.

mod roll;
mod touchdown;
mod vert;

use glam::Vec3;

pub(super) use vert::VertAir;

use super::frame::step_on_stage;
use super::tick::Tick;
use super::{
    Character, ControllerKind, Events, Input, Landing, PlaneLock, Settings, Surroundings,
    prediction,
};
use crate::invalid::Invalid;
use crate::space::quat;
use crate::space::turn::{Turn, across};

/// Below this speed the board need not point along its velocity, in m/s.
const MIN_ROLLING_SPEED: f32 = 0.8;
/// The speed up to which a skater has air control, in m/s.
const MAX_AIR_CONTROL_SPEED: f32 = 2.0;
/// The minimum coyote time of a skater who is stuck in a groove, in ticks. One tick of it expires
/// before the next input is read.
const MIN_GROOVE_COYOTE_TICKS: f32 = 2.0;
/// The fraction of `jump_speed` that an ollie off a vert lip adds.
const VERT_OLLIE_FRACTION: f32 = 0.5;
/// The rate at which the board turns to point along its velocity, in degrees per second.
const BOARD_ALIGN_RATE: f32 = 720.0;
/// The factor on `righting_speed` with which the body follows a ramp's normal.
const RAMP_RIGHTING_FACTOR: f32 = 3.0;
/// The factor on `righting_speed` in free flight. At full speed, the board would snap level as soon
/// as it left a kicker.
const AIR_RIGHTING_FACTOR: f32 = 0.5;

/// Ground is level, and not a ramp, if its normal has more than this cosine (5°) with up.
const LEVEL_COSINE: f32 = 0.996;

/// A skateboard controller for any up direction. It rolls on any slope that it is pressed against,
/// and keeps its speed.
///
/// Forward pushes, back brakes, and sideways carves. Jump is an ollie, and sprint pumps a
/// transition for speed. Leaving a vert lip locks the flight to the ramp. Hold forward to break
/// out over the deck, or press transfer to cross a spine.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Skater {
    settings: Settings,
}

impl Skater {
    /// Creates a skater with these settings.
    ///
    /// # Errors
    /// Returns an error if a setting is invalid.
    pub fn new(settings: Settings) -> Result<Self, Invalid> {
        settings.check()?;
        Ok(Self { settings })
    }

    /// Returns the skater's settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Advances `character` by one tick, as [`Walker::step`](super::Walker::step) does.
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
        let is_first_tick = !character.is_placed;
        let Some(mut tick) = Tick::begin(&self.settings, character, input, surroundings) else {
            return Events::default();
        };
        if tick.character.is_knocked_down() {
            return tick.finish_knocked_down();
        }
        if is_first_tick {
            roll::start_on_ramp(&mut tick);
        }
        roll::check_ground(&mut tick);
        if tick.run_moves(ControllerKind::Skater) {
            return tick.finish();
        }
        match surroundings.plane_lock {
            Some(lock) => point_along_plane(&mut tick, lock),
            None => carve(&mut tick),
        }
        ollie(&mut tick);
        if tick.character.ground.is_some() {
            push_or_brake(&mut tick);
            roll::roll(&mut tick);
        }
        if tick.character.ground.is_none() {
            air_move(&mut tick);
        }
        align_board(&mut tick);
        tick.finish()
    }

    /// Predicts where and when an airborne character will land, as
    /// [`Walker::predict_landing`](super::Walker::predict_landing) does.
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

/// Points the board along the plane that holds it. At rest, it turns round toward the input's heading.
fn point_along_plane(tick: &mut Tick<'_>, lock: PlaneLock) {
    let along = tick.body.up.cross(lock.normal()).normalize_or_zero();
    let is_at_rest = tick.relative_velocity().length() < MIN_ROLLING_SPEED * tick.body.scale;
    let wanted = (tick.input.heading.filter(|_| is_at_rest)).unwrap_or(tick.character.facing);
    tick.character.facing = across(along * along.dot(wanted).signum(), tick.body.up);
}

/// Turns the board. On the ground, the velocity turns with it.
fn carve(tick: &mut Tick<'_>) {
    let axis = tick
        .character
        .ground
        .map_or(tick.body.up, |ground| ground.normal);
    let facing = tick.character.facing;
    let max_degrees = tick.settings.carve_speed * tick.dt;
    let degrees_to_heading = tick.input.heading.map_or(0.0, |heading| {
        let target = heading.reject_from_normalized(axis);
        let radians = libm::atan2f(facing.cross(target).dot(axis), facing.dot(target));
        radians.to_degrees().clamp(-max_degrees, max_degrees)
    });
    let degrees = tick.input.turn * tick.dt % 360.0 - tick.input.movement.x * max_degrees
        + degrees_to_heading;
    if degrees == 0.0 {
        return;
    }
    let rotation = quat::from_axis_angle(axis, degrees.to_radians());
    tick.character.facing = across(rotation * facing, tick.body.up);
    if tick.character.ground.is_some() {
        tick.character.velocity =
            tick.character.ground_velocity + rotation * tick.relative_velocity();
    }
}

/// Jumps along the ground's normal, or straight up into vert air from a vert lip.
fn ollie(tick: &mut Tick<'_>) {
    let ground = tick.character.ground;
    if !tick.try_start_jump() {
        return;
    }
    let up = tick.gravity_up();
    let speed = tick.settings.jump_speed;
    let entered_vert = ground.is_some_and(|ground| vert::try_enter(tick, &ground));
    if entered_vert {
        tick.character.velocity += up * (speed * VERT_OLLIE_FRACTION);
    } else {
        tick.character.velocity += ground.map_or(up, |ground| ground.normal) * speed;
    }
}

/// Applies pushing, braking and rolling friction. A foot can push or brake only on walkable ground.
fn push_or_brake(tick: &mut Tick<'_>) {
    let Some(ground) = tick.character.ground else {
        return;
    };
    let settings = tick.settings;
    let throttle = tick.input.movement.y;
    let is_walkable = tick.probe.is_walkable(ground.normal);
    let mut velocity = tick.relative_velocity();
    let weight = (-tick.gravity().dot(ground.normal)).max(0.0);
    let grip = tick
        .probe
        .friction()
        .map_or(f32::INFINITY, |friction| friction * weight);
    let acceleration = settings.push_acceleration.min(grip);
    let mut deceleration = settings.rolling_friction;
    if is_walkable && throttle > 0.0 {
        let mut speed = velocity.length();
        let direction;
        if speed > MIN_ROLLING_SPEED * tick.body.scale {
            direction = velocity / speed;
        } else {
            direction = across(tick.character.facing, ground.normal);
            speed = velocity.dot(direction);
        }
        let pushed_speed = (speed + acceleration * tick.dt).min(settings.push_speed * throttle);
        velocity = direction * speed.max(pushed_speed);
    } else if is_walkable {
        deceleration -= acceleration * throttle;
    }
    tick.character.velocity =
        tick.character.ground_velocity + velocity.move_towards(Vec3::ZERO, deceleration * tick.dt);
}

/// Moves through the air. If the skater lands, it rolls for the rest of the tick.
fn air_move(tick: &mut Tick<'_>) {
    vert::check_exit_or_transfer(tick);
    if tick.character.vert.is_none() {
        apply_slow_air_control(tick);
    }
    let start_center = tick.body.center;
    let start_time = tick.body.time;
    tick.move_and_slide(touchdown::try_land);
    if tick.character.ground.is_some() {
        roll::roll(tick);
    } else {
        vert::follow_lip(tick, start_center, start_time);
    }
}

/// Gives a slow skater air control, and a jump wherever a walker could stand. Wheels cannot ride a
/// groove between two steep faces, and this lets the skater hop out of one.
fn apply_slow_air_control(tick: &mut Tick<'_>) {
    let max_speed = MAX_AIR_CONTROL_SPEED * tick.body.scale;
    let horizontal = tick
        .relative_velocity()
        .reject_from_normalized(tick.gravity_up());
    if horizontal.length() >= max_speed {
        return;
    }
    let wish_velocity = tick.horizontal_forward() * (tick.input.movement.y * max_speed);
    tick.apply_air_control(wish_velocity, tick.dt);
    if tick.relative_velocity().length() < max_speed && tick.probe.find_ground(&tick.body).is_some()
    {
        tick.character.coyote_timer = tick
            .settings
            .coyote_time
            .max(tick.dt * MIN_GROOVE_COYOTE_TICKS);
    }
}

/// Aligns the body with the ramp's normal and points the board along its velocity. In free flight,
/// it only turns the body upright.
fn align_board(tick: &mut Tick<'_>) {
    let ground_normal = tick.character.ground.map(|ground| ground.normal);
    let vert_normal = tick.character.vert.map(|vert| vert.normal);
    let Some(normal) = ground_normal.or(vert_normal) else {
        let full_rate = tick.settings.righting_speed * AIR_RIGHTING_FACTOR;
        let rate = tick.smoothed_righting_speed(full_rate);
        tick.right_body(rate);
        return;
    };
    let full_rate = tick.settings.righting_speed * RAMP_RIGHTING_FACTOR;
    if normal.dot(tick.gravity_up()) > LEVEL_COSINE {
        let rate = tick.smoothed_righting_speed(full_rate);
        tick.right_body(rate);
    } else {
        tick.align_body(normal, full_rate);
    }
    let velocity = tick
        .relative_velocity()
        .reject_from_normalized(tick.body.up);
    if velocity.length() > MIN_ROLLING_SPEED * tick.body.scale {
        let turn = Turn::between(tick.character.facing, velocity.normalize(), tick.body.up);
        tick.character.facing =
            turn.at_most(BOARD_ALIGN_RATE.to_radians() * tick.dt) * tick.character.facing;
    }
}
