//! Applies an entity's scale to a source, an area or a solid, so that it is as large as it is drawn.
//!
//! An even scale multiplies every length, and keeps every shape exact. An uneven one keeps boxes, balls, planes and
//! meshes exact, and turns other shapes into the triangles that draw them. Strengths and times never change.

use anydown::field::Falloff;
use anydown::glam::{Mat3, Quat, Vec3};
use anydown::shape::{Combined, Grid, Mesh, Operation, Part, Path};
use anydown::space::Aabb;
use anydown::{Area, Invalid, Placement, Pose, Shape, Solid, Source};
use anydown_bodies::{Triangles, upright};

/// Scales that differ by less than this part are the same. Composing transforms rounds them.
const TOLERANCE: f32 = 1e-5;

/// Why a part of a level is left out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// One of its values has no meaning.
    Invalid(Invalid),
    /// Its `Transform`, or an ancestor's, holds a number that is not finite or a rotation that is not normalised.
    BadTransform,
    /// Its scale is zero along some axis.
    ZeroScale,
    /// It is scaled unevenly, and its own motion would change its shape.
    UnevenMotion,
    /// It is scaled unevenly, and its shape has no such form. The text names the kind of shape.
    UnevenShape(&'static str),
    /// It is a `Prop` that is mirrored, or whose parent is scaled unevenly.
    UnevenProp,
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        const EVEN: &str = "use the same scale on every axis";
        match self {
            Self::Invalid(invalid) => write!(f, "{invalid}"),
            Self::BadTransform => write!(
                f,
                "its transform is not finite, or its rotation is not normalised"
            ),
            Self::ZeroScale => write!(f, "its scale is zero"),
            Self::UnevenMotion => {
                write!(
                    f,
                    "its spin or orbit would deform it under an uneven scale; {EVEN}"
                )
            }
            Self::UnevenShape(shape) => write!(f, "{shape} cannot be scaled unevenly; {EVEN}"),
            Self::UnevenProp => write!(
                f,
                "a loose body cannot be mirrored, or have an unevenly scaled parent; give it a positive scale of its own"
            ),
        }
    }
}

impl std::error::Error for Refusal {}

impl From<Invalid> for Refusal {
    fn from(invalid: Invalid) -> Self {
        Self::Invalid(invalid)
    }
}

/// The linear map of a frame, which may stretch, shear and mirror.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    matrix: Mat3,
    /// What multiplies a length that has no direction, such as a layer's height: the least of the entity's three scales.
    length: f32,
}

fn is_close(a: &Mat3, b: &Mat3) -> bool {
    let size = a
        .to_cols_array()
        .into_iter()
        .map(f32::abs)
        .fold(0.0, f32::max);
    a.abs_diff_eq(*b, size * TOLERANCE)
}

impl Scale {
    pub(crate) const ONE: Self = Self {
        matrix: Mat3::IDENTITY,
        length: 1.0,
    };

    fn even(factor: f32) -> Self {
        Self {
            matrix: Mat3::from_diagonal(Vec3::splat(factor)),
            length: factor.abs(),
        }
    }

    /// This scale, for what is first scaled by `factors`.
    pub(crate) fn times(&self, factors: Vec3) -> Self {
        let matrix = self.matrix * Mat3::from_diagonal(factors);
        Self {
            matrix,
            length: matrix
                .x_axis
                .length()
                .min(matrix.y_axis.length())
                .min(matrix.z_axis.length()),
        }
    }

    /// This scale, as seen from a frame that is turned by `rotation`.
    pub(crate) fn within(&self, rotation: Quat) -> Self {
        if self.factor().is_some() {
            return *self;
        }
        let turn = Mat3::from_quat(rotation);
        Self {
            matrix: turn.transpose() * self.matrix * turn,
            ..*self
        }
    }

