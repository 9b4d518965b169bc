//! Unions, intersections and subtractions of shapes: constructive solid geometry (CSG) on signed distances.

mod closest;
mod slide;

use std::sync::OnceLock;

use glam::Vec3;

use super::{Distance, Mesh, Shape};
use crate::invalid::{Invalid, Within, not_negative};
use crate::space::{Aabb, Pose};
use crate::surface::SurfaceMesh;

/// How parts make a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operation {
    /// What is in any part.
    Union,
    /// What is in every part.
    Intersect,
    /// What is in the first part and in none of the others.
    Subtract,
}

/// A shape, posed in the frame of the whole.
#[derive(Clone, Debug)]
pub struct Part {
    /// Its form.
    pub shape: Shape,
    /// Where it sits.
    pub pose: Pose,
}

impl Part {
    /// `shape` at `pose`.
    pub fn new(shape: impl Into<Shape>, pose: Pose) -> Self {
        Self {
            shape: shape.into(),
            pose,
        }
    }

    pub(crate) fn bounds(&self) -> Aabb {
        self.shape.bounds().placed(&self.pose)
    }

    /// A lower bound on the signed distance from `point`, which is in the frame of the whole.
    pub(crate) fn estimate(&self, point: Vec3) -> Distance {
        self.distance(point, Accuracy::LowerBound)
    }

    fn distance(&self, point: Vec3, accuracy: Accuracy) -> Distance {
        let local = self.pose.to_local(point);
        let surface = match (&self.shape, accuracy) {
            (Shape::Combined(inner), Accuracy::LowerBound) => inner.estimate(local),
            #[cfg(feature = "scene")]
            (shape, Accuracy::NearSurface) => shape.measure_near_surface(local),
            (shape, _) => shape.measure(local),
        };
        Distance {
            normal: self.pose.rotation * surface.normal,
            ..surface
        }
    }
}

/// Several shapes made into one.
#[derive(Debug)]
pub struct Combined {
    operation: Operation,
    parts: Vec<Part>,
    smooth: f32,
    bounds: Aabb,
    is_convex: bool,
    /// Gravity, drawing and each kind of collision need the same triangles, which are slow to find.
    pub(crate) surface: OnceLock<SurfaceMesh>,
    /// Those triangles, indexed for closest-point queries. It is none if nothing is left of the shape.
    mesh: OnceLock<Option<Mesh>>,
}

impl Combined {
    /// Combines `parts`, blending them where their surfaces are within `smooth` metres.
    ///
    /// # Errors
    /// If there is no part, a part has no meaning, or `smooth` is negative.
    pub fn new(
        operation: Operation,
        parts: impl IntoIterator<Item = Part>,
        smooth: f32,
    ) -> Result<Self, Invalid> {
        let parts: Vec<Part> = parts.into_iter().collect();
        not_negative("smooth", smooth)?;
        for (i, part) in parts.iter().enumerate() {
            part.shape
                .check_has_surface()
                .within("shape")
                .and(part.pose.check())
                .within_item("parts", i)?;
        }
        let Some(first) = parts.first().map(Part::bounds) else {
            return Err(Invalid::new(
                "parts",
                "`parts` is empty",
                "list at least one shape",
            ));
        };
        let others = parts[1..].iter().map(Part::bounds);
        let bounds = match operation {
            // A blend adds a quarter of `smooth` at most, and all of them together under `smooth`.
            Operation::Union => others
                .fold(first, |all, part| all.join(&part))
                .grown(smooth * (0.25 * (parts.len() - 1) as f32).min(1.0)),
            Operation::Intersect => others.fold(first, |all, part| all.meet(&part)),
            Operation::Subtract => first,
        };
        Ok(Self {
            is_convex: is_convex(operation, &parts, smooth),
            operation,
            parts,
            smooth,
            bounds,
            surface: OnceLock::new(),
            mesh: OnceLock::new(),
        })
    }

    /// How the parts are combined.
    pub fn operation(&self) -> Operation {
        self.operation
    }

    /// The parts, in order.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The width of the blend in metres; zero for sharp joins.
    pub fn smooth(&self) -> f32 {
        self.smooth
    }

    pub(crate) fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// Builds now what the first query would otherwise allocate.
    pub(super) fn prepare(&self) {
        for part in &self.parts {
            part.shape.prepare();
        }
        if self.operation != Operation::Union {
            self.mesh();
        }
    }

    /// Whether nothing is left of the shape: its parts do not overlap, or it is cut away entirely.
    pub(super) fn is_empty(&self) -> bool {
        if self.operation == Operation::Union {
            return self.parts.iter().all(|part| part.shape.is_empty());
        }
        // What is left of a point or a curve has no triangles either.
        self.mesh().is_none()
            && !self
                .parts
                .iter()
                .any(|part| has_point_or_curve(&part.shape))
    }

    /// The signed distance from `point` to the surface.
    pub(super) fn measure(&self, point: Vec3) -> Distance {
        self.distance(point, Accuracy::Exact)
    }

