//! A driver's controls for one tick, and how a character's input maps to them.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::state::limited;
use super::{CarSettings, Handling, ShipSettings, Vehicle};
use crate::motion::{Button, Input};

/// A car follows the input's heading while the stick is less than this far to the side.
const STEERING_DEAD_ZONE: f32 = 0.1;

/// A driver's controls for one tick. [`Vehicle::controls`] makes them from an [`Input`]. Set them
/// yourself for analog triggers, a second stick or an autopilot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Controls {
    /// The thrust along each of the vehicle's axes, from −1 to 1. Forward is −Z, and a car uses only that.
    pub thrust: Vec3,
    /// The turn rate about each of the vehicle's axes, from −1 to 1. X pitches up, Y yaws left, and
    /// Z rolls left. A car uses only Y.
    pub turn: Vec3,
    /// A world direction to turn the nose toward.
    pub aim: Option<Vec3>,
    /// Whether to boost forward, whatever `thrust` is.
    pub boost: bool,
    /// Whether a car's handbrake is on, or a ship matches velocity and hovers.
    pub brake: bool,
    /// The world velocity that a ship matches. With `None`, it is that of the planet or the area
    /// that carries the ship, near the ground it is the ground's, and in free space it is that of
    /// what lies ahead.
    pub target_velocity: Option<Vec3>,
    /// Whether a car hops on this tick.
    pub hop: bool,
}

impl Controls {
    /// Returns the controls with their values in range, and without those that are not finite.
    pub(super) fn sanitized(&self) -> Self {
        let mut thrust = limited(self.thrust, 1.0);
        if self.boost {
            thrust.z = -1.0;
        }
        Self {
            thrust,
            turn: limited(self.turn, 1.0),
            aim: self.aim.and_then(Vec3::try_normalize),
            target_velocity: (self.target_velocity).filter(|target| target.length().is_finite()),
            ..*self
        }
    }
}

impl Vehicle {
    /// Returns the controls that a driver's input stands for.
    ///
    /// | input | car | ship |
    /// | --- | --- | --- |
    /// | `movement` | steers, and sets the throttle | thrusts right and forward |
    /// | `turn` | yaws | yaws |
    /// | `heading` | steers toward it, unless `movement` steers | |
    /// | `aim` | | turns the nose toward it |
    /// | `Jump` | hops | thrusts up |
    /// | `Crouch` | | thrusts down |
    /// | `Sprint` | boosts | boosts |
    /// | `Brake` | drifts, or stops with no throttle | matches velocity |
    /// | `Rotate` | | makes `movement` roll and pitch |
    pub fn controls(&self, input: &Input) -> Controls {
        let controls = match &self.settings.handling {
            Handling::Car(car) => car_controls(car, input),
            Handling::Ship(ship) => ship_controls(ship, input),
        };
        Controls {
            boost: is_down(input, Button::Sprint),
            brake: is_down(input, Button::Brake),
            ..controls
        }
    }
}

fn is_down(input: &Input, button: Button) -> bool {
    input.held.union(input.pressed).contains(button)
}

fn car_controls(car: &CarSettings, input: &Input) -> Controls {
    let stick = input.movement;
    // A stick's range is round, so pushing it to a corner must still give full throttle.
    let stretch = stick.length().min(1.0) / stick.abs().max_element().max(f32::MIN_POSITIVE);
    let stick = stick * stretch;
    let is_steering = stick.x.abs() > STEERING_DEAD_ZONE;
    Controls {
        thrust: Vec3::NEG_Z * stick.y,
        turn: Vec3::Y * (input.turn / car.turn_speed - stick.x),
        aim: input.heading.filter(|_| !is_steering),
        hop: input.pressed.contains(Button::Jump),
        ..Controls::default()
    }
}

fn ship_controls(ship: &ShipSettings, input: &Input) -> Controls {
    let stick = input.movement;
    let lift = f32::from(is_down(input, Button::Jump)) - f32::from(is_down(input, Button::Crouch));
    let mut controls = Controls {
        thrust: Vec3::Y * lift,
        turn: Vec3::Y * (input.turn / ship.turn_speed),
        aim: input.aim,
        ..Controls::default()
    };
    if is_down(input, Button::Rotate) {
        controls.turn += Vec3::new(-stick.y, 0.0, -stick.x);
        if stick.y != 0.0 {
            controls.aim = None;
        }
    } else {
        controls.thrust += Vec3::new(stick.x, 0.0, -stick.y);
    }
    controls
}
