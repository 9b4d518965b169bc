//! Contour lines of a shape for debug drawing, by marching squares.
//!
//! 1. Cut the shape's bounds with a few slices across each axis.
//! 2. Sample the signed distance at the corners of a grid on each slice.
//! 3. In each cell, interpolate along the edges on which the sign changes, and join those crossings in pairs.

use glam::Vec3;

use super::Shape;
use crate::space::Aabb;

/// The positions of the slices across each axis, as fractions of the bounds.
const SLICES: [f32; 5] = [0.12, 0.3, 0.501, 0.7, 0.88];
/// The number of cells along each side of a slice.
const CELLS: usize = 36;
/// The number of samples along each side of a slice.
const SAMPLES: usize = CELLS + 1;
/// An endless shape is drawn within this many metres of its origin.
const ENDLESS_HALF_SIZE: f32 = 40.0;
/// The slices extend past the surface by this fraction of its longest side.
const MARGIN_FRACTION: f32 = 0.02;

#[derive(Clone, Copy)]
struct Sample {
    position: Vec3,
    distance: f32,
}

impl Shape {
    /// Returns line segments that draw a wireframe of the surface `offset` metres outside this shape.
    pub fn contours(&self, offset: f32) -> Vec<[Vec3; 2]> {
        let endless = Aabb::centered(Vec3::splat(ENDLESS_HALF_SIZE));
        let tight = self.bounds().finite_or(endless).grown(offset.max(0.0));
        let bounds = tight.grown(tight.size().max_element() * MARGIN_FRACTION);

        let mut lines = Vec::new();
        for axis in 0..3 {
            for slice in SLICES {
                let sample = |index: usize| {
                    let mut fractions = Vec3::splat(slice);
                    fractions[(axis + 1) % 3] = (index % SAMPLES) as f32 / CELLS as f32;
                    fractions[(axis + 2) % 3] = (index / SAMPLES) as f32 / CELLS as f32;
                    let position = bounds.min + bounds.size() * fractions;
                    let distance = self.measure(position).distance - offset;
                    Sample { position, distance }
                };
                let samples: Vec<Sample> = (0..SAMPLES * SAMPLES).map(sample).collect();
                march_squares(&samples, &mut lines);
            }
        }
        lines
    }
}

/// Appends to `lines` the segments along which the distance is zero in one slice.
fn march_squares(samples: &[Sample], lines: &mut Vec<[Vec3; 2]>) {
    for row in 0..CELLS {
        for column in 0..CELLS {
            let first = row * SAMPLES + column;
            let corners = [first, first + 1, first + SAMPLES + 1, first + SAMPLES];

            let mut line_start = None;
            for edge in 0..corners.len() {
                let a = samples[corners[edge]];
                let b = samples[corners[(edge + 1) % corners.len()]];
                if (a.distance < 0.0) == (b.distance < 0.0) {
                    continue;
                }
                let fraction = a.distance / (a.distance - b.distance);
                let crossing = a.position.lerp(b.position, fraction);
                match line_start.take() {
                    Some(start) => lines.push([start, crossing]),
                    None => line_start = Some(crossing),
                }
            }
        }
    }
}
