mod roll;
mod vert;

use glam::Vec3;

pub(super) use vert::Vert;

use super::tick::Tick;
use super::{Character, Events, Input, Landing, Settings, Surroundings, forecast};
use crate::invalid::Invalid;
use crate::space::quat;
use crate::space::turn::{Turn, across};

/// Slower than this, in metres a second, the board points where it likes.
const ROLLING_SPEED: f32 = 0.8;
/// Metres a second up to which a skater can steer in the air.
const SHUFFLE_SPEED: f32 = 2.0;
/// Degrees a second at which the board swings into line with its travel.
const LINE_UP: f32 = 720.0;
/// The body keeps square to a ramp this many times faster than it rights itself in the air.
const RAMP_RIGHTING: f32 = 3.0;

/// A skateboard with any up. It rolls on any slope that it is pressed to, and keeps its speed.
///
/// Forward pushes, back brakes, and sideways carves. Jump is an ollie, and sprint pumps a
/// transition for speed. Leaving a vert lip locks the flight to the ramp; hold forward to break
/// out over the deck, or press transfer to cross a spine.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Skater {
    settings: Settings,
}

impl Skater {
    /// A skater with this tuning.
    ///
    /// # Errors
    /// If a setting has no meaning.
    pub fn new(settings: Settings) -> Result<Self, Invalid> {
        settings.check().map(|()| Self { settings })
    }

    /// Its tuning.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Advances `character` by one tick, as [`Walker::step`](super::Walker::step) does.
    pub fn step(
        &self,
        character: &mut Character,
        input: &Input,
        around: &Surroundings<'_>,
    ) -> Events {
        let is_new = !character.placed;
        let Some(mut tick) = Tick::begin(&self.settings, character, input, around) else {
            return Events::default();
        };
        if tick.character.is_down() {
            return tick.lie();
        }
        if is_new {
            roll::mount(&mut tick);
        }
        roll::keep_contact(&mut tick);
        carve(&mut tick);
        ollie(&mut tick);
        if tick.character.ground.is_some() {
            push(&mut tick);
            roll::roll(&mut tick);
        }
        if tick.character.ground.is_none() {
            fly(&mut tick);
        }
        line_up(&mut tick);
        tick.finish()
    }

    /// As [`Walker::predict_landing`](super::Walker::predict_landing).
    pub fn predict_landing(
        &self,
        character: &Character,
        input: &Input,
        around: &Surroundings<'_>,
        seconds: f32,
    ) -> Option<Landing> {
        forecast::landing(character, input, around, seconds, |flier, input, later| {
            self.step(flier, input, later)
        })
    }
}

/// On the ground, the travel turns with the board. In the air, only the board does.
fn carve(tick: &mut Tick<'_>) {
    let (axis, facing) = (
        tick.character
            .ground
            .map_or(tick.body.up, |ground| ground.normal),
        tick.character.facing,
    );
    let most = tick.settings.carve_speed * tick.dt;
    let to_heading = tick.input.heading.map_or(0.0, |heading| {
        let level = heading.reject_from_normalized(axis);
        libm::atan2f(facing.cross(level).dot(axis), facing.dot(level))
            .to_degrees()
            .clamp(-most, most)
    });
    let degrees = tick.input.turn * tick.dt % 360.0 - tick.input.movement.x * most + to_heading;
    if degrees == 0.0 {
        return;
    }
    let turn = quat::from_axis_angle(axis, degrees.to_radians());
    tick.character.facing = across(turn * facing, tick.body.up);
    if tick.character.ground.is_some() {
        tick.character.velocity = tick.character.ground_velocity + turn * tick.own_velocity();
    }
}

fn ollie(tick: &mut Tick<'_>) {
    let (ground, up, speed) = (
        tick.character.ground,
        tick.slopes.up,
        tick.settings.jump_speed,
    );
    if !tick.takes_jump() {
        return;
    }
    match ground.filter(|ground| vert::enter(tick, ground)) {
        Some(_) => tick.character.velocity += up * (speed * 0.5),
        None => tick.character.velocity += ground.map_or(up, |ground| ground.normal) * speed,
    }
}

/// Feet can push or brake only on ground that they could stand on.
fn push(tick: &mut Tick<'_>) {
    let (Some(ground), settings) = (tick.character.ground, tick.settings) else {
        return;
    };
    let (mut travel, forward) = (tick.own_velocity(), tick.input.movement.y);
    let mut slowing = settings.rolling_friction;
    if tick.slopes.holds(ground.normal) && forward > 0.0 {
        let (facing, speed) = (
            across(tick.character.facing, ground.normal),
            travel.length(),
        );
        let (way, speed) = if speed > ROLLING_SPEED {
            (travel / speed, speed)
        } else {
            (facing, travel.dot(facing))
        };
        let pushed =
            (speed + settings.push_acceleration * tick.dt).min(settings.push_speed * forward);
        travel = way * speed.max(pushed);
    } else if tick.slopes.holds(ground.normal) {
        slowing -= settings.push_acceleration * forward;
    }
    tick.character.velocity =
        tick.character.ground_velocity + travel.move_towards(Vec3::ZERO, slowing * tick.dt);
}

fn fly(tick: &mut Tick<'_>) {
    vert::steer(tick);
    // Wheels cannot ride a groove between two steep things, but a skater can hop and shuffle out of it.
    let is_slow = tick
        .own_velocity()
        .reject_from_normalized(tick.slopes.up)
        .length()
        < SHUFFLE_SPEED;
    if is_slow && tick.character.vert.is_none() {
        tick.steer_in_air(
            tick.forward() * (tick.input.movement.y * SHUFFLE_SPEED),
            tick.dt,
        );
        if tick.own_velocity().length() < SHUFFLE_SPEED && tick.slopes.footing(&tick.body).is_some()
        {
            tick.character.coyote = tick.settings.coyote_time.max(tick.dt * 2.0);
        }
    }
    let start = (tick.body.center, tick.body.time);
    tick.fly(roll::land);
    match tick.character.ground {
        Some(_) => roll::roll(tick),
        None => vert::follow_lip(tick, start),
    }
}

/// Stands the body square to the ramp, or upright in open air, and points the board along its travel.
fn line_up(tick: &mut Tick<'_>) {
    let ramp = tick
        .character
        .ground
        .map(|ground| ground.normal)
        .or(tick.character.vert.map(|vert| vert.normal));
    let Some(normal) = ramp else {
        // Half speed, or the board would snap level off every kicker.
        return tick.right_body(tick.slopes.up, tick.settings.righting_speed * 0.5);
    };
    tick.right_body(normal, tick.settings.righting_speed * RAMP_RIGHTING);
    let travel = tick.own_velocity().reject_from_normalized(tick.body.up);
    if travel.length() > ROLLING_SPEED {
        let turn = Turn::between(tick.character.facing, travel.normalize(), tick.body.up);
        tick.character.facing =
            turn.at_most(LINE_UP.to_radians() * tick.dt) * tick.character.facing;
    }
}
