//! A plan view: the projection along an axis, in which one patch of ground is a height field.

use glam::{Vec2, Vec3};

#[derive(Clone, Copy, Debug)]
pub(in crate::nav) struct Plan {
    pub(in crate::nav) origin: Vec3,
    pub(in crate::nav) axis: Vec3,
    pub(in crate::nav) x: Vec3,
    pub(in crate::nav) y: Vec3,
}

impl Plan {
    /// Creates the view down the unit vector `axis`, with X as near as it can be to `along`.
    pub(in crate::nav) fn new(origin: Vec3, axis: Vec3, along: Vec3) -> Self {
        let y = axis
            .cross(along)
            .try_normalize()
            .unwrap_or_else(|| axis.any_orthonormal_vector());
        Self {
            origin,
            axis,
            x: y.cross(axis),
            y,
        }
    }

    #[inline]
    pub(in crate::nav) fn flatten(&self, point: Vec3) -> Vec2 {
        let offset = point - self.origin;
        Vec2::new(offset.dot(self.x), offset.dot(self.y))
    }

    /// Returns the plan coordinates of `point`, with its height as Z.
    #[inline]
    pub(in crate::nav) fn project(&self, point: Vec3) -> Vec3 {
        self.rotate(point - self.origin)
    }

    #[inline]
    pub(in crate::nav) fn rotate(&self, vector: Vec3) -> Vec3 {
        Vec3::new(
            vector.dot(self.x),
            vector.dot(self.y),
            vector.dot(self.axis),
        )
    }

    pub(in crate::nav) fn unrotate(&self, vector: Vec3) -> Vec3 {
        self.x * vector.x + self.y * vector.y + self.axis * vector.z
    }

    /// The inverse of [`Self::project`].
    pub(in crate::nav) fn unproject(&self, point: Vec3) -> Vec3 {
        self.origin + self.unrotate(point)
    }
}

/// A plane in a plan view, as a height at each point.
#[derive(Clone, Copy, Debug)]
pub(in crate::nav) struct Slope {
    gradient: Vec2,
    through: Vec3,
}

impl Slope {
    /// Creates the plane through a point with a normal, both in plan coordinates.
    pub(in crate::nav) fn new(through: Vec3, normal: Vec3) -> Self {
        Self {
            gradient: -normal.truncate() / normal.z,
            through,
        }
    }

    #[inline]
    pub(in crate::nav) fn height(&self, point: Vec2) -> f32 {
        self.through.z + self.gradient.dot(point - self.through.truncate())
    }

    /// Returns `point` with its height measured from this plane.
    #[inline]
    pub(in crate::nav) fn relative(&self, point: Vec3) -> Vec3 {
        point.with_z(point.z - self.height(point.truncate()))
    }

    /// Returns the rise over run of its steepest line.
    pub(in crate::nav) fn steepness(&self) -> f32 {
        self.gradient.length()
    }

    pub(in crate::nav) fn normal(&self) -> Vec3 {
        (-self.gradient).extend(1.0).normalize()
    }
}
