use glam::{Mat3, Vec3};

use super::{Pose, vector};

/// A box along the axes of some frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    /// The corner with the least coordinates.
    pub min: Vec3,
    /// The corner with the greatest coordinates.
    pub max: Vec3,
}

impl Aabb {
    /// Holds nothing; joining it to a box gives that box.
    pub(crate) const EMPTY: Self = Self {
        min: Vec3::INFINITY,
        max: Vec3::NEG_INFINITY,
    };
    pub(crate) const EVERYWHERE: Self = Self {
        min: Vec3::NEG_INFINITY,
        max: Vec3::INFINITY,
    };

    /// The box between two corners.
    pub fn new(min: impl Into<[f32; 3]>, max: impl Into<[f32; 3]>) -> Self {
        Self {
            min: vector(min),
            max: vector(max),
        }
    }

    /// The middle of the box.
    pub fn center(&self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    /// The length of each side.
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    /// False for the box of something endless, such as a plane.
    pub fn is_finite(&self) -> bool {
        self.min.is_finite() && self.max.is_finite()
    }

    /// How far `point` is from the box; zero inside it.
    pub fn distance(&self, point: Vec3) -> f32 {
        self.distance_squared(point).sqrt()
    }

    #[inline]
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// Metres between the two boxes; zero if they touch.
    #[cfg(feature = "batch")]
    #[inline]
    pub(crate) fn distance_to(&self, other: &Self) -> f32 {
        (self.min - other.max)
            .max(other.min - self.max)
            .max(Vec3::ZERO)
            .length()
    }

    /// The point with this index in a sequence that fills the box evenly, however much of it is taken.
    pub fn spread(&self, index: u32) -> Vec3 {
        const STEPS: glam::DVec3 = glam::DVec3::new(
            0.819_172_513_396_164,
            0.671_043_606_703_789,
            0.549_700_477_901_970,
        );
        self.min + self.size() * (STEPS * f64::from(index) + 0.5).fract().as_vec3()
    }

    pub(crate) fn centered(half: Vec3) -> Self {
        Self {
            min: -half,
            max: half,
        }
    }

    pub(crate) fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points
            .into_iter()
            .fold(Self::EMPTY, |all, p| all.join(&Self { min: p, max: p }))
    }

    #[inline]
    pub(crate) fn join(&self, other: &Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    pub(crate) fn meet(&self, other: &Self) -> Self {
        let min = self.min.max(other.min);
        Self {
            min,
            max: self.max.min(other.max).max(min),
        }
    }

    #[inline]
    pub(crate) fn grown(&self, margin: f32) -> Self {
        Self {
            min: self.min - margin,
            max: self.max + margin,
        }
    }

    #[inline]
    pub(crate) fn distance_squared(&self, point: Vec3) -> f32 {
        (self.min - point)
            .max(point - self.max)
            .max(Vec3::ZERO)
            .length_squared()
    }

    /// The distance from the frame's origin to the farthest corner.
    pub(crate) fn radius(&self) -> f32 {
        self.min.abs().max(self.max.abs()).length()
    }

    /// The box, in the outer frame, around this one placed at `pose`.
    pub(crate) fn placed(&self, pose: &Pose) -> Self {
        if !self.is_finite() {
            return Self::EVERYWHERE;
        }
        let half = Mat3::from_quat(pose.rotation).abs() * (self.size() * 0.5);
        let center = pose.to_world(self.center());
        Self {
            min: center - half,
            max: center + half,
        }
    }
}

#[cfg(feature = "world")]
impl Aabb {
    /// How far a ray travels before it is in the box, or infinity if it never is.
    #[inline]
    pub(crate) fn ray_entry(&self, origin: Vec3, direction: Vec3) -> f32 {
        self.ray_span(origin, direction)
            .map_or(f32::INFINITY, |inside| inside.start)
    }

    /// The distances along a ray between which it is in the box, or none if it never is.
    #[inline]
    pub(crate) fn ray_span(&self, origin: Vec3, direction: Vec3) -> Option<std::ops::Range<f32>> {
        let (mut enter, mut leave) = (0.0_f32, f32::INFINITY);
        for axis in 0..3 {
            let (low, high) = (self.min[axis] - origin[axis], self.max[axis] - origin[axis]);
            if direction[axis] != 0.0 {
                let (a, b) = (low / direction[axis], high / direction[axis]);
                enter = enter.max(a.min(b));
                leave = leave.min(a.max(b));
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        (enter <= leave).then_some(enter..leave)
    }
}
