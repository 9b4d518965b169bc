//! The queries for water, rails, triggers and launch pads, which characters pass through.

use std::ops::Range;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::camera_shot::CameraShot;
use crate::collision::{Capsule, Collision};
use crate::space::{Moving, Placement};

/// The shortest step along a line through water, as a fraction of the line's length.
const MIN_STEP_FRACTION: f32 = 1.0 / 16.0;

/// Identifies a trigger. Each [`Volumes`] chooses what the number means. In a `Level`, it is the
/// trigger's index in the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TriggerId(pub u64);

/// Identifies a rail. Each [`Volumes`] chooses what the number means. In a `Level`, it is the
/// rail's index in the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RailId(pub u64);

/// Identifies a launch pad. Each [`Volumes`] chooses what the number means. In a `Level`, it is the
/// pad's index in the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PadId(pub u64);

/// Where a launch pad throws a character.
#[derive(Clone, Copy)]
pub struct PadAim<'a> {
    /// The place at which the feet land.
    pub target: &'a Placement,
    /// The length of the flight in seconds, or `None` to choose an arc that is clear.
    pub flight_time: Option<f32>,
    /// The solids that the arc must clear, which are queried seconds ahead. With `None`, the
    /// character's own collision is used.
    pub obstacles: Option<&'a dyn Collision>,
}

/// The water at or near a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WaterSample {
    /// The signed distance to the water's boundary, in metres. It is negative in the water.
    pub distance: f32,
    /// The velocity of the water, with its current, in m/s.
    pub velocity: Vec3,
    /// The density of the water, in kg/m³.
    pub density: f32,
}

/// The part of an upright line that is under water.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Immersion {
    /// The height along the line at which the water begins, in metres.
    pub bottom: f32,
    /// The height along the line at which the water ends, in metres.
    pub top: f32,
    /// The velocity of the water, with its current, in m/s.
    pub velocity: Vec3,
    /// The density of the water, in kg/m³.
    pub density: f32,
}

impl Immersion {
    /// Returns the length of line that is under water, in metres.
    pub fn length(&self) -> f32 {
        self.top - self.bottom
    }
}

/// A rail at one instant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RailTrack<'a> {
    /// The centre line in the rail's frame. If it ends on its first point, the rail is a loop.
    pub line: &'a [Vec3],
    /// The radius of the rail around that line, in metres.
    pub radius: f32,
    /// The speed at which the rail carries a character, in m/s. With `None`, it is ground on.
    pub speed: Option<f32>,
    /// The pose and velocity of the rail's frame.
    pub frame: Moving,
}

/// A camera zone that holds a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraZoneSample {
    /// The zone's overrides, with their points and directions in the world.
    pub shot: CameraShot,
    /// The zone's weight at the point, from 0 to 1.
    pub weight: f32,
    /// A higher priority overrides a lower.
    pub priority: i32,
    /// The time in which the camera follows a change of zone, in seconds.
    pub blend_time: f32,
}

/// The water, rails, triggers and launch pads around a character. Times are seconds of scene time.
///
/// `Level` and `SceneVolumes` implement it. In an implementation of your own, leave out the methods
/// for whatever your game does not have.
pub trait Volumes {
    /// Returns the water that `point` is deepest in, or else the nearest within `reach` metres.
    fn water(&self, _point: Vec3, _reach: f32, _time: f64) -> Option<WaterSample> {
        None
    }

    /// Returns the lowest stretch of water on the line that runs `height` metres from `bottom`
    /// along the unit vector `up`.
    ///
    /// Use this for buoyancy. The distance from [`Self::water`] is no depth, since the nearest
    /// boundary of a pool may be its side or its floor.
    fn immersion(&self, bottom: Vec3, up: Vec3, height: f32, time: f64) -> Option<Immersion> {
        march_through_water(self, bottom, up, height, time)
    }

    /// Reports each rail that is within `reach` metres of `point`. Reporting others does no harm.
    fn rails_near(&self, _point: Vec3, _reach: f32, _time: f64, _report: &mut dyn FnMut(RailId)) {}

    /// Returns a rail, or `None` if it no longer exists.
    fn rail(&self, _rail: RailId, _time: f64) -> Option<RailTrack<'_>> {
        None
    }

    /// Reports once each trigger that a capsule overlaps at any instant of its move from `from` to
    /// `to`, both included. With it goes the fraction of the move at which they first overlap.
    fn triggers_along(
        &self,
        _from: &Capsule,
        _to: &Capsule,
        _time: Range<f64>,
        _report: &mut dyn FnMut(TriggerId, f32),
    ) {
    }

    /// Returns whether `capsule` overlaps a trigger. It is false if the trigger no longer exists.
    fn overlaps_trigger(&self, _trigger: TriggerId, _capsule: &Capsule, _time: f64) -> bool {
        false
    }

    /// Reports each camera zone that holds `point`. Only the camera asks this.
    fn camera_zones(&self, _point: Vec3, _time: f64, _report: &mut dyn FnMut(CameraZoneSample)) {}

    /// Reports the launch pads that a moving capsule overlaps, as [`Self::triggers_along`] does triggers.
    fn pads_along(
        &self,
        _from: &Capsule,
        _to: &Capsule,
        _time: Range<f64>,
        _report: &mut dyn FnMut(PadId, f32),
    ) {
    }

    /// Returns where a launch pad throws, or `None` if it no longer exists.
    fn pad(&self, _pad: PadId) -> Option<PadAim<'_>> {
        None
    }
}

/// Sphere traces up a line, and interpolates the distance wherever its sign changes.
fn march_through_water(
    volumes: &(impl Volumes + ?Sized),
    bottom: Vec3,
    up: Vec3,
    height: f32,
    time: f64,
) -> Option<Immersion> {
    let min_step = height * MIN_STEP_FRACTION;
    if !min_step.is_normal() || min_step < 0.0 {
        return None;
    }
    let mut found: Option<Immersion> = None;
    let mut along = 0.0;
    let mut previous_along = 0.0;
    let mut previous_distance = 0.0;
    while let Some(water) = volumes.water(bottom + up * along, height, time) {
        let is_wet = water.distance <= 0.0;
        let fraction = previous_distance / (previous_distance - water.distance);
        let crossing = if fraction.is_finite() {
            previous_along + (along - previous_along) * fraction
        } else {
            along
        };
        match &mut found {
            Some(immersion) if is_wet => immersion.top = along,
            Some(immersion) => {
                immersion.top = crossing;
                break;
            }
            None if is_wet => {
                found = Some(Immersion {
                    bottom: crossing,
                    top: along,
                    velocity: water.velocity,
                    density: water.density,
                });
            }
            None => {}
        }
        if along >= height {
            break;
        }
        previous_along = along;
        previous_distance = water.distance;
        along = (along + water.distance.abs().max(min_step)).min(height);
    }
    found
}
