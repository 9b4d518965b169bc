//! Angles and turns between unit vectors that stay exact near 0° and 180°.

#[cfg(any(feature = "motion", feature = "worldgen"))]
use glam::Quat;
use glam::Vec3;

/// Radians between two vectors of any length.
pub(crate) fn angle(a: Vec3, b: Vec3) -> f32 {
    libm::atan2f(a.cross(b).length(), a.dot(b))
}

/// The turn from one unit vector to another, as an axis and an angle.
#[cfg(feature = "motion")]
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turn {
    pub(crate) axis: Vec3,
    pub(crate) angle: f32,
}

#[cfg(feature = "motion")]
impl Turn {
    /// The shortest turn. Within a degree of a half turn, rounding would choose the axis, so the
    /// turn is about whatever axis comes closest to `roll_axis` instead.
    pub(crate) fn between(from: Vec3, to: Vec3, roll_axis: Vec3) -> Self {
        let (cross, cos) = (from.cross(to), from.dot(to));
        if cos > -0.9998 {
            return Self {
                axis: cross.normalize_or(roll_axis),
                angle: angle(from, to),
            };
        }
        // Any axis at right angles to the chord carries `from` exactly onto `to`.
        let axis = across(roll_axis, (to - from).normalize());
        let (a, b) = (
            from.reject_from_normalized(axis),
            to.reject_from_normalized(axis),
        );
        let signed = libm::atan2f(a.cross(b).dot(axis), a.dot(b));
        Self {
            axis,
            angle: if signed < 0.0 {
                signed + std::f32::consts::TAU
            } else {
                signed
            },
        }
    }

    pub(crate) fn whole(self) -> Quat {
        self.at_most(self.angle)
    }

    pub(crate) fn at_most(self, radians: f32) -> Quat {
        super::quat::from_axis_angle(self.axis, self.angle.min(radians))
    }
}

/// The unit vector at right angles to the unit `normal` that is closest to `wanted`.
#[cfg(any(feature = "motion", feature = "scene"))]
pub(crate) fn across(wanted: Vec3, normal: Vec3) -> Vec3 {
    let flat = wanted.reject_from_normalized(normal);
    if flat.length_squared() > 1e-10 * wanted.length_squared() {
        flat.normalize_or(normal.any_orthonormal_vector())
    } else {
        normal.any_orthonormal_vector()
    }
}

/// The rotation that takes −Z to `forward` and Y as near to `up` as it can.
#[cfg(any(feature = "motion", feature = "worldgen"))]
pub(crate) fn looking(forward: Vec3, up: Vec3) -> Quat {
    let up = across(up, forward);
    super::quat::normalize(Quat::from_mat3(&glam::Mat3::from_cols(
        forward.cross(up),
        up,
        -forward,
    )))
}
