//! Shapes, and the signed distance to their surfaces.
//!
//! ```
//! use anydown::Shape;
//!
//! let ring = Shape::torus(10.0, 2.0);
//! let found = ring.distance([13.0, 4.0, 0.0]);
//! assert!((found.distance - 3.0).abs() < 1e-5);
//! assert!(found.normal.abs_diff_eq([0.6, 0.8, 0.0].into(), 1e-5));
//! ```

mod check;
mod combined;
mod contours;
mod custom;
mod ellipsoid;
mod grid;
mod hull;
pub(crate) mod mesh;
mod path;
pub(crate) mod primitive;
pub(crate) mod triangle;

use std::sync::Arc;

use glam::Vec3;

pub use combined::{Combined, Operation, Part};
pub use custom::DistanceFunction;
pub use grid::Grid;
pub use mesh::Mesh;
pub use path::{Path, PathStyle};

use crate::invalid::{Invalid, LARGEST};
use crate::space::{Aabb, Pose, vector};
use custom::ClosureShape;

/// How far a point is from a surface, and which way is out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Distance {
    /// The signed distance in metres, negative inside the shape.
    pub distance: f32,
    /// The unit direction in which `distance` rises fastest.
    pub normal: Vec3,
}

impl Distance {
    /// The distance to the same surface after it is inflated by `radius`.
    #[inline]
    pub(crate) fn inflated(self, radius: f32) -> Self {
        Self {
            distance: self.distance - radius,
            ..self
        }
    }

    /// The same surface with inside and outside exchanged.
    #[inline]
    pub(crate) fn inverted(self) -> Self {
        Self {
            distance: -self.distance,
            normal: -self.normal,
        }
    }
}

/// A solid form in its own frame. Cloning one is cheap. Lengths are in metres.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's line describes its fields")]
pub enum Shape {
    /// A ball; with no radius, a point.
    Sphere { radius: f32 },
    /// A box of this full `size`, from which `rounding` is cut.
    Box { size: Vec3, rounding: f32 },
    /// A capsule along Y. Its `height` is from tip to tip.
    Capsule { radius: f32, height: f32 },
    /// A cylinder along Y, or a disc if it has no height. `rounding` is cut from the size.
    Cylinder {
        radius: f32,
        height: f32,
        rounding: f32,
    },
    /// A cone along Y, centred on half its height, with `radius` at the bottom.
    Cone {
        radius: f32,
        top_radius: f32,
        height: f32,
    },
    /// A ring in XZ.
    Torus {
        major_radius: f32,
        minor_radius: f32,
    },
    /// The half-space where y < 0.
    Plane,
    /// A ball with a radius for each axis.
    Ellipsoid { radii: Vec3 },
    /// A tube round a line.
    Path(Arc<Path>),
    /// A triangle mesh.
    Mesh(Arc<Mesh>),
    /// A union, intersection or subtraction.
    Combined(Arc<Combined>),
    /// A stored vector field. Only a source can use one.
    Grid(Arc<Grid>),
    /// A distance function of your own.
    Custom(Arc<dyn DistanceFunction>),
}

impl Shape {
    /// A ball.
    pub fn sphere(radius: f32) -> Self {
        Self::Sphere { radius }
    }

    /// A box with sharp edges and this full size.
    pub fn cuboid(size: impl Into<[f32; 3]>) -> Self {
        Self::Box {
            size: vector(size),
            rounding: 0.0,
        }
    }

    /// A ring in XZ.
    pub fn torus(major_radius: f32, minor_radius: f32) -> Self {
        Self::Torus {
            major_radius,
            minor_radius,
        }
    }

    /// The smallest convex shape that holds `points`.
    ///
    /// # Errors
    /// If the points are not finite, or all lie in one plane.
    pub fn hull(points: impl IntoIterator<Item = impl Into<[f32; 3]>>) -> Result<Self, Invalid> {
        hull::convex_hull(&points.into_iter().map(vector).collect::<Vec<_>>()).map(Self::from)
    }

    /// The shape whose signed distance is `distance`, with its surface inside `bounds`.
    pub fn from_fn(bounds: Aabb, distance: impl Fn(Vec3) -> f32 + Send + Sync + 'static) -> Self {
        Self::Custom(Arc::new(ClosureShape { bounds, distance }))
    }

    /// The signed distance from `point`, in the shape's frame, to its surface.
    ///
    /// Where no one direction is out, as at a centre, the normal is a fixed one of them.
    pub fn distance(&self, point: impl Into<[f32; 3]>) -> Distance {
        self.measure(vector(point))
    }

