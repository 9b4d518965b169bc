//! The chase camera: how a [`CameraRig`] follows a vehicle.

use glam::Vec3;

use super::{Vehicle, VehicleKind, VehicleState};
use crate::collision::Filter;
use crate::motion::{CameraSettings, CameraTarget, Surroundings};
use crate::space::{Moving, Pose};
#[cfg(feature = "world")]
use crate::{
    Level, SceneVolumes,
    motion::{CameraRig, CameraZoneSample, Volumes},
    scene::CameraZone,
    space::FrameId,
};

/// The camera's distance behind a car, in the car's radii.
const CAR_DISTANCE_RADII: f32 = 3.5;
/// The camera's distance behind a ship, in the ship's radii.
const SHIP_DISTANCE_RADII: f32 = 2.8;
/// The height of the line of sight above the hull's centre, as a fraction of that distance.
const RISE_FRACTION: f32 = 0.25;
/// The follow lag, in seconds.
const LAG: f32 = 0.06;
/// The time in which the view swings behind a car, in seconds.
const CAR_RECENTER_TIME: f32 = 0.8;
/// The pitch of the view behind a car, in degrees.
const CAR_PITCH: f32 = -10.0;
/// The rest frame is found for a step of this many seconds. Its velocity does not depend on that.
const CARRY_STEP: f64 = 1.0 / 60.0;

impl Vehicle {
    /// Returns `settings`, changed to suit a chase camera for this vehicle.
    ///
    /// The view recentres behind a car. It stays where a ship's pilot aims it, and only rolls with
    /// the ship, so [`CameraRig::aim`](crate::motion::CameraRig::aim) can steer the nose. While
    /// nothing aims the ship, the view turns with it.
    pub fn camera_settings(&self, settings: CameraSettings) -> CameraSettings {
        let is_car = self.kind() == VehicleKind::Car;
        let radii = if is_car {
            CAR_DISTANCE_RADII
        } else {
            SHIP_DISTANCE_RADII
        };
        let distance = self.radius() * radii;
        CameraSettings {
            distance,
            rise: distance * RISE_FRACTION,
            shoulder: 0.0,
            lag: LAG,
            vertical_lag: None,
            look_ahead: 0.0,
            pitch: Some(if is_car { CAR_PITCH } else { 0.0 }),
            recenter_time: if is_car { CAR_RECENTER_TIME } else { 0.0 },
            keep_aim: !is_car,
            ..settings
        }
    }

    /// Returns what a camera follows when the vehicle is in `state`: the centre of its hull, in the
    /// frame of its ground, or else of the planet that it is near.
    pub fn camera_target(
        &self,
        state: &VehicleState,
        surroundings: &Surroundings<'_>,
    ) -> CameraTarget {
        let settings = self.settings();
        let bounds = settings.hull.bounds();
        let pose = state.pose.then(&Pose::at(bounds.center()));
        let mut rest_frame = state
            .ground
            .and_then(|ground| surroundings.collision.frame(ground, surroundings.time))
            .unwrap_or_else(|| self.leading_frame(pose.position, surroundings));
        if self.kind() == VehicleKind::Ship && !state.follows_aim {
            rest_frame.spin = state.spin;
        }
        CameraTarget::new(pose, bounds.size().min_element() * 0.5)
            .velocity(state.moving().velocity_at(pose.position))
            .rest_frame(rest_frame)
            .filter(Filter::ignoring(settings.ignores))
    }

    fn leading_frame(&self, point: Vec3, surroundings: &Surroundings<'_>) -> Moving {
        let query = self.query(point, surroundings.time);
        let carry = surroundings.gravity.carry(query, CARRY_STEP);
        Moving {
            pose: Pose::at(point),
            velocity: carry.velocity,
            spin: carry.spin,
        }
    }
}

#[cfg(feature = "world")]
impl CameraRig {
    /// Does as [`Self::follow`], for a vehicle of `level`. The frame shows the scene time `time`,
    /// and comes `dt` seconds after the previous one.
    ///
    /// The camera ignores the solids and the zones that ride on the vehicle. For its settings, see
    /// [`Vehicle::camera_settings`].
    pub fn follow_vehicle(
        &mut self,
        vehicle: &Vehicle,
        state: &VehicleState,
        level: &Level,
        time: f64,
        dt: f64,
    ) -> Pose {
        let collision = level.outside(vehicle.frame());
        let zones = ZonesOutside {
            zones: &level.scene.camera_zones,
            frame: vehicle.frame(),
        };
        let surroundings = Surroundings::new(&level.field, &collision, time, dt).volumes(&zones);
        self.follow_target(&vehicle.camera_target(state, &surroundings), &surroundings)
    }
}

/// The camera zones that do not ride on a frame.
#[cfg(feature = "world")]
struct ZonesOutside<'a> {
    zones: &'a [CameraZone],
    frame: FrameId,
}

#[cfg(feature = "world")]
impl Volumes for ZonesOutside<'_> {
    fn camera_zones(&self, point: Vec3, time: f64, report: &mut dyn FnMut(CameraZoneSample)) {
        for zones in self.zones.split(|zone| zone.placement.rides(self.frame)) {
            let volumes = SceneVolumes::default().with_camera_zones(zones);
            volumes.camera_zones(point, time, report);
        }
    }
}