    /// Splits a mirror into a rotation and an even, negative scale, which is the same in every frame.
    pub(crate) fn without_rotation(&self) -> (Option<Quat>, Self) {
        if let Some(factor) = self.factor() {
            return (None, Self::even(factor));
        }
        let factor = self.length.copysign(self.matrix.determinant());
        let turn = self.matrix * factor.recip();
        match turn.is_finite() && is_close(&(turn.transpose() * turn), &Mat3::IDENTITY) {
            true => (Some(Quat::from_mat3(&turn)), Self::even(factor)),
            false => (None, *self),
        }
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.matrix.is_finite()
    }

    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        is_close(&self.matrix, &other.matrix)
    }

    /// The factor along each axis, unless the scale shears.
    pub(crate) fn factors(&self) -> Option<Vec3> {
        let factors = Vec3::new(
            self.matrix.x_axis.x,
            self.matrix.y_axis.y,
            self.matrix.z_axis.z,
        );
        is_close(&self.matrix, &Mat3::from_diagonal(factors)).then_some(factors)
    }

    /// The one factor of an even scale.
    pub(crate) fn factor(&self) -> Option<f32> {
        self.is_same_as(&Self::even(self.matrix.x_axis.x))
            .then_some(self.matrix.x_axis.x)
    }

    pub(crate) fn point(&self, point: Vec3) -> Vec3 {
        self.matrix * point
    }

    /// `pull` at the same strength, turned to stay at right angles to the ground that it was at right angles to.
    pub(crate) fn direction(&self, pull: Vec3) -> Vec3 {
        match self.factor() {
            Some(factor) => pull * factor.signum(),
            None if self.check().is_err() => pull,
            None => (self.matrix.inverse().transpose() * pull).normalize_or_zero() * pull.length(),
        }
    }

    pub(crate) fn check(&self) -> Result<(), Refusal> {
        if self.matrix.determinant().is_normal() {
            Ok(())
        } else {
            Err(Refusal::ZeroScale)
        }
    }

    pub(crate) fn solid(&self, solid: &Solid) -> Result<Solid, Refusal> {
        let mut scaled = solid.clone();
        let (placement, inner) = self.placement(&solid.placement)?;
        scaled.placement = placement;
        if solid.shell.is_some() && inner.factor().is_none() {
            scaled.shape = inner.surface(solid)?;
            scaled.shell = None;
        } else {
            scaled.shape = inner.shape(&solid.shape)?;
            scaled.shell = solid.shell.map(|thickness| thickness * self.length);
        }
        Ok(scaled)
    }

    pub(crate) fn area(&self, area: &Area) -> Result<Area, Refusal> {
        let mut scaled = area.clone();
        let (placement, inner) = self.placement(&area.placement)?;
        scaled.placement = placement;
        scaled.shape = inner.shape(&area.shape)?;
        scaled.fade *= self.length;
        Ok(scaled)
    }

    pub(crate) fn source(&self, source: &Source) -> Result<Source, Refusal> {
        let mut scaled = source.clone();
        let (placement, inner) = self.placement(&source.placement)?;
        scaled.placement = placement;
        scaled.shape = inner.shape(&source.shape)?;
        scaled.direction = source.direction.map(|direction| inner.direction(direction));
        scaled.thickness *= self.length;
        scaled.offset *= self.length;
        scaled.smoothing *= self.length;
        scaled.core_radius = source.core_radius.map(|radius| radius * self.length);
        for layer in scaled.above.iter_mut().chain(&mut scaled.below) {
            layer.until = layer.until.map(|height| height * self.length);
            if layer.falloff == Falloff::Linear {
                layer.factor /= self.length;
            }
        }
        if let Some(bounds) = &mut scaled.bounds {
            bounds.pose.position = inner.point(bounds.pose.position);
            bounds.shape = inner.within(bounds.pose.rotation).shape(&bounds.shape)?;
            bounds.fade *= self.length;
        }
        Ok(scaled)
    }

    /// The scaled placement, and the scale that is left for what it places.
    fn placement(&self, placement: &Placement) -> Result<(Placement, Self), Refusal> {
        self.check()?;
        let mut scaled = placement.clone();
        let mut outer = *self;
        if let Some(parent) = &placement.parent {
            let (parent, inner) = self.placement(parent)?;
            scaled = scaled.child_of(&parent);
            outer = inner;
        }
        let motion = &mut scaled.motion;
        let axes = [Some(motion.spin), motion.orbit.map(|orbit| orbit.axis)];
        if !axes
            .into_iter()
            .flatten()
            .all(|axis| outer.is_even_about(axis))
        {
            return Err(Refusal::UnevenMotion);
        }
        motion.velocity = outer.point(motion.velocity);
        if let Some(orbit) = &mut motion.orbit {
            orbit.center = outer.point(orbit.center);
        }
        if let Some(shuttle) = &mut motion.shuttle {
            shuttle.offset = outer.point(shuttle.offset);
        }
        scaled.pose.position = outer.point(placement.pose.position);
        Ok((scaled, outer.within(placement.pose.rotation)))
    }

    /// Whether turning about `axis` leaves this scale as it is. That is so of any scale if the axis is zero.
    fn is_even_about(&self, axis: Vec3) -> bool {
        // A scale that a quarter turn leaves alone is left alone by every turn.
        let quarter_turn =
            |axis: Vec3| Quat::from_vec4(axis.extend(1.0) * std::f32::consts::FRAC_1_SQRT_2);
        axis.try_normalize()
            .is_none_or(|axis| self.within(quarter_turn(axis)).is_same_as(self))
    }

    pub(crate) fn shape(&self, shape: &Shape) -> Result<Shape, Refusal> {
        if self.is_same_as(&Self::ONE) {
            return Ok(shape.clone());
        }
        let factor = self.factor();
        Ok(match shape {
            Shape::Plane => self.plane()?,
            Shape::Mesh(mesh) => self.mesh(mesh.vertices(), mesh.triangles())?,
            Shape::Grid(grid) => self.grid(grid)?,
            Shape::Path(path) if factor.is_some() || path.radius() == 0.0 => {
                let mut style = path.style();
                // The line has been smoothed already.
                style.smooth = false;
                Path::new(
                    path.line().iter().map(|&point| self.point(point)),
                    path.radius() * self.length,
                    style,
                )?
                .into()
            }
            Shape::Path(path) if path.style().open_ends => {
                return Err(Refusal::UnevenShape("a path with open ends"));
            }
            // The width of a blend cannot be scaled unevenly.
            Shape::Combined(whole) if factor.is_some() || whole.smooth() == 0.0 => {
                let scaled = |part: &Part| -> Result<Part, Refusal> {
                    let pose = Pose {
                        position: self.point(part.pose.position),
                        ..part.pose
                    };
                    Ok(Part::new(
                        self.within(pose.rotation).shape(&part.shape)?,
                        pose,
                    ))
                };
                let parts = whole
                    .parts()
                    .iter()
                    .map(scaled)
                    .collect::<Result<Vec<_>, _>>()?;
                Combined::new(whole.operation(), parts, whole.smooth() * self.length)?.into()
            }
            _ => match (
                self.factors().and_then(|factors| primitive(shape, factors)),
                factor,
            ) {
                (Some(exact), _) => exact,
                (None, Some(factor)) => distance_function(shape.clone(), factor),
                (None, None) => self.surface(&Solid::new(shape.clone()))?,
            },
        })
    }

    fn plane(&self) -> Result<Shape, Refusal> {
        let normal = self.direction(Vec3::Y);
        if normal.abs_diff_eq(Vec3::Y, TOLERANCE) {
            return Ok(Shape::Plane);
        }
        let tilted = Part::new(Shape::Plane, Pose::new(Vec3::ZERO, upright(normal)));
        Ok(Combined::new(Operation::Union, [tilted], 0.0)?.into())
    }

    fn mesh(&self, vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Shape, Refusal> {
        let is_mirror = self.matrix.determinant() < 0.0;
        let wound = triangles
            .iter()
            .map(|&[a, b, c]| if is_mirror { [a, c, b] } else { [a, b, c] });
        Ok(Mesh::new(vertices.iter().map(|&vertex| self.point(vertex)), wound)?.into())
    }

    /// The triangles that draw `solid`, scaled.
    pub(crate) fn surface(&self, solid: &Solid) -> Result<Shape, Refusal> {
        if !solid.shape.bounds().is_finite() {
            return Err(Refusal::UnevenShape("an endless blend or shell"));
        }
        let drawn = Triangles::of(solid);
        if drawn.indices.is_empty() {
            return Err(Refusal::UnevenShape("a shape with no surface"));
        }
        self.mesh(&drawn.vertices, &drawn.indices)
    }

    fn grid(&self, grid: &Grid) -> Result<Shape, Refusal> {
        let factors = self
            .factors()
            .ok_or(Refusal::UnevenShape("a turned vector field"))?;
        let [x, y, z] = grid.counts().map(|count| count as usize);
        let mirrored = |index: usize, count: usize, factor: f32| {
            if factor < 0.0 {
                count - 1 - index
            } else {
                index
            }
        };
        let vector = |cell: usize| {
            let row =
                mirrored(cell / x % y, y, factors.y) + y * mirrored(cell / (x * y), z, factors.z);
            grid.vectors()[mirrored(cell % x, x, factors.x) + x * row] * factors.signum()
        };
        Ok(Grid::new(
            grid.counts(),
            scaled_box(grid.bounds(), factors),
            (0..x * y * z).map(vector).collect(),
        )?
        .into())
    }
}

