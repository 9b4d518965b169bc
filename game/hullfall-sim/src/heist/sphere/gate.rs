//! A sphere's gates: their geometry, and their motion as a function of the tick.

use anydown::glam::Vec3;
use anydown::space::Motion;
use anydown::{Placement, Pose};
use serde::{Deserialize, Serialize};

use crate::tuning::{DT, ticks};

/// Metres from a bridge's axis within which a point counts as being in the bridge.
const BRIDGE_RADIUS: f32 = 9.0;
/// Metres from a bridge's axis to the wall on which players stand.
pub(super) const BRIDGE_FLOOR_RADIUS: f32 = 6.75;
/// Metres by which a closed gate overlaps the wall of its bridge.
const OVERLAP: f32 = 0.6;

/// A gate, which slides across the mouth of a bridge. Its *openness* is 0 when closed and 1 when open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gate {
    /// The index of the gate's solid. The solid is hidden, so a renderer must draw the gate itself.
    pub solid: usize,
    /// The gate's pose when it is closed. Y points into the sphere.
    pub closed_pose: Pose,
    /// The gate's displacement from closed to open.
    pub travel: Vec3,
}

impl Gate {
    /// Returns the gate's pose at this `openness`.
    pub fn pose(&self, openness: f32) -> Pose {
        Pose {
            position: self.closed_pose.position + self.travel * openness,
            ..self.closed_pose
        }
    }

    /// Returns the metres across the widest part of the gap at this `openness`.
    pub fn gap(&self, openness: f32) -> f32 {
        (self.travel.length() * openness - OVERLAP).max(0.0)
    }

    /// Returns the signed metres by which `point` is outside the gate, along its bridge.
    ///
    /// The result is minus infinity for a point that is away from the bridge's axis.
    pub fn distance_beyond(&self, point: Vec3) -> f32 {
        let local = self.closed_pose.to_local(point);
        if local.with_y(0.0).length() < BRIDGE_RADIUS {
            -local.y
        } else {
            f32::NEG_INFINITY
        }
    }

    /// Returns the point on the bridge's wall that is `distance` metres outside the gate.
    ///
    /// It is on the side that a closing gate leaves open longest.
    pub fn wall_point(&self, distance: f32) -> Vec3 {
        self.closed_pose
            .to_world(Vec3::new(-BRIDGE_FLOOR_RADIUS, -distance, 0.0))
    }
}

/// A gate's latest movement, at a constant speed from one openness to another. The default is closed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GateMotion {
    start_openness: f32,
    end_openness: f32,
    start_tick: u64,
    end_tick: u64,
}

impl GateMotion {
    /// Returns how open the gate is at `tick`, from 0 to 1.
    pub fn openness(&self, tick: f64) -> f32 {
        let fraction = ((tick - self.start_tick as f64) / self.duration_ticks()).clamp(0.0, 1.0);
        self.start_openness + (self.end_openness - self.start_openness) * fraction as f32
    }

    /// Returns whether the gate is moving toward closed at `tick`.
    pub fn is_closing(&self, tick: u64) -> bool {
        self.end_openness < self.start_openness && (self.start_tick..=self.end_tick).contains(&tick)
    }

    /// Returns whether the gate is closed at `tick`, and is not about to open.
    pub(crate) fn is_closed(&self, tick: u64) -> bool {
        self.end_openness == 0.0 && tick >= self.end_tick
    }

    /// Starts to open the gate from wherever it is at `tick`, over `seconds`.
    pub(crate) fn open(&mut self, tick: u64, seconds: f32) {
        self.move_to(1.0, tick, seconds);
    }

    /// Starts to close the gate from wherever it is at `tick`, over `seconds`.
    pub(crate) fn close(&mut self, tick: u64, seconds: f32) {
        self.move_to(0.0, tick, seconds);
    }

    fn move_to(&mut self, end_openness: f32, tick: u64, seconds: f32) {
        *self = Self {
            start_openness: self.openness(tick as f64),
            end_openness,
            start_tick: tick,
            end_tick: tick + ticks(seconds),
        };
    }

    /// Returns the length of the movement. It is at least one tick, so it is safe to divide by.
    fn duration_ticks(&self) -> f64 {
        self.end_tick.saturating_sub(self.start_tick).max(1) as f64
    }

    /// Returns this motion if it is under way in `tick`, and otherwise one that holds the gate still.
    pub(super) fn during(self, tick: u64) -> Self {
        if (self.start_tick..self.end_tick).contains(&tick) {
            return self;
        }
        let openness = self.openness(tick as f64);
        Self {
            start_openness: openness,
            end_openness: openness,
            start_tick: 0,
            end_tick: 0,
        }
    }

    /// Returns the placement that moves the solid of `gate` in this way. It does not stop by itself.
    pub(super) fn placement(&self, gate: &Gate) -> Placement {
        let seconds = self.duration_ticks() * DT;
        let rate = f64::from(self.end_openness - self.start_openness) / seconds;
        let openness_at_time_zero =
            f64::from(self.start_openness) - rate * self.start_tick as f64 * DT;
        Placement::from(gate.pose(openness_at_time_zero as f32))
            .moving(Motion::default().velocity(gate.travel * rate as f32))
    }
}
