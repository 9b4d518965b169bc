//! The numbers that make the game feel as it does.

mod arms;
mod foes;
mod heist;

use std::num::NonZeroU32;

use anydown::motion::Settings;

pub use self::arms::*;
pub use self::foes::*;
pub use self::heist::*;

/// Ticks a second.
pub const TICK_RATE: NonZeroU32 = NonZeroU32::new(60).unwrap();
/// Seconds a tick.
pub const DT: f64 = 1.0 / TICK_RATE.get() as f64;

/// The nearest whole number of ticks to `seconds`.
pub const fn ticks(seconds: f32) -> u64 {
    (seconds * TICK_RATE.get() as f32 + 0.5) as u64
}

/// Metres from the middle of the body within which a pickup is taken.
pub(crate) const PICKUP_REACH: f32 = 1.4;
/// Metres within which landing claims a checkpoint.
pub(crate) const CHECKPOINT_REACH: f32 = 7.0;
/// Metres within which a sign is read.
pub(crate) const SIGN_REACH: f32 = 3.5;
/// Health regained each second while on one's feet.
pub(crate) const HEALING: f32 = 6.0;

/// Ticks into the past that a shot, a ping or a late dodge is judged, at most: a quarter of a second.
pub const MAX_REWIND: usize = 15;
/// Ticks from one shot or ping to the next, and from one asked-for respawn to the next.
pub(crate) const SIGHT_COOLDOWN: u64 = 24;
/// See [`SIGHT_COOLDOWN`].
pub(crate) const RESPAWN_COOLDOWN: u64 = 30;
/// Metres that a shot or a ping carries.
pub(crate) const SIGHT_RANGE: f32 = 300.0;
/// Metres a second that a shot gives to a player, which knocks them down.
pub(crate) const SHOT_SHOVE: f32 = 7.0;
/// Newton seconds that a shot gives to a loose body, and the most metres a second that may come to.
pub(crate) const SHOT_IMPULSE: (f32, f32) = (300.0, 12.0);
/// Metres between players who begin at one spawn.
pub(crate) const SPAWN_SPACING: f32 = 1.1;

/// Seconds in the air before a player can be lost. It leaves time to think of a power.
pub(crate) const VOID_TIME: f32 = 3.5;
/// A player within this many metres of anything solid is not lost.
pub(crate) const VOID_DISTANCE: f32 = 8.0;
/// Nor is one who will land within this many seconds.
pub(crate) const VOID_HORIZON: f32 = 12.0;

/// The player's tuning, for every controller. The built-in scenes pull at 12 m/s², so a jump is 2.3 m high.
pub fn player() -> Settings {
    let mut settings = Settings::default();
    (
        settings.walk_speed,
        settings.jump_speed,
        settings.air_acceleration,
    ) = (6.0, 7.5, 16.0);
    settings.power_strength = 12.0;
    (settings.push_speed, settings.rolling_friction) = (11.5, 0.25);
    settings.ride_spring = 16.0;
    settings
}
