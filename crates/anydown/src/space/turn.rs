//! Angles and rotations between vectors, computed so that they stay accurate near 0° and 180°.

#[cfg(any(feature = "motion", feature = "worldgen"))]
use glam::Quat;
use glam::Vec3;

/// Returns the angle between two vectors of any length, in radians.
pub(crate) fn angle(a: Vec3, b: Vec3) -> f32 {
    libm::atan2f(a.cross(b).length(), a.dot(b))
}

/// The rotation from one unit vector to another, as an axis and an angle.
#[cfg(feature = "motion")]
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turn {
    pub(crate) axis: Vec3,
    /// The angle about `axis`, in radians. It is never negative.
    pub(crate) angle: f32,
}

#[cfg(feature = "motion")]
impl Turn {
    /// Two vectors are within about a degree of opposite if their cosine is not above this.
    const OPPOSITE_COSINE: f32 = -0.9998;

    /// Returns the shortest turn from `from` to `to`.
    ///
    /// When they are nearly opposite, rounding would choose the axis, so the turn is about whichever
    /// axis comes closest to `roll_axis` instead.
    pub(crate) fn between(from: Vec3, to: Vec3, roll_axis: Vec3) -> Self {
        if from.dot(to) > Self::OPPOSITE_COSINE {
            return Self {
                axis: from.cross(to).normalize_or(roll_axis),
                angle: angle(from, to),
            };
        }

        // Any axis at right angles to the chord carries `from` exactly onto `to`.
        let axis = across(roll_axis, (to - from).normalize());
        let start = from.reject_from_normalized(axis);
        let end = to.reject_from_normalized(axis);
        let mut angle = libm::atan2f(start.cross(end).dot(axis), start.dot(end));
        if angle < 0.0 {
            angle += std::f32::consts::TAU;
        }
        Self { axis, angle }
    }

    /// Returns the rotation that makes the whole turn.
    pub(crate) fn whole(self) -> Quat {
        self.at_most(self.angle)
    }

    /// Returns the rotation that makes the turn, but stops after `max_radians`.
    pub(crate) fn at_most(self, max_radians: f32) -> Quat {
        super::quat::from_axis_angle(self.axis, self.angle.min(max_radians))
    }
}

/// Returns the unit tangent that is closest to `direction`, in the plane with the unit `normal`.
///
/// If `direction` is along the normal, the tangent is an arbitrary one.
pub(crate) fn across(direction: Vec3, normal: Vec3) -> Vec3 {
    /// `direction` is along the normal unless the squared sine between them is above this.
    const MIN_SINE_SQUARED: f32 = 1e-10;

    let tangent = direction.reject_from_normalized(normal);
    if tangent.length_squared() > MIN_SINE_SQUARED * direction.length_squared() {
        tangent.normalize_or(normal.any_orthonormal_vector())
    } else {
        normal.any_orthonormal_vector()
    }
}

/// Returns the look rotation, which takes −Z to `forward` and Y as close to `up` as it can.
#[cfg(any(feature = "motion", feature = "worldgen"))]
pub(crate) fn looking(forward: Vec3, up: Vec3) -> Quat {
    let up = across(up, forward);
    let basis = glam::Mat3::from_cols(forward.cross(up), up, -forward);
    super::quat::normalize(Quat::from_mat3(&basis))
}
