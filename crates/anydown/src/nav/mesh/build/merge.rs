//! Merges neighbouring pieces whose union is convex, since a cut runs farther than it needs to.

use glam::Vec2;

use super::partition::Piece;
use crate::nav::geometry::{Corners, Line, Rect, convex};

/// A merge may fill a notch of this many epsilons.
const MAX_NOTCH_EPSILONS: f32 = 1.5;
/// A piece that is narrower than this many epsilons is dropped. Portals reach across the gap.
const MIN_WIDTH_EPSILONS: f32 = 1.5;
/// Two edges are opposite if their directions have less than this cosine.
const OPPOSITE_COSINE: f32 = -0.99;
/// The most corners that a polygon has.
const MAX_CORNERS: usize = 24;

pub(super) fn merge(pieces: Vec<Piece>, epsilon: f32) -> Vec<Piece> {
    let mut merged: Vec<Piece> = Vec::with_capacity(pieces.len());
    let mut rects: Vec<Rect> = Vec::with_capacity(pieces.len());
    for mut piece in pieces {
        convex::simplify(&mut piece.corners, epsilon * 0.2);
        if piece.corners.len() < 3 {
            continue;
        }
        let mut rect = Rect::around(piece.corners.iter().copied());
        // The latest pieces come first, since they are from the same branch of the partition.
        let mut index = merged.len();
        while index > 0 {
            index -= 1;
            if rects[index].is_within(epsilon, &rect)
                && merged[index].terrain == piece.terrain
                && let Some(corners) = union(&merged[index].corners, &piece.corners, epsilon)
            {
                rect = Rect::around(corners.iter().copied());
                piece.corners = corners;
                merged.swap_remove(index);
                rects.swap_remove(index);
                index = merged.len();
            }
        }
        merged.push(piece);
        rects.push(rect);
    }
    merged.retain(|piece| convex::width(&piece.corners) >= epsilon * MIN_WIDTH_EPSILONS);
    merged
}

/// Returns the union of two convex polygons, if they share an edge and it is nearly convex.
fn union(a: &[Vec2], b: &[Vec2], epsilon: f32) -> Option<Corners<Vec2>> {
    let max_notch = epsilon * MAX_NOTCH_EPSILONS;
    let shared_ends = shared_edge(a, b, epsilon)?;
    let mut points = smallvec::SmallVec::<[Vec2; 24]>::from_iter(a.iter().chain(b).copied());
    let hull = convex::hull(&mut points, epsilon * 0.2);
    let lines = convex::lines(&hull);
    let is_on_hull = |&end: &Vec2| convex::outside_by(&lines, end) >= -max_notch;
    ((3..=MAX_CORNERS).contains(&hull.len()) && shared_ends.iter().all(is_on_hull)).then_some(hull)
}

/// Returns the ends of the edge that two polygons share, if they share nearly all of both edges.
fn shared_edge(a: &[Vec2], b: &[Vec2], epsilon: f32) -> Option<[Vec2; 2]> {
    let max_offset = epsilon * MAX_NOTCH_EPSILONS * 2.0;
    for (from, to) in convex::edges(a) {
        for (other_from, other_to) in convex::edges(b) {
            if from.distance_squared(other_to) > max_offset * max_offset
                || to.distance_squared(other_from) > max_offset * max_offset
            {
                continue;
            }
            let line = Line::of_edge(from, to);
            if line.normal.dot(Line::of_edge(other_from, other_to).normal) < OPPOSITE_COSINE
                && line.distance(other_to).abs() < epsilon
            {
                return Some([from.midpoint(other_to), to.midpoint(other_from)]);
            }
        }
    }
    None
}