    /// The signed distance from `p`. Outside [`Self::bounds`] it is never less than the distance to
    /// them, which the spatial indices rely on.
    #[inline]
    pub(crate) fn measure(&self, p: Vec3) -> Distance {
        match self {
            &Self::Sphere { radius } => primitive::point(p).inflated(radius),
            &Self::Box { size, rounding } => {
                primitive::cuboid(p, size * 0.5 - rounding).inflated(rounding)
            }
            &Self::Capsule { radius, height } => {
                primitive::segment(p, height * 0.5 - radius).inflated(radius)
            }
            &Self::Cylinder {
                radius,
                height,
                rounding,
            } => primitive::cylinder(p, radius - rounding, height * 0.5 - rounding)
                .inflated(rounding),
            &Self::Cone {
                radius,
                top_radius,
                height,
            } => primitive::cone(p, radius, top_radius, height * 0.5),
            &Self::Torus {
                major_radius,
                minor_radius,
            } => primitive::circle(p, major_radius).inflated(minor_radius),
            Self::Plane => Distance {
                distance: p.y,
                normal: Vec3::Y,
            },
            &Self::Ellipsoid { radii } => ellipsoid::measure(p, radii),
            Self::Path(path) => path.nearest(p).surface,
            Self::Mesh(mesh) => mesh.measure(p),
            Self::Combined(combined) => {
                clamp_to_bounds_distance(&combined.bounds(), p, combined.measure(p))
            }
            Self::Grid(grid) => {
                let bounds = grid.bounds();
                primitive::cuboid(p - bounds.center(), bounds.size() * 0.5)
            }
            Self::Custom(function) => {
                let distance = Some(function.distance(p)).filter(|d| d.is_finite());
                let normal = function.gradient(p).normalize_or(Vec3::Y);
                let found = Distance {
                    distance: distance.unwrap_or(LARGEST),
                    normal,
                };
                clamp_to_bounds_distance(&function.bounds(), p, found)
            }
        }
    }

    /// The box round the shape, in its own frame. A plane's is endless.
    pub fn bounds(&self) -> Aabb {
        let upright =
            |radius: f32, height: f32| Aabb::centered(Vec3::new(radius, height * 0.5, radius));
        match self {
            &Self::Sphere { radius } => Aabb::centered(Vec3::splat(radius)),
            &Self::Box { size, .. } => Aabb::centered(size * 0.5),
            &(Self::Capsule { radius, height } | Self::Cylinder { radius, height, .. }) => {
                upright(radius, height)
            }
            &Self::Cone {
                radius,
                top_radius,
                height,
            } => upright(radius.max(top_radius), height),
            &Self::Torus {
                major_radius,
                minor_radius,
            } => upright(major_radius + minor_radius, minor_radius * 2.0),
            Self::Plane => Aabb::EVERYWHERE,
            &Self::Ellipsoid { radii } => Aabb::centered(radii),
            Self::Path(path) => path.bounds(),
            Self::Mesh(mesh) => mesh.bounds(),
            Self::Combined(combined) => combined.bounds(),
            Self::Grid(grid) => grid.bounds(),
            Self::Custom(function) => function.bounds(),
        }
    }

    /// Splits the shape for a physics engine's compound collider. A union with no `smooth` gives its
    /// parts, each with its pose. Any other shape gives itself.
    pub fn pieces(&self) -> Vec<(Pose, &Shape)> {
        let Self::Combined(combined) = self else {
            return vec![(Pose::IDENTITY, self)];
        };
        if combined.operation() != Operation::Union || combined.smooth() > 0.0 {
            return vec![(Pose::IDENTITY, self)];
        }
        let mut pieces = Vec::new();
        for part in combined.parts() {
            for (pose, piece) in part.shape.pieces() {
                pieces.push((part.pose.then(&pose), piece));
            }
        }
        pieces
    }

    /// Whether this is a combination of which nothing is left.
    pub(crate) fn is_empty(&self) -> bool {
        matches!(self, Self::Combined(combined) if combined.is_empty())
    }

    /// Builds whatever the first query would, so that no query allocates.
    pub(crate) fn prepare(&self) {
        match self {
            Self::Mesh(mesh) => mesh.prepare(),
            Self::Combined(combined) => combined.prepare(),
            _ => {}
        }
    }
}

/// Raises an estimated distance that is less than the distance to the shape's own bounds.
fn clamp_to_bounds_distance(bounds: &Aabb, point: Vec3, mut estimate: Distance) -> Distance {
    let bounds_distance = bounds.distance(point);
    if bounds_distance > 0.0 {
        estimate.distance = estimate.distance.max(bounds_distance);
    }
    estimate
}

macro_rules! shape_from {
    ($($kind:ident),*) => {$(
        impl From<$kind> for Shape {
            fn from(value: $kind) -> Self {
                Self::$kind(Arc::new(value))
            }
        }
    )*};
}
shape_from!(Path, Mesh, Combined, Grid);
