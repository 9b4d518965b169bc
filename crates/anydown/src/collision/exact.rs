//! Collision with a piece through its signed distance function, so that round ground has no facets.
//!
//! - Capsule contacts are the local minima of the distance along the capsule's axis. The axis is
//!   sampled, and each interval in which the slope changes sign is bisected.
//! - A raycast or sphere cast against a convex piece uses Newton's method.
//! - Against any other piece it uses sphere tracing, and then bisects the last step.

use glam::Vec3;

use super::{Capsule, LocalHit, ROUNDING_PER_METRE, Ray};
use crate::scene::piece::Piece;
use crate::shape::Distance;

/// A capsule's axis is sampled at most this many times against a piece that is not convex.
const MAX_AXIS_INTERVALS: f32 = 16.0;
const CONTACT_BISECTIONS: u32 = 16;

/// A cast starts this many metres before it could first touch the piece's box.
const CAST_START_MARGIN: f32 = 0.01;
/// A cast has hit when its gap is under this many metres, plus the rounding error.
const HIT_TOLERANCE: f32 = 2e-5;
const MAX_NEWTON_STEPS: u32 = 32;

const MAX_TRACE_STEPS: u32 = 4096;
const TRACE_BISECTIONS: u32 = 12;
/// Sphere tracing ends this many metres outside the piece's box.
const TRACE_BOUNDS_MARGIN: f32 = 0.1;
/// Sphere tracing advances at least this many metres a step, so that a grazing ray does not stall.
const MIN_TRACE_STEP: f32 = 0.02;
/// Against a shell the shortest step is half of its thickness, up to this many metres.
const MIN_SHELL_TRACE_STEP: f32 = 0.05;

/// The distance to the piece from one point of a capsule's axis.
#[derive(Clone, Copy)]
struct AxisSample {
    /// Zero at the capsule's first end, and one at its second.
    fraction: f32,
    surface: Distance,
}

/// Reports each local minimum of the distance along the capsule's axis that is within `reach` metres.
pub(super) fn contacts(
    piece: &Piece,
    capsule: &Capsule,
    reach: f32,
    report: &mut impl FnMut(LocalHit),
) {
    let axis = capsule.b - capsule.a;
    let length = axis.length();
    let max_distance = capsule.radius + reach;
    let sample_at = |fraction: f32| AxisSample {
        fraction,
        surface: piece.measure(capsule.a + axis * fraction),
    };
    let is_rising = |sample: &AxisSample| sample.surface.normal.dot(axis) >= 0.0;
    let mut report_minimum = |sample: AxisSample| {
        let Distance { distance, normal } = sample.surface;
        if distance <= max_distance {
            report(LocalHit {
                point: capsule.a + axis * sample.fraction - normal * distance,
                normal,
                distance: distance - capsule.radius,
            });
        }
    };

    let mut previous = sample_at(0.0);
    if previous.surface.distance > max_distance + length {
        return;
    }
    // Along a line, the distance to a convex piece has only one minimum.
    let is_convex = piece.is_convex();
    if is_rising(&previous) {
        report_minimum(previous);
        if is_convex {
            return;
        }
    }
    let intervals = if is_convex {
        1.0
    } else {
        (length / capsule.radius)
            .ceil()
            .clamp(1.0, MAX_AXIS_INTERVALS)
    };
    for interval in 1..=intervals as u32 {
        let next = sample_at(interval as f32 / intervals);
        let lower_bound =
            (previous.surface.distance + next.surface.distance - length / intervals) * 0.5;
        if !is_rising(&previous) && is_rising(&next) && lower_bound <= max_distance {
            report_minimum(bisect_minimum(previous, next, sample_at, is_rising));
        }
        previous = next;
    }
    if !is_rising(&previous) {
        report_minimum(previous);
    }
}

