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

mod combined;
mod contours;
mod ellipsoid;
mod grid;
mod hull;
pub(crate) mod mesh;
mod path;
pub(crate) mod primitive;
pub(crate) mod triangle;

use std::fmt::Debug;
use std::sync::Arc;

use glam::Vec3;

pub use combined::{Combined, Operation, Part};
pub use grid::Grid;
pub use mesh::Mesh;
pub use path::{Path, PathStyle};

use crate::invalid::{Checked, Invalid, between, not_negative, positive};
use crate::space::{Aabb, Pose, vector};

/// How far a point is from a surface, and which way is out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Distance {
    /// Metres; negative inside the shape.
    pub distance: f32,
    /// The unit direction in which `distance` rises fastest.
    pub normal: Vec3,
}

impl Distance {
    #[inline]
    pub(crate) fn less(self, radius: f32) -> Self {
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

/// A shape of your own. [`Shape::from_fn`] makes one from a closure.
pub trait DistanceFunction: Send + Sync {
    /// Metres from `point` to the surface, negative inside. It may fall short, but not overshoot.
    fn distance(&self, point: Vec3) -> f32;

    /// A box that holds the surface.
    fn bounds(&self) -> Aabb;

    /// The direction in which the distance rises fastest; by default from central differences.
    fn gradient(&self, point: Vec3) -> Vec3 {
        let step = 0.005_f32.max(point.abs().max_element() * 1e-3);
        let slope =
            |axis: Vec3| self.distance(point + axis * step) - self.distance(point - axis * step);
        Vec3::from_array(Vec3::AXES.map(slope))
    }
}

impl Debug for dyn DistanceFunction {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "DistanceFunction({:?})", self.bounds())
    }
}

impl<F: Fn(Vec3) -> f32 + Send + Sync> DistanceFunction for (Aabb, F) {
    fn distance(&self, point: Vec3) -> f32 {
        self.1(point)
    }

    fn bounds(&self) -> Aabb {
        self.0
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
    /// Along Y; `height` is from tip to tip.
    Capsule { radius: f32, height: f32 },
    /// Along Y; with no height, a disc. `rounding` is cut from the size.
    Cylinder {
        radius: f32,
        height: f32,
        rounding: f32,
    },
    /// Along Y and centred on half its height, with `radius` at the bottom.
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
    /// Solid where y < 0.
    Plane,
    /// A ball with a radius for each axis.
    Ellipsoid { radii: Vec3 },
    /// A tube round a line.
    Path(Arc<Path>),
    /// Triangles.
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
        Self::Custom(Arc::new((bounds, distance)))
    }

    /// The signed distance from `point`, in the shape's frame, to its surface.
    ///
    /// Where no one direction is out, as at a centre, the normal is a fixed one of them.
    pub fn distance(&self, point: impl Into<[f32; 3]>) -> Distance {
        self.measure(vector(point))
    }

