//! The region of an area, stored as samples of its signed distance.
//!
//! The samples lie in the area's own frame and fill its own bounds. So a box is exact, and any other
//! shape is as accurate for its size whether it is small or large.

use glam::{Vec3, Vec3A};
use serde::{Deserialize, Serialize};

use super::lattice;
use crate::field::Area;
use crate::shape::Shape;
use crate::space::{Aabb, Pose};

/// The number of cells along each side of the bounds.
const CELLS: u32 = 32;

/// A baked region. The names of the fields are part of the stored format.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Volume {
    pose: Pose,
    /// The lower corner of the bounds, in the frame of `pose`.
    min: Vec3,
    /// The upper corner of the bounds, in the frame of `pose`.
    max: Vec3,
    /// The quantized signed distance at each corner of a cell. It is empty if the region fills its bounds.
    distances: Vec<i16>,
}

impl Volume {
    /// Bakes the region of a static `area`. An endless region is limited to `world_bounds`.
    pub(super) fn new(area: &Area, world_bounds: &Aabb) -> Self {
        let pose = area.placement.at_time(0.0).pose;
        let limit = world_bounds.placed(&pose.inverse());
        let Aabb { min, max } = area.shape.bounds().finite_or(limit);

        let distances = if matches!(area.shape, Shape::Box { rounding: 0.0, .. }) {
            Vec::new()
        } else {
            let unit = min.distance(max) / f32::from(i16::MAX);
            let quantized_distance = |corner: Vec3| {
                let distance = area.shape.measure(min + corner * (max - min)).distance;
                (distance / unit).round() as i16
            };
            lattice::corners(CELLS).map(quantized_distance).collect()
        };
        Self {
            pose,
            min,
            max,
            distances,
        }
    }

    pub(super) fn contains(&self, point: Vec3) -> bool {
        let fractions = (self.pose.to_local(point) - self.min) / (self.max - self.min);
        if !(fractions.cmpge(Vec3::ZERO) & fractions.cmple(Vec3::ONE)).all() {
            return false;
        }
        if self.distances.is_empty() {
            return true;
        }
        let corner = |index: usize| Vec3A::splat(self.distances[index].into());
        lattice::trilinear(CELLS, fractions.into(), corner).x <= 0.0
    }

    /// Returns whether every lookup stays in range, which deserialized data does not promise.
    pub(super) fn is_valid(&self) -> bool {
        self.distances.is_empty() || self.distances.len() == lattice::corner_count(CELLS)
    }
}