    /// A lower bound on the distance, which has the right sign and is exact at the surface.
    pub(crate) fn estimate(&self, point: Vec3) -> Distance {
        self.fold(point, Accuracy::LowerBound)
    }

    fn distance(&self, point: Vec3, accuracy: Accuracy) -> Distance {
        if self.operation == Operation::Union {
            return self.fold(point, accuracy);
        }
        let estimate = self.estimate(point);
        if estimate.distance <= 0.0 {
            return estimate;
        }
        let closest = match accuracy {
            Accuracy::LowerBound => None,
            Accuracy::NearSurface if self.smooth > 0.0 => None,
            Accuracy::NearSurface => self.project_onto_edge(point, estimate),
            Accuracy::Exact if self.is_convex => self
                .project_onto_edge(point, estimate)
                .or_else(|| self.closest_point(point, estimate)),
            Accuracy::Exact => self.closest_point(point, estimate),
        };
        closest.unwrap_or(estimate)
    }

    /// Combines the parts' distances with a minimum or a maximum, smoothed if there is a blend.
    fn fold(&self, point: Vec3, accuracy: Accuracy) -> Distance {
        let whole = self.fold_with_gradient(point, accuracy);
        Distance {
            normal: whole.normal.normalize_or(Vec3::Y),
            ..whole
        }
    }

    /// As [`Self::fold`], but the normal is the gradient, which is shorter than one within a blend.
    fn fold_with_gradient(&self, point: Vec3, accuracy: Accuracy) -> Distance {
        let mut whole = self.parts[0].distance(point, accuracy);
        for part in &self.parts[1..] {
            let next = part.distance(point, accuracy);
            whole = match self.operation {
                Operation::Union => blend(whole, next, self.smooth),
                Operation::Intersect => {
                    blend(whole.inverted(), next.inverted(), self.smooth).inverted()
                }
                Operation::Subtract => blend(whole.inverted(), next, self.smooth).inverted(),
            };
        }
        whole
    }
}

/// How much work a distance query does outside an intersection or a subtraction.
#[derive(Clone, Copy)]
enum Accuracy {
    /// The greatest of the parts' distances, which falls short beyond a cut edge.
    LowerBound,
    /// Right within reach of the surface, with no need of a mesh.
    #[cfg_attr(
        not(feature = "scene"),
        expect(dead_code, reason = "only collision asks for it")
    )]
    NearSurface,
    /// Right everywhere.
    Exact,
}

impl Shape {
    /// A signed distance for collision and containment. It is right close to the surface and has the
    /// right sign everywhere. Unlike [`Self::measure`], it never needs the mesh of a cut.
    #[cfg(feature = "scene")]
    #[inline]
    pub(crate) fn measure_near_surface(&self, point: Vec3) -> Distance {
        let Self::Combined(whole) = self else {
            return self.measure(point);
        };
        let surface = whole.distance(point, Accuracy::NearSurface);
        Distance {
            distance: match whole.bounds.distance(point) {
                to_bounds if to_bounds > 0.0 => surface.distance.max(to_bounds),
                _ => surface.distance,
            },
            ..surface
        }
    }
}

/// Whether the shape is, or has a part that is, a point or a curve with no thickness.
fn has_point_or_curve(shape: &Shape) -> bool {
    match shape {
        Shape::Torus { minor_radius, .. } => *minor_radius == 0.0,
        Shape::Path(path) => path.radius() == 0.0,
        Shape::Combined(inner) => inner
            .parts
            .iter()
            .any(|part| has_point_or_curve(&part.shape)),
        _ => {
            shape
                .bounds()
                .size()
                .cmpeq(Vec3::ZERO)
                .bitmask()
                .count_ones()
                >= 2
        }
    }
}

/// Whether the combination is a sharp intersection of convex shapes. Subtracting a plane is one.
fn is_convex(operation: Operation, parts: &[Part], smooth: f32) -> bool {
    let is_convex_part = |part: &Part| match &part.shape {
        Shape::Sphere { .. }
        | Shape::Box { .. }
        | Shape::Capsule { .. }
        | Shape::Cylinder { .. }
        | Shape::Cone { .. }
        | Shape::Ellipsoid { .. }
        | Shape::Plane => true,
        Shape::Combined(inner) => inner.is_convex,
        _ => false,
    };
    let is_plane = |part: &Part| matches!(part.shape, Shape::Plane);
    smooth == 0.0
        && match operation {
            Operation::Union => false,
            Operation::Intersect => parts.iter().all(is_convex_part),
            Operation::Subtract => is_convex_part(&parts[0]) && parts[1..].iter().all(is_plane),
        }
}

/// The quadratic smooth minimum. Its gradient is exactly this mix, which may be shorter than one.
fn blend(a: Distance, b: Distance, width: f32) -> Distance {
    let (near, far) = if b.distance < a.distance {
        (b, a)
    } else {
        (a, b)
    };
    let gap = far.distance - near.distance;
    if gap >= width {
        return near;
    }
    let overlap = 1.0 - gap / width;
    Distance {
        distance: near.distance - overlap * overlap * width * 0.25,
        normal: near.normal.lerp(far.normal, overlap * 0.5),
    }
}
