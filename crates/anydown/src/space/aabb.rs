//! Axis-aligned bounding boxes.

use glam::{DVec3, Mat3, Vec3};

use super::{Pose, vector};
use crate::invalid::{Checked, Invalid, finite_vector};

/// The step on each axis of the R3 low-discrepancy sequence. These irrational numbers are the
/// reciprocal powers of the positive root of x⁴ = x + 1.
const R3_STEPS: DVec3 = DVec3::new(
    0.819_172_513_396_164,
    0.671_043_606_703_789,
    0.549_700_477_901_970,
);

/// An axis-aligned bounding box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    /// The corner with the smallest coordinates.
    pub min: Vec3,
    /// The corner with the largest coordinates.
    pub max: Vec3,
}

impl Aabb {
    /// The box that contains nothing. Its union with any box is that box.
    pub(crate) const EMPTY: Self = Self {
        min: Vec3::INFINITY,
        max: Vec3::NEG_INFINITY,
    };
    /// The box that contains every point.
    pub(crate) const EVERYWHERE: Self = Self {
        min: Vec3::NEG_INFINITY,
        max: Vec3::INFINITY,
    };

    /// Creates the box between two corners.
    pub fn new(min: impl Into<[f32; 3]>, max: impl Into<[f32; 3]>) -> Self {
        Self {
            min: vector(min),
            max: vector(max),
        }
    }

    /// Returns the centre of the box.
    pub fn center(&self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    /// Returns the length of each side of the box.
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    /// Returns whether the box is finite. The bounds of an endless shape, such as a plane, are not.
    pub fn is_finite(&self) -> bool {
        self.min.is_finite() && self.max.is_finite()
    }

    /// Returns the distance from `point` to the box, which is zero inside it.
    pub fn distance(&self, point: Vec3) -> f32 {
        self.distance_squared(point).sqrt()
    }

    /// Returns the point at `index` of a low-discrepancy sequence in the box.
    ///
    /// The first points of the sequence fill the box evenly, however many are taken.
    pub fn spread(&self, index: u32) -> Vec3 {
        let fractions = (R3_STEPS * f64::from(index) + 0.5).fract();
        self.min + self.size() * fractions.as_vec3()
    }

    /// Creates a box that is centred on the origin.
    pub(crate) fn centered(half_size: Vec3) -> Self {
        Self {
            min: -half_size,
            max: half_size,
        }
    }

    /// Creates the smallest box that contains `points`.
    pub(crate) fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| {
            bounds.join(&Self {
                min: point,
                max: point,
            })
        })
    }

    /// Returns this box if it is finite, and otherwise `fallback`.
    pub(crate) fn finite_or(self, fallback: Self) -> Self {
        if self.is_finite() { self } else { fallback }
    }

    #[inline]
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    #[inline]
    pub(crate) fn distance_squared(&self, point: Vec3) -> f32 {
        (self.min - point)
            .max(point - self.max)
            .max(Vec3::ZERO)
            .length_squared()
    }

    /// Returns the distance between the two boxes, which is zero if they touch.
    #[cfg(feature = "batch")]
    #[inline]
    pub(crate) fn distance_to(&self, other: &Self) -> f32 {
        (self.min - other.max)
            .max(other.min - self.max)
            .max(Vec3::ZERO)
            .length()
    }

    /// Returns the distance from the origin to the farthest corner of the box.
    pub(crate) fn radius(&self) -> f32 {
        self.min.abs().max(self.max.abs()).length()
    }

    /// Returns the smallest box that contains both boxes.
    #[inline]
    pub(crate) fn join(&self, other: &Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    /// Returns the intersection of the two boxes. It has no volume if they do not overlap.
    pub(crate) fn meet(&self, other: &Self) -> Self {
        let min = self.min.max(other.min);
        let max = self.max.min(other.max).max(min);
        Self { min, max }
    }

    /// Returns the box with each face moved outward by `margin`.
    #[inline]
    pub(crate) fn grown(&self, margin: f32) -> Self {
        Self {
            min: self.min - margin,
            max: self.max + margin,
        }
    }

    pub(super) fn translated(&self, offset: Vec3) -> Self {
        Self {
            min: self.min + offset,
            max: self.max + offset,
        }
    }

    /// Returns the bounds of this box once `pose` has transformed it.
    pub(crate) fn placed(&self, pose: &Pose) -> Self {
        if !self.is_finite() {
            return Self::EVERYWHERE;
        }
        let half_size = Mat3::from_quat(pose.rotation).abs() * (self.size() * 0.5);
        let center = pose.to_world(self.center());
        Self {
            min: center - half_size,
            max: center + half_size,
        }
    }

    /// Requires a finite box whose sides are all longer than zero.
    pub(crate) fn check_has_volume(&self) -> Checked {
        finite_vector("min", self.min)?;
        finite_vector("max", self.max)?;
        if self.size().min_element() > 0.0 {
            return Ok(());
        }
        let cause = format!("`max` {} is not above `min` {}", self.max, self.min);
        let fix = "make `max` greater on every axis";
        Err(Invalid::new("max", cause, fix))
    }
}

#[cfg(feature = "world")]
impl Aabb {
    /// Returns the distance at which a ray enters the box, or infinity if it misses.
    #[inline]
    pub(crate) fn ray_entry(&self, origin: Vec3, direction: Vec3) -> f32 {
        self.ray_span(origin, direction)
            .map_or(f32::INFINITY, |inside| inside.start)
    }

    /// Returns the range of distances over which a ray is inside the box, by the slab method.
    #[inline]
    pub(crate) fn ray_span(&self, origin: Vec3, direction: Vec3) -> Option<std::ops::Range<f32>> {
        let mut entry = 0.0_f32;
        let mut exit = f32::INFINITY;
        for axis in 0..3 {
            let to_min = self.min[axis] - origin[axis];
            let to_max = self.max[axis] - origin[axis];
            if direction[axis] != 0.0 {
                let at_min = to_min / direction[axis];
                let at_max = to_max / direction[axis];
                entry = entry.max(at_min.min(at_max));
                exit = exit.min(at_min.max(at_max));
            } else if to_min > 0.0 || to_max < 0.0 {
                return None;
            }
        }
        (entry <= exit).then_some(entry..exit)
    }
}