fn scaled_box(bounds: Aabb, factors: Vec3) -> Aabb {
    let [a, b] = [bounds.min, bounds.max].map(|corner| corner * factors);
    Aabb::new(a.min(b), a.max(b))
}

fn distance_function(shape: Shape, factor: f32) -> Shape {
    let bounds = scaled_box(shape.bounds(), Vec3::splat(factor));
    Shape::from_fn(bounds, move |point| {
        shape.distance(point / factor).distance * factor.abs()
    })
}

/// `shape` scaled along its own axes, if that is a shape with a formula too.
fn primitive(shape: &Shape, factors: Vec3) -> Option<Shape> {
    let sizes = factors.abs();
    let Vec3 {
        x: width,
        y: tallness,
        z: depth,
    } = sizes;
    let is_round = (width - depth).abs() <= width * TOLERANCE;
    let is_even = is_round && (width - tallness).abs() <= width * TOLERANCE;
    Some(match *shape {
        Shape::Sphere { radius } if is_even || radius == 0.0 => Shape::sphere(radius * width),
        Shape::Sphere { radius } => Shape::Ellipsoid {
            radii: sizes * radius,
        },
        Shape::Ellipsoid { radii } => Shape::Ellipsoid {
            radii: radii * sizes,
        },
        Shape::Box { size, rounding } if is_even => Shape::Box {
            size: size * width,
            rounding: rounding * width,
        },
        Shape::Box {
            size,
            rounding: 0.0,
        } => Shape::cuboid(size * sizes),
        Shape::Capsule { radius, height } if is_even => Shape::Capsule {
            radius: radius * width,
            height: height * width,
        },
        Shape::Capsule {
            radius: 0.0,
            height,
        } => Shape::Capsule {
            radius: 0.0,
            height: height * tallness,
        },
        Shape::Cylinder {
            radius,
            height,
            rounding,
        } if is_even => Shape::Cylinder {
            radius: radius * width,
            height: height * width,
            rounding: rounding * width,
        },
        Shape::Cylinder {
            radius,
            height,
            rounding: 0.0,
        } if is_round => Shape::Cylinder {
            radius: radius * width,
            height: height * tallness,
            rounding: 0.0,
        },
        Shape::Cone {
            radius,
            top_radius,
            height,
        } if is_round => {
            let [bottom, top] = if factors.y < 0.0 {
                [top_radius, radius]
            } else {
                [radius, top_radius]
            };
            Shape::Cone {
                radius: bottom * width,
                top_radius: top * width,
                height: height * tallness,
            }
        }
        Shape::Torus {
            major_radius,
            minor_radius,
        } if is_even || (is_round && minor_radius == 0.0) => {
            Shape::torus(major_radius * width, minor_radius * width)
        }
        _ => return None,
    })
}
