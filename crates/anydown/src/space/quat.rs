//! Quaternion arithmetic that gives the same bits in every build.
//!
//! glam's own versions depend on its features: with SIMD they add their terms in another order, and
//! without `libm` they call the platform's sine and cosine. Those features belong to the user's
//! program, so anydown uses these functions instead. `Quat * Vec3`, `conjugate` and the conversions
//! to and from `Mat3` are the same in every build of glam, and are used as they are.
//!
//! `clippy.toml` disallows glam's versions. It cannot disallow `Quat * Quat`; use [`product`].

use glam::{Quat, Vec3};

/// Returns the rotation that applies `inner` and then `outer`.
#[inline]
pub(crate) fn product(outer: Quat, inner: Quat) -> Quat {
    let a = outer;
    let b = inner;
    Quat::from_xyzw(
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
        a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
        a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
    )
}

/// Returns the [`product`] of two rotations, renormalized so that rounding does not build up.
#[inline]
pub(crate) fn compose(outer: Quat, inner: Quat) -> Quat {
    normalize(product(outer, inner))
}

#[inline]
fn dot(a: Quat, b: Quat) -> f32 {
    a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w
}

/// Scales `rotation` to unit length. The result is not finite if `rotation` is zero.
#[inline]
pub(crate) fn normalize(rotation: Quat) -> Quat {
    rotation * dot(rotation, rotation).sqrt().recip()
}

/// Returns the unit quaternion along `[x, y, z, w]`, or `None` if that is zero or not finite.
#[cfg(feature = "formats")]
pub(crate) fn try_normalize(xyzw: [f32; 4]) -> Option<Quat> {
    let unit = normalize(Quat::from_array(xyzw));
    (unit.is_finite() && dot(unit, unit) > 0.0).then_some(unit)
}

/// Returns the rotation by `radians` about the unit vector `axis`.
#[inline]
pub(crate) fn from_axis_angle(axis: Vec3, radians: f32) -> Quat {
    let (sin, cos) = libm::sincosf(radians * 0.5);
    Quat::from_vec4((axis * sin).extend(cos))
}

/// Returns the rotation by `radians` about X (0), Y (1) or Z (2).
pub(crate) fn about_axis(axis: usize, radians: f32) -> Quat {
    let (sin, cos) = libm::sincosf(radians * 0.5);
    let mut xyzw = [0.0, 0.0, 0.0, cos];
    xyzw[axis] = sin;
    Quat::from_array(xyzw)
}

/// Returns the shortest rotation that takes the unit vector `from` to the unit vector `to`.
#[cfg(any(feature = "motion", feature = "scene"))]
pub(crate) fn from_arc(from: Vec3, to: Vec3) -> Quat {
    /// Vectors whose cosine is larger than this are parallel to within rounding.
    const PARALLEL_COSINE: f32 = 1.0 - 2.0 * f32::EPSILON;

    let cos = from.dot(to);
    if cos > PARALLEL_COSINE {
        Quat::IDENTITY
    } else if cos < -PARALLEL_COSINE {
        from_axis_angle(from.any_orthonormal_vector(), std::f32::consts::PI)
    } else {
        normalize(Quat::from_vec4(from.cross(to).extend(1.0 + cos)))
    }
}

/// Returns the axis of a unit quaternion times its angle in radians, taking the shorter arc.
pub(crate) fn to_rotation_vector(rotation: Quat) -> Vec3 {
    /// Below this sine of half the angle, the rotation has no axis.
    const MIN_SINE: f32 = 1e-8;

    let shorter = if rotation.w < 0.0 {
        -rotation
    } else {
        rotation
    };
    let sin = shorter.xyz().length();
    if sin < MIN_SINE {
        return Vec3::ZERO;
    }
    shorter.xyz() / sin * (2.0 * libm::atan2f(sin, shorter.w))
}

/// Returns `rotation * point − point`. Unlike that difference, it is precise for a small rotation.
#[cfg(feature = "motion")]
#[inline]
pub(crate) fn displacement(rotation: Quat, point: Vec3) -> Vec3 {
    let tangent = rotation.xyz().cross(point) * 2.0;
    tangent * rotation.w + rotation.xyz().cross(tangent)
}

/// Interpolates spherically from `from` to `to`, along the shorter arc.
#[cfg(feature = "motion")]
pub(crate) fn slerp(from: Quat, to: Quat, fraction: f32) -> Quat {
    let difference = to_rotation_vector(product(to, from.conjugate()));
    let (axis, radians) = difference.normalize_and_length();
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
    fn slerp_rotates_at_a_constant_rate_along_the_shorter_arc() {
        let between = slerp(about_axis(1, 0.2), -about_axis(1, 1.0), 0.25);
        assert!(to_rotation_vector(between).abs_diff_eq(Vec3::Y * 0.4, 1e-6));
        assert!(slerp(between, between, 0.5).abs_diff_eq(between, 1e-6));
    }
}
