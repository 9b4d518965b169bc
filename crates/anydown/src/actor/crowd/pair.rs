//! The crowd's narrow phase: continuous collision detection between two capsules.
//!
//! The result is a plane that had the capsules on opposite sides when they met. If they also end the
//! tick on opposite sides of it, neither has passed through the other, however fast it moved. The
//! time of impact is found by conservative advancement.

use glam::Vec3;

use crate::collision::{Capsule, ROUNDING_PER_METRE};
use crate::space::Aabb;
use crate::space::turn::across;

/// The maximum number of steps toward the time of impact.
const MAX_ADVANCEMENTS: u32 = 16;
/// Capsules cannot have crossed if their relative travel and their first overlap add up to less than
/// this fraction of the sum of their radii.
const MAX_DISCRETE_TRAVEL: f32 = 0.5;
/// The smallest gap that is not rounding error, in radii.
const TOLERANCE_RADII: f32 = 1e-3;
/// Two axes are parallel if the squared sine between them is less than this.
const PARALLEL_SINE_SQUARED: f32 = 1e-6;

/// A capsule whose ends each move in a straight line during a tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Path {
    pub(super) start: Capsule,
    pub(super) end: Capsule,
}

impl Path {
    pub(super) fn bounds(&self) -> Aabb {
        bounds(&self.start).join(&bounds(&self.end))
    }

    /// Returns how far the lower end moves.
    pub(super) fn displacement(&self) -> Vec3 {
        self.end.a - self.start.a
    }

    fn at(&self, fraction: f32) -> Capsule {
        Capsule {
            a: self.start.a.lerp(self.end.a, fraction),
            b: self.start.b.lerp(self.end.b, fraction),
            radius: self.end.radius,
        }
    }

    /// Returns the farthest that an end of this capsule moves relative to an end of the other.
    fn travel_from(&self, other: &Self) -> f32 {
        let mut farthest = 0.0_f32;
        for own in [self.displacement(), self.end.b - self.start.b] {
            for others in [other.displacement(), other.end.b - other.start.b] {
                farthest = farthest.max(own.distance(others));
            }
        }
        farthest
    }
}

pub(super) fn translated(capsule: &Capsule, offset: Vec3) -> Capsule {
    Capsule {
        a: capsule.a + offset,
        b: capsule.b + offset,
        radius: capsule.radius,
    }
}

pub(super) fn bounds(capsule: &Capsule) -> Aabb {
    Aabb::around([capsule.a, capsule.b]).grown(capsule.radius)
}

/// Returns the smallest gap between two capsules that is not rounding error, in metres.
pub(super) fn tolerance(first: &Capsule, second: &Capsule) -> f32 {
    first.radius.min(second.radius) * TOLERANCE_RADII
        + first.a.abs().max_element() * ROUNDING_PER_METRE
}

/// The closest approach of two capsules.
pub(super) struct Closest {
    /// The closest point of the second capsule's axis.
    pub(super) point: Vec3,
    /// The unit vector toward the first capsule, or `None` if the axes meet.
    pub(super) normal: Option<Vec3>,
    /// The gap in metres, which is negative if they overlap.
    pub(super) gap: f32,
}

/// Returns the fraction of the way along a capsule's axis that is closest to `point`.
pub(super) fn closest_fraction(capsule: &Capsule, point: Vec3) -> f32 {
    let axis = capsule.b - capsule.a;
    if axis == Vec3::ZERO {
        return 0.0;
    }
    ((point - capsule.a).dot(axis) / axis.length_squared()).clamp(0.0, 1.0)
}

