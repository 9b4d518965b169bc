//! Divides circles and arcs into chords.

use std::f32::consts::TAU;

use glam::Vec2;

use super::SAG;

/// A circle has at least this many chords, so that a small one looks round.
const MIN_CHORDS: f32 = 24.0;
/// A circle has at most this many chords, which it reaches at a radius of about 1.5 km.
const MAX_CHORDS: f32 = 1024.0;

/// The number of chords that keeps an arc of this `radius` and angle within [`SAG`].
pub(super) fn chord_count(radius: f32, radians: f32) -> usize {
    let per_circle = (TAU * (radius / (8.0 * SAG)).sqrt()).clamp(MIN_CHORDS, MAX_CHORDS);
    (per_circle * radians / TAU).ceil().max(1.0) as usize
}

/// The point at `step` of `steps` around the unit circle. The last is exactly the first.
pub(super) fn point_on_circle(step: usize, steps: usize) -> Vec2 {
    direction_at(TAU * (step % steps) as f32 / steps as f32)
}

/// The unit vector at this angle from the X axis.
pub(super) fn direction_at(radians: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(radians);
    Vec2::new(cos, sin)
}