/// The minimum between a sample where the distance is `falling` and one where it is `rising`.
#[inline]
fn bisect_minimum(
    mut falling: AxisSample,
    mut rising: AxisSample,
    sample_at: impl Fn(f32) -> AxisSample,
    is_rising: impl Fn(&AxisSample) -> bool,
) -> AxisSample {
    for _ in 0..CONTACT_BISECTIONS {
        let middle = sample_at((falling.fraction + rising.fraction) * 0.5);
        if is_rising(&middle) {
            rising = middle;
        } else {
            falling = middle;
        }
    }
    if falling.surface.distance <= rising.surface.distance {
        falling
    } else {
        rising
    }
}

/// The first hit of a raycast or a sphere cast.
pub(super) fn cast(piece: &Piece, ray: &Ray) -> Option<LocalHit> {
    let start = piece
        .bounds()
        .grown(ray.radius + CAST_START_MARGIN)
        .ray_entry(ray.origin, ray.direction);
    if piece.is_convex() {
        cast_convex(ray, start, |point| piece.measure(point))
    } else {
        sphere_trace(piece, ray, start)
    }
}

fn hit_at(ray: &Ray, travelled: f32, surface: Distance) -> LocalHit {
    LocalHit {
        point: ray.at(travelled) - surface.normal * surface.distance,
        normal: surface.normal,
        distance: travelled,
    }
}

/// Casts by Newton's method, starting `travelled` metres along the ray. A convex shape lies behind
/// each of its tangent planes, so no step can overshoot.
pub(super) fn cast_convex(
    ray: &Ray,
    mut travelled: f32,
    measure: impl Fn(Vec3) -> Distance,
) -> Option<LocalHit> {
    let mut approach_normal = None;
    for _ in 0..MAX_NEWTON_STEPS {
        let is_on_ray = travelled <= ray.length && travelled.is_finite();
        if !is_on_ray {
            return None;
        }
        let position = ray.at(travelled);
        let mut surface = measure(position);
        let gap = surface.distance - ray.radius;
        let closing_rate = -surface.normal.dot(ray.direction);
        let tolerance = HIT_TOLERANCE
            + ROUNDING_PER_METRE * position.abs().max_element()
            + travelled * ROUNDING_PER_METRE;
        if gap <= tolerance {
            // A point that lands on a sheet with no thickness may round to its far side.
            if closing_rate < 0.0
                && let Some(normal) = approach_normal
            {
                surface.normal = normal;
            }
            return Some(hit_at(ray, travelled, surface));
        }
        let is_approaching = closing_rate > 0.0;
        if !is_approaching {
            return None;
        }
        travelled += gap / closing_rate;
        approach_normal = Some(surface.normal);
    }
    None
}

/// Casts by sphere tracing, starting `travelled` metres along the ray.
fn sphere_trace(piece: &Piece, ray: &Ray, mut travelled: f32) -> Option<LocalHit> {
    let bounds = piece.bounds().grown(ray.radius + TRACE_BOUNDS_MARGIN);
    let min_step = piece.shell.map_or(MIN_TRACE_STEP, |thickness| {
        (thickness * 0.5).min(MIN_SHELL_TRACE_STEP)
    });
    // The ray is known to be clear of the piece for this many metres.
    let mut clear = travelled;
    for _ in 0..MAX_TRACE_STEPS {
        let position = ray.at(travelled);
        let can_still_hit =
            clear <= ray.length && position.is_finite() && bounds.distance_squared(position) == 0.0;
        if !can_still_hit {
            return None;
        }
        let gap = piece.measure(position).distance - ray.radius;
        if gap <= 0.0 {
            for _ in 0..TRACE_BISECTIONS {
                let middle = (clear + travelled) * 0.5;
                if piece.measure(ray.at(middle)).distance > ray.radius {
                    clear = middle;
                } else {
                    travelled = middle;
                }
            }
            return (clear <= ray.length).then(|| hit_at(ray, clear, piece.measure(ray.at(clear))));
        }
        clear = travelled;
        travelled += gap.max(min_step);
    }
    None
}
