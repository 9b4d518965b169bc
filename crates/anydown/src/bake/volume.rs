//! The region of an area, stored as samples of its signed distance.
//!
//! The samples lie in the area's own frame and fill its own box. So a box is exact, and any other
//! shape is as accurate for its size whether it is small or large.

use glam::{Vec3, Vec3A};
use serde::{Deserialize, Serialize};

use super::blocks::{lattice, mix};
use crate::field::Area;
use crate::shape::Shape;
use crate::space::{Aabb, Pose};

/// Cells along each side of the box.
const CELLS: u32 = 32;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Volume {
    pose: Pose,
    /// The corners of the box, in the frame of `pose`.
    min: Vec3,
    max: Vec3,
    /// The signed distance at each corner of a cell, in any unit; or none if the whole box is inside.
    distances: Vec<i16>,
}

impl Volume {
    /// The region of a still `area`. An endless one is kept within `bounds`.
    pub(super) fn of(area: &Area, bounds: &Aabb) -> Self {
        let pose = area.placement.at_time(0.0).pose;
        let own = area.shape.bounds();
        let Aabb { min, max } = if own.is_finite() {
            own
        } else {
            bounds.placed(&pose.inverse())
        };
        if matches!(area.shape, Shape::Box { rounding: 0.0, .. }) {
            return Self {
                pose,
                min,
                max,
                distances: Vec::new(),
            };
        }
        let unit = min.distance(max) / f32::from(i16::MAX);
        let distance =
            |at: Vec3| (area.shape.measure(min + at * (max - min)).distance / unit).round() as i16;
        Self {
            pose,
            min,
            max,
            distances: lattice(CELLS).map(distance).collect(),
        }
    }

    pub(super) fn contains(&self, point: Vec3) -> bool {
        let at = (self.pose.to_local(point) - self.min) / (self.max - self.min);
        if !(at.cmpge(Vec3::ZERO) & at.cmple(Vec3::ONE)).all() {
            return false;
        }
        self.distances.is_empty()
            || mix(CELLS, at.into(), |index| {
                Vec3A::splat(self.distances[index].into())
            })
            .x <= 0.0
    }

    pub(super) fn is_sound(&self) -> bool {
        self.distances.is_empty() || self.distances.len() == (CELLS as usize + 1).pow(3)
    }
}
