//! The true distance to an ellipsoid, which has no closed form.

use glam::{DVec3, Vec3};

use super::Distance;

/// The nearest surface point is `r² p / (t + r²)` for the one `t` above `-min(r²)` that puts it on
/// the surface. That condition is convex in `t`, so Newton's method from below cannot overshoot.
pub(super) fn measure(point: Vec3, radii: Vec3) -> Distance {
    let radii = radii.as_dvec3();
    // Off the planes of symmetry, the root is unique even deep inside.
    let p = point.as_dvec3().abs().max(radii * 1e-9);
    let squares = radii * radii;
    let least = squares.min_element();
    let (spread, scaled) = (squares - least, radii * p);
    // Solving for u = t + min(r²) keeps its digits where t is close to its limit.
    let mut u = (scaled - spread).max_element();
    for _ in 0..64 {
        let ratio = scaled / (spread + u);
        let length = ratio.length();
        let step = (length - 1.0) * length * length / (ratio * ratio / (spread + u)).element_sum();
        u += step;
        if step <= u * 1e-10 {
            break;
        }
    }
    let outward: DVec3 = p / (spread + u);
    Distance {
        distance: ((u - least) * outward.length()) as f32,
        normal: outward.normalize_or(DVec3::Y).as_vec3() * point.signum(),
    }
}
