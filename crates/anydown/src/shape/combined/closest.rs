//! The closest point of an intersection or a subtraction, from outside it.
//!
//! The greatest of the parts' distances is only a lower bound. The face that it points to may have
//! been cut away, or may be a face of a cutter that lies in the air. So:
//! 1. If there is material just behind the point that the bound leads to, that point is the closest.
//! 2. Otherwise, find the closest point of the shape's triangles, which settles which feature it is on.
//!    They include the blend, although it is slow to mesh, because a blend can remove a whole wall.
//! 3. Slide that point along the true surface by projected gradient descent, so that gravity does not show the facets.

use glam::Vec3;

use super::{Combined, Operation, Part};
use crate::invalid::LARGEST;
use crate::shape::triangle::{Triangle, area_vector};
use crate::shape::{Distance, Mesh, Shape, primitive};
use crate::space::Pose;
use crate::space::planes::HalfSpaces;
use crate::surface;

/// The triangles lie within this many metres of the true surface.
const MESH_ERROR: f32 = 0.05;
/// On the feathered rim that a blend leaves of a thin wall, the triangles may be this many metres off.
const BLEND_MESH_ERROR: f32 = 0.16;
/// Step 1 looks this many tolerances behind the face.
const PROBE_DEPTH: f32 = 10.0;
const MAX_PROJECTIONS: usize = 16;
const MAX_DESCENT_STEPS: usize = 12;
/// The descent ends when the direction to the closest point is known to within this many radians.
pub(super) const DIRECTION_TOLERANCE: f32 = 2e-4;
/// A step of the descent is at most this many times the gradient. Concave ground needs more than one.
const MAX_STEP_FACTOR: f32 = 8.0;

/// Metres within which a point counts as on the surface, allowing for rounding at `point` and over `distance`.
pub(super) fn surface_tolerance(point: Vec3, distance: f32) -> f32 {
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

        let Some(mesh) = self.mesh() else {
            return self.is_empty().then_some(Distance {
                distance: LARGEST,
                ..estimate
            });
        };
        let (_, from_mesh) = mesh.nearest(point);
        let on_mesh = primitive::point(from_mesh);
        let mesh_error = if self.smooth > 0.0 {
            BLEND_MESH_ERROR
        } else {
            MESH_ERROR
        };
        // Where a cutter's face lies on a face of the shape, the formula has a sheet of no thickness.
        // A descent can slide onto it, and the triangles show that nothing is there.
        let is_on_mesh = |closest: &Distance| {
            let (_, gap) = mesh.nearest(point - closest.normal * closest.distance);
            closest.distance < on_mesh.distance + mesh_error && gap.length() < mesh_error
        };
        if let Some(closest) = self.descend(point, point - from_mesh).filter(is_on_mesh) {
            return Some(closest);
        }
        // Close to the triangles, the direction to them is mostly their own error.
        if on_mesh.distance <= MESH_ERROR {
            return None;
        }
        if self.smooth == 0.0 {
            return Some(on_mesh);
        }
        let on_blend = self.slide_toward(point, point - from_mesh);
        let on_blend = on_blend.map(|closest| primitive::point(point - closest));
        Some(on_blend.filter(is_on_mesh).unwrap_or(on_mesh))
    }

    /// The shape's triangles, with their index built.
    pub(super) fn mesh(&self) -> Option<&Mesh> {
        let build = || {
            let surface = surface::of_combined(self);
            let positions = surface.positions.iter().copied();
            let corners =
                |triangle: &[u32; 3]| triangle.map(|index| surface.positions[index as usize]);
            let triangles = surface
                .triangles
                .iter()
                .filter(|triangle| !is_sliver(&corners(triangle)));
            let mesh = Mesh::new(positions, triangles.copied()).ok()?;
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
        planes.shortest_move()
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
            offset = planes.shortest_move()?;
            face = self.estimate(point + offset);
            if face.distance <= tolerance {
                return (projection > 0).then(|| primitive::point(-offset));
            }
        }
        None
    }
}

/// Whether a triangle is no wider than rounding error. Clipping can leave one that sticks out of the shape.
fn is_sliver(triangle: &Triangle) -> bool {
    let [a, b, c] = *triangle;
    let longest_edge = a.distance(b).max(b.distance(c)).max(c.distance(a));
    area_vector(triangle).length() <= longest_edge * surface_tolerance(a, 0.0)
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
pub(super) struct DescentStep {
    pub(super) position: Vec3,
    pub(super) gradient: Vec3,
}

impl DescentStep {
    /// How many times the gradient to move by. The change since the `previous` step shows the curvature.
    pub(super) fn factor(&self, previous: Option<Self>) -> f32 {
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
