//! The settings that decide how each kind of vehicle handles.

use serde::{Deserialize, Serialize};

use crate::invalid::{Checked, Within, between};

/// The largest speed, acceleration, rate or length of a setting.
const MAX_SETTING: f32 = 1e4;
/// The smallest value of a setting that cannot be zero.
const MIN_SETTING: f32 = 1e-3;
const MAX_BOOST_FACTOR: f32 = 100.0;

/// Identifies a kind of vehicle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum VehicleKind {
    /// A hover car, which follows the surface under it.
    Car,
    /// A ship, which flies with six degrees of freedom.
    Ship,
}

/// A kind of vehicle, with the settings of that kind.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Handling {
    /// The vehicle is a hover car.
    Car(CarSettings),
    /// The vehicle is a ship.
    Ship(ShipSettings),
}

impl Handling {
    pub(super) fn check(&self) -> Checked {
        match self {
            Self::Car(car) => car.check().within("car"),
            Self::Ship(ship) => ship.check().within("ship"),
        }
    }
}

/// How a hover car handles. Its speeds are relative to the ground under it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CarSettings {
    /// The speed at full throttle, in m/s.
    pub max_speed: f32,
    /// The speed at full reverse, in m/s.
    pub reverse_speed: f32,
    /// The engine's acceleration, in m/s². To climb a wall, it must be more than gravity.
    pub acceleration: f32,
    /// The deceleration of the brakes, in m/s². To park on a wall, it must be more than gravity.
    pub braking: f32,
    /// The deceleration with no throttle, in m/s².
    pub coast_braking: f32,
    /// The factor on `max_speed` and `acceleration` while boosting.
    pub boost_factor: f32,
    /// The yaw rate at full steering, in degrees per second.
    pub turn_speed: f32,
    /// The rate at which a sideways slide decays, per second.
    pub grip: f32,
    /// The value of `grip` while the handbrake is on.
    pub drift_grip: f32,
    /// The gap between the hull and the ground, in metres. The car clears anything lower.
    pub hover_height: f32,
    /// The natural frequency of the critically damped suspension, in rad/s.
    pub ride_spring: f32,
    /// The hardest that the car pulls itself toward its ground, in m/s². It stays on a crest of
    /// radius r while v²/r is less than this plus gravity. With zero, only gravity holds it down.
    pub adhesion: f32,
    /// The steepest ground that the car drives on, in degrees. With 180, it drives on ceilings.
    pub max_slope: f32,
    /// The speed of a hop, in m/s.
    pub hop_speed: f32,
}

impl Default for CarSettings {
    fn default() -> Self {
        Self {
            max_speed: 25.0,
            reverse_speed: 10.0,
            acceleration: 18.0,
            braking: 35.0,
            coast_braking: 5.0,
            boost_factor: 1.6,
            turn_speed: 110.0,
            grip: 8.0,
            drift_grip: 1.5,
            hover_height: 0.6,
            ride_spring: 14.0,
            adhesion: 100.0,
            max_slope: 180.0,
            hop_speed: 7.0,
        }
    }
}

impl CarSettings {
    fn check(&self) -> Checked {
        let at_least_zero = [
            ("max_speed", self.max_speed),
            ("reverse_speed", self.reverse_speed),
            ("acceleration", self.acceleration),
            ("braking", self.braking),
            ("coast_braking", self.coast_braking),
            ("grip", self.grip),
            ("drift_grip", self.drift_grip),
            ("adhesion", self.adhesion),
            ("hop_speed", self.hop_speed),
        ];
        let above_zero = [
            ("turn_speed", self.turn_speed),
            ("hover_height", self.hover_height),
            ("ride_spring", self.ride_spring),
        ];
        check_each(&at_least_zero, 0.0)?;
        check_each(&above_zero, MIN_SETTING)?;
        between("boost_factor", self.boost_factor, 1.0, MAX_BOOST_FACTOR)?;
        between("max_slope", self.max_slope, 0.0, 180.0)
    }
}

/// How a ship handles. Its speeds are relative to the planet or the area that carries it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ShipSettings {
    /// The acceleration along each axis, in m/s². To take off, it must be more than gravity.
    pub thrust: f32,
    /// The speed beyond which thrust adds no more, in m/s. Gravity still can.
    pub max_speed: f32,
    /// The factor on forward `thrust` and on `max_speed` while boosting.
    pub boost_factor: f32,
    /// The speed that full stick asks for while the ship matches velocity, in m/s.
    pub maneuver_speed: f32,
    /// The greatest rate of pitch, yaw and roll, in degrees per second.
    pub turn_speed: f32,
    /// The angular acceleration, in degrees per second squared.
    pub turn_acceleration: f32,
    /// The greatest rate at which the ship rolls level in gravity, in degrees per second. With
    /// zero, it holds any attitude.
    pub leveling_speed: f32,
    /// Whether a ship with no pilot matches velocity and hovers. Otherwise it coasts, and falls.
    pub auto_hover: bool,
    /// The Coulomb coefficient of the hull, on ground that has no friction of its own.
    pub friction: f32,
}

impl Default for ShipSettings {
    fn default() -> Self {
        Self {
            thrust: 25.0,
            max_speed: 100.0,
            boost_factor: 2.0,
            maneuver_speed: 6.0,
            turn_speed: 90.0,
            turn_acceleration: 360.0,
            leveling_speed: 60.0,
            auto_hover: false,
            friction: 1.0,
        }
    }
}

impl ShipSettings {
    fn check(&self) -> Checked {
        let at_least_zero = [
            ("max_speed", self.max_speed),
            ("maneuver_speed", self.maneuver_speed),
            ("leveling_speed", self.leveling_speed),
            ("friction", self.friction),
        ];
        let above_zero = [
            ("thrust", self.thrust),
            ("turn_speed", self.turn_speed),
            ("turn_acceleration", self.turn_acceleration),
        ];
        check_each(&at_least_zero, 0.0)?;
        check_each(&above_zero, MIN_SETTING)?;
        between("boost_factor", self.boost_factor, 1.0, MAX_BOOST_FACTOR)
    }
}

/// Requires each setting, which comes with its key, to be from `min` to [`MAX_SETTING`].
fn check_each(settings: &[(&'static str, f32)], min: f32) -> Checked {
    for &(key, value) in settings {
        between(key, value, min, MAX_SETTING)?;
    }
    Ok(())
}
