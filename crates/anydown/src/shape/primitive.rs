//! Exact distances and gradients for the shapes that have a formula.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Distance;

/// A distance and its gradient in a plane.
pub(crate) type Flat = (f32, Vec2);

#[inline]
pub(crate) fn point(p: Vec3) -> Distance {
    let distance = p.length();
    Distance {
        distance,
        normal: if distance > 1e-15 {
            p / distance
        } else {
            Vec3::Y
        },
    }
}

#[inline]
pub(crate) fn cuboid(p: Vec3, half: Vec3) -> Distance {
    let (past, side) = (p.abs() - half, p.signum());
    if past.max_element() > 1e-15 {
        return point(past.max(Vec3::ZERO) * side);
    }
    Distance {
        distance: past.max_element(),
        normal: Vec3::AXES[past.max_position()] * side,
    }
}

/// The part of the Y axis within `half` of the origin.
#[inline]
pub(super) fn rod(p: Vec3, half: f32) -> Distance {
    revolve(p, |q| {
        flat_point(Vec2::new(q.x, q.y - q.y.min(half).max(-half)))
    })
}

/// A circle in XZ.
#[inline]
pub(super) fn circle(p: Vec3, radius: f32) -> Distance {
    revolve(p, |q| flat_point(Vec2::new(q.x - radius, q.y)))
}

#[inline]
pub(super) fn cylinder(p: Vec3, radius: f32, half_height: f32) -> Distance {
    revolve(p, |q| {
        let (distance, slope) = corner(Vec2::new(q.x - radius, q.y.abs() - half_height));
        (distance, Vec2::new(slope.x, slope.y * q.y.signum()))
    })
}

pub(super) fn cone(p: Vec3, radius: f32, top_radius: f32, half_height: f32) -> Distance {
    revolve(p, |q| {
        let (foot, top) = (
            Vec2::new(radius, -half_height),
            Vec2::new(top_radius, half_height),
        );
        let flank = (-(top - foot).perp()).normalize_or(Vec2::X);
        let faces = [
            (Vec2::new(0.0, foot.y), foot, Vec2::NEG_Y),
            (foot, top, flank),
            (top, Vec2::new(0.0, top.y), Vec2::Y),
        ];
        let (depth, out) = faces
            .iter()
            .map(|&(start, _, normal)| ((q - start).dot(normal), normal))
            .fold(
                (f32::NEG_INFINITY, Vec2::X),
                |a, b| if b.0 > a.0 { b } else { a },
            );
        if depth <= 0.0 && q.x <= radius.max(top_radius) {
            return (depth, out);
        }
        let to_face = |&(start, end, normal): &(Vec2, Vec2, Vec2)| {
            let along = (q - start).dot(end - start) / (end - start).length_squared().max(1e-30);
            let height = (q - start).dot(normal);
            match along > 0.0 && along < 1.0 {
                true => (height.abs(), normal * height.signum()),
                false => flat_point(q - if along > 0.0 { end } else { start }),
            }
        };
        faces
            .iter()
            .map(to_face)
            .fold((f32::INFINITY, out), |a, b| if b.0 < a.0 { b } else { a })
    })
}

/// The quadrant where both coordinates are negative.
#[inline]
pub(crate) fn corner(past: Vec2) -> Flat {
    if past.max_element() > 1e-15 {
        return flat_point(past.max(Vec2::ZERO));
    }
    (
        past.max_element(),
        if past.x > past.y { Vec2::X } else { Vec2::Y },
    )
}

#[inline]
fn flat_point(q: Vec2) -> Flat {
    let distance = q.length();
    (
        distance,
        if distance > 1e-15 {
            q / distance
        } else {
            Vec2::X
        },
    )
}

/// Spins a profile, given as (distance from the axis, y), about Y.
#[inline]
fn revolve(p: Vec3, profile: impl FnOnce(Vec2) -> Flat) -> Distance {
    let (radial, out) = flat_point(p.xz());
    let (distance, slope) = profile(Vec2::new(radial, p.y));
    Distance {
        distance,
        normal: Vec3::new(out.x * slope.x, slope.y, out.y * slope.x),
    }
}