    /// Outside [`Self::bounds`] this is never less than the distance to them; indices rely on it.
    #[inline]
    pub(crate) fn measure(&self, p: Vec3) -> Distance {
        match self {
            &Self::Sphere { radius } => primitive::point(p).less(radius),
            &Self::Box { size, rounding } => {
                primitive::cuboid(p, size * 0.5 - rounding).less(rounding)
            }
            &Self::Capsule { radius, height } => {
                primitive::segment(p, height * 0.5 - radius).less(radius)
            }
            &Self::Cylinder {
                radius,
                height,
                rounding,
            } => primitive::cylinder(p, radius - rounding, height * 0.5 - rounding).less(rounding),
            &Self::Cone {
                radius,
                top_radius,
                height,
            } => primitive::cone(p, radius, top_radius, height * 0.5),
            &Self::Torus {
                major_radius,
                minor_radius,
            } => primitive::circle(p, major_radius).less(minor_radius),
            Self::Plane => Distance {
                distance: p.y,
                normal: Vec3::Y,
            },
            &Self::Ellipsoid { radii } => ellipsoid::measure(p, radii),
            Self::Path(path) => path.nearest(p).surface,
            Self::Mesh(mesh) => mesh.measure(p),
            Self::Combined(combined) => beyond(&combined.bounds(), p, combined.measure(p)),
            Self::Grid(grid) => {
                let bounds = grid.bounds();
                primitive::cuboid(p - bounds.center(), bounds.size() * 0.5)
            }
            Self::Custom(function) => {
                let distance = Some(function.distance(p)).filter(|d| d.is_finite());
                let normal = function.gradient(p).normalize_or(Vec3::Y);
                let found = Distance {
                    distance: distance.unwrap_or(crate::invalid::LARGEST),
                    normal,
                };
                beyond(&function.bounds(), p, found)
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

    /// The parts of a union with no `smooth`, each with its pose; or else the shape itself. For an engine's colliders.
    pub fn pieces(&self) -> Vec<(Pose, &Shape)> {
        let Self::Combined(whole) = self else {
            return vec![(Pose::IDENTITY, self)];
        };
        if whole.operation() != Operation::Union || whole.smooth() > 0.0 {
            return vec![(Pose::IDENTITY, self)];
        }
        whole
            .parts()
            .iter()
            .flat_map(|part| {
                part.shape
                    .pieces()
                    .into_iter()
                    .map(|(pose, piece)| (part.pose.then(&pose), piece))
            })
            .collect()
    }

    /// Builds whatever the first query would, so that no query allocates.
    pub(crate) fn prepare(&self) {
        match self {
            Self::Mesh(mesh) => mesh.prepare(),
            Self::Combined(whole) => whole.prepare(),
            _ => {}
        }
    }

    /// Shapes that are built ahead of time were checked then.
    pub(crate) fn check(&self) -> Checked {
        match *self {
            Self::Sphere { radius } => not_negative("radius", radius),
            Self::Box { size, rounding } => {
                size.to_array()
                    .into_iter()
                    .try_for_each(|side| not_negative("size", side))?;
                between("rounding", rounding, 0.0, size.min_element() * 0.5)
            }
            Self::Capsule { radius, height } => {
                not_negative("radius", radius).and(not_negative("height", height))?;
                if height >= radius * 2.0 {
                    return Ok(());
                }
                Err(Invalid::new(
                    "height",
                    format!(
                        "the capsule is shorter ({height}) than it is wide ({})",
                        radius * 2.0
                    ),
                    "`height` is from tip to tip: make it at least twice `radius`",
                ))
            }
            Self::Cylinder {
                radius,
                height,
                rounding,
            } => not_negative("radius", radius)
                .and(not_negative("height", height))
                .and(between("rounding", rounding, 0.0, radius.min(height * 0.5))),
            Self::Cone {
                radius,
                top_radius,
                height,
            } => not_negative("radius", radius)
                .and(not_negative("top_radius", top_radius))
                .and(not_negative("height", height)),
            Self::Torus {
                major_radius,
                minor_radius,
            } => not_negative("major_radius", major_radius)
                .and(not_negative("minor_radius", minor_radius)),
            Self::Ellipsoid { radii } => radii
                .to_array()
                .into_iter()
                .try_for_each(|r| positive("radii", r)),
            Self::Custom(ref function) if !function.bounds().size().cmpge(Vec3::ZERO).all() => {
                Err(Invalid::new(
                    "bounds",
                    "the function's bounds are inside out",
                    "put `min` below `max`",
                ))
            }
            _ => Ok(()),
        }
    }

    /// As [`Self::check`], for every use but a source's.
    pub(crate) fn check_has_surface(&self) -> Checked {
        if matches!(self, Self::Grid(_)) {
            let fix = "use a grid only as the shape of a source";
            return Err(Invalid::new("type", "a grid has no surface", fix));
        }
        self.check()
    }
}

/// Raises an estimate that falls short of the distance to the shape's own bounds.
fn beyond(bounds: &Aabb, point: Vec3, found: Distance) -> Distance {
    match bounds.distance(point) {
        least if least > 0.0 => Distance {
            distance: found.distance.max(least),
            ..found
        },
        _ => found,
    }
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
