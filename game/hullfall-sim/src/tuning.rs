//! The numbers that make the game feel as it does.

use std::num::NonZeroU32;

use anydown::motion::Settings;

/// Ticks a second.
pub const TICK_RATE: NonZeroU32 = NonZeroU32::new(60).unwrap();
/// Seconds a tick.
pub const DT: f64 = 1.0 / TICK_RATE.get() as f64;

/// Metres from the middle of the body within which a pickup is taken.
pub const PICKUP_REACH: f32 = 1.4;
/// Metres within which landing claims a checkpoint.
pub const CHECKPOINT_REACH: f32 = 7.0;
/// Metres within which a sign is read.
pub const SIGN_REACH: f32 = 3.5;
/// Health regained each second while on one's feet.
pub const HEALING: f32 = 6.0;

/// Seconds in the air before a player can be lost. It leaves time to think of a power.
pub const VOID_TIME: f32 = 3.5;
/// A player within this many metres of anything solid is not lost.
pub const VOID_DISTANCE: f32 = 8.0;
/// Nor is one who will land within this many seconds.
pub const VOID_HORIZON: f32 = 12.0;

/// The player's tuning, for every controller. The built-in scenes pull at 12 m/s², so a jump is 2.3 m high.
pub fn player() -> Settings {
    let mut settings = Settings::default();
    (settings.walk_speed, settings.jump_speed, settings.air_acceleration) = (6.0, 7.5, 16.0);
    (settings.power_strength, settings.ragdoll_time) = (12.0, 1.6);
    (settings.push_speed, settings.rolling_friction) = (11.5, 0.25);
    settings.ride_spring = 16.0;
    settings
}
