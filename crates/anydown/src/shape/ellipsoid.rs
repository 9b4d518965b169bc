//! The exact signed distance to an ellipsoid, by Newton's method, since it has no closed form.
//!
//! For a point `p` and radii `r`, the closest point of the surface is `r² p / (t + r²)`, where `t`
//! is the one value above `-min(r²)` that puts this on the surface.
//!
//! 1. Reflect `p` into the positive octant.
//! 2. Start from a lower bound on `t`. The condition is convex in `t`, so no step can overshoot.
//! 3. Take Newton steps until they are negligible.
//! 4. The vector to `p` from the closest point is `t p / (t + r²)`.

use glam::{DVec3, Vec3};

use super::Distance;

/// A point is kept this fraction of a radius off the planes of symmetry, so that the root is unique
/// even deep inside.
const MIN_COORDINATE_FRACTION: f64 = 1e-9;
const MAX_ITERATIONS: u32 = 64;
/// The iteration has converged when a step is at most this fraction of the root.
const RELATIVE_TOLERANCE: f64 = 1e-10;

pub(super) fn measure(point: Vec3, radii: Vec3) -> Distance {
    let radii = radii.as_dvec3();
    let reflected = point.as_dvec3().abs().max(radii * MIN_COORDINATE_FRACTION);
    let scaled = radii * reflected;
    let squares = radii * radii;
    let min_square = squares.min_element();
    let excess = squares - min_square;

    // The unknown is `t + min(r²)`, which keeps its precision where `t` is close to its limit.
    let mut root = (scaled - excess).max_element();
    for _ in 0..MAX_ITERATIONS {
        let ratio = scaled / (excess + root);
        let length = ratio.length();
        let slope = (ratio * ratio / (excess + root)).element_sum();
        let step = (length - 1.0) * length * length / slope;
        root += step;
        if step <= root * RELATIVE_TOLERANCE {
            break;
        }
    }

    let outward = reflected / (excess + root);
    Distance {
        distance: ((root - min_square) * outward.length()) as f32,
        normal: outward.normalize_or(DVec3::Y).as_vec3() * point.signum(),
    }
}
