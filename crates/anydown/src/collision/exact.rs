//! Collision with a piece through its distance function, so that round ground is truly round.

use glam::Vec3;

use super::{Capsule, Found, Ray};
use crate::scene::piece::Piece;
use crate::shape::Distance;

/// Reports each place along the capsule's axis where the distance to the piece is locally least.
pub(super) fn contacts(
    piece: &Piece,
    capsule: &Capsule,
    reach: f32,
    found: &mut impl FnMut(Found),
) {
    let (axis, limit) = (capsule.b - capsule.a, capsule.radius + reach);
    let length = axis.length();
    let at = |along: f32| (along, piece.measure(capsule.a + axis * along));
    let mut report = |(along, Distance { distance, normal }): (f32, Distance)| {
        if distance <= limit {
            let point = capsule.a + axis * along - normal * distance;
            found(Found {
                point,
                normal,
                distance: distance - capsule.radius,
            });
        }
    };
    let rises = |sample: &(f32, Distance)| sample.1.normal.dot(axis) >= 0.0;
    let mut last = at(0.0);
    if last.1.distance > limit + length {
        return;
    }
    // Along a line, the distance to a convex piece has only one minimum.
    let convex = piece.is_convex();
    if rises(&last) {
        report(last);
        if convex {
            return;
        }
    }
    let spans = if convex {
        1.0
    } else {
        (length / capsule.radius).ceil().clamp(1.0, 16.0)
    };
    for span in 1..=spans as u32 {
        let next = at(span as f32 / spans);
        let least_possible = (last.1.distance + next.1.distance - length / spans) * 0.5;
        if !rises(&last) && rises(&next) && least_possible <= limit {
            let (mut low, mut high) = (last, next);
            for _ in 0..16 {
                let middle = at((low.0 + high.0) * 0.5);
                *if rises(&middle) { &mut high } else { &mut low } = middle;
            }
            report(if low.1.distance <= high.1.distance {
                low
            } else {
                high
            });
        }
        last = next;
    }
    if !rises(&last) {
        report(last);
    }
}

pub(super) fn cast(piece: &Piece, ray: &Ray) -> Option<Found> {
    let start = piece
        .bounds()
        .grown(ray.radius + 0.01)
        .ray_entry(ray.origin, ray.direction);
    match piece.is_convex() {
        true => cast_convex(ray, start, |p| piece.measure(p)),
        false => march(piece, ray, start),
    }
}

/// The gap below which a ray has arrived, allowing for rounding at `p`.
fn arrived(p: Vec3) -> f32 {
    2e-5 + 4e-7 * p.abs().max_element()
}

fn found(ray: &Ray, travelled: f32, surface: Distance) -> Found {
    let point = ray.at(travelled) - surface.normal * surface.distance;
    Found {
        point,
        normal: surface.normal,
        distance: travelled,
    }
}

/// Newton's method. Convex things lie behind each tangent plane, so it cannot overshoot.
pub(super) fn cast_convex(
    ray: &Ray,
    mut travelled: f32,
    measure: impl Fn(Vec3) -> Distance,
) -> Option<Found> {
    let mut approach_normal = None;
    for _ in 0..32 {
        (travelled <= ray.length && travelled.is_finite()).then_some(())?;
        let p = ray.at(travelled);
        let mut surface = measure(p);
        let (gap, closing) = (
            surface.distance - ray.radius,
            -surface.normal.dot(ray.direction),
        );
        if gap <= arrived(p) + travelled * 4e-7 {
            // A point that lands on a sheet with no thickness may round to its far side.
            surface.normal = approach_normal
                .filter(|_| closing < 0.0)
                .unwrap_or(surface.normal);
            return Some(found(ray, travelled, surface));
        }
        (closing > 0.0).then_some(())?;
        travelled += gap / closing;
        approach_normal = Some(surface.normal);
    }
    None
}

/// Steps as far as the distance allows, but never so little that a grazing ray would stall.
fn march(piece: &Piece, ray: &Ray, mut travelled: f32) -> Option<Found> {
    let mut clear = travelled;
    let bounds = piece.bounds().grown(ray.radius + 0.1);
    let least_step = piece
        .shell
        .map_or(0.02, |thickness| (thickness * 0.5).min(0.05));
    for _ in 0..4096 {
        let p = ray.at(travelled);
        (clear <= ray.length && p.is_finite() && bounds.distance_squared(p) == 0.0).then_some(())?;
        let gap = piece.measure(p).distance - ray.radius;
        if gap <= 0.0 {
            for _ in 0..12 {
                let middle = (clear + travelled) * 0.5;
                *if piece.measure(ray.at(middle)).distance > ray.radius {
                    &mut clear
                } else {
                    &mut travelled
                } = middle;
            }
            return (clear <= ray.length).then(|| found(ray, clear, piece.measure(ray.at(clear))));
        }
        clear = travelled;
        travelled += gap.max(least_step);
    }
    None
}
