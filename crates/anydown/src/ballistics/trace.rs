//! Continuous collision detection for a sphere of any size, at any speed.
//!
//! Where nothing moves, one cast is enough. Otherwise the sphere is swept, in pieces that are short
//! enough for a sweep's limit on iterations.

use glam::Vec3;

use crate::collision::{Collision, Ray, Sweep, SweepHit};

/// The most by which a gap may close during one piece of a sweep, in radii.
const MAX_PIECE_RADII: f32 = 1024.0;
/// The maximum number of pieces. A sphere that would need more is swept with a larger radius.
const MAX_PIECES: f32 = 256.0;

/// Returns the first surface that the sphere of `sweep` meets, or that meets it. The hit's distance
/// is the gap, which is negative if they overlap. The sphere must have a radius.
pub(super) fn first_hit(collision: &dyn Collision, sweep: &Sweep) -> Option<SweepHit> {
    let length = sweep.displacement.length();
    let radius = sweep.capsule.radius;
    let mover_travel = collision.mover_speed(sweep) * sweep.duration();
    if mover_travel == 0.0 {
        let ray = Ray::new(sweep.capsule.a, sweep.displacement, length);
        let mut hit = collision.cast(&ray.radius(radius).filter(sweep.filter), sweep.time.start)?;
        // A cast also reports a surface that the sphere is leaving, or that is leaving the sphere.
        if hit.distance > 0.0 && hit.velocity == Vec3::ZERO {
            let fraction = hit.distance / length;
            hit.distance = 0.0;
            return Some(SweepHit { fraction, hit });
        }
    }

    let travel = length.max(mover_travel);
    let mut thick = sweep.clone();
    thick.capsule.radius = radius.max(travel / (MAX_PIECE_RADII * MAX_PIECES));
    let pieces = (travel / (MAX_PIECE_RADII * thick.capsule.radius)).ceil();
    (0..pieces as u32).find_map(|index| {
        let start = index as f32 / pieces;
        let time = thick.time_at(start)..thick.time_at((index + 1) as f32 / pieces);
        let piece = Sweep::new(thick.capsule_at(start), thick.displacement / pieces, time);
        let mut found = collision.sweep(&piece.filter(sweep.filter))?;
        found.fraction = start + found.fraction / pieces;
        Some(found)
    })
}
