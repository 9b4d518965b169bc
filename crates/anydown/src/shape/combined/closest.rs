//! The closest point of an intersection or a subtraction, from outside it.
//!
//! The greatest of the parts' distances is only a lower bound. The face that it points to may have
//! been cut away, or may be a face of a cutter that lies in the air. So:
//! 1. If there is material just behind the point that the bound leads to, that point is the closest.
//! 2. Otherwise, find the closest point of the shape's triangles, which settles which feature it is on.
//!    The triangles leave out any blend, which is slow to mesh.
//! 3. Slide that point along the true surface by projected gradient descent, so that gravity does not show the facets.

use glam::Vec3;

use super::{Combined, Operation, Part};
use crate::shape::{Distance, Mesh, Shape, primitive};
use crate::space::Pose;
use crate::space::planes::HalfSpaces;
use crate::surface;

/// The triangles lie within this many metres of the true surface.
const MESH_ERROR: f32 = 0.05;
/// Step 1 looks this many tolerances behind the face.
const PROBE_DEPTH: f32 = 10.0;
const MAX_PROJECTIONS: usize = 16;
const MAX_DESCENT_STEPS: usize = 12;
/// The descent ends when the direction to the closest point is known to within this many radians.
const DIRECTION_TOLERANCE: f32 = 2e-4;
/// A step of the descent is at most this many times the gradient. Concave ground needs more than one.
const MAX_STEP_FACTOR: f32 = 8.0;

/// Metres within which a point counts as on the surface, allowing for rounding at `point` and over `distance`.
fn surface_tolerance(point: Vec3, distance: f32) -> f32 {
    1e-5 * (1.0 + distance + point.abs().max_element() * 0.1)
}

impl Combined {
    /// The distance from `point` to the closest point, where `estimate` is the lower bound on it.
    /// Returns none if the estimate is as good an answer as there is.
    pub(super) fn closest_point(&self, point: Vec3, estimate: Distance) -> Option<Distance> {
        let depth = estimate.distance + PROBE_DEPTH * surface_tolerance(point, estimate.distance);
        if self.estimate(point - estimate.normal * depth).distance < 0.0 {
            return None;
        }

        let (_, from_mesh) = self.mesh()?.nearest(point);
        let on_mesh = primitive::point(from_mesh);
        if let Some(closest) = self.descend(point, point - from_mesh)
            && (closest.distance - on_mesh.distance).abs() < MESH_ERROR + self.smooth
        {
            return Some(closest);
        }
        // Close to the triangles, the direction to them is mostly their own error. Over a blend, they
        // can be closer than the lower bound.
        (on_mesh.distance > MESH_ERROR.max(estimate.distance)).then_some(on_mesh)
    }

    /// The shape's triangles without its blend, with their index built.
    pub(super) fn mesh(&self) -> Option<&Mesh> {
        let build = || {
            let surface = surface::without_blend(self);
            let positions = surface.positions.iter().copied();
            let mesh = Mesh::new(positions, surface.triangles.iter().copied()).ok()?;
            // The first query builds the index.
            mesh.nearest(Vec3::ZERO);
            Some(mesh)
        };
        self.mesh.get_or_init(build).as_ref()
    }

    /// Moves `guess` along the surface until it is locally closest to `point`, with Barzilai-Borwein
    /// step sizes. Returns none if it does not settle.
    fn descend(&self, point: Vec3, mut guess: Vec3) -> Option<Distance> {
        let mut previous: Option<DescentStep> = None;
        for _ in 0..MAX_DESCENT_STEPS {
            let on_surface = guess + self.move_to_tangent_planes(guess, guess)?;
            let to_target = self.move_to_tangent_planes(point, guess)?;
            let gradient = (point - on_surface) + to_target;

            let distance = to_target.length();
            let tolerance = surface_tolerance(point, distance) + DIRECTION_TOLERANCE * distance;
            if gradient.length() <= tolerance
                && self.estimate(point + to_target).distance.abs() <= tolerance
            {
                return (distance > 0.0).then(|| primitive::point(-to_target));
            }

            let step = DescentStep {
                position: on_surface,
                gradient,
            };
            guess = on_surface + gradient * step.factor(previous);
            previous = Some(step);
        }
        None
    }

    /// The shortest move that takes `point` behind the tangent plane of every face that passes close to `near`.
    fn move_to_tangent_planes(&self, point: Vec3, near: Vec3) -> Option<Vec3> {
        let mut planes = HalfSpaces::default();
        let mut add_plane = |face: Distance| {
            if face.distance > -MESH_ERROR {
                planes.add(-face.normal, face.distance + face.normal.dot(point - near));
            }
        };
        if self.smooth > 0.0 {
            add_plane(self.estimate(near));
        } else {
            self.visit_constraints(Pose::IDENTITY, false, near, &mut add_plane);
        }
        planes.least_move()
    }

    /// Takes a sharp combination apart into the shapes that a point must be inside of, or outside
    /// of, and gives `visit` the distance from `point` to each. Positive is the forbidden side.
    fn visit_constraints(
        &self,
        pose: Pose,
        is_inverted: bool,
        point: Vec3,
        visit: &mut impl FnMut(Distance),
    ) {
        for (index, part) in self.parts.iter().enumerate() {
            let is_cutter = is_inverted || (self.operation == Operation::Subtract && index > 0);
            match &part.shape {
                // To be outside a union is to be outside each of its parts.
                Shape::Combined(inner)
                    if inner.smooth == 0.0
                        && is_cutter == (inner.operation == Operation::Union) =>
                {
                    inner.visit_constraints(pose.then(&part.pose), is_cutter, point, visit);
                }
                _ if is_cutter => visit(posed_estimate(part, pose, point).inverted()),
                _ => visit(posed_estimate(part, pose, point)),
            }
        }
    }

    /// Finds the closest point of a cut edge by piling up tangent planes: the cutting-plane method.
    /// It is exact for a convex shape, and right close to the surface of any other. Returns none if
    /// the closest point is on the face that `estimate` points to, or is not surface.
    pub(super) fn project_onto_edge(&self, point: Vec3, estimate: Distance) -> Option<Distance> {
        let tolerance = surface_tolerance(point, estimate.distance);
        let mut planes = HalfSpaces::default();
        let mut face = estimate;
        let mut offset = Vec3::ZERO;
        for projection in 0..MAX_PROJECTIONS {
            planes.add(-face.normal, face.distance - face.normal.dot(offset));
            offset = planes.least_move()?;
            face = self.estimate(point + offset);
            if face.distance <= tolerance {
                return (projection > 0).then(|| primitive::point(-offset));
            }
        }
        None
    }
}

/// The distance to a part of a whole that is at `pose`.
fn posed_estimate(part: &Part, pose: Pose, point: Vec3) -> Distance {
    let surface = part.estimate(pose.to_local(point));
    Distance {
        normal: pose.rotation * surface.normal,
        ..surface
    }
}

/// A point of the surface, and the direction along the surface in which the query gets closer.
#[derive(Clone, Copy)]
struct DescentStep {
    position: Vec3,
    gradient: Vec3,
}

impl DescentStep {
    /// How many times the gradient to move by. The change since the `previous` step shows the curvature.
    fn factor(&self, previous: Option<Self>) -> f32 {
        let cautious = (MESH_ERROR / self.gradient.length()).min(1.0);
        let Some(previous) = previous else {
            return cautious;
        };
        let change = previous.gradient - self.gradient;
        let factor = (self.position - previous.position).dot(change) / change.length_squared();
        if factor > 0.0 {
            factor.min(MAX_STEP_FACTOR)
        } else {
            cautious
        }
    }
}
