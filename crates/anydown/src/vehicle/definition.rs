//! A vehicle's description, which does not change as it moves.

use glam::Vec3;

use super::hull::check_point;
use super::{CarSettings, Handling, Hull, ShipSettings, VehicleKind};
use crate::invalid::{Checked, Invalid, between, finite, not_blank, not_negative};
use crate::material::Groups;
use crate::space::{FrameId, Motion, Placement, check_range};

/// The default mass of a car, in kilograms.
const CAR_MASS: f32 = 800.0;
/// The default mass of a ship, in kilograms.
const SHIP_MASS: f32 = 8000.0;
/// The range of valid masses, in kilograms.
const MIN_MASS: f32 = 1e-3;
const MAX_MASS: f32 = 1e9;

/// All that describes a vehicle. Points are in its frame: X is right, Y is up, and −Z is forward.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct VehicleSettings {
    /// The kind of vehicle, and how it handles.
    pub handling: Handling,
    /// The shape with which it collides.
    pub hull: Hull,
    /// The mass in kilograms. It matters only when vehicles collide with one another.
    pub mass: f32,
    /// The position of the driver's feet.
    pub seat: Vec3,
    /// The position of the feet of a driver who gets out. With `None`, a ship's pilot stands up at
    /// the seat, and a car's driver steps out at a side.
    pub exit: Option<Vec3>,
    /// A character can mount from within this many metres of the seat or the exit.
    pub reach: f32,
    /// The fraction of the speed of a crash that is given back, from 0 to 1.
    pub bounce: f32,
    /// A factor on the gravity that acts on the vehicle.
    pub gravity_scale: f32,
    /// The channel on which the vehicle samples gravity.
    pub channel: Option<String>,
    /// The collision groups that the vehicle passes through.
    pub ignores: Groups,
}

impl VehicleSettings {
    /// Returns the default settings of a hover car with this hull.
    pub fn car(hull: Hull) -> Self {
        Self::new(Handling::Car(CarSettings::default()), hull)
    }

    /// Returns the default settings of a ship with this hull.
    pub fn ship(hull: Hull) -> Self {
        Self::new(Handling::Ship(ShipSettings::default()), hull)
    }

    /// Returns the default settings of a vehicle with this handling and this hull.
    pub fn new(handling: Handling, hull: Hull) -> Self {
        Self {
            handling,
            hull,
            mass: match handling {
                Handling::Car(_) => CAR_MASS,
                Handling::Ship(_) => SHIP_MASS,
            },
            seat: Vec3::ZERO,
            exit: None,
            reach: 2.5,
            bounce: 0.2,
            gravity_scale: 1.0,
            channel: None,
            ignores: Groups::NONE,
        }
    }

    fn check(&self) -> Checked {
        self.handling.check()?;
        between("mass", self.mass, MIN_MASS, MAX_MASS)?;
        check_point("seat", self.seat)?;
        if let Some(exit) = self.exit {
            check_point("exit", exit)?;
        }
        not_negative("reach", self.reach)?;
        between("bounce", self.bounce, 0.0, 1.0)?;
        finite("gravity_scale", self.gravity_scale)
    }
}

/// A hover car or a ship: its name, where it starts, and its settings, which are valid.
#[derive(Clone, Debug, PartialEq)]
pub struct Vehicle {
    name: String,
    frame: FrameId,
    pub(super) start: Placement,
    pub(super) settings: VehicleSettings,
}

impl Vehicle {
    /// Creates a vehicle that starts with the pose and the velocity of `start`. To park one on a
    /// planet that moves, make that planet the parent of `start`.
    ///
    /// # Errors
    /// Returns an error if the placement or a setting is invalid.
    pub fn new(
        name: impl Into<String>,
        start: impl Into<Placement>,
        settings: VehicleSettings,
    ) -> Result<Self, Invalid> {
        let name = name.into();
        let start = start.into();
        not_blank("name", &name)?;
        start.check()?;
        check_range(start.at_time(0.0).pose.position)?;
        settings.check()?;
        Ok(Self {
            frame: FrameId::named(&name),
            name,
            start,
            settings,
        })
    }

    /// Returns the vehicle's name, which is also that of its frame.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the id of the frame that the vehicle moves.
    pub fn frame(&self) -> FrameId {
        self.frame
    }

    /// Returns the parent to give to whatever rides on the vehicle.
    pub fn placement(&self) -> Placement {
        Self::frame_placement(self.frame, &self.start)
    }

    /// Returns the placement of the frame of a vehicle that starts at `start`. It has no parent,
    /// because a vehicle moves in world space.
    pub(crate) fn frame_placement(frame: FrameId, start: &Placement) -> Placement {
        let start = start.at_time(0.0);
        let motion = Motion::default()
            .velocity(start.velocity)
            .spin(start.spin.map(f32::to_degrees));
        Placement::from(start.pose).moving(motion).as_frame(frame)
    }

    /// Returns the vehicle's kind.
    pub fn kind(&self) -> VehicleKind {
        match self.settings.handling {
            Handling::Car(_) => VehicleKind::Car,
            Handling::Ship(_) => VehicleKind::Ship,
        }
    }

    /// Returns the vehicle's settings.
    pub fn settings(&self) -> &VehicleSettings {
        &self.settings
    }

    /// Returns the radius of a sphere about the centre of the hull that contains it, in metres.
    pub fn radius(&self) -> f32 {
        self.settings.hull.bounds().size().length() * 0.5
    }
}
