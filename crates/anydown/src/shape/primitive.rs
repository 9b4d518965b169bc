//! Exact signed distance functions (SDFs), with gradients, for the shapes that have a formula.
//!
//! Capsules, cylinders, cones and tori are solids of revolution. Each is measured in two dimensions
//! against its profile, whose X is the distance from the Y axis, and [`revolve`] lifts the result back.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Distance;

/// A vector has no direction unless it is longer than this, in metres.
pub(crate) const MIN_LENGTH: f32 = 1e-15;
/// The floor under the squared length of a segment, in m². It avoids a division by zero.
pub(super) const MIN_LENGTH_SQUARED: f32 = 1e-30;

/// A signed distance in two dimensions, and its unit gradient.
pub(crate) type Distance2d = (f32, Vec2);

/// Returns the distance from the origin to `position`.
#[inline]
pub(crate) fn point(position: Vec3) -> Distance {
    let distance = position.length();
    let normal = if distance > MIN_LENGTH {
        position / distance
    } else {
        Vec3::Y
    };
    Distance { distance, normal }
}

/// Returns the signed distance to a box that is centred on the origin.
#[inline]
pub(crate) fn cuboid(position: Vec3, half_size: Vec3) -> Distance {
    let past_faces = position.abs() - half_size;
    let sign = position.signum();
    if past_faces.max_element() > MIN_LENGTH {
        return point(past_faces.max(Vec3::ZERO) * sign);
    }
    Distance {
        distance: past_faces.max_element(),
        normal: Vec3::AXES[past_faces.max_position()] * sign,
    }
}

/// Returns the distance to the segment of the Y axis within `half_length` of the origin.
#[inline]
pub(super) fn segment(position: Vec3, half_length: f32) -> Distance {
    revolve(position, |profile| {
        let closest_y = profile.y.min(half_length).max(-half_length);
        point_2d(Vec2::new(profile.x, profile.y - closest_y))
    })
}

/// Returns the distance to a circle in the XZ plane.
#[inline]
pub(super) fn circle(position: Vec3, radius: f32) -> Distance {
    revolve(position, |profile| {
        point_2d(Vec2::new(profile.x - radius, profile.y))
    })
}

/// Returns the signed distance to a cylinder along Y.
#[inline]
pub(super) fn cylinder(position: Vec3, radius: f32, half_height: f32) -> Distance {
    revolve(position, |profile| {
        let past_faces = Vec2::new(profile.x - radius, profile.y.abs() - half_height);
        let (distance, gradient) = corner(past_faces);
        let sign = profile.y.signum();
        (distance, Vec2::new(gradient.x, gradient.y * sign))
    })
}

/// One edge of a cone's profile.
struct Edge {
    start: Vec2,
    end: Vec2,
    /// The outward unit normal.
    normal: Vec2,
}

impl Edge {
    /// Returns the signed distance from `position` to the edge's line.
    fn height(&self, position: Vec2) -> f32 {
        (position - self.start).dot(self.normal)
    }

    /// Returns the unsigned distance from `position` to the edge.
    fn distance(&self, position: Vec2) -> Distance2d {
        let span = self.end - self.start;
        let fraction =
            (position - self.start).dot(span) / span.length_squared().max(MIN_LENGTH_SQUARED);
        if fraction > 0.0 && fraction < 1.0 {
            let height = self.height(position);
            return (height.abs(), self.normal * height.signum());
        }
        let closest = if fraction > 0.0 { self.end } else { self.start };
        point_2d(position - closest)
    }
}

/// Returns the signed distance to a truncated cone along Y, with `radius` at the bottom.
pub(super) fn cone(position: Vec3, radius: f32, top_radius: f32, half_height: f32) -> Distance {
    let bottom_rim = Vec2::new(radius, -half_height);
    let top_rim = Vec2::new(top_radius, half_height);
    let edges = [
        Edge {
            start: bottom_rim.with_x(0.0),
            end: bottom_rim,
            normal: Vec2::NEG_Y,
        },
        Edge {
            start: bottom_rim,
            end: top_rim,
            normal: (-(top_rim - bottom_rim).perp()).normalize_or(Vec2::X),
        },
        Edge {
            start: top_rim,
            end: top_rim.with_x(0.0),
            normal: Vec2::Y,
        },
    ];

    revolve(position, |profile| {
        // The profile is convex, so inside it the distance is the greatest height above an edge.
        let mut max_height = f32::NEG_INFINITY;
        let mut normal = Vec2::X;
        for edge in &edges {
            let height = edge.height(profile);
            if height > max_height {
                max_height = height;
                normal = edge.normal;
            }
        }
        if max_height <= 0.0 && profile.x <= radius.max(top_radius) {
            return (max_height, normal);
        }

        let mut min_distance = f32::INFINITY;
        for edge in &edges {
            let (distance, gradient) = edge.distance(profile);
            if distance < min_distance {
                min_distance = distance;
                normal = gradient;
            }
        }
        (min_distance, normal)
    })
}

/// Returns the signed distance to the quadrant in which both coordinates are negative.
#[inline]
pub(crate) fn corner(position: Vec2) -> Distance2d {
    if position.max_element() > MIN_LENGTH {
        return point_2d(position.max(Vec2::ZERO));
    }
    if position.x > position.y {
        (position.max_element(), Vec2::X)
    } else {
        (position.max_element(), Vec2::Y)
    }
}

#[inline]
fn point_2d(position: Vec2) -> Distance2d {
    let distance = position.length();
    if distance > MIN_LENGTH {
        (distance, position / distance)
    } else {
        (distance, Vec2::X)
    }
}

/// Returns the signed distance to the solid that a profile sweeps out as it revolves about Y.
#[inline]
fn revolve(position: Vec3, to_profile: impl FnOnce(Vec2) -> Distance2d) -> Distance {
    let (from_axis, radial) = point_2d(position.xz());
    let (distance, gradient) = to_profile(Vec2::new(from_axis, position.y));
    Distance {
        distance,
        normal: Vec3::new(radial.x * gradient.x, gradient.y, radial.y * gradient.x),
    }
}
