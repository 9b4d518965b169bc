//! The numbers that balance the game. This file has the tick, the player and the sandbox.

mod enemies;
mod heist;
mod weapons;

use std::num::NonZeroU32;

use anydown::motion::Settings;

pub use self::enemies::*;
pub use self::heist::*;
pub use self::weapons::*;

/// Ticks in a second.
pub const TICK_RATE: NonZeroU32 = NonZeroU32::new(60).unwrap();
/// Seconds in a tick.
pub const DT: f64 = 1.0 / TICK_RATE.get() as f64;

/// Returns the whole number of ticks that is nearest to `seconds`.
pub const fn ticks(seconds: f32) -> u64 {
    (seconds * TICK_RATE.get() as f32 + 0.5) as u64
}

/// The most ticks that lag compensation rewinds for a shot, a ping or a late dodge: a quarter of a second.
pub const MAX_REWIND: usize = 15;

/// A player's full health.
pub(crate) const MAX_HEALTH: f32 = 100.0;
/// Health that a player in the sandbox regains each second, unless they are knocked down.
pub(crate) const SANDBOX_REGEN_RATE: f32 = 6.0;

/// Metres from the centre of the body within which a pickup is collected.
pub(crate) const PICKUP_REACH: f32 = 1.4;
/// Metres within which a player on the ground claims a checkpoint.
pub(crate) const CHECKPOINT_REACH: f32 = 7.0;
/// Metres within which a sign is shown.
pub(crate) const SIGN_REACH: f32 = 3.5;

/// Ticks from one shot or ping to the next.
pub(crate) const HITSCAN_COOLDOWN: u64 = 24;
/// Metres that a shot or a ping reaches.
pub(crate) const HITSCAN_RANGE: f32 = 300.0;
/// Metres a second that a shot gives to a player, which knocks them down.
pub(crate) const SHOT_SHOVE_SPEED: f32 = 7.0;
/// Newton seconds that a shot gives to a loose body.
pub(crate) const SHOT_IMPULSE: f32 = 300.0;
/// The most metres a second that a shot gives to a light body.
pub(crate) const SHOT_MAX_BODY_SPEED: f32 = 12.0;

/// Metres a second of a dash.
pub(crate) const DASH_SPEED: f32 = 16.0;
/// Seconds that a dash lasts.
pub(crate) const DASH_TIME: f32 = 0.3;
/// Seconds from one dash to the next.
pub(crate) const DASH_COOLDOWN: f32 = 0.9;

/// Ticks after spawning before a player may ask to respawn.
pub(crate) const RESPAWN_COOLDOWN: u64 = 30;
/// Metres between players who begin at the same spawn.
pub(crate) const SPAWN_SPACING: f32 = 1.1;

/// Seconds from one peak of a black hole's strength to the next.
pub(crate) const BLACK_HOLE_PULSE_PERIOD: f64 = 5.0;
/// The fraction by which that strength rises and falls.
pub(crate) const BLACK_HOLE_PULSE_DEPTH: f32 = 0.3;
/// Ticks from when a loose body is swallowed until a new one takes its place.
pub(crate) const BODY_RESPAWN_DELAY: u64 = ticks(2.0);
/// Metres from a vehicle's hull within which a player keeps it from returning to its start.
pub(crate) const VEHICLE_ATTENDED_RANGE: f32 = 60.0;
/// Ticks after which a vehicle that nobody is near returns to its start.
pub(crate) const VEHICLE_RETURN_DELAY: u64 = ticks(15.0);

/// Seconds in the air before a player can be lost in the void. It leaves time to think of a power.
pub(crate) const VOID_TIME: f32 = 3.5;
/// A player within this many metres of anything solid is not lost in the void.
pub(crate) const VOID_DISTANCE: f32 = 8.0;
/// A player who will land within this many seconds is not lost in the void.
pub(crate) const VOID_HORIZON: f32 = 12.0;

/// Returns the player's movement settings, which every controller uses.
///
/// The built-in scenes pull at 12 m/s², so a jump is 2.3 m high.
pub fn player() -> Settings {
    let mut settings = Settings::default();
    settings.walk_speed = 6.0;
    settings.jump_speed = 7.5;
    settings.air_acceleration = 16.0;
    settings.power_strength = 12.0;
    settings.push_speed = 11.5;
    settings.rolling_friction = 0.25;
    settings.ride_spring = 16.0;
    settings
}