pub(super) fn closest(first: &Capsule, second: &Capsule) -> Closest {
    let first_axis = first.b - first.a;
    let second_axis = second.b - second.a;
    let perpendicular = first_axis.cross(second_axis);
    let parallel_limit =
        first_axis.length_squared() * second_axis.length_squared() * PARALLEL_SINE_SQUARED;
    // Start where the infinite lines are closest, and then clamp to each segment in turn.
    let mut on_first = first.a;
    if perpendicular.length_squared() > parallel_limit {
        let along = (second.a - first.a).cross(second_axis).dot(perpendicular);
        on_first += first_axis * (along / perpendicular.length_squared()).clamp(0.0, 1.0);
    }
    let on_second = second.a + second_axis * closest_fraction(second, on_first);
    on_first = first.a + first_axis * closest_fraction(first, on_second);

    let distance = on_first.distance(on_second);
    Closest {
        point: on_second,
        normal: (distance > tolerance(first, second)).then(|| (on_first - on_second) / distance),
        gap: distance - first.radius - second.radius,
    }
}

/// Returns the gap between two capsules along `normal`, which points toward the first.
fn gap_along(first: &Capsule, second: &Capsule, normal: Vec3) -> f32 {
    let height = |point: Vec3| (point - second.a).dot(normal);
    let lowest_of_first = height(first.a).min(height(first.b)) - first.radius;
    let highest_of_second = height(second.b).max(0.0) + second.radius;
    lowest_of_first - highest_of_second
}

/// The plane that must separate two capsules at the end of a tick.
pub(super) struct Separation {
    /// The unit normal, which points toward the first capsule.
    pub(super) normal: Vec3,
    /// The gap between the capsules at the start of the tick, in metres.
    pub(super) start_gap: f32,
    /// Their gap along the normal at the end of the tick, in metres.
    pub(super) end_gap: f32,
}

/// Finds the plane that separates two paths. If the axes meet at the start, any direction would do,
/// and the normal is as near as it can be to the result of `preferred`.
pub(super) fn separation(
    first: &Path,
    second: &Path,
    preferred: impl FnOnce() -> Vec3,
) -> Separation {
    let at_start = closest(&first.start, &second.start);
    let at_end = closest(&first.end, &second.end);
    let discrete = at_end.normal.map(|normal| Separation {
        normal,
        start_gap: at_start.gap,
        end_gap: at_end.gap,
    });
    let max_travel = (first.end.radius + second.end.radius) * MAX_DISCRETE_TRAVEL;
    let may_have_crossed = first.travel_from(second) - at_start.gap.min(0.0) >= max_travel;
    if !may_have_crossed && let Some(separation) = discrete {
        return separation;
    }

    let tolerance = tolerance(&first.start, &second.start);
    let mut normal = at_start
        .normal
        .unwrap_or_else(|| across_axes(&first.start, &second.start, preferred()));
    let mut gap = at_start.gap;
    let mut fraction = 0.0;
    for _ in 0..MAX_ADVANCEMENTS {
        if gap <= tolerance {
            break;
        }
        let end_gap = gap_along(&first.end, &second.end, normal);
        if end_gap >= 0.0 {
            match discrete {
                Some(separation) => return separation,
                None => break,
            }
        }
        // The gap along a fixed normal is concave in time, so this step cannot overshoot.
        fraction += (1.0 - fraction) * gap / (gap - end_gap);
        let now = closest(&first.at(fraction), &second.at(fraction));
        normal = now.normal.unwrap_or(normal);
        gap = now.gap;
    }
    Separation {
        normal,
        start_gap: at_start.gap,
        end_gap: gap_along(&first.end, &second.end, normal),
    }
}

/// Returns the unit vector at right angles to both axes that is closest to `preferred`.
fn across_axes(first: &Capsule, second: &Capsule, preferred: Vec3) -> Vec3 {
    let first_axis = (first.b - first.a).normalize_or_zero();
    let second_axis = (second.b - second.a).normalize_or_zero();
    let perpendicular = first_axis.cross(second_axis);
    if perpendicular.length_squared() > PARALLEL_SINE_SQUARED {
        return perpendicular.normalize() * 1.0_f32.copysign(perpendicular.dot(preferred));
    }
    match first_axis.try_normalize().or(second_axis.try_normalize()) {
        Some(axis) => across(preferred, axis),
        None => preferred.normalize_or(Vec3::X),
    }
}
