//! Evenly spaced streamlines, in the manner of Jobard and Lefer, with seeds on a regular grid.
//!
//! For each seed:
//!
//! 1. Skip the seed if it is near an earlier streamline.
//! 2. Integrate the direction of gravity backward and forward from it, by the midpoint method. Stop
//!    at the edge of the field, at a sharp turn, or near an earlier streamline.
//! 3. Discard the streamline if it is short. Otherwise add its points to a spatial hash, which
//!    answers the distance tests of steps 1 and 2, and put arrowheads along it.

use std::collections::HashMap;

use anydown::glam::{IVec2, Vec2};

use super::arrows::arrowhead;
use super::field_samples::FieldSamples;
use crate::plot::figure::Polyline;

/// The minimum distance from a seed to an earlier streamline, in pixels.
const SEED_SEPARATION: f32 = 22.0;
/// The minimum distance between two streamlines, in pixels. Candidate seeds are this far apart too.
const MIN_SEPARATION: f32 = 9.0;
/// The length of one integration step, in pixels.
const STEP_LENGTH: f32 = 3.0;
/// A streamline ends unless the cosine of its turn in one step is above this, which is 60 degrees.
const MIN_TURN_COSINE: f32 = 0.5;
/// The maximum number of points in each direction from a seed. This ends a closed loop.
const MAX_POINTS: usize = 400;
/// The minimum number of points in a streamline that is drawn.
const MIN_POINTS: usize = 6;
/// The maximum number of points from one arrowhead to the next.
const MAX_ARROWHEAD_INTERVAL: usize = 40;

/// Returns the streamlines of a slice, together with their arrowheads.
pub(super) fn streamlines(samples: &FieldSamples) -> Vec<Polyline> {
    let mut occupied = SpatialHash::default();
    let mut lines = Vec::new();
    for seed in samples.cell_centers(MIN_SEPARATION) {
        if occupied.has_point_within(seed, SEED_SEPARATION) {
            continue;
        }
        let mut line = integrate(samples, &occupied, seed, -STEP_LENGTH);
        line.reverse();
        let forward = integrate(samples, &occupied, seed, STEP_LENGTH);
        // Both halves begin with the seed.
        line.extend(&forward[1..]);
        if line.len() < MIN_POINTS {
            continue;
        }
        for &point in &line {
            occupied.insert(point);
        }
        lines.extend(arrowheads(&line));
        lines.push(line);
    }
    lines
}

/// Follows gravity from `seed` in steps of `step` pixels, or against gravity if `step` is negative.
fn integrate(samples: &FieldSamples, occupied: &SpatialHash, seed: Vec2, step: f32) -> Polyline {
    let mut line = vec![seed];
    let mut point = seed;
    while line.len() < MAX_POINTS
        && let Some(next) = midpoint_step(samples, point, step)
        && !occupied.has_point_within(next, MIN_SEPARATION)
    {
        line.push(next);
        point = next;
    }
    line
}

/// Takes one step from `point`. Returns `None` if the field ends or turns sharply on the way.
fn midpoint_step(samples: &FieldSamples, point: Vec2, step: f32) -> Option<Vec2> {
    let start_direction = samples.in_plane_direction(point)?;
    let middle_direction = samples.in_plane_direction(point + start_direction * step * 0.5)?;
    let next = point + middle_direction * step;
    let end_direction = samples.in_plane_direction(next)?;
    if middle_direction.dot(start_direction) <= MIN_TURN_COSINE
        || end_direction.dot(start_direction) <= MIN_TURN_COSINE
    {
        return None;
    }
    Some(next)
}

/// Returns arrowheads at equal intervals along `line`.
fn arrowheads(line: &[Vec2]) -> impl Iterator<Item = Polyline> {
    let count = line.len().div_ceil(MAX_ARROWHEAD_INTERVAL);
    let interval = line.len() / count;
    line.windows(2)
        .skip(interval / 2)
        .step_by(interval)
        .map(|segment| arrowhead(segment[1], (segment[1] - segment[0]).normalize()))
}

/// A set of points, in square cells that are [`SEED_SEPARATION`] wide.
#[derive(Default)]
struct SpatialHash {
    cells: HashMap<IVec2, Vec<Vec2>>,
}

impl SpatialHash {
    fn cell_of(point: Vec2) -> IVec2 {
        (point / SEED_SEPARATION).as_ivec2()
    }

    fn insert(&mut self, point: Vec2) {
        let cell = Self::cell_of(point);
        self.cells.entry(cell).or_default().push(point);
    }

    /// Returns whether any point is nearer to `center` than `radius`, which is at most one cell.
    fn has_point_within(&self, center: Vec2, radius: f32) -> bool {
        let center_cell = Self::cell_of(center);
        for y in -1..=1 {
            for x in -1..=1 {
                if let Some(points) = self.cells.get(&(center_cell + IVec2::new(x, y)))
                    && points.iter().any(|point| point.distance(center) < radius)
                {
                    return true;
                }
            }
        }
        false
    }
}
