//! A search for the closest point of a blend that never leaves its surface.
//!
//! The descent in `closest` follows tangent planes, and does not settle on the tightly curved rim
//! that a blend leaves of a thin wall. This search is slower, but each of its steps is an answer:
//! 1. Project the start onto the surface by Newton's method.
//! 2. Step along the surface toward the query, and project again.
//! 3. If that is no closer, backtrack to a shorter step.
//! 4. At a sharp edge of a part, step along the line where the tangent planes of both sides meet.

use glam::Vec3;

use super::closest::{DIRECTION_TOLERANCE, DescentStep, surface_tolerance};
use super::{Accuracy, Combined};
use crate::space::planes::HalfSpaces;

const MAX_NEWTON_STEPS: usize = 16;
const MAX_SLIDE_STEPS: usize = 32;
/// A blend's gradient vanishes where a wall thins to nothing. Newton's method assumes at least this slope.
const MIN_SLOPE: f32 = 0.05;
/// A step that does not get closer is tried again at this fraction of its length.
const BACKTRACK_FACTOR: f32 = 0.25;
/// Normals a short step apart with a smaller cosine than this (20°) are on either side of a sharp edge.
const SAME_FACE_COSINE: f32 = 0.94;
/// The other side of an edge is sampled this many metres beyond it.
const EDGE_PROBE: f32 = 0.002;

#[derive(Clone, Copy)]
struct SurfacePoint {
    position: Vec3,
    normal: Vec3,
}

impl Combined {
    /// The point of the surface that is locally closest to `target`, found from `start`.
    /// Returns none if there is no surface near `start`.
    pub(super) fn slide_toward(&self, target: Vec3, start: Vec3) -> Option<Vec3> {
        let mut current = self.project_onto_surface(start)?;
        let mut previous: Option<DescentStep> = None;
        let mut max_length = self.smooth;
        for _ in 0..MAX_SLIDE_STEPS {
            let offset = target - current.position;
            let distance = offset.length();
            let tolerance = surface_tolerance(target, distance);
            let gradient = self.descent_direction(target, current);
            let has_settled = gradient.length() <= tolerance + DIRECTION_TOLERANCE * distance;
            if has_settled || max_length <= tolerance {
                break;
            }

            let step = DescentStep {
                position: current.position,
                gradient,
            };
            let movement = (gradient * step.factor(previous)).clamp_length_max(max_length);
            match self.project_onto_surface(current.position + movement) {
                Some(next) if target.distance(next.position) < distance + tolerance => {
                    previous = Some(step);
                    current = next;
                }
                _ => max_length = movement.length() * BACKTRACK_FACTOR,
            }
        }
        Some(current.position)
    }

    /// The move from `current` to where `target` is closest to the surface's tangent planes there.
    fn descent_direction(&self, target: Vec3, current: SurfacePoint) -> Vec3 {
        let offset = target - current.position;
        let along_face = offset.reject_from_normalized(current.normal);
        let probe = current.position + along_face.normalize_or_zero() * EDGE_PROBE;
        let beyond = self.fold_with_gradient(probe, Accuracy::LowerBound);
        let (normal, slope) = beyond.normal.normalize_and_length();
        if normal.dot(current.normal) > SAME_FACE_COSINE {
            return along_face;
        }

        let mut planes = HalfSpaces::default();
        planes.add(-current.normal, current.normal.dot(offset));
        let probe_height = beyond.distance / slope.max(MIN_SLOPE);
        planes.add(-normal, probe_height + normal.dot(target - probe));
        planes
            .shortest_move()
            .map_or(along_face, |to_edge| offset + to_edge)
    }

    fn project_onto_surface(&self, mut position: Vec3) -> Option<SurfacePoint> {
        let tolerance = surface_tolerance(position, 0.0);
        for _ in 0..MAX_NEWTON_STEPS {
            let field = self.fold_with_gradient(position, Accuracy::LowerBound);
            let normal = field.normal.try_normalize()?;
            if field.distance.abs() <= tolerance {
                return Some(SurfacePoint { position, normal });
            }
            position -= normal * (field.distance / field.normal.length().max(MIN_SLOPE));
        }
        None
    }
}
