//! Quaternion arithmetic that gives the same bits in every build.
//!
//! glam's own versions depend on its features: with SIMD they add their terms in another order, and
//! without `libm` they call the platform's sine and cosine. Those features belong to the user's
//! program, so anydown uses these functions instead. `Quat * Vec3`, `conjugate` and the conversions
//! to and from `Mat3` are the same in every build of glam, and are used as they are.
//!
//! `clippy.toml` refuses glam's versions. It cannot refuse `Quat * Quat`; use [`product`].

use glam::{Quat, Vec3};

/// The rotation that applies `inner` and then `outer`.
#[inline]
pub(crate) fn product(outer: Quat, inner: Quat) -> Quat {
    let (a, b) = (outer, inner);
    Quat::from_xyzw(
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
        a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
        a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
    )
}

/// [`product`], scaled back to unit length so that rounding does not build up.
#[inline]
pub(crate) fn compose(outer: Quat, inner: Quat) -> Quat {
    normalize(product(outer, inner))
}

#[inline]
fn dot(a: Quat, b: Quat) -> f32 {
    a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w
}

/// `rotation` at unit length. The result is not finite if `rotation` is zero.
#[inline]
pub(crate) fn normalize(rotation: Quat) -> Quat {
    rotation * dot(rotation, rotation).sqrt().recip()
}

/// The unit quaternion along `[x, y, z, w]`, or none if that is zero or not finite.
#[cfg(feature = "formats")]
pub(crate) fn try_normalize(xyzw: [f32; 4]) -> Option<Quat> {
    let unit = normalize(Quat::from_array(xyzw));
    (unit.is_finite() && dot(unit, unit) > 0.0).then_some(unit)
}

/// The rotation by `radians` about the unit vector `axis`.
#[inline]
pub(crate) fn from_axis_angle(axis: Vec3, radians: f32) -> Quat {
    let (sin, cos) = libm::sincosf(radians * 0.5);
    Quat::from_vec4((axis * sin).extend(cos))
}

/// The rotation by `radians` about X (0), Y (1) or Z (2).
pub(crate) fn about_axis(axis: usize, radians: f32) -> Quat {
    let (sin, cos) = libm::sincosf(radians * 0.5);
    let mut xyzw = [0.0, 0.0, 0.0, cos];
    xyzw[axis] = sin;
    Quat::from_array(xyzw)
}

/// The shortest rotation that takes the unit vector `from` to the unit vector `to`.
#[cfg(any(feature = "motion", feature = "scene"))]
pub(crate) fn from_arc(from: Vec3, to: Vec3) -> Quat {
    /// Vectors whose cosine is larger than this are parallel to within rounding.
    const PARALLEL: f32 = 1.0 - 2.0 * f32::EPSILON;
    match from.dot(to) {
        cos if cos > PARALLEL => Quat::IDENTITY,
        cos if cos < -PARALLEL => {
            from_axis_angle(from.any_orthonormal_vector(), std::f32::consts::PI)
        }
        cos => normalize(Quat::from_vec4(from.cross(to).extend(1.0 + cos))),
    }
}

/// The rotation vector of a unit quaternion: its axis times its angle in radians, the short way round.
pub(crate) fn to_rotation_vector(rotation: Quat) -> Vec3 {
    /// Below this sine of half the angle, the rotation has no axis.
    const NO_AXIS: f32 = 1e-8;
    let short = if rotation.w < 0.0 {
        -rotation
    } else {
        rotation
    };
    let sin = short.xyz().length();
    if sin < NO_AXIS {
        return Vec3::ZERO;
    }
    short.xyz() / sin * (2.0 * libm::atan2f(sin, short.w))
}

/// Spherical interpolation: the rotation that is `fraction` of the short way from `from` to `to`.
#[cfg(feature = "motion")]
pub(crate) fn slerp(from: Quat, to: Quat, fraction: f32) -> Quat {
    let whole = to_rotation_vector(product(to, from.conjugate()));
    let (axis, radians) = whole.normalize_and_length();
    compose(from_axis_angle(axis, radians * fraction), from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_product_applies_the_inner_rotation_first() {
        let quarter = std::f32::consts::FRAC_PI_2;
        // About Z, X goes to Y. About X, Y goes to Z.
        let both = product(about_axis(0, quarter), from_axis_angle(Vec3::Z, quarter));
        assert!((both * Vec3::X).abs_diff_eq(Vec3::Z, 1e-6));
    }

    #[test]
    fn an_arc_reaches_its_target_even_when_that_is_opposite() {
        for to in [Vec3::Y, Vec3::NEG_Y, Vec3::new(0.6, 0.0, 0.8)] {
            assert!((from_arc(Vec3::Y, to) * Vec3::Y).abs_diff_eq(to, 1e-6));
        }
    }

    #[test]
    fn slerp_turns_at_a_steady_rate_the_short_way_round() {
        let between = slerp(about_axis(1, 0.2), -about_axis(1, 1.0), 0.25);
        assert!(to_rotation_vector(between).abs_diff_eq(Vec3::Y * 0.4, 1e-6));
        assert!(slerp(between, between, 0.5).abs_diff_eq(between, 1e-6));
    }
}
